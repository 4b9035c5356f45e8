"""Whole copies of the library file, named after the local time at which they were made."""

import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from reader.model.days import midnight
from reader.model.subscriptions import DAY
from reader.storage import private_files, schema
from reader.storage.connections import BUSY_SECONDS
from reader.storage.database import explained

DAILY = "daily"
BEFORE_RESTORE = "before-restore"
DAILY_KEPT = 3

_STAMP = "%Y-%m-%d-%H%M%S"
_STAMP_LENGTH = len("2000-01-01-000000")
# A backup is named a second later while its name is taken, so it can be a little ahead of a clock that is right.
_AHEAD_SECONDS = 60
_FLUSH_SECONDS = 0.1


class Backup(NamedTuple):
    time: int
    kind: str
    path: Path


def folder_of(library: Path) -> Path:
    return library.parent / "backups"


def listed(library: Path, now: int) -> list[Backup]:
    """The backups, newest first. One dated beyond any time zone's present comes last, since its age is unknown."""
    found = []
    for path in folder_of(library).glob("*.db"):
        with suppress(ValueError, OverflowError, OSError):  # a file of the user's own
            time = int(datetime.strptime(path.stem[:_STAMP_LENGTH], _STAMP).timestamp())
            found.append(Backup(time, path.stem[_STAMP_LENGTH + 1 :], path))
    return sorted(found, key=lambda backup: (backup.time <= now + DAY, backup), reverse=True)


def make(library: Path, kind: str, now: int) -> None:
    """Copy the library to a backup that is listed first."""
    with made_meanwhile(library, kind, now):
        pass


@contextmanager
def made_meanwhile(library: Path, kind: str, now: int) -> Iterator[None]:
    """Copy the library while the block runs. The copy becomes a backup only if the block succeeds."""
    unfinished = private_files.make_folder(folder_of(library)) / f"unfinished-{kind}"
    try:
        discard(unfinished)
        with ThreadPoolExecutor(1) as beside:
            copied = beside.submit(copy, library, unfinished, keep_log=False)
            yield
            while wait([copied], _FLUSH_SECONDS).not_done:
                _flush(unfinished)
            copied.result()
        _date_back(library, now)
        latest = max((backup.time for backup in listed(library, now)), default=0)
        unfinished.replace(free_name(library, kind, max(now, latest + 1)))
    finally:
        discard(unfinished)


def _flush(unfinished: Path) -> None:
    """Have the disk write while the copying goes on, which leaves little for SQLite's own flush at the end.

    That one reports a failure.
    """
    with suppress(OSError), unfinished.open("r+b") as file:
        os.fsync(file.fileno())


def make_daily(library: Path, now: int) -> None:
    """Make the day's backup, unless there is one. A damaged library raises before it can push out a good backup."""
    if any(each.kind == DAILY and midnight(now) <= each.time <= now + _AHEAD_SECONDS for each in listed(library, now)):
        return
    with made_meanwhile(library, DAILY, now):
        schema.version_of(library, thorough=True)
    for old in [each for each in listed(library, now) if each.kind == DAILY][DAILY_KEPT:]:
        old.path.unlink()


def _date_back(library: Path, now: int) -> None:
    """Rename the backups that a wrong clock dated in the future to just before now, in their order."""
    ahead = sorted(backup for backup in listed(library, now) if backup.time > now + _AHEAD_SECONDS)
    for time, backup in enumerate(ahead, now - len(ahead)):
        backup.path.rename(free_name(library, backup.kind, time))


def stamp(time: int) -> str:
    return f"{datetime.fromtimestamp(time):{_STAMP}}"


def free_name(library: Path, kind: str, time: int, suffix: str = ".db") -> Path:
    folder = private_files.make_folder(folder_of(library))
    while (path := folder / f"{stamp(time)}-{kind}{suffix}").exists():
        time += 1
    return path


def copy(source: Path, target: Path, keep_log: bool) -> None:
    """Copy one snapshot of a database over another, in a single transaction."""
    with (
        explained(target),
        closing(schema.read_only(source)) as reading,
        closing(sqlite3.connect(private_files.make_file(target), timeout=BUSY_SECONDS)) as writing,
    ):
        reading.backup(writing)
        writing.execute(f"PRAGMA journal_mode = {'wal' if keep_log else 'delete'}")


def files_of(database: Path) -> list[Path]:
    """A database and the files that SQLite may keep beside it."""
    return [database.with_name(database.name + suffix) for suffix in ("", "-wal", "-shm", "-journal")]


def discard(database: Path) -> None:
    for path in files_of(database):
        path.unlink(missing_ok=True)
