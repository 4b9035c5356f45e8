import re
import socket

import pytest

from reader.accounts.local.demo import demo_outline
from reader.content.fulltext import full_text
from reader.content.images import ImageCache
from reader.content.parse import parse_feed
from reader.messages import WinnowError
from reader.model.automation import DuplicateFilter, Method
from reader.model.subscriptions import DAY, Settings
from reader.web.client import Request, Web

STARTED = 1_700_000_000


@pytest.fixture
def web(monkeypatch):
    monkeypatch.delattr(socket, "getaddrinfo")
    with Web(STARTED) as web:
        yield web


@pytest.mark.parametrize("url", [subscription.url for subscription in demo_outline().subscriptions])
def test_each_feed_is_recent_and_has_its_pictures(web, url, tmp_path):
    feed = parse_feed(web.get(Request(url))[1], url)
    items = [entry.item for entry in feed.entries]
    assert len(items) >= 4
    assert all(STARTED - 3 * DAY < item.published < STARTED for item in items)
    pictures = [feed.icon_url, *(enclosure.thumbnail for item in items for enclosure in item.enclosures)]
    for picture in pictures + re.findall('src="(.*?)"', "".join(item.html for item in items)):
        assert ImageCache(tmp_path).fetch(web, picture, url).startswith(b"<svg")


@pytest.mark.parametrize("method", Method)
def test_each_method_has_copies_to_hide(stand, method):
    stand.library.save_settings(Settings(demo_started=STARTED))
    stand.library.subscriptions.import_outline(demo_outline())
    stand.library.automation.save_filter(DuplicateFilter(method=method))
    assert stand.refresh().duplicates > 3
    assert max(article.copies for article in stand.articles()) == 3
    # The series shows what Same story adds: near-identical titles cannot tell day 40 from day 41.
    assert sum("dredging diary" in title for title in stand.titles()) == (2 if method is Method.SIMILAR else 3)


def test_the_teasers_have_full_pages(web):
    url = "https://longview.example/feed.xml"
    for entry in parse_feed(web.get(Request(url))[1], url).entries:
        assert len(full_text(web, entry.item.url, url)[1]) > 3 * len(entry.item.text)


def test_nothing_else_is_served(web):
    with pytest.raises(WinnowError, match="does not use the network"):
        web.get(Request("https://longview.example/%2e%2e/subscriptions.opml"))
