import pytest

from reader.accounts.local.discover import discover
from reader.messages import WinnowError
from reader.model.subscriptions import Subscription
from reader.web.client import LoginRequiredError
from tests.feeds.servers import locked
from tests.support.server import rss


def test_a_feed_is_itself_after_one_request(web, server):
    url = server.put("/rss", rss(title="Mine"))
    assert discover(web, f" {url} ") == [Subscription(url, "Mine", "https://site.example/")]
    assert len(server.requests) == 1


@pytest.mark.parametrize("scheme", ["", "feed://"])
def test_http_is_tried_when_no_scheme_was_chosen_and_https_fails(web, server, scheme):
    url = server.put("/rss", rss())
    assert discover(web, url.replace("http://", scheme))[0].url == url


def test_a_page_offers_the_feeds_that_it_names(web, server):
    page = """<html><base href="/blog/"><link rel="stylesheet" href="x.css">
        <link rel="alternate" type="application/json" href="api">
        <link rel="Alternate" type="application/rss+xml" title="Články" href="rss">
        <link rel=alternate type=application/feed+json href=/json>"""
    found = discover(web, server.put("/", page.encode()))
    assert [(feed.url, feed.title) for feed in found] == [
        (server.url("/blog/rss"), "Články"),
        (server.url("/json"), ""),
    ]


@pytest.mark.parametrize("path", ["/news.rss", "/feed.xml"])
def test_a_page_that_names_none_may_link_to_one_or_have_it_in_a_usual_place(web, server, path):
    url = server.put(path, rss())
    assert [feed.url for feed in discover(web, server.put("/", b'<html><a href="news.rss">RSS</a>'))] == [url]


def test_a_page_without_a_feed(web, server):
    with pytest.raises(WinnowError, match="names none"):
        discover(web, server.put("/", b"<html>Hello"))


def test_a_password_is_asked_for_and_kept_out_of_the_address(web, server):
    url = server.put("/rss", locked(rss(), "me:secret"))
    with pytest.raises(LoginRequiredError, match="needs"):
        discover(web, url)
    with pytest.raises(LoginRequiredError, match="did not accept"):
        discover(web, url, "me", "wrong")
    assert discover(web, url.replace("//", "//me:secret@"))[0].url == url
