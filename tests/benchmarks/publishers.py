"""Feeds of full articles on many loopback hosts, with validators."""

import time
import zlib
from collections import deque
from contextlib import ExitStack, contextmanager
from functools import partial
from html import escape
from itertools import count

from reader.model.subscriptions import Outline, Subscription
from tests.support.server import Server, item, rss

HOSTS = 50
ITEMS = 50
ITEM_CHARACTERS = 2000


class Publishers:
    def __init__(self, servers, corpus, feeds):
        self._corpus = corpus
        self._numbers = count()
        self._items = [deque(maxlen=ITEMS) for _ in range(feeds)]
        self._bodies = [rss()] * feeds
        self.latency = 0
        self.urls = [servers[n % len(servers)].put(f"/{n}", partial(self._answer, n)) for n in range(feeds)]
        self.outline = Outline(
            tuple(Subscription(url, folder=(f"Folder {n % 20}",)) for n, url in enumerate(self.urls))
        )

    def publish(self, each, feeds=None):
        """New items at the top of every feed, or of these."""
        for feed in range(len(self.urls)) if feeds is None else feeds:
            self._items[feed].extendleft(self._item(age) for age in range(each, 0, -1))
            self._bodies[feed] = rss(*self._items[feed], title=f"Feed {feed}")

    def _item(self, age):
        number = next(self._numbers)
        row = self._corpus.rows[number % len(self._corpus.rows)]
        link = f"https://site.example/{time.time_ns()}/{number}"
        first, *rest = (escape(text) for text in self._corpus.paragraphs(number, ITEM_CHARACTERS))
        html = f'<p><strong>{first}</strong> <a href="{link}">More</a></p><p>{"</p><p>".join(rest)}</p>'
        return item(row.title, link, link, int(time.time()) - 600 * age, html, "<author>News Desk</author>")

    def _answer(self, feed, handler):
        time.sleep(self.latency)
        body = self._bodies[feed]
        etag = f'"{zlib.crc32(body)}"'
        unchanged = handler.headers["If-None-Match"] == etag
        handler.answer(b"" if unchanged else body, 304 if unchanged else 200, {"ETag": etag})


@contextmanager
def publishing(corpus, feeds):
    with ExitStack() as stack:
        yield Publishers([stack.enter_context(Server(f"127.0.0.{n + 1}")) for n in range(HOSTS)], corpus, feeds)
