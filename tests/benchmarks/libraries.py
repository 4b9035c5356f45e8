"""Large libraries. Their articles enter the pipeline as entries, since fetching them would take too long."""

from collections import defaultdict
from html import escape

from reader.library import Library
from reader.model.fetching import Entry, Fingerprint, Item
from reader.model.subscriptions import Outline, Subscription
from tests.benchmarks.corpus import MONTH

FEEDS = 1000
BODY_CHARACTERS = 800
BATCH = 15_000


def add_rows(library, rows, feed_of, text_of):
    """Ingests rows, oldest first, in refreshes of BATCH articles."""
    for start in range(0, len(rows), BATCH):
        by_feed = defaultdict(list)
        for row in rows[start : start + BATCH]:
            text = text_of(row)
            item = Item(" ".join(row.title.split()), row.url, row.time, "News Desk", f"<p>{escape(text)}</p>", text)
            hashes = Fingerprint(*(hash((kind, row.number, row.time)) for kind in range(len(Fingerprint._fields))))
            by_feed[feed_of(row)].insert(0, Entry(hashes, item))
        library.fetching.ingest(by_feed)


def built(directory, corpus, articles, filter):
    """The corpus's month, repeated back in time up to this many articles. One feed holds a tenth of them."""
    finished = directory / "finished"
    if not finished.exists():
        with Library(directory) as library:
            feeds = (
                Subscription(f"http://127.0.0.1:9/{n}", f"Feed {n}", folder=(f"Folder {n % 20}",)) for n in range(FEEDS)
            )
            library.subscriptions.import_outline(Outline(tuple(feeds)))
            library.subscriptions.configure(library.catalog().feeds, {"paused": True})
            library.automation.save_filter(filter)
            for month in reversed(range(-(-articles // len(corpus.rows)))):
                # Months differ in their titles' words, as real ones would.
                rows = [
                    row._replace(
                        time=row.time - month * MONTH, title=" ".join(w + "x" * month for w in row.title.split())
                    )
                    for row in corpus.recent[-(articles - month * len(corpus.rows)) :]
                ]
                add_rows(
                    library,
                    rows,
                    lambda row: 1 if row.number % 10 == 0 else 1 + row.number * 7919 // 10 % FEEDS,
                    lambda row: " ".join(corpus.paragraphs(row.time + row.number, BODY_CHARACTERS)),
                )
        finished.touch()
    return directory
