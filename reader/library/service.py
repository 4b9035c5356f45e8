"""Commands on a library, grouped into services that share one database and clock."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reader.messages import Message, WinnowError
from reader.model.catalog import Catalog
from reader.model.days import midnight
from reader.model.subscriptions import Source
from reader.pipeline.restructuring import Former, Restructured, Result, restructure
from reader.storage import catalog
from reader.storage.database import Database
from reader.web.limits import FOLDER_DEPTH

if TYPE_CHECKING:
    from reader.library import Library
    from reader.pipeline.judging import Judging

MAX_NAME_LENGTH = 200
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")  # those that are not white space


@dataclass(frozen=True, slots=True)
class LibraryContext:
    """What all services of one library share."""

    db: Database
    clock: Callable[[], int]
    library: "Library"


class Service:
    """A group of commands on one library."""

    def __init__(self, context: LibraryContext) -> None:
        self._db = context.db
        self._clock = context.clock
        self._directory = context.db.path.parent

    def _catalog(self) -> Catalog:
        with self._db.reading():
            return catalog.load()

    def _today(self) -> int:
        return midnight(self._clock())

    def _judging(self) -> "Judging":
        """The judge on the open snapshot."""
        from reader.pipeline.judging import Judging  # it loads NumPy

        return Judging(catalog.load(), self._clock())

    def _restructure(
        self, edit: Callable[[Catalog], Result], restore: Former | None = None, leaving: Collection[int] = ()
    ) -> Restructured[Result]:
        return restructure(self._db, self._clock(), edit, restore=restore, leaving=leaving)


def require(catalog: Catalog, source: Source) -> None:
    if not catalog.has(source):
        raise WinnowError(Message("That feed or folder no longer exists."))


def clean_name(name: str) -> str:
    name = " ".join(_CONTROLS.sub("", name).split())
    if not name:
        raise WinnowError(Message("A name cannot be empty."))
    if len(name) > MAX_NAME_LENGTH:
        raise WinnowError(Message("A name can be at most {limit} characters long.", limit=MAX_NAME_LENGTH))
    return name


def check_depth(folders: int) -> None:
    if folders > FOLDER_DEPTH:
        raise WinnowError(Message("Folders can be nested at most {limit} deep.", limit=FOLDER_DEPTH))
