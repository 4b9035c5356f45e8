import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

from reader.accounts.local import parser_pool as parsers
from reader.accounts.local import poller
from reader.accounts.local.poller import CONNECTIONS_PER_HOST, Poller
from reader.content.parse import parse_feed
from reader.model.fetching import PollState
from reader.model.subscriptions import Feed
from reader.web import limits
from reader.web.credentials import set_password
from tests.feeds.servers import drip, held_until, locked
from tests.support.server import item, rss

BODY = rss(item("A"))


def polling(web, urls, state=None, **fields):
    return Poller(
        web, [(Feed(id, url, **fields), state or PollState()) for id, url in enumerate(urls)], {}, lambda: 1000
    )


def outcomes(running):
    taken = []
    while not running.done:
        taken += running.take(1)
    return sorted(taken, key=lambda polled: polled.feed_id)


def eventually(condition):
    for _ in range(2000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def test_each_feed_has_exactly_one_outcome(web, server):
    urls = [server.put("/a", BODY), server.url("/missing"), "http://127.0.0.1:99999/", "nonsense"] * 40
    with polling(web, urls) as running:
        taken = outcomes(running)
    assert [(polled.feed_id, bool(polled.error)) for polled in taken] == [(id, id % 4 > 0) for id in range(160)]


def test_the_same_body_starts_no_parser(web, server, monkeypatch):
    urls = [server.put("/a", BODY)]
    with polling(web, urls) as running:
        (first,) = outcomes(running)
    monkeypatch.delattr(parsers, "Worker")
    with polling(web, urls, first.state) as running:
        (second,) = outcomes(running)
    assert (second.parsed, second.error, second.state.memo) == (None, None, first.parsed.memo)


def test_the_password_comes_from_the_keyring(web, server):
    url = server.put("/a", locked(BODY, "me:secret"))
    set_password(url, "me", "secret")
    with polling(web, [url], username="me") as running:
        assert outcomes(running)[0].parsed


def test_late_feeds_and_those_behind_them_are_not_awaited(web, server, other_server, monkeypatch):
    release = threading.Event()
    urls = [other_server.put("/a", BODY), *[server.put("/slow", held_until(release, BODY))] * 6]
    with polling(web, urls) as running:
        assert eventually(lambda: running._ready and len(server.requests) == CONNECTIONS_PER_HOST)
        assert running.awaited() >= {0}
        monkeypatch.setattr(poller, "LATE_SECONDS", 0)
        assert running.awaited() == {0}
        assert len(server.requests) == CONNECTIONS_PER_HOST
        release.set()
        assert all(polled.parsed for polled in outcomes(running))


def test_downloads_wait_for_a_slow_taker(web, server, monkeypatch):
    monkeypatch.setattr(poller, "MOST_UNTAKEN", 2)
    monkeypatch.setattr(poller, "CONNECTIONS", 1)
    with polling(web, [server.url("/missing")] * 6) as running:
        assert eventually(lambda: len(running._ready) >= 2)
        time.sleep(0.1)
        assert len(server.requests) == 2
        assert len(outcomes(running)) == 6


def test_leaving_ends_threads_and_workers(web, server):
    children = set(psutil.Process().children())
    with polling(web, [server.put("/a", BODY), server.put("/drip", drip(b"HTTP/1.1 200 OK\r\n\r\n"))]) as running:
        assert eventually(lambda: running.take(0))
    assert set(psutil.Process().children()) <= children
    assert eventually(lambda: all(thread.name != "poller" for thread in threading.enumerate()))


def fragile_parse(body, *rest):
    if body == b"die":
        os._exit(1)
    if body == b"hang":
        time.sleep(600)
    if body == b"swell":
        bytes(2 * limits.PARSE_MEMORY)
    return parse_feed(body, *rest)


@pytest.mark.parametrize("body", [b"die", b"hang", *([b"swell"] if sys.platform == "linux" else [])])
def test_a_lost_parser_fails_only_its_feed(web, server, monkeypatch, body):
    monkeypatch.setattr(parsers, "parse_feed", fragile_parse)
    monkeypatch.setattr(limits, "PARSE_SECONDS", 2)
    with polling(web, [server.put("/bad", body), *[server.put("/a", BODY)] * 5]) as running:
        bad, *good = outcomes(running)
    assert "too much time or memory" in str(bad.error)
    assert all(polled.parsed for polled in good)


def test_feeds_that_share_one_parser_each_get_their_own_result(web, server, monkeypatch):
    monkeypatch.setattr(parsers, "parse_feed", fragile_parse)
    monkeypatch.setattr(parsers, "MOST_WORKERS", 1)
    lengths = [10, 0, 10, 2 * limits.MEGABYTE] * 3
    bodies = [rss(item(f"Of {n}")) + b" " * length if length else b"die" for n, length in enumerate(lengths)]
    with polling(web, [server.put(f"/{n}", body) for n, body in enumerate(bodies)]) as running:
        titles = [polled.parsed and polled.parsed.entries[0].item.title for polled in outcomes(running)]
    assert titles == [f"Of {n}" if length else None for n, length in enumerate(lengths)]


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        (
            "accounts.local.identity accounts.local.schedule accounts.local.demo "
            "web.addresses web.credentials content.opml content.images",
            "httpx2 feedparser keyring trafilatura nh3",
        ),
        ("accounts.local.poller", "feedparser keyring nh3"),
        ("content.parse content.formats.xml_feed content.formats.json_feed", "httpx2"),
    ],
)
def test_each_process_loads_only_what_it_needs(modules, unwanted):
    imports = ", ".join(f"reader.{module}" for module in modules.split())
    loaded = subprocess.check_output([sys.executable, "-c", f"import sys, {imports}; print(*sys.modules)"], text=True)
    assert not set(loaded.split()) & set(unwanted.split())
