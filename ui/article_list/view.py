"""The scrolling list. It keeps its selection and position while rows come and go."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtWidgets import QTableView

from reader.messages import tr
from reader.model.articles import Article
from ui.article_list.delegate import ArticleDelegate
from ui.article_list.model import ArticleModel
from ui.feed_tree.favicons import Favicons
from ui.state import AppState
from ui.style.tables import as_plain_list

Select = QItemSelectionModel.SelectionFlag
LOAD_AHEAD = 30


class ArticleList(QTableView):
    opened = Signal(object)  # the one Article that the user picked

    def __init__(self, state: AppState, favicons: Favicons) -> None:
        super().__init__()
        self._state = state
        self._holding = False
        self._top_row = 0
        self.articles = ArticleModel(state)
        self.articles.setParent(self)
        self.articles.is_anchored = lambda: self.verticalScrollBar().value() > 0 or self.currentIndex().isValid()
        self._delegate = ArticleDelegate(self.articles, favicons)
        self.setModel(self.articles)
        self.setItemDelegate(self._delegate)
        self.setAccessibleName(tr("Articles"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        as_plain_list(self)
        self._apply_density()
        self.selectionModel().selectionChanged.connect(self._announce)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        self.articles.shown.connect(self.scrollToTop)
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

    def pick_quietly(self, number: int) -> None:
        """Without opening the article or marking it."""
        self._holding = True
        self.pick(number)
        self._holding = False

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
        for number in (number for article in selected if (number := number_of(article.id)) is not None):
            selection.select(index(number), index(number))
        self.selectionModel().select(selection, Select.Select)
        if current and (row := number_of(current.id)) is not None:
            self.selectionModel().setCurrentIndex(index(row), Select.NoUpdate)
        self.updateGeometries()
        height = self._delegate.row_height()
        places = (row * height + offset for id, offset in anchors if (row := number_of(id)) is not None)
        self.verticalScrollBar().setValue(next(places, 0))
        self._holding = False
