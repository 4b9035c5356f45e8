"""Keeps the window's copy of the catalog and the counts in step with the library, whoever writes to it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from reader.library import Library
from reader.messages import WinnowError
from reader.model.catalog import Catalog
from reader.model.changes import Changed
from reader.model.subscriptions import Source
from ui.state.tasks import Tasks
from ui.state.timers import every

POLL_MILLISECONDS = 700


def _shown_in_lists(catalog: Catalog) -> object:
    """The parts of a catalog that decide which articles a list holds and how they are labelled."""
    feeds = {feed.id: (feed.title, feed.folder_id, feed.in_newsfeed, feed.rank) for feed in catalog.feeds.values()}
    parents = {folder.id: folder.parent_id for folder in catalog.folders.values()}
    return feeds, parents, catalog.tags, catalog.monitors


class LibraryWatcher(QObject):
    catalog_changed = Signal()
    restored = Signal()  # from a backup, so ids that views hold may mean something else now
    counts_changed = Signal()
    articles_changed = Signal()  # any article may have, so lists are read again

    def __init__(self, library: Library, tasks: Tasks) -> None:
        super().__init__()
        self._library = library
        self._tasks = tasks
        self.catalog = Catalog()
        self.counts: dict[Source, int] = {}
        self.writes_begun = 0  # what was read before the latest began is out of date
        self.writes_pending = 0
        self._version = 0
        self._polling = 0  # a ticket
        self._is_loaded = False
        self._is_reading = False
        self._stale = Changed.EVERYTHING
        self._is_failing = False
        self._timer = every(self, POLL_MILLISECONDS, self._poll)

    def start(self) -> None:
        self._timer.start()
        self._poll()

    def stop(self) -> None:
        self._timer.stop()
        self._tasks.writes.drop(self._polling)

    def reload(self) -> None:
        self.follow_change(Changed.EVERYTHING)

    def begin_write(self) -> None:
        """Views show a quick change before it is written, so nothing is read until `end_write`."""
        self.writes_begun += 1
        self.writes_pending += 1

    def end_write(self) -> None:
        self.writes_pending -= 1

    def follow_change(self, changed: Changed) -> None:
        """Catch up with one of our own changes. Marks affect only the counts, which can wait for the next poll."""
        self._stale |= changed
        if self._stale & Changed.EVERYTHING:
            self._poll()

    def _poll(self) -> None:
        # On the writing thread, SQLite's data version changes only for other connections' writes.
        if not self._is_reading and not self.writes_pending:
            self._is_reading = True
            self._polling = self._tasks.writes.run(self._library.version, self._compare, failed=self._fail)

    def _fail(self, error: WinnowError) -> None:
        """Reported once: a dialog after every poll would leave the user no way to quit."""
        self._is_reading, was_failing, self._is_failing = False, self._is_failing, True
        if not was_failing:
            self._tasks.failed.emit(error)

    def _compare(self, version: int) -> None:
        stale = self._stale if version == self._version else Changed.EVERYTHING
        self._version, self._stale = version, Changed.NOTHING
        if stale & Changed.EVERYTHING:
            take = partial(self._take_catalog, lists_stale=Changed.LISTS in stale)
            self._tasks.rereads.run(self._library.catalog, take, failed=self._fail)
        elif stale:
            self._read_counts()
        else:
            self._is_reading = False

    def _take_catalog(self, catalog: Catalog, lists_stale: bool) -> None:
        old = self.catalog
        if self._is_loaded and catalog.generation != old.generation:
            self.restored.emit()
        if catalog != old or list(catalog.rules) != list(old.rules) or not self._is_loaded:
            self.catalog, self._is_loaded = catalog, True
            self.catalog_changed.emit()
        if lists_stale or _shown_in_lists(catalog) != _shown_in_lists(old):
            self.articles_changed.emit()
        self._read_counts()

    def _read_counts(self) -> None:
        writes, was_settled = self.writes_begun, not self.writes_pending

        def take(counts: dict[Source, int]) -> None:
            self._is_reading = self._is_failing = False
            if was_settled and writes == self.writes_begun:
                self.counts = counts
                self.counts_changed.emit()
                self.follow_change(Changed.NOTHING)
            else:  # a write overtook them
                self.follow_change(Changed.READ)

        self._tasks.rereads.run(partial(self._library.articles.counts, self.catalog), take, failed=self._fail)
