"""Folding new articles into stories in a large library, and one very large story."""

import random
import shutil
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from reader.library import Library
from reader.model.articles import Query
from reader.model.subscriptions import DAY, HOUR
from reader.pipeline import arrivals
from tests.benchmarks.libraries import FEEDS, add_rows, built
from tests.benchmarks.measuring import flush_disk, median_seconds, report, seconds, winnow_seconds
from tests.benchmarks.refresh import NEAR_IDENTICAL
from tests.support.library import Clock

ARTICLES = 500_000
EVENT = "Ferry Nordlys runs aground off Skelby harbour in fog as lifeboats rescue passengers"


@contextmanager
def folding_timed(work, note=lambda: ""):
    """Reports the time that the refreshes within spend on Stories: reading, comparing and writing."""
    flush_disk()
    fold, spent = arrivals.fold_arrivals, []
    with patch.object(arrivals, "fold_arrivals", lambda *arguments: spent.append(seconds(fold, *arguments))):
        yield
    report(work, sum(spent), note())


def arrive(library, rows, span):
    """Brings the rows in one refresh, as if they had been published over this many seconds since the last."""
    first, last, start = rows[0].time, rows[-1].time, library.clock()
    library.clock.now += span
    moved = [
        row._replace(time=start + span * (row.time - first) // max(last - first, 1), url=f"{row.url}?new={start}")
        for row in rows
    ]
    feeds = {source: 1 + number % FEEDS for number, source in enumerate(sorted({row.source for row in rows}))}
    add_rows(library, moved, lambda row: feeds[row.source], lambda row: row.summary)


def one_event(corpus, count):
    """Reports that each take most of one headline's words, and some of their own."""
    rng, words = random.Random(count), EVENT.split()

    def sentence(row, shared):
        return " ".join(rng.sample(words, shared) + row.title.split()[-3:])

    return [
        row._replace(title=sentence(row, 7), summary=sentence(row, 11), url=f"https://paper{n % 200}.example/{n}")
        for n, row in enumerate(rng.sample(corpus.rows, count))
    ]


def run(corpus, work, peers):
    original = built(work / f"{corpus.name}-{ARTICLES}", corpus, ARTICLES, NEAR_IDENTICAL)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        directory = shutil.copytree(original, Path(scratch) / "library")
        with Library(directory, Clock(int(time.time()))) as library:
            arrive(library, corpus.rows[:4000], 2 * DAY)
            with folding_timed(f"Folding 100 new articles among {ARTICLES:,}"):
                arrive(library, corpus.rows[4000:4100], HOUR)
            with folding_timed("Folding 15,000"):
                arrive(library, corpus.rows[5000:20_000], DAY)
            with folding_timed("Folding 100 after a day of 15,000"):
                arrive(library, corpus.rows[20_000:20_100], HOUR)
            report("Ranking that day for Top stories", median_seconds(lambda: library.stories.top(33)))

            def largest():
                return f"the largest story has {max(row.size for row in library.stories.page(Query(), None, 50)):,}"

            for count in (500, 2000, 8000):
                library.clock.now += 4 * DAY
                with folding_timed(f"Folding {count:,} articles on one event", largest):
                    arrive(library, sorted(one_event(corpus, count), key=lambda row: row.time), 12 * HOUR)
    report("winnow stories --top --json", winnow_seconds(original, "stories", "--top", "--json"))
