"""The changes that Undo can take back, newest last."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from reader.model.changes import UndoStep

MAX_ENTRIES = 50


@dataclass(eq=False)
class UndoEntry:
    """One change. It is on the stack from the moment it is asked for, so Undo works while it is still being written."""

    label: str
    generation: int  # the catalog's, when the change was asked for
    is_quick: bool  # it was made without the judge, and is taken back without it
    undo: UndoStep | None = None  # known once the change is written
    is_requested: bool = False  # the user has chosen Undo


class UndoStack(QObject):
    changed = Signal()

    def __init__(self, take_back: Callable[[UndoEntry, UndoStep], object]) -> None:
        super().__init__()
        self._take_back = take_back
        self._entries: list[UndoEntry] = []

    def __bool__(self) -> bool:
        return bool(self._entries)

    def begin(self, label: str, generation: int, is_quick: bool) -> UndoEntry:
        entry = UndoEntry(label, generation, is_quick)
        self._entries = [*self._entries[1 - MAX_ENTRIES :], entry]
        self.changed.emit()
        return entry

    def complete(self, entry: UndoEntry, undo: UndoStep | None) -> bool:
        """Record how a written change is taken back. Returns whether Undo is now on offer for it."""
        entry.undo = undo
        if undo and entry.is_requested:
            self._take_back(entry, undo)
        elif not undo and entry in self._entries:
            self._entries.remove(entry)
            self.changed.emit()
        return entry in self._entries

    def undo(self) -> None:
        if self._entries:
            entry = self._entries.pop()
            entry.is_requested = True
            if entry.undo:
                self._take_back(entry, entry.undo)
            self.changed.emit()

    def clear(self) -> None:
        self._entries.clear()
        self.changed.emit()
