"""The SQLite connections to one library file: one for each thread, all following the file if it is replaced."""

import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

import peewee

BUSY_SECONDS = 120

_PRAGMAS = {
    "foreign_keys": 1,
    "synchronous": "full",
    "fullfsync": 1,  # on macOS a plain fsync leaves the data in the drive's cache
    "cache_size": -4000,
    "journal_size_limit": 16 << 20,
}


def file_uri(path: PurePath, mode: str) -> str:
    """An absolute path as SQLite's URI. SQLite refuses a host, so a UNC path's server is part of the path."""
    name = path.as_posix()
    return f"file://{'' if name.startswith('/') else '/'}{quote(name, safe='/:', errors='surrogateescape')}?mode={mode}"


class _Connection(sqlite3.Connection):
    """A connection that can be held weakly, unlike its base class, so that it closes when its thread ends."""

    file: tuple[int, int] | None = None  # the identity of the file that it opened; None once closed from outside

    def __del__(self) -> None:
        """Close it outright, since Python 3.13 warns of a connection that is only dropped."""
        with suppress(sqlite3.ProgrammingError):  # it never opened
            self.close()


class Connections:
    """Hands each thread its connection, and can close them all."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.database = peewee.SqliteDatabase(
            file_uri(path.absolute(), "rw"),
            pragmas=_PRAGMAS,
            timeout=BUSY_SECONDS,
            uri=True,
            factory=_Connection,
            check_same_thread=False,
        )
        self._open: weakref.WeakSet[_Connection] = weakref.WeakSet()
        self._changed = threading.Condition()
        self._users = 0
        self._closed_by: int | None = None
        self.reopened = 0  # how often a connection has been replaced

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Hold this thread's connection, open on the file that is now at the path."""
        if self.database.in_transaction():
            yield
            return
        with self._changed:
            self._changed.wait_for(lambda: self._closed_by in (None, threading.get_ident()))
            self._users += 1
        try:
            self._connect()
            yield
        finally:
            with self._changed:
                self._users -= 1
                self._changed.notify_all()

    @contextmanager
    def all_closed(self) -> Iterator[None]:
        """Wait for running transactions, close every thread's connection, and hold back new ones meanwhile."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed_by is None)
            self._closed_by = threading.get_ident()
        try:
            with self._changed:
                self._changed.wait_for(lambda: not self._users)
                for connection in self._open:
                    connection.file = None
                    connection.close()
            yield
        finally:
            with self._changed:
                self._closed_by = None
                self._changed.notify_all()

    def _connect(self) -> None:
        file = self._file()
        if not self.database.is_closed():
            if file and self.database.connection().file == file:
                return
            self.database.close()
            self.reopened += 1
        connection = self.database.connection()
        connection.file = file
        with self._changed:
            self._open.add(connection)

    def _file(self) -> tuple[int, int] | None:
        """The identity of the file now at the path.

        Another process may have restored a backup, and writes to the file that it set aside would be lost.
        """
        try:
            status = self._path.stat()
        except OSError:
            return None  # SQLite reports the cause
        return status.st_dev, status.st_ino
