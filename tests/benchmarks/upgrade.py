"""Upgrading a library of 500,000 articles from format 1."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from reader.library import Library
from reader.storage import schema
from tests.benchmarks.libraries import built
from tests.benchmarks.measuring import flush_disk, timed
from tests.benchmarks.refresh import NEAR_IDENTICAL

ARTICLES = 500_000
# Each table of format 1 that has rows, and where format 2 keeps them.
_TABLES = {
    name: f"new.{name}"
    for name in ("setting", "folder", "feed", "listing", "filter", "body", "hidden", "search_data", "search_idx")
} | {"marks": "new.fingerprint", "article": "new.article JOIN new.headline ON article_id = id"}


def as_format_1(library, directory):
    """A copy of a library without rules, tags or full texts, as the first release would have stored it."""
    directory.mkdir()
    schema.migrate(directory / "library.db", 0, schema.migrations()[:1])
    with closing(sqlite3.connect(directory / "library.db")) as connection, connection:
        connection.execute("ATTACH ? AS new", [str(library / "library.db")])
        for table, source in _TABLES.items():
            columns = ", ".join(row[1] for row in connection.execute(f"PRAGMA main.table_info({table})"))
            connection.execute(f"REPLACE INTO main.{table} ({columns}) SELECT {columns} FROM {source}")
    return directory


def run(corpus, work, peers):
    original = built(work / f"{corpus.name}-{ARTICLES}", corpus, ARTICLES, NEAR_IDENTICAL)
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        directory = as_format_1(original, Path(scratch) / "old")
        flush_disk()
        timed(f"Upgrading {ARTICLES:,} articles from format 1, with the backup", Library, directory).close()
