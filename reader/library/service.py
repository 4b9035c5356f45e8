"""Commands on a library, grouped into services that share one database and clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from reader.messages import Message, WinnowError
from reader.model.automation import Hiding
from reader.model.catalog import Catalog
from reader.model.changes import Change, Undo
from reader.model.days import midnight
from reader.model.subscriptions import Source
from reader.storage import catalog
from reader.storage.database import Database
from reader.storage.locks import job_lock
from reader.web.limits import FOLDER_DEPTH

if TYPE_CHECKING:
    from reader.pipeline.judging import JudgeSession

MAX_NAME_LENGTH = 200
Opener = tuple[Callable[[Path], object], tuple[Path]]


@dataclass(frozen=True, slots=True)
class LibraryContext:
    db: Database
    clock: Callable[[], int]
    opener: Opener

    def __reduce__(self) -> Opener:
        return self.opener


class Service:
    """A group of commands. Sent to a worker process, it becomes the same part of the library opened there."""

    def __init__(self, context: LibraryContext, name: str) -> None:
        self._context = context
        self._name = name
        self._db = context.db
        self._clock = context.clock
        self._directory = context.db.path.parent

    def __reduce__(self) -> tuple[object, tuple[LibraryContext, str]]:
        return getattr, (self._context, self._name)

    def _catalog(self) -> Catalog:
        with self._db.reading():
            return catalog.load(self._db)

    def _today(self) -> int:
        return midnight(self._clock())

    def _judge_session(self) -> "JudgeSession":
        from reader.pipeline.judging import JudgeSession

        return JudgeSession(self._db, self._clock())

    def _reviewed(self, hidings: list[Hiding], undo: Undo) -> Change:
        if not hidings:
            return Change(undo=undo)
        session = self._judge_session()
        session.judge.review(hidings, compare=False)
        return replace(session.commit(), undo=replace(undo, hidings=tuple(session.judge.before.values())))

    @contextmanager
    def _restructuring(self) -> Iterator[Catalog]:
        """One transaction in which both the tree and what is hidden may change."""
        with job_lock(self._directory, "judge"), self._db.writing():
            yield catalog.load(self._db)


def require(catalog: Catalog, source: Source) -> None:
    if not catalog.has(source):
        raise WinnowError(Message("That feed or folder no longer exists."))


def clean_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise WinnowError(Message("A name cannot be empty."))
    if len(name) > MAX_NAME_LENGTH:
        raise WinnowError(Message("A name can be at most {limit} characters long.", limit=MAX_NAME_LENGTH))
    return name


def check_depth(folders: int) -> None:
    if folders > FOLDER_DEPTH:
        raise WinnowError(Message("Folders can be nested at most {limit} deep.", limit=FOLDER_DEPTH))
