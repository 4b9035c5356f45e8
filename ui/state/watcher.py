"""Keeps the window's copy of the catalog and the counts in step with the library, whoever writes to it."""

from PySide6.QtCore import QObject, Signal

from reader.library import Library
from reader.messages import WinnowError
from reader.model.catalog import Catalog
from reader.model.subscriptions import Source
from ui.state.tasks import Tasks
from ui.state.timers import every

POLL_MILLISECONDS = 700

Counts = tuple[dict[Source, int], tuple[dict[int, int], dict[int, int]]]


class LibraryWatcher(QObject):
    catalog_changed = Signal()
    replaced = Signal()  # a backup was restored, so ids mean something else now
    counts_changed = Signal()
    articles_changed = Signal()  # anything may have: views read again

    def __init__(self, library: Library, tasks: Tasks) -> None:
        super().__init__()
        self._library = library
        self._tasks = tasks
        self.catalog = Catalog()
        self.counts: dict[Source, int] = {}
        self.removed_today: dict[int, int] = {}  # by filter
        self.matched_today: dict[int, int] = {}  # by rule
        self.writes_begun = 0  # what was read before the latest began is out of date
        self.writes_pending = 0
        self._version = 0
        self._polling = 0  # a ticket
        self._is_loaded = False
        self._is_reading = False
        self._counts_stale = self._all_stale = True
        self._timer = every(self, POLL_MILLISECONDS, self._poll)

    def start(self) -> None:
        self._timer.start()
        self._poll()

    def stop(self) -> None:
        self._timer.stop()
        self._tasks.writes.drop(self._polling)

    def reload(self) -> None:
        self._all_stale = True
        self._poll()

    def begin_write(self) -> None:
        """Views show a quick change before it is written, so nothing is read until `end_write`."""
        self.writes_begun += 1
        self.writes_pending += 1

    def end_write(self) -> None:
        self.writes_pending -= 1

    def follow_change(self, only_counts: bool) -> None:
        """Catch up with one of our own changes. Counts alone can wait for the next poll."""
        self._counts_stale = True
        if not only_counts or self._all_stale:
            self.reload()

    def _poll(self) -> None:
        # On the writing thread, SQLite's data version changes only for other connections' writes.
        if not self._is_reading and not self.writes_pending:
            self._is_reading = True
            self._polling = self._tasks.writes.run(self._library.version, self._compare, failed=self._fail)

    def _fail(self, error: WinnowError) -> None:
        self._is_reading = False
        self._tasks.failed.emit(error)

    def _compare(self, version: int) -> None:
        everything, counts = self._all_stale or version != self._version, self._counts_stale
        self._version, self._all_stale, self._counts_stale = version, False, False
        if everything:
            self._tasks.reads.run(self._library.catalog, self._take_catalog, failed=self._fail)
        elif counts:
            self._read_counts()
        else:
            self._is_reading = False

    def _take_catalog(self, catalog: Catalog) -> None:
        if self._is_loaded and catalog.generation != self.catalog.generation:
            self.replaced.emit()
        rules_moved = list(catalog.rules) != list(self.catalog.rules)
        if catalog != self.catalog or rules_moved or not self._is_loaded:
            self.catalog, self._is_loaded = catalog, True
            self.catalog_changed.emit()
        self.articles_changed.emit()
        self._read_counts()

    def _read_counts(self) -> None:
        library, catalog, writes = self._library, self.catalog, self.writes_begun
        was_settled = not self.writes_pending

        def read() -> Counts:
            return library.articles.counts(catalog), library.log.counts_today(catalog)

        def take(counts: Counts) -> None:
            self._is_reading = False
            if was_settled and writes == self.writes_begun:
                self.counts, (self.removed_today, self.matched_today) = counts
                self.counts_changed.emit()
            if self._all_stale:
                self._poll()

        self._tasks.reads.run(read, take, failed=self._fail)
