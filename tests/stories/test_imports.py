"""A large import is shown first and folded next. Everything else is folded before it is shown."""

from threading import Event

import pytest

from reader.pipeline import arrivals, refresh, stories
from tests.feeds.servers import held_until
from tests.stories.news import CHIP, FERRY, LONE, cover, folded, id_of, publish, unread
from tests.support.server import rss


@pytest.fixture(autouse=True)
def small_imports(monkeypatch):
    monkeypatch.setattr(arrivals, "FEWEST_SHOWN_UNFOLDED", 3)


def at_showing(stand, look):
    """Refreshes, and returns what `look` finds at the moment when the first articles are shown."""
    found = []
    stand.library.fetching.refresh(on_progress=lambda so_far: so_far.new and found.append(look(stand)))
    return found[0]


def import_ferry(stand):
    """The copies come in one feed, so that they are shown in one batch."""
    publish(stand, "wire", FERRY[1], FERRY[2], LONE[1])


def test_an_import_can_be_read_before_it_is_folded(stand):
    cover(stand, FERRY[:1])
    import_ferry(stand)
    assert at_showing(stand, lambda _: (len(stand.titles()), folded(stand))) == (4, [])
    assert folded(stand) == ["Ferry Fog Fuel"]


def test_a_routine_refresh_of_the_same_size_arrives_folded(stand):
    publish(stand, "wire")
    cover(stand, FERRY[:1])
    import_ferry(stand)
    assert at_showing(stand, folded) == ["Ferry Fog Fuel"]


def test_a_small_import_arrives_folded(stand):
    cover(stand, FERRY[:1])
    publish(stand, "wire", FERRY[1])
    assert at_showing(stand, folded) == ["Ferry Fog"]


def test_an_import_never_shows_a_muted_story_as_unread(library, stand):
    cover(stand, FERRY[:1])
    library.stories.set_muted([id_of(stand, "Ferry")], True)
    import_ferry(stand)
    assert at_showing(stand, unread) == ["Bank"]


def test_an_import_is_folded_while_a_feed_is_still_awaited(stand, server, monkeypatch):
    monkeypatch.setattr(refresh, "UNFOLDED_SECONDS", 0)
    monkeypatch.setattr("reader.accounts.local.poller.LATE_SECONDS", 1000)
    cover(stand, FERRY[:1])
    import_ferry(stand)
    stand.publish("stalled")
    is_folded, fold = Event(), stories.fold_arrivals
    server.put("/stalled", held_until(is_folded, rss()))
    monkeypatch.setattr(stories, "fold_arrivals", lambda *arguments: (fold(*arguments), is_folded.set()))
    unfolded = []
    stand.library.fetching.refresh(on_progress=lambda so_far: unfolded.append(so_far.done == 3 and not folded(stand)))
    assert is_folded.is_set() and not any(unfolded)


def kill_once_shown(stand):
    def kill(so_far):
        if so_far.new:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stand.library.fetching.refresh(on_progress=kill)


def test_folding_follows_after_a_kill_though_no_feed_is_due(library, stand):
    cover(stand, FERRY[:1])
    import_ferry(stand)
    library.subscriptions.configure([stand.feeds["ferry"]], {"paused": True})
    kill_once_shown(stand)
    assert folded(stand) == [] and library.fetching.has_work(library.catalog())
    library.fetching.refresh(due_only=True)
    assert folded(stand) == ["Ferry Fog Fuel"] and not library.fetching.has_work(library.catalog())


def test_an_article_that_is_separated_before_folding_stays_out(library, stand):
    cover(stand, CHIP[:1])
    publish(stand, "wire", CHIP[1], *LONE[:2])
    kill_once_shown(stand)
    library.stories.merge([id_of(stand, "Claims"), id_of(stand, "Chipmaker")])
    library.stories.separate([id_of(stand, "Claims")])
    stand.refresh()
    assert folded(stand) == []
