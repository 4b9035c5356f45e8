"""Work on a whole large library: content filters, marking all read, upgrading, and the memory of a long filter."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from reader.library import Library
from reader.model.articles import Query
from reader.model.automation import Condition, ContentFilter, Group
from reader.model.subscriptions import Outline, Subscription
from reader.storage import schema
from reader.text import words
from tests.benchmarks.libraries import add_rows, built
from tests.benchmarks.measuring import report
from tests.benchmarks.refresh import NEAR_IDENTICAL
from tests.benchmarks.upkeep import timed
from tests.support import program

ARTICLES = 500_000
IN_A_BUSY_MONTH = 120_000
RANKS_OF_WORDS = (3000, 500)  # among the long words of the titles, by frequency

_FORMAT_1_TABLES = ("setting", "folder", "feed", "filter", "body", "marks", "hidden", "search_data", "search_idx")


def as_format_1(library, directory):
    """A copy of a library without rules, tags or full texts, as the first release would have stored it."""
    directory.mkdir()
    schema.migrate(directory / "library.db", 0, schema.migrations()[:1])
    with closing(sqlite3.connect(directory / "library.db")) as connection, connection:
        connection.execute("ATTACH ? AS new", [str(library / "library.db")])
        sources = {table: f"new.{table}" for table in _FORMAT_1_TABLES}
        for table, source in (sources | {"article": "new.article JOIN new.headline ON article_id = id"}).items():
            columns = ", ".join(row[1] for row in connection.execute(f"PRAGMA main.table_info({table})"))
            connection.execute(f"REPLACE INTO main.{table} ({columns}) SELECT {columns} FROM {source}")
    return directory


def busy_month(directory, corpus):
    """The corpus's month several times over, each with words and sites of its own."""
    if not (directory / "finished").exists():
        sources = {source: id for id, source in enumerate(sorted({row.source for row in corpus.rows}), 1)}
        rows = [
            row._replace(
                number=row.number + copy * 10**7,
                title=" ".join(word + "x" * copy if len(word) > 3 else word for word in row.title.split()),
                summary=" ".join(word + "x" * copy if len(word) > 3 else word for word in row.summary.split()),
                url=row.url.replace("://", "://" + "x" * copy),
            )
            for row in corpus.recent
            for copy in range(-(-IN_A_BUSY_MONTH // len(corpus.rows)))
        ]
        with Library(directory) as library:
            feeds = tuple(Subscription(f"http://127.0.0.1:9/{n}") for n in sources.values())
            library.subscriptions.import_outline(Outline(feeds))
            add_rows(library, rows[-IN_A_BUSY_MONTH:], lambda row: sources[row.source], lambda row: row.summary)
        (directory / "finished").touch()
    return directory


def report_command(work, directory, *arguments):
    """Its peak is read while it runs, since the figure that a parent gets afterwards includes the parent's own."""
    start, peak = time.perf_counter(), "unknown"
    with subprocess.Popen(program.command(directory, *arguments), stdout=subprocess.DEVNULL) as process:
        status = Path(f"/proc/{process.pid}/status")
        while process.poll() is None:
            if status.exists() and "VmHWM" in (text := status.read_text()):
                peak = f"{int(text.partition('VmHWM:')[2].split()[0]) >> 10} MB"
            time.sleep(0.02)
    assert process.returncode == 0
    report(work, time.perf_counter() - start, f"peak memory {peak}")


def run(corpus, work, peers):
    frequencies = Counter(word for row in corpus.rows for word in words(row.title) if len(word) > 5).most_common()
    original = built(work / f"{corpus.name}-{ARTICLES}", corpus, ARTICLES, NEAR_IDENTICAL)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        directory = as_format_1(original, Path(scratch) / "old")
        getattr(os, "sync", lambda: None)()
        with timed(f"Upgrading {ARTICLES:,} articles from format 1, with the backup", Library, directory) as library:
            for rank in RANKS_OF_WORDS:
                filter = ContentFilter(conditions=Group((Condition(value=frequencies[rank][0]),)))
                change = timed("Adding a content filter", library.automation.save_filter, filter)
                timed(f"Removing it, which releases {change.hidden:,}", library.removal.remove, (), [change.id])
            change = timed("Writing mark all read", library.articles.mark_all_read, Query())
            timed("Undoing that", library.undo.apply, change.undo)
            change = timed("Deleting the Newsfeed filter", library.removal.remove, (), [1])
            timed("Undoing that", library.undo.apply, change.undo)

    month = busy_month(work / f"{corpus.name}-busy-month", corpus)
    for method in ("similar", "story"):
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            command = ("filter", "add", "--method", method, "--period", "1mo")
            directory = shutil.copytree(month, Path(scratch) / "library")
            report_command(f"Saving a one-month filter over {IN_A_BUSY_MONTH:,}: {method}", directory, *command)
