"""What every view shares: the library's catalog and counts, and the way to change them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from reader.library import Library
from reader.messages import WinnowError, tr
from reader.model.articles import Article, Place, Query
from reader.model.catalog import Catalog
from reader.model.changes import Change, Undo
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from ui.state.preferences import Preferences
from ui.state.tasks import Lane, Tasks
from ui.state.timers import every
from ui.text.labels import effect_summary

WATCH_MILLISECONDS = 700
UNDO_STEPS = 50


@dataclass(eq=False)
class _Step:
    """Stands on the undo stack from the moment of the command, which may still be running."""

    label: str
    undo: Undo | None = None
    wanted: bool = False


class AppState(QObject):
    catalog_changed = Signal()
    counts_changed = Signal()
    articles_changed = Signal()  # anything may have: views read again
    marked = Signal(list)  # these Articles, as they will be once written
    undo_changed = Signal()
    announced = Signal(str, bool)  # a sentence for the status bar, and whether it can be undone
    log_requested = Signal(object)  # a LogQuery

    def __init__(self, library: Library, preferences: Preferences) -> None:
        super().__init__()
        self.library = library
        self.preferences = preferences
        self.tasks = Tasks(on_thread_end=library.close)
        self.catalog = Catalog()
        self.loaded = False
        self.counts: dict[Source, int] = {}
        self.removed_today: dict[int, int] = {}
        self.matched_today: dict[int, int] = {}
        self.quick_writes = 0  # asked for so far; what was read before the latest is out of date
        self._steps: list[_Step] = []
        self._version = 0
        self._unwritten = 0
        self._looking = False
        self._counts_stale = self._all_stale = True
        self._watch = every(self, WATCH_MILLISECONDS, self._look)

    def start(self) -> None:
        self._watch.start()
        self._look()

    def close(self) -> None:
        self._watch.stop()
        self.tasks.close()

    def reload(self) -> None:
        self._all_stale = True
        self._look()

    def _look(self) -> None:
        """Follow our own writes, and those of a refresh or a command line in another process."""
        if not self._looking and not self._unwritten:
            self._looking = True
            self.tasks.writes.run(self.library.version, self._compare, failed=self._stop_looking)

    def _stop_looking(self, error: WinnowError) -> None:
        self._looking = False
        self.tasks.failed.emit(error)

    def _compare(self, version: int) -> None:
        everything, counts = self._all_stale or version != self._version, self._counts_stale
        self._version, self._all_stale, self._counts_stale = version, False, False
        if everything:
            self.tasks.reads.run(self.library.catalog, self._take_catalog, failed=self._stop_looking)
        elif counts:
            self._count()
        else:
            self._looking = False

    def _take_catalog(self, catalog: Catalog) -> None:
        order = [list(catalog.rules), list(self.catalog.rules)]
        if catalog != self.catalog or order[0] != order[1] or not self.loaded:
            self.catalog, self.loaded = catalog, True
            self.catalog_changed.emit()
        self.articles_changed.emit()
        self._count()

    def _count(self) -> None:
        library, catalog, writes = self.library, self.catalog, self.quick_writes
        settled = not self._unwritten

        def take(counts: tuple[dict[Source, int], tuple[dict[int, int], dict[int, int]]]) -> None:
            self._looking = False
            if settled and writes == self.quick_writes:
                self.counts, (self.removed_today, self.matched_today) = counts
                self.counts_changed.emit()
            if self._all_stale:
                self._look()

        self.tasks.reads.run(
            lambda: (library.articles.counts(catalog), library.log.counts_today(catalog)),
            take,
            failed=self._stop_looking,
        )

    @property
    def is_settled(self) -> bool:
        """Whether the database has caught up with what the views show."""
        return not self._unwritten

    def write(self, call: Callable[[], Change], then: Callable[[Change], object] | None = None, undo: str = "") -> None:
        """A quick change, made in the order asked."""
        self.quick_writes += 1
        self._unwritten += 1

        def written() -> None:
            self._unwritten -= 1

        self._change(self.tasks.writes, call, then, undo, written)

    def command(
        self,
        call: Callable[[], Change],
        then: Callable[[Change], object] | None = None,
        undo: str = "",
        failed: Callable[[WinnowError], object] | None = None,
    ) -> None:
        """A change that may need the judge. `undo` names it for the Undo command and the status bar."""
        self._change(self.tasks.commands, call, then, undo, lambda: None, failed)

    def _change(
        self,
        lane: Lane,
        call: Callable[[], Change],
        then: Callable[[Change], object] | None,
        undo: str,
        ended: Callable[[], None],
        failed: Callable[[WinnowError], object] | None = None,
    ) -> None:
        step = _Step(undo)
        if undo:
            self._steps = [*self._steps[1 - UNDO_STEPS :], step]
            self.undo_changed.emit()

        def finish(change: Change) -> None:
            ended()
            step.undo = change.undo
            if step.wanted:
                self._take_back(step)
            elif change.undo and undo:
                self.announced.emit(undo, True)
            elif step in self._steps:
                self._steps.remove(step)
                self.undo_changed.emit()
            self._counts_stale = True
            if not change.marked or self._all_stale:
                self.reload()

        def succeed(change: Change) -> None:
            finish(change)
            if then:
                then(change)

        def fail(error: WinnowError) -> None:
            finish(Change())
            (failed or self.tasks.failed.emit)(error)

        lane.run(call, succeed, failed=fail)

    def announce_effect(self, change: Change) -> None:
        if change.hidden or change.released:
            self.announced.emit(effect_summary(change.hidden, change.released), False)

    def start_afresh(self) -> None:
        """After a restore, earlier commands cannot be undone."""
        self._steps.clear()
        self.undo_changed.emit()
        self.reload()

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def undo(self) -> None:
        if self._steps:
            step = self._steps.pop()
            step.wanted = True
            self._take_back(step)
            self.undo_changed.emit()

    def _take_back(self, step: _Step) -> None:
        if step.undo:
            undone = tr("Undone: {action}", action=step.label)
            self.command(partial(self.library.tree.undo, step.undo), lambda _: self.announced.emit(undone, False))

    def set_read(self, articles: Sequence[Article], read: bool) -> None:
        changing = [article for article in articles if article.read != read]
        if changing:
            for article in changing:
                self._adjust(article.feed_id, 0 if article.hidden else -1 if read else 1)
            self.write(partial(self.library.articles.set_read, [article.id for article in changing], read))
            self.marked.emit([article._replace(read=read) for article in changing])
            self.counts_changed.emit()

    def set_starred(self, articles: Sequence[Article], starred: bool) -> None:
        self.write(partial(self.library.articles.set_starred, [article.id for article in articles], starred))
        self.marked.emit([article._replace(starred=starred) for article in articles])

    def mark_all_read(self, query: Query, shown: Sequence[Article], beyond: Place | None = None) -> None:
        """`shown` are the rows on screen that this affects; they and the counts change at once."""
        self.write(partial(self.library.articles.mark_all_read, query, beyond), undo=tr("Marked as read"))
        self.marked.emit([article._replace(read=True) for article in shown if not article.read])
        source = query.source
        if source and not (beyond or query.search):
            whole_feeds = source.kind in (SourceKind.NEWSFEED, SourceKind.UNREAD, SourceKind.FOLDER, SourceKind.FEED)
            for feed in self.catalog.feeds_in(source) if whole_feeds else ():
                if feed.in_newsfeed or source.id:
                    self._adjust(feed.id, -self.counts.get(feed.source, 0))
            if source.kind is not SourceKind.STARRED:
                self.counts[source] = 0
            self.counts_changed.emit()

    def _adjust(self, feed_id: int, by: int) -> None:
        """The counts that follow from one feed's. The rest catch up with the next look."""
        if feed := self.catalog.feeds.get(feed_id):
            views = [NEWSFEED, Source(SourceKind.UNREAD)] if feed.in_newsfeed else []
            for source in [*views, *self.catalog.enclosing(feed.source)[1:]]:
                self.counts[source] = max(0, self.counts.get(source, 0) + by)
