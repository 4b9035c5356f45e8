"""The scrolling list. It keeps its selection and position while rows come and go."""

from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTableView

from reader.messages import tr
from reader.model.articles import Article, Place
from ui.article_list.delegate import ArticleDelegate
from ui.article_list.model import ArticleModel
from ui.feed_tree.favicons import Favicons
from ui.state.app_state import AppState
from ui.style.tables import Index, as_plain_list

Select = QItemSelectionModel.SelectionFlag
LOAD_AHEAD = 30
RESTORED_WITHIN = 2000
MOST_SELECTED = 10_000


class ArticleList(QTableView):
    opened = Signal(object)  # the one Article that the user picked

    def __init__(self, state: AppState, favicons: Favicons) -> None:
        super().__init__()
        self._state = state
        self._holding = False
        self._top_row = 0
        self.bookmark: Place | None = None  # of the current article, even after it has left the list
        self.articles = ArticleModel(state)
        self.articles.setParent(self)
        self.articles.is_anchored = self._has_place
        self._delegate = ArticleDelegate(self.articles, favicons)
        self.setModel(self.articles)
        self.setItemDelegate(self._delegate)
        self.setAccessibleName(tr("Articles"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        as_plain_list(self)
        self._apply_density()
        self.selectionModel().selectionChanged.connect(self._announce)
        self.clicked.connect(self._announce)  # a row that a right-click had selected
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.selectionModel().currentChanged.connect(self._move_bookmark)
        self.articles.shown.connect(self._start_at_top)
        self.articles.reshuffling.connect(self._note_place)
        self.articles.reshuffled.connect(self._return_to_place)
        favicons.changed.connect(self.viewport().update)
        state.preferences.changed.connect(self._apply_density)

    def current(self) -> Article | None:
        return self.articles.rows[self.currentIndex().row()] if self.selectionModel().hasSelection() else None

    def selected(self) -> list[Article]:
        ranges = self.selectionModel().selection().toList()
        return [article for each in ranges for article in self.articles.rows[each.top() : each.bottom() + 1]]

    def pick(self, number: int) -> None:
        if 0 <= number < len(self.articles.rows):
            self.selectionModel().setCurrentIndex(self.articles.index(number), Select.ClearAndSelect)
            self.scrollTo(self.articles.index(min(number + 1, len(self.articles.rows) - 1)))
            self.scrollTo(self.articles.index(number))

    def step(self, by: int) -> None:
        if self.bookmark is None or (self.currentIndex().isValid() and not self.selectionModel().hasSelection()):
            self.pick(max(0, self.currentIndex().row()))
        else:
            is_listed = self.articles.number_of(self.bookmark.id) is not None
            self.pick(self.articles.number_after(self.bookmark) - (0 if by > 0 else 1 + is_listed))

    def return_to(self, article_id: int) -> None:
        """Select an article among the first few pages, without opening or marking it."""

        def select(_: bool) -> None:
            if (number := self.articles.number_of(article_id)) is not None:
                self._holding = True
                self.pick(number)
                self._holding = False

        is_further = article_id and self.articles.number_of(article_id) is None
        self.articles.load_up_to(RESTORED_WITHIN if is_further else 0, select)

    def selectAll(self) -> None:
        def select(is_whole: bool) -> None:
            QTableView.selectAll(self)
            if not is_whole:
                self._state.announced.emit(
                    tr("Only the first {n} articles are selected", n=len(self.articles.rows)), False
                )

        self.articles.load_up_to(MOST_SELECTED, select)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._holding = event.button() == Qt.MouseButton.RightButton  # a menu for an article does not open it
        super().mousePressEvent(event)
        self._holding = False

    def _has_place(self) -> bool:
        return bool(self.verticalScrollBar().value() or self.bookmark or self.selectionModel().hasSelection())

    def _move_bookmark(self, index: Index) -> None:
        if index.isValid():
            self.bookmark = self.articles.rows[index.row()].place

    def _start_at_top(self) -> None:
        self.bookmark = None
        self.scrollToTop()

    def _apply_density(self) -> None:
        self._delegate.compact = self._state.preferences.compact
        if self.verticalHeader().defaultSectionSize() != self._delegate.row_height():
            self._holding, top_row = True, self._top_row
            self.verticalHeader().setDefaultSectionSize(self._delegate.row_height())
            self.updateGeometries()
            self.verticalScrollBar().setValue(top_row * self._delegate.row_height())
            self._holding = False

    def _announce(self) -> None:
        if not self._holding and len(selected := self.selected()) == 1:
            self.opened.emit(selected[0])

    def _scrolled(self, position: int) -> None:
        height = self._delegate.row_height()
        passed, self._top_row = self._top_row, position // height
        if self._holding:
            return
        if self._top_row > passed and self._state.preferences.read_on_scroll:
            self._state.set_read(self.articles.rows[passed : self._top_row], True)
        if (position + self.height()) // height + LOAD_AHEAD > len(self.articles.rows):
            self.articles.fetchMore()

    def _note_place(self) -> None:
        position, height = self.verticalScrollBar().value(), self._delegate.row_height()
        first = position // height
        # Any row on screen can be the anchor, should the ones above it go.
        on_screen = enumerate(self.articles.rows[first : first + LOAD_AHEAD], first)
        anchors = [(article.id, position - number * height) for number, article in on_screen]
        self._place = anchors if self.articles.is_anchored() else [], self.selected(), self.current()
        self._holding = True

    def _return_to_place(self) -> None:
        anchors, selected, current = self._place
        number_of, index = self.articles.number_of, self.articles.index
        selection = QItemSelection()
        numbers = sorted(number for article in selected if (number := number_of(article.id)) is not None)
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):  # Qt is slow with many ranges
            rows = [number for _, number in run]
            selection.select(index(rows[0]), index(rows[-1]))
        self.selectionModel().select(selection, Select.Select)
        if current and (row := number_of(current.id)) is not None:
            self.selectionModel().setCurrentIndex(index(row), Select.NoUpdate)
        self.updateGeometries()
        height = self._delegate.row_height()
        places = (row * height + offset for id, offset in anchors if (row := number_of(id)) is not None)
        self.verticalScrollBar().setValue(next(places, 0))
        self._holding = False
