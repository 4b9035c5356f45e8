"""Opening a library file: checking what it is, and migrating it."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from reader.messages import Message, WinnowError
from reader.storage.connections import BUSY_SECONDS, file_uri
from reader.storage.database import damaged, explained

_MIGRATIONS = Path(__file__).with_name("migrations")
APPLICATION_ID = int.from_bytes(b"Wnnw")
# Checking a larger file would slow the launch. Its daily backup checks it instead.
CHECK_ON_OPEN_UP_TO = 16 << 20
_COST_OF_COMMIT = 4
_WORKS_ON_ROWS = re.compile(r"\b(?:SELECT|CREATE INDEX|DROP TABLE)\b")


class _Module(NamedTuple):
    """A step in Python: a module with a function `migrate(connection)`.

    A long one yields the share that it has done, and gives its `COST` in passes over the table of articles.
    """

    name: str

    def cost(self) -> float:
        return getattr(import_module(self.name), "COST", 1)

    def run(self, connection: sqlite3.Connection) -> Iterable[float]:
        return import_module(self.name).migrate(connection) or ()


class _Statement(NamedTuple):
    """A step in SQL."""

    sql: str

    def cost(self) -> float:
        return 1 if _WORKS_ON_ROWS.search(self.sql) else 0.01

    def run(self, connection: sqlite3.Connection) -> Iterable[float]:
        connection.execute(self.sql)
        return ()


Step = _Module | _Statement  # neither commits


def migrations() -> list[list[Step]]:
    """For each format, the steps that make it from the one before. Those of a released format never change.

    They come from the files in `migrations/`, in the order of their names, which begin with the format's number. A
    file is SQL or Python.
    """
    formats: defaultdict[int, list[Step]] = defaultdict(list)
    for file in sorted(_MIGRATIONS.iterdir()):
        name, _, kind = file.name.partition(".")
        if name[:4].isdigit() and kind == "sql":
            formats[int(name[:4])] += map(_Statement, _statements(file.read_text(encoding="utf-8")))
        elif name[:4].isdigit() and kind == "py":
            formats[int(name[:4])].append(_Module(f"reader.storage.migrations.{name}"))
    return list(formats.values())


def newest_format() -> int:
    """The format that this release writes. It goes by the files' names, since every start needs it."""
    names = (file.name for file in _MIGRATIONS.iterdir())
    return max(int(name[:4]) for name in names if name[:4].isdigit())


def _statements(script: str) -> Iterator[str]:
    """Split a script, since `executescript` would commit what came before it."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    if statement.strip():
        yield statement


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(file_uri(path.absolute(), "ro"), uri=True, timeout=BUSY_SECONDS)


def version_of(path: Path, thorough: bool = False) -> int:
    """A file's format, or 0 for a new library. Refuses a newer, foreign or damaged file without writing to it."""
    if not path.exists():
        return 0
    if path.is_dir():
        raise WinnowError(Message("{path} is not a Winnow library.", path=str(path)))
    with explained(path), closing(read_only(path)) as connection:
        application, version, tables = connection.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not tables and not version:
            return 0
        if application != APPLICATION_ID:
            raise WinnowError(Message("{path} is not a Winnow library.", path=str(path)))
        if version > newest_format():
            raise WinnowError(Message("{path} was saved by a newer Winnow; upgrade to open it.", path=str(path)))
        check = thorough or path.stat().st_size <= CHECK_ON_OPEN_UP_TO
        if check and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise damaged(path)
        return int(version)


def migrate(
    path: Path,
    version: int,
    formats: Sequence[Sequence[Step]],
    on_progress: Callable[[float], None] = lambda _: None,
    backing_up: AbstractContextManager[None] | None = None,
) -> None:
    """Bring a library from `version` to the last format in one transaction, reporting the share that is done.

    `backing_up` surrounds the steps, during which other connections still see the old format.
    """
    steps = [step for format in formats[version:] for step in format]
    with explained(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
        connection.executescript(
            """PRAGMA page_size = 8192; PRAGMA auto_vacuum = incremental; PRAGMA journal_mode = wal;
            PRAGMA fullfsync = 1; PRAGMA cache_size = -64000; BEGIN IMMEDIATE;"""
        )
        done, whole = 0.0, sum(step.cost() for step in steps) + _COST_OF_COMMIT
        with backing_up or nullcontext():
            for step in steps:
                on_progress(done / whole)
                for share in step.run(connection):
                    on_progress((done + share * step.cost()) / whole)
                done += step.cost()
            on_progress(done / whole)
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        connection.execute(f"PRAGMA user_version = {len(formats)}")
        connection.execute("COMMIT")
    on_progress(1)
