"""What servers and networks do: from the server to the library."""

import gzip
from email.utils import formatdate

import pytest

from reader.library import Library
from reader.model.subscriptions import DAY, HOUR, Subscription
from reader.web import limits
from tests.feeds.servers import drip
from tests.support.library import NOW
from tests.support.server import item, rss

FIRST = rss(item("First", guid="1", text="The whole text"))
SECOND = rss(item("Second", guid="2"), item("First", guid="1", text="The whole text"))


@pytest.fixture
def subscribed(stand):
    stand.publish("a", item("First", guid="1", text="The whole text"))
    stand.refresh()
    return stand


def feed(stand):
    return stand.library.catalog().feeds[stand.feeds["a"]]


def test_validators_are_echoed_renewed_by_a_304_and_dropped_weekly(subscribed, server):
    def sent():
        subscribed.refresh()
        headers = server.requests[-1][1]
        return headers["If-None-Match"], headers["If-Modified-Since"]

    server.put("/a", FIRST, headers={"ETag": 'W/"é1"', "Last-Modified": "some time ago"})
    assert sent() == (None, None)
    server.put("/a", b"", 304, {"ETag": '"2"'})
    assert sent() == ('W/"é1"', "some time ago")
    assert sent() == ('"2"', "some time ago")
    subscribed.library.clock.now += 7 * DAY
    server.put("/a", SECOND)
    assert sent() == (None, None)


@pytest.mark.parametrize(("status", "retry_after"), [(429, "7200"), (503, formatdate(NOW + 7200, usegmt=True))])
def test_retry_after_pauses_the_host_across_restarts(subscribed, server, status, retry_after):
    server.put("/a", b"", status, {"Retry-After": retry_after})
    subscribed.library.fetching.refresh()
    subscribed.publish("a", item("Second"))
    subscribed.publish("same-host", item("Other"))
    server.requests.clear()
    subscribed.library.clock.now += 7199
    with Library(subscribed.library.directory, subscribed.library.clock) as restarted:
        assert len(restarted.fetching.refresh().failures) == 2
    assert server.requests == []
    subscribed.library.clock.now += 1
    assert subscribed.refresh().new == 2


@pytest.mark.parametrize(("status", "path"), [(302, "/a"), (307, "/a"), (301, "/b"), (308, "/b")])
def test_only_a_permanent_redirect_rewrites_the_subscription(subscribed, server, status, path):
    server.put("/a", b"", status, {"Location": "/b"})
    server.put("/b", SECOND)
    assert subscribed.refresh().new == 1
    assert feed(subscribed).url == server.url(path)


@pytest.mark.parametrize(
    ("body", "cause"),
    [(b"<html><body>Hotel login</body></html>", "web page"), (b"", "empty"), (SECOND[:-45], "cut off")],
)
def test_a_bad_body_is_an_error_and_changes_nothing(subscribed, server, body, cause):
    before = subscribed.articles()
    server.put("/a", b"", 301, {"Location": server.put("/b", body)})
    subscribed.library.fetching.refresh()
    assert cause in str(feed(subscribed).error)
    assert subscribed.articles() == before


def test_a_feed_that_has_never_been_whole_gives_what_it_has(stand, server):
    stand.library.subscriptions.add(Subscription(server.put("/a", SECOND[:-45])))
    for _ in range(2):
        assert "cut off" in str(stand.library.fetching.refresh().failures[0][1])
    server.put("/a", SECOND)
    stand.refresh()
    assert [(a.title, a.snippet) for a in stand.articles()] == [("First", "The whole text"), ("Second", "")]


def test_a_failing_feed_backs_off_and_recovers_unaided(subscribed, server):
    server.put("/a", b"", 500)
    server.requests.clear()
    for _ in range(12):
        subscribed.library.clock.now += HOUR
        subscribed.library.fetching.refresh(due_only=True)
    assert 3 < len(server.requests) < 8
    server.put("/a", SECOND)
    subscribed.library.clock.now += 6 * HOUR
    assert subscribed.library.fetching.refresh(due_only=True).new == 1
    assert feed(subscribed).error is None


def test_gone_stops_polling_and_says_so(subscribed, server):
    server.put("/a", b"", 410)
    subscribed.library.fetching.refresh()
    assert "no longer checked" in str(feed(subscribed).error)
    subscribed.library.clock.now += 30 * DAY
    assert subscribed.library.fetching.refresh(due_only=True).feeds == 0


def test_a_dripping_body_fails_alone(subscribed, server, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 1)
    server.put("/a", drip(b"HTTP/1.1 200 OK\r\n\r\n<rss>"))
    subscribed.publish("b", item("Prompt"))
    assert subscribed.library.fetching.refresh().new == 1
    assert "took longer" in str(feed(subscribed).error)


def raw(head, body):
    def route(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n" + head + b"\r\n\r\n" + body)
        handler.close_connection = True

    return route


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


SLOPPY = {
    "no last chunk": lambda body: raw(b"Transfer-Encoding: chunked", chunk(body)),
    "gzip without the last chunk": lambda body: raw(
        b"Transfer-Encoding: chunked\r\nContent-Encoding: x-gzip", chunk(gzip.compress(body))
    ),
    "a length too long": lambda body: raw(b"Content-Length: 9999", body),
    "no gzip trailer": lambda body: raw(b"Content-Encoding: gzip", gzip.compress(body)[:-8]),
    "a newline after gzip": lambda body: raw(b"Content-Encoding: gzip", gzip.compress(body) + b"\n"),
    "a newline before gzip": lambda body: raw(b"Content-Encoding: gzip", b"\r\n" + gzip.compress(body)),
    "chunked twice": lambda body: raw(
        b"Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked", chunk(body) + chunk(b"")
    ),
    "an unknown transfer encoding": lambda body: raw(b"Transfer-Encoding: identity", body),
    "two lengths": lambda body: raw(b"Content-Length: 7\r\nContent-Length: %d" % len(body), body),
    "lines that are no headers": lambda body: raw(b"X Powered By: us\r\nVary : a,\r\n b\r\nWarning in line 3", body),
    "an encoding that is a charset": lambda body: raw(b"Content-Encoding: UTF-8", body),
}


@pytest.mark.parametrize("name", SLOPPY)
def test_a_sloppy_transfer_is_taken_only_if_the_feed_is_whole(subscribed, server, name):
    server.put("/a", SLOPPY[name](SECOND[:-45]))
    assert len(subscribed.library.fetching.refresh().failures) == 1
    server.put("/a", SLOPPY[name](SECOND))
    assert subscribed.refresh().new == 1
