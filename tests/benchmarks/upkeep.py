"""At 500,000 articles: content filters, mark all read, unsubscribing, moving starred articles, and retention."""

import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

from reader.library import Library
from reader.library.imports import import_export
from reader.model.articles import Query
from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Group, Method, Precision
from reader.model.subscriptions import DAY, Settings
from reader.text import words
from tests.benchmarks.libraries import built
from tests.benchmarks.measuring import flush_disk, timed
from tests.benchmarks.refresh import NEAR_IDENTICAL
from tests.support.library import Clock

ARTICLES = 500_000
STARRED = 10_000
RANKS_OF_WORDS = (3000, 500)  # among the long words of the titles, by frequency


def describe(library):
    articles = library.articles.count(Query(None))
    library.close()
    print(f"    {articles:,} visible articles in {(library.directory / 'library.db').stat().st_size >> 20:,} MB")


def filter_by_content(library, corpus):
    frequencies = Counter(word for row in corpus.rows for word in words(row.title) if len(word) > 5).most_common()
    for rank in RANKS_OF_WORDS:
        filter = ContentFilter(conditions=Group((Condition(value=frequencies[rank][0]),)))
        change = timed("Adding a content filter", library.automation.save_filter, filter)
        timed(f"Removing it, which releases {change.hidden:,}", library.removal.remove, (), [change.id])


def mark_and_remove(library):
    change = timed("Writing mark all read", library.articles.mark_all_read, Query())
    timed("Undoing that", library.undo.apply, change.undo)
    largest = library.catalog().feeds[1].source
    change = timed("Unsubscribing a feed with a tenth of the articles", library.removal.remove, [largest])
    timed("Undoing that", library.undo.apply, change.undo)
    change = timed("Deleting the Newsfeed filter", library.removal.remove, (), [1])
    timed("Undoing that", library.undo.apply, change.undo)


def with_same_story(library, corpus):
    """The window's preselected filter, added to the Near-identical one. Older articles have no sketches yet."""
    print("    Under a Same story filter:")
    library.automation.save_filter(DuplicateFilter(method=Method.STORY, precision=Precision.STRICT))
    filter_by_content(library, corpus)
    change = timed(
        "Unsubscribing a feed with a tenth of the articles", library.removal.remove, [library.catalog().feeds[1].source]
    )
    timed("Undoing that", library.undo.apply, change.undo)


def move_starred(library, scratch):
    library.articles.set_starred([each.id for each in library.articles.page(Query(None), limit=STARRED)], True)
    exported = timed(f"Exporting {STARRED:,} starred articles", library.kept.export)
    timed("Importing them where they are", import_export, library, exported)
    with Library(scratch / "empty") as empty:
        timed("Importing them into a new library", import_export, empty, exported)


def purge(library, clock):
    library.articles.mark_all_read(Query(None))
    clock.now += 2 * DAY
    library.save_settings(Settings(retention_days=30))
    clock.now += 7 * DAY
    timed("The daily backup, with its check", library.upkeep.tidy)
    timed("Upkeep with nothing to do", library.upkeep.tidy)
    clock.now += 1  # the new retention takes effect
    describe(library)
    timed("Retention purging all but the last 30 days", library.upkeep.tidy)
    describe(library)
    timed("Upkeep with retention and nothing to purge", library.upkeep.tidy)


def run(corpus, work, peers):
    original = built(work / f"{corpus.name}-{ARTICLES}", corpus, ARTICLES, NEAR_IDENTICAL)
    clock = Clock(int(time.time()))
    with tempfile.TemporaryDirectory(dir=work) as name:
        scratch = Path(name)
        with Library(shutil.copytree(original, scratch / "library"), clock) as library:
            flush_disk()
            filter_by_content(library, corpus)
            mark_and_remove(library)
            with_same_story(library, corpus)
            move_starred(library, scratch)
            purge(library, clock)
