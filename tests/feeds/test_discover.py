import pytest

from reader.accounts.local.discover import discover
from reader.messages import WinnowError
from reader.model.subscriptions import Subscription
from reader.web.client import LoginRequiredError
from tests.feeds.servers import locked
from tests.support.server import item, rss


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


@pytest.mark.parametrize("characters", [1000, 2**21])
def test_a_very_large_feed_is_found(web, server, characters):
    items = [item(f"Post {n}", text="ž" * characters) for n in range(2**21 // characters)]
    assert [feed.title for feed in discover(web, server.put("/a", rss(*items, title="Archive")))] == ["Archive"]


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


@pytest.mark.parametrize("login", [("me:secret@", "", ""), ("", "me", "secret"), ("token@", "", "")])
@pytest.mark.parametrize("scheme", ["", "feed://", "//"])
def test_a_password_never_falls_back_to_http(web, server, scheme, login):
    in_address, *typed = login
    url = server.put("/rss", rss()).replace("http://", scheme + in_address)
    with pytest.raises(WinnowError, match="unencrypted") as failure:
        discover(web, url, *typed)
    assert server.requests == []
    assert "secret" not in str(failure.value)


@pytest.mark.parametrize(
    ("page", "feed"),
    [
        ("/r/tides/", "/r/tides/.rss"),
        ("/blog/", "/blog/feed"),
        ("/blog?page=2", "/blog/index.xml"),
        ("/blog/index.html", "/blog/atom.xml"),
        ("/@ann", "/@ann.rss"),
    ],
)
def test_a_section_gets_its_own_feed_before_the_sites(web, server, page, feed):
    server.put("/feed", rss())
    url = server.put(feed, rss())
    assert discover(web, server.put(page, b'<html><a href="/feed">RSS</a>'))[0].url == url


CHANNEL = "UC" + "x" * 22
VIDEOS = "www.youtube.com/feeds/videos.xml"


@pytest.mark.parametrize(
    ("page", "feed"),
    [
        (f"m.youtube.com/channel/{CHANNEL}/videos", f"{VIDEOS}?channel_id={CHANNEL}"),
        ("www.youtube.com/@tides", f"{VIDEOS}?channel_id={CHANNEL}"),
        ("youtube.com/playlist?list=PLa-1", f"{VIDEOS}?playlist_id=PLa-1"),
        ("www.youtube.com/watch?v=abc&list=PLa-1", f"{VIDEOS}?playlist_id=PLa-1"),
        ("www.reddit.com/r/tides", "www.reddit.com/r/tides/.rss"),
        ("old.reddit.com/r/tides/top/?t=week", "old.reddit.com/r/tides/top/.rss?t=week"),
        ("github.com/ann/tides.git", "github.com/ann/tides/releases.atom"),
        ("github.com/ann/unreleased", "github.com/ann/unreleased/commits.atom"),
        ("github.com/ann/tides/commits/next", "github.com/ann/tides/commits/next.atom"),
    ],
)
def test_pages_of_large_sites(web, server, monkeypatch, page, feed):
    monkeypatch.setenv("http_proxy", server.url(""))  # the loopback server plays every site
    server.put("http://www.youtube.com/@tides", f'<html><script>{{"externalId":"{CHANNEL}"}}</script>'.encode())
    server.put("http://github.com/ann/unreleased/releases.atom", rss())
    server.put(f"http://{feed}", rss(item("A")))
    assert [found.url for found in discover(web, f"http://{page}")] == [f"http://{feed}"]


def test_every_request_carries_the_chosen_user_agent(web, server):
    server.put("/feed", rss())
    assert discover(web, server.put("/", b"<html>"), user_agent="Other")[0].user_agent == "Other"
    assert {headers["User-Agent"] for _, headers in server.requests} == {"Other"}


def test_a_public_page_cannot_name_a_private_feed(web, server, public_server):
    page = f'<html><link rel=alternate type=application/rss+xml href="{server.put("/rss", rss())}">'
    with pytest.raises(WinnowError, match="names none"):
        discover(web, public_server.put("/", page.encode()))
    assert server.connections == []
