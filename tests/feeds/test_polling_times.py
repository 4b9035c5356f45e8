"""Feeds arrive on time: under an hourly job, after a night offline, and after a wrong clock."""

import socket

import pytest

from reader.model.subscriptions import DAY, HOUR, Subscription
from tests.support.server import item, rss

BODY = rss(item("A"))
YEAR = 365 * DAY


def polled_after(library, seconds):
    library.clock.now += seconds
    return library.fetching.refresh(due_only=True).feeds


@pytest.fixture
def sites(library, server, resolver):
    """Three subscriptions, whose names resolve."""
    for name in ("a.example", "b.example", "c.example"):
        resolver.answers[name] = [["127.0.0.1"]]
        library.subscriptions.add(Subscription(server.put("/feed", BODY).replace("127.0.0.1", name)))
    assert library.fetching.refresh().failures == ()
    return resolver.answers


@pytest.mark.parametrize("headers", [{}, {"Cache-Control": "max-age=3600"}])
def test_an_hourly_job_polls_every_hour(library, server, headers):
    def slowly(handler):
        library.clock.now += 40
        handler.answer(BODY, headers=headers)

    library.subscriptions.add(Subscription(server.put("/a", slowly)))
    assert [polled_after(library, HOUR - 40 + jitter) for jitter in (0, -30, 30, -60)] == [1, 1, 1, 1]
    assert polled_after(library, HOUR // 2) == 0


@pytest.mark.parametrize("outage", ["no names", "no route", "login page"])
def test_a_night_offline_delays_nothing(library, server, sites, outage):
    online = dict(sites)
    if outage == "no names":
        sites.clear()
    elif outage == "no route":
        with socket.create_server(("127.0.0.1", 0)) as closed:
            sites.update({name: [[closed.getsockname()]] for name in online})
    else:
        server.put("/feed", b"<html>Welcome to the hotel</html>")
    assert [polled_after(library, HOUR) for _ in range(9)] == [3] * 9
    assert polled_after(library, 10) == 0
    sites.update(online)
    server.put("/feed", BODY)
    assert polled_after(library, 300) == 3
    assert not any(feed.error for feed in library.catalog().feeds.values())


def test_the_networks_return_makes_due_only_what_was_not_reached(library, sites):
    del sites["a.example"]
    polled_after(library, HOUR)
    assert polled_after(library, 600) == 0, "others answered, so the host has failed"
    library.discovery.network_returned()
    assert polled_after(library, 0) == 1


def test_a_host_that_cannot_be_reached_is_tried_every_hour(library, sites):
    del sites["a.example"]
    assert [polled_after(library, HOUR) for _ in range(6)] == [3] * 6


@pytest.mark.parametrize("error", [YEAR, 5 * HOUR, -YEAR])
@pytest.mark.parametrize("answer", [(200, {"ETag": "1"}), (500, {}), (429, {"Retry-After": "60"})])
def test_one_refresh_with_a_wrong_clock_stops_nothing(library, server, error, answer):
    library.subscriptions.add(Subscription(server.put("/a", BODY, *answer)))
    library.clock.now += error
    library.fetching.refresh()
    library.clock.now -= error
    server.put("/a", rss(item("Later")))
    assert library.fetching.refresh(due_only=True).new == 1
    assert server.requests[-1][1]["If-None-Match"] is None
