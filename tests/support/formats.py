"""The libraries in tests/storage/formats, as each released format wrote them."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path


def stored_library(directory, version, script=""):
    """Unpacks one into a data folder, and runs SQL on it."""
    directory.mkdir(exist_ok=True)
    stored = Path(__file__).parents[1] / "storage" / "formats" / f"{version}.db.gz"
    (directory / "library.db").write_bytes(gzip.decompress(stored.read_bytes()))
    with closing(sqlite3.connect(directory / "library.db")) as connection:
        connection.executescript(script)
    return directory


def format_1(directory, script=""):
    return stored_library(directory, 1, script)


def rows(directory, sql):
    with closing(sqlite3.connect(directory / "library.db")) as connection:
        return connection.execute(sql).fetchall()
