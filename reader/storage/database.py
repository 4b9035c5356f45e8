"""An open library file: its transactions, and its failures put into words."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import peewee

from reader.messages import Message, WinnowError
from reader.model.failures import DamagedLibraryError
from reader.storage.connections import Connections
from reader.storage.models.base import current_database


class Database:
    """An open library file, for any number of threads. Models query it inside `reading` or `writing`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._connections = Connections(path)
        self._peewee: Any = self._connections.database

    def reading(self) -> AbstractContextManager[None]:
        """A transaction that reads one snapshot, which no writer waits for."""
        return self._transaction("DEFERRED")

    def writing(self) -> AbstractContextManager[None]:
        """A transaction that writes. Other writers wait for it, so do nothing slow inside."""
        return self._transaction("IMMEDIATE")

    def discard_changes(self) -> None:
        """Roll back what the open transaction has written so far."""
        self._peewee.top_transaction().rollback()

    def closed(self) -> AbstractContextManager[None]:
        """Keep the file closed in every thread, so that it can be replaced. Each reopens it when it next needs it."""
        return self._connections.all_closed()

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[None]:
        outer = current_database.set(self._peewee)
        try:
            with explained(self.path, is_open=True), self._connections.in_use(), self._peewee.transaction(kind):
                yield
        finally:
            current_database.reset(outer)

    def version(self) -> int:
        """A number that changes when any other connection commits, or the file is replaced."""
        with explained(self.path, is_open=True), self._connections.in_use():
            return int(self._peewee.pragma("data_version")) + (self._connections.reopened << 32)

    def close(self) -> None:
        """Close this thread's connection."""
        self._peewee.close()


@contextmanager
def explained(path: Path, is_open: bool = False) -> Iterator[None]:
    """Turn SQLite's errors about a file into a WinnowError that names the cause. An open file ought to exist."""
    try:
        yield
    except (peewee.PeeweeException, sqlite3.Error) as error:
        # A failed rollback can hide the cause, which is the innermost error.
        cause: BaseException | None = error
        code = None
        while cause:
            code, cause = getattr(cause, "sqlite_errorcode", code), cause.__context__
        raise _in_words(code & 0xFF if code else 0, path, is_open) or error from None


@contextmanager
def using(directory: Path) -> Iterator[None]:
    """Turn the system's errors about a data folder into a WinnowError that names the cause."""
    try:
        yield
    except OSError as error:
        message = Message("{path} cannot be used: {cause}.", path=str(directory), cause=error.strerror or "")
        raise WinnowError(message) from None


def damaged(path: Path) -> DamagedLibraryError:
    return DamagedLibraryError(
        Message("{path} is damaged and was left untouched; “winnow restore” brings back a backup.", path=str(path))
    )


def _in_words(code: int, path: Path, is_open: bool) -> WinnowError | None:
    match code:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return damaged(path)
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            message = Message("The disk that holds {path} is full or failing; nothing saved was lost.", path=str(path))
        case sqlite3.SQLITE_BUSY:
            message = Message("Another program keeps {path} locked; try again later.", path=str(path))
        case sqlite3.SQLITE_CANTOPEN if is_open and not os.path.lexists(path):
            return DamagedLibraryError(
                Message("{path} is missing; “winnow restore” brings back a backup.", path=str(path))
            )
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
            message = Message("{path} cannot be opened for writing.", path=str(path))
        case _:
            return None
    return WinnowError(message)
