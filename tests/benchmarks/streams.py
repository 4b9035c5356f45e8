"""Articles from a stream file, served as feeds on loopback and put through the real pipeline.

A stream is gzipped JSON Lines with `title`, `url`, `source`, `published` and perhaps `summary`.
"""

import gzip
import json
import re
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import NamedTuple

from reader.library import Library
from reader.library.log import LogQuery
from reader.model.articles import Query
from reader.model.subscriptions import Outline, Subscription
from tests.support.library import Clock
from tests.support.server import Server, item, rss

HOSTS = 8
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Row(NamedTuple):
    number: int  # 0-based line of the file
    title: str
    url: str
    source: str
    time: int
    summary: str


def load(path, start="", end="9999"):
    """The rows published from `start` up to but not including `end`, both ISO dates or prefixes of them."""
    rows = []
    with gzip.open(path, "rb") as lines:
        for number, line in enumerate(lines):
            row = json.loads(line)
            if start <= row["published"] < end:
                time = int(datetime.fromisoformat(row["published"]).timestamp())
                title, summary = (NOT_XML.sub(" ", row.get(key) or "") for key in ("title", "summary"))
                rows.append(Row(number, title, row["url"], row["source"], time, summary))
    return rows


def as_feed(source, rows, shift=0):
    """The row's number travels as the author, which no duplicate method reads."""
    name = re.sub(r"^https?://(www\.|feeds?\.|rss\.)?", "", source).split("/")[0]
    items = (
        item(row.title, row.url, str(row.number), row.time + shift, row.summary, f"<author>{row.number}</author>")
        for row in reversed(rows)
    )
    return rss(*items, title=name)


@contextmanager
def served(rows, shift=0):
    """Yields `publish(rows)`, which replaces what is served, and the outline of one feed for each source."""
    sources = sorted({row.source for row in rows})
    with ExitStack() as stack:
        servers = [stack.enter_context(Server()) for _ in range(HOSTS)]

        def publish(rows):
            by_source = defaultdict(list)
            for row in rows:
                by_source[row.source].append(row)
            return [
                servers[index % HOSTS].put(f"/{index}", as_feed(source, by_source[source], shift))
                for index, source in enumerate(sources)
            ]

        yield publish, Outline(tuple(Subscription(url) for url in publish(rows)))


def fetched(directory, rows, filters=()):
    """A library that had these filters when it fetched these rows, just after the last was published."""
    library = Library(directory, Clock(max(row.time for row in rows)))
    for filter in filters:
        library.automation.save_filter(filter)
    with served(rows) as (_, outline):
        library.subscriptions.import_outline(outline)
        result = library.fetching.refresh()
    assert not result.failures, result.failures
    return library


def hidden_rows(library):
    """For each hidden row's number, its original's number and the reason."""
    return {
        int(entry.article.author): (int(group.original.author), str(entry.reason))
        for group in library.log.groups(LogQuery())
        for entry in group.entries
    }


def visible_rows(library):
    return {int(article.author) for article in library.articles.page(Query(None))}
