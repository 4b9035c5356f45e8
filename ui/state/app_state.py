"""What every view shares: the library as last read, the preferences, and the way to make a change."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from reader.library import Library
from reader.messages import WinnowError, tr
from reader.model.catalog import Catalog
from reader.model.changes import Change, UndoStep
from reader.model.subscriptions import Source
from ui.state.marking import Marking
from ui.state.open_story import OpenStory
from ui.state.preferences import Preferences
from ui.state.tasks import Lane, Tasks
from ui.state.undo_stack import UndoEntry, UndoStack
from ui.state.watcher import LibraryWatcher
from ui.text.labels import effect_summary


class AppState(QObject):
    marked = Signal(list)  # these Articles, as they will be once written
    changed = Signal(object)  # the Change of each write or command, once it is made
    announced = Signal(str, bool)  # a sentence for the status bar, and whether it can be undone
    closing = Signal()  # the last moment to ask for a change; `close` waits for it
    log_requested = Signal(object)  # a LogQuery

    def __init__(self, library: Library, preferences: Preferences) -> None:
        super().__init__()
        self.library = library
        self.preferences = preferences
        self.tasks = Tasks(library)
        self.watcher = LibraryWatcher(library, self.tasks)
        self.undo_stack = UndoStack(self._take_back)
        self.marking = Marking(self)
        self.open_story = OpenStory()
        self.is_quitting = False  # the window has closed, so `close` reports failures in its place
        self._unsaved: list[WinnowError] = []
        self._slow_undos = 0  # under way in the worker process
        self.catalog_changed = self.watcher.catalog_changed
        self.counts_changed = self.watcher.counts_changed
        self.articles_changed = self.watcher.articles_changed
        self.restored = self.watcher.restored
        self.restored.connect(self._follow_restore)

    @property
    def catalog(self) -> Catalog:
        return self.watcher.catalog

    @property
    def counts(self) -> dict[Source, int]:
        return self.watcher.counts

    @property
    def quick_writes(self) -> int:
        """How many writes were asked for so far. What was read before the latest is out of date."""
        return self.watcher.writes_begun

    @property
    def is_settled(self) -> bool:
        """Whether the database has caught up with what the views show."""
        return not self.watcher.writes_pending

    @property
    def can_undo(self) -> bool:
        return bool(self.undo_stack)

    def reload(self) -> None:
        self.watcher.reload()

    def close(self) -> list[WinnowError]:
        """Finish the changes that were asked for, and return the failures among them."""
        if not self.tasks.is_closed:
            self.closing.emit()
        self.watcher.stop()
        return self._unsaved + self.tasks.close()

    def write(self, call: Callable[[], Change], then: Callable[[Change], object] | None = None, undo: str = "") -> None:
        """Make a quick change, in the order asked. `undo` names it for the Undo command and the status bar."""
        self.watcher.begin_write()
        self._change(self.tasks.writes, call, then, undo, self.tasks.failed.emit)

    def command(
        self,
        call: Callable[[], Change],
        then: Callable[[Change], object] | None = None,
        undo: str = "",
        failed: Callable[[WinnowError], object] | None = None,
    ) -> None:
        """Make a change that may need the judge, in a worker process."""
        self._change(self.tasks.commands, call, then, undo, failed or self.tasks.failed.emit)

    def announce_effect(self, change: Change) -> None:
        if change.hidden or change.released:
            self.announced.emit(effect_summary(change.hidden, change.released), False)

    def _change(
        self,
        lane: Lane,
        call: Callable[[], Change],
        then: Callable[[Change], object] | None,
        undo: str,
        failed: Callable[[WinnowError], object],
    ) -> None:
        entry = self.undo_stack.begin(undo, self.catalog.generation, lane is self.tasks.writes) if undo else None

        def finish(change: Change) -> None:
            if lane is self.tasks.writes:
                self.watcher.end_write()
            if entry and self.undo_stack.complete(entry, change.undo):
                self.announced.emit(undo, True)
            self.watcher.follow_change(change.changed)
            self.changed.emit(change)

        def succeed(change: Change) -> None:
            finish(change)
            if then:
                then(change)

        def fail(error: WinnowError) -> None:
            finish(Change())
            (self._unsaved.append if self.is_quitting else failed)(error)

        lane.run(call, succeed, failed=fail)

    def _take_back(self, entry: UndoEntry, undo: UndoStep) -> None:
        """Undoing a mark waits for no judge, unless it has to follow the undoing of a later change."""
        call = partial(self.library.undo.apply, undo, entry.generation)
        announce = partial(self.announced.emit, tr("Undone: {action}", action=entry.label), False)

        def end(report: Callable[[], object]) -> None:
            self._slow_undos -= 1
            report()

        if entry.is_quick and not self._slow_undos:
            self.write(call, lambda _: announce())
        else:
            self._slow_undos += 1
            self.command(call, lambda _: end(announce), failed=lambda e: end(partial(self.tasks.failed.emit, e)))

    def _follow_restore(self) -> None:
        self.undo_stack.clear()
        self.announced.emit(tr("The backup was restored"), False)
