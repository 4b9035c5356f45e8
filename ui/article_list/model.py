"""The rows of one list, loaded a page at a time as it is scrolled."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QAbstractListModel, Qt, Signal

from reader.library import Library
from reader.messages import tr
from reader.model.articles import Article, Place, Query
from reader.model.subscriptions import SourceKind
from ui.state.app_state import AppState
from ui.style.tables import ROOT, Index
from ui.style.widgets import tooltip

FIRST_PAGE = 60
PAGE = 300


def _reread(library: Library, query: Query, old: list[Article], anchored: bool) -> tuple[list[Article], bool]:
    """The rows as they are now, and whether they are all. An article just read or unstarred keeps its row."""
    rows = library.articles.page(query, until=old[-1].place) if old and anchored else []
    more = library.articles.page(query, old[-1].place if old and anchored else None, FIRST_PAGE)
    rows += more
    kind = query.source.kind if query.source else None
    missing = library.articles.by_ids({article.id for article in old} - {article.id for article in rows})
    is_whole = len(more) < FIRST_PAGE
    for article in missing.values():
        just_read = article.read and (query.unread_only or kind is SourceKind.UNREAD)
        just_unstarred = not article.starred and kind is SourceKind.STARRED
        in_reach = is_whole or (article.place < more[-1].place) == query.oldest_first
        if (just_read or just_unstarred) and in_reach and not article.hidden:
            rows.append(article)
    return sorted(rows, key=lambda article: article.place, reverse=not query.oldest_first), is_whole


class ArticleModel(QAbstractListModel):
    shown = Signal()  # the first page of another list has arrived
    reshuffling = Signal()  # rows of the same list are about to come or go
    reshuffled = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.query = Query()
        self.rows: list[Article] = []
        self.is_anchored: Callable[[], bool] = lambda: False  # whether the user has a place in the list to keep
        self.is_switching = False  # the rows are still those of the list before
        self._numbers: dict[int, int] = {}
        self._is_whole = True
        self._loading = self._rereading = 0
        self._is_stale = False
        state.marked.connect(self._take_marks)
        state.articles_changed.connect(self._reread)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        article = self.rows[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ", ".join([article.title, article.feed_title, *([] if article.read else [tr("Unread")])])
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(article.title)
        return article.title if role == Qt.ItemDataRole.DisplayRole else None

    def number_of(self, article_id: int) -> int | None:
        return self._numbers.get(article_id)

    def show(self, query: Query, then: Callable[[], object] | None = None) -> None:
        def take(rows: list[Article]) -> None:
            self.is_switching = False
            self._reset(rows, len(rows) < FIRST_PAGE)
            self.shown.emit()
            if then:
                then()

        self.query, self.is_switching = query, True
        self._is_stale = not self._state.is_settled
        self._load(partial(self._state.library.articles.page, query, None, FIRST_PAGE), take)

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return not (parent.isValid() or self._is_whole or self.is_loading)

    def fetchMore(self, parent: Index = ROOT) -> None:
        if self.canFetchMore(parent):
            page = partial(self._state.library.articles.page, self.query, self.rows[-1].place, PAGE)
            self._load(page, lambda rows: self._append(rows, len(rows) < PAGE))

    @property
    def is_loading(self) -> bool:
        return self._loading in self._state.tasks.expected

    def find_unread(self, after: Place | None, then: Callable[[int | None], object]) -> None:
        """Calls back with the row of the next unread article, loading the list as far as that."""
        start = self.number_after(after) if after else 0
        number = next((number for number in range(start, len(self.rows)) if not self.rows[number].read), None)
        if number is not None or self._is_whole:
            then(number)
            return
        articles, query, last = self._state.library.articles, self.query, self.rows[-1].place

        def through_next_unread() -> list[Article]:
            found = articles.page(replace(query, unread_only=True), last, 1)
            return articles.page(query, last, until=found[0].place) if found else []

        def take(rows: list[Article]) -> None:
            self._append(rows, is_whole=False)
            then(len(self.rows) - 1 if rows else None)

        self._load(through_next_unread, take)

    def load_up_to(self, count: int, then: Callable[[bool], object]) -> None:
        """Calls back with whether the list is then whole."""
        missing = count - len(self.rows)

        def take(rows: list[Article]) -> None:
            self._append(rows, len(rows) < missing)
            then(self._is_whole)

        if self._is_whole or missing <= 0:
            then(self._is_whole)
        elif not self.is_switching:
            self._load(partial(self._state.library.articles.page, self.query, self.rows[-1].place, missing), take)

    def number_after(self, place: Place) -> int:
        """The first row that follows a place, whether or not an article still stands there."""
        follows = (a.place != place and (a.place > place) == self.query.oldest_first for a in self.rows)
        return next((number for number, it_does in enumerate(follows) if it_does), len(self.rows))

    def _load(self, call: Callable[[], list[Article]], then: Callable[[list[Article]], object]) -> None:
        def take(rows: list[Article]) -> None:
            then(rows)
            if self._is_stale:
                self._reread()

        reads = self._state.tasks.reads
        self._is_stale |= self._rereading in self._state.tasks.expected
        reads.drop(self._rereading)
        self._loading = reads.run(call, take, replacing=self._loading)

    def _append(self, rows: list[Article], is_whole: bool) -> None:
        self._is_whole = is_whole
        if rows:
            self.beginInsertRows(ROOT, len(self.rows), len(self.rows) + len(rows) - 1)
            self._numbers |= {article.id: number for number, article in enumerate(rows, len(self.rows))}
            self.rows = self.rows + rows
            self.endInsertRows()

    def _reset(self, rows: list[Article], is_whole: bool) -> None:
        self.beginResetModel()
        self.rows, self._is_whole = rows, is_whole
        self._numbers = {article.id: number for number, article in enumerate(rows)}
        self.endResetModel()

    def _take_marks(self, articles: list[Article]) -> None:
        for article in articles:
            if article.id in self._numbers:
                self.rows[self._numbers[article.id]] = article
        self._repaint()

    def _repaint(self) -> None:
        if self.rows:
            self.dataChanged.emit(self.index(0), self.index(len(self.rows) - 1))

    def _reread(self) -> None:
        state, writes = self._state, self._state.quick_writes
        self._is_stale = self.is_loading or self._rereading in state.tasks.expected
        if self._is_stale:
            return
        if not state.is_settled:
            state.reload()  # which comes back here once the marks are written
            return

        def take(result: tuple[list[Article], bool]) -> None:
            rows, is_whole = result
            if writes != state.quick_writes:
                state.reload()
                return
            if [article.id for article in rows[: len(self.rows)]] == list(self._numbers) and self.rows:
                self.rows, more = rows[: len(self.rows)], rows[len(self.rows) :]
                self._append(more if self._is_whole else [], is_whole and (self._is_whole or not more))
                self._repaint()
            else:
                self.reshuffling.emit()
                self._reset(rows, is_whole)
                self.reshuffled.emit()
            if self._is_stale:
                self._reread()

        call = partial(_reread, state.library, self.query, list(self.rows), self.is_anchored())
        self._rereading = state.tasks.reads.run(call, take)
