"""What a command did, so that views can follow and the user can take it back."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

from reader.messages import Message
from reader.model.automation import Hiding
from reader.model.subscriptions import Source


class Position(NamedTuple):
    """Where a feed or folder stands in the tree."""

    source: Source
    parent_id: int | None
    position: int


@dataclass(frozen=True, slots=True)
class Removal:
    """Ids of things removed together. They stay in the database for a while, so that undo is exact."""

    feeds: tuple[int, ...] = ()
    folders: tuple[int, ...] = ()
    monitors: tuple[int, ...] = ()
    filters: tuple[int, ...] = ()
    rules: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Undo:
    unread: Sequence[int] = ()
    removal: Removal = Removal()
    positions: tuple[Position, ...] = ()
    hidings: tuple[Hiding, ...] = ()
    tagged: tuple[tuple[str, Sequence[int]], ...] = ()  # deleted tags, with their articles


@dataclass(frozen=True, slots=True)
class Change:
    id: int = 0  # of what was created or saved
    hidden: int = 0
    released: int = 0
    marked: tuple[int, ...] = ()  # if set, nothing changed but the read state of these articles
    undo: Undo | None = None


@dataclass(frozen=True, slots=True)
class Imported:
    added: int
    already_there: int
    skipped: tuple[Message, ...] = ()


@dataclass(frozen=True, slots=True)
class Refreshed:
    """A refresh so far, or its result."""

    feeds: int = 0
    done: int = 0
    new: int = 0  # shown
    duplicates: int = 0
    filtered: int = 0  # by content filters
    failures: tuple[tuple[str, Message], ...] = ()  # (address, cause)
    notices: tuple[int, ...] = ()  # articles that rules announce

    def __add__(self, other: "Refreshed") -> "Refreshed":
        return Refreshed(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))
