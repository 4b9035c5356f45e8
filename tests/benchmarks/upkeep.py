"""Unsubscribing, retention, and moving starred articles between libraries, at 500,000 articles."""

import shutil
import tempfile
import time
from pathlib import Path

from reader.library import Library
from reader.library.imports import import_export
from reader.model.articles import Query
from reader.model.subscriptions import DAY, Settings
from tests.benchmarks.libraries import built
from tests.benchmarks.measuring import report
from tests.benchmarks.refresh import NEAR_IDENTICAL
from tests.support.library import Clock

ARTICLES = 500_000
STARRED = 10_000


def timed(work, call, *arguments):
    wall, processor = time.perf_counter(), time.process_time()
    result = call(*arguments)
    report(work, time.perf_counter() - wall, f"{time.process_time() - processor:.2f} s of processor time")
    return result


def describe(library):
    articles = library.articles.count(Query(None))
    library.close()
    print(f"    {articles:,} visible articles in {(library.directory / 'library.db').stat().st_size >> 20:,} MB")


def measure(original, scratch):
    clock = Clock(int(time.time()))
    with Library(shutil.copytree(original, scratch / "library"), clock) as library:
        library.upkeep.tidy()
        describe(library)
        largest = library.catalog().feeds[1].source
        change = timed("Unsubscribing a feed with a tenth of the articles", library.removal.remove, [largest])
        timed("Undoing that", library.undo.apply, change.undo)

        library.articles.set_starred([each.id for each in library.articles.page(Query(None), limit=STARRED)], True)
        exported = timed(f"Exporting {STARRED:,} starred articles", library.kept.export)
        timed("Importing them where they are", import_export, library, exported)
        with Library(scratch / "empty") as empty:
            timed("Importing them into a new library", import_export, empty, exported)

        library.articles.mark_all_read(Query(None))
        clock.now += 2 * DAY
        library.save_settings(Settings(retention_days=30))
        clock.now += 7 * DAY
        timed("The daily backup, with its check", library.upkeep.tidy)
        timed("Upkeep with nothing to do", library.upkeep.tidy)
        clock.now += 1  # the new retention takes effect
        timed("Retention purging all but the last 30 days", library.upkeep.tidy)
        describe(library)
        timed("Upkeep with retention and nothing to purge", library.upkeep.tidy)


def run(corpus, work, peers):
    original = built(work / f"{corpus.name}-{ARTICLES}", corpus, ARTICLES, NEAR_IDENTICAL)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        measure(original, Path(scratch))
