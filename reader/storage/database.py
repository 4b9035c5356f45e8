"""The connection: transactions, and failures put into words."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import peewee

from reader.messages import Message, WinnowError
from reader.model.failures import DamagedLibraryError

BUSY_SECONDS = 120
# Takes one parameter made by `each`, however many values it holds.
EACH = "(SELECT value FROM json_each(?))"

_PRAGMAS = {"foreign_keys": 1, "synchronous": "full", "cache_size": -4000, "journal_size_limit": 16 << 20}


def each(values: Iterable[object]) -> str:
    return json.dumps(list(values))


class Database:
    """Each thread gets a connection of its own. Queries run inside `reading` or `writing`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.peewee: Any = peewee.SqliteDatabase(str(path), pragmas=_PRAGMAS, timeout=BUSY_SECONDS)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One snapshot, which no writer waits for."""
        with explained(self.path), self.peewee.transaction():
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        with explained(self.path), self.peewee.transaction("IMMEDIATE"):
            yield

    def table(self, name: str) -> Any:
        return peewee.Table(name).bind(self.peewee)

    def run(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        cursor: sqlite3.Cursor = self.peewee.execute_sql(sql, parameters)
        return cursor

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.peewee.cursor().executemany(sql, rows)

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def version(self) -> int:
        """A number that changes when any other connection commits."""
        with explained(self.path):
            return int(self.value("PRAGMA data_version"))

    def close(self) -> None:
        """Close this thread's connection."""
        self.peewee.close()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (peewee.PeeweeException, sqlite3.Error) as error:
        # A failed rollback can hide the cause, which is the innermost error.
        cause: BaseException | None = error
        code = None
        while cause:
            code, cause = getattr(cause, "sqlite_errorcode", code), cause.__context__
        raise _in_words(code & 0xFF if code else 0, path) or error from None


@contextmanager
def using(directory: Path) -> Iterator[None]:
    """For work on the data folder's other files."""
    try:
        yield
    except OSError as error:
        message = Message("{path} cannot be used: {cause}.", path=str(directory), cause=error.strerror or "")
        raise WinnowError(message) from None


def damaged(path: Path) -> DamagedLibraryError:
    return DamagedLibraryError(
        Message("{path} is damaged and was left untouched; “winnow restore” brings back a backup.", path=str(path))
    )


def _in_words(code: int, path: Path) -> WinnowError | None:
    match code:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return damaged(path)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            message = Message("The disk that holds {path} is full or failing; nothing saved was lost.", path=str(path))
        case sqlite3.SQLITE_BUSY:
            message = Message("Another program keeps {path} locked; try again later.", path=str(path))
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            message = Message("{path} cannot be opened for writing.", path=str(path))
        case _:
            return None
    return WinnowError(message)
