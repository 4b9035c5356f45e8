"""A refresh shows its articles in batches, while slower feeds are still on their way."""

from threading import Event

from reader.pipeline import refresh
from tests.feeds.servers import held_until
from tests.support.server import item, rss


def test_a_stalled_feed_does_not_keep_a_later_batch_waiting(stand, server, monkeypatch):
    monkeypatch.setattr(refresh, "PAUSE_FACTOR", 10**6)
    monkeypatch.setattr(refresh, "LATE_SECONDS", 1000)
    monkeypatch.setattr("reader.accounts.local.poller.LATE_SECONDS", 1000)
    shown, counts = {1: Event(), 2: Event(), 3: Event()}, [0]
    for name in ("first", "second", "stalled"):
        stand.publish(name, item(name))
    server.put("/second", held_until(shown[1], rss(item("second"))))
    server.put("/stalled", held_until(shown[2], rss(item("stalled"))))

    def on_progress(so_far):
        if so_far.new != counts[-1]:
            counts.append(so_far.new)
            shown[so_far.new].set()

    stand.library.fetching.refresh(on_progress=on_progress)
    assert counts == [0, 1, 2, 3]
