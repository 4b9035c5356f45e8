"""Opening a library file: checking what it is, and migrating it."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from reader.messages import Message, WinnowError
from reader.storage.database import BUSY_SECONDS, damaged, explained

APPLICATION_ID = int.from_bytes(b"Wnnw")
# Checking a larger file would slow the launch. Its daily backup checks it instead.
CHECK_ON_OPEN_UP_TO = 16 << 20


def migrations() -> list[str]:
    """Script n takes a library from version n - 1 to n. A released one never changes."""
    scripts = files("reader.storage").joinpath("migrations").iterdir()
    return [script.read_text(encoding="utf-8") for script in sorted(scripts, key=lambda script: script.name)]


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS)


def version_of(path: Path, newest: int, thorough: bool = False) -> int:
    """0 for a new library. Refuses a newer, foreign or damaged file without writing to it."""
    if not path.exists():
        return 0
    with explained(path), closing(read_only(path)) as connection:
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables and not version:
            return 0
        if application != APPLICATION_ID:
            raise WinnowError(Message("{path} is not a Winnow library.", path=str(path)))
        if version > newest:
            raise WinnowError(Message("{path} was saved by a newer Winnow; upgrade to open it.", path=str(path)))
        check = thorough or path.stat().st_size <= CHECK_ON_OPEN_UP_TO
        if check and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged(path)
        return int(version)


def migrate(path: Path, version: int, scripts: Sequence[str]) -> None:
    """Apply the scripts after `version`: all of them or none."""
    with explained(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
        connection.executescript(
            f"""PRAGMA page_size = 8192; PRAGMA journal_mode = wal; BEGIN IMMEDIATE;
            {"".join(scripts[version:])}
            PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {len(scripts)}; COMMIT;"""
        )
