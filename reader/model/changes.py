"""What a command did, so that views can follow and the user can take it back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from enum import Flag, auto
from typing import Any, NamedTuple

from reader.messages import Message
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


class UndoStep(ABC):
    """How to take one command back. Each service defines its own, as frozen dataclasses that can be pickled."""

    @abstractmethod
    def apply(self, library: Any) -> "Change":
        """Take the command back on this Library, or raise WinnowError and change nothing."""


@dataclass(frozen=True)
class UndoSteps(UndoStep):
    """Takes several commands back, the last one first."""

    steps: tuple[UndoStep, ...]

    def apply(self, library: Any) -> "Change":
        return sum((step.apply(library) for step in reversed(self.steps)), NO_CHANGE)


class Changed(Flag):
    """What views have to read again after a command. Counts may follow from any of these."""

    NOTHING = 0
    CATALOG = auto()  # feeds, folders, accounts, tags, monitoring feeds, filters, rules or settings
    LISTS = auto()  # any article: which are visible, how they fold, their marks
    READ = auto()  # this and the next three concern only the articles in `Change.marked`
    STARRED = auto()
    TAGS = auto()
    CONTENT = auto()
    EVERYTHING = CATALOG | LISTS


@dataclass(frozen=True, slots=True)
class Change:
    """The result of a command. Adding two gives the result of one after the other."""

    id: int = 0  # of what was created or saved
    hidden: int = 0
    released: int = 0
    marked: tuple[int, ...] = ()
    undo: UndoStep | None = None
    changed: Changed = Changed.EVERYTHING

    def __add__(self, later: "Change") -> "Change":
        return Change(
            id=later.id or self.id,
            hidden=self.hidden + later.hidden,
            released=self.released + later.released,
            marked=self.marked + later.marked,
            undo=UndoSteps((self.undo, later.undo)) if self.undo and later.undo else self.undo or later.undo,
            changed=self.changed | later.changed,
        )


NO_CHANGE = Change(changed=Changed.NOTHING)


@dataclass(frozen=True, slots=True)
class Imported:
    """How many entries of a file were new, how many were known, and why any were skipped."""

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
