"""Whole copies of the library file, and going back to one."""

import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from pathlib import Path

from reader.messages import Message, WinnowError
from reader.model.failures import DamagedLibraryError
from reader.storage import schema
from reader.storage.database import BUSY_SECONDS, explained

DAILY_KEPT = 3


def listed(library: Path, kind: str = "*") -> list[Path]:
    """Newest first."""
    return sorted((library.parent / "backups").glob(f"*-{kind}.db"), reverse=True)


def make(library: Path, kind: str, now: int, unless_this_raises: Callable[[], object] = lambda: None) -> Path:
    target = _name(library, kind, now)
    unfinished = target.with_name("unfinished")
    try:
        unfinished.unlink(missing_ok=True)
        _copy(library, unfinished, keep_log=False)
        unless_this_raises()
        return unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


def make_daily(library: Path, now: int) -> None:
    """At most one a day. A damaged library raises before it can push out a good backup."""
    today = f"{datetime.fromtimestamp(now):%Y-%m-%d}"
    if not any(path.name.startswith(today) for path in listed(library, "daily")):
        with ThreadPoolExecutor(1) as beside:
            checked = beside.submit(schema.version_of, library, len(schema.migrations()), thorough=True)
            make(library, "daily", now, unless_this_raises=checked.result)
        for old in listed(library, "daily")[DAILY_KEPT:]:
            old.unlink()


def restore(library: Path, backup: Path, now: int) -> None:
    """What the backup replaces is kept beside the other backups."""
    newest = len(schema.migrations())
    if not schema.version_of(backup, newest, thorough=True):
        raise WinnowError(Message("{path} is not a Winnow library.", path=str(backup)))
    try:
        if schema.version_of(library, newest, thorough=True):
            make(library, "before-restore", now)
    except DamagedLibraryError:
        aside = _name(library, "damaged", now).with_suffix(".bad")
        for suffix in ("", "-wal", "-shm"):
            if Path(f"{library}{suffix}").exists():
                Path(f"{library}{suffix}").replace(f"{aside}{suffix}")
    _copy(backup, library, keep_log=True)


def _name(library: Path, kind: str, now: int) -> Path:
    folder = library.parent / "backups"
    folder.mkdir(exist_ok=True)
    while (path := folder / f"{datetime.fromtimestamp(now):%Y-%m-%d-%H%M%S}-{kind}.db").exists():
        now += 1
    return path


def _copy(source: Path, target: Path, keep_log: bool) -> None:
    with (
        explained(target),
        closing(schema.read_only(source)) as reading,
        closing(sqlite3.connect(target, timeout=BUSY_SECONDS)) as writing,
    ):
        reading.backup(writing)
        writing.execute(f"PRAGMA journal_mode = {'wal' if keep_log else 'delete'}")
