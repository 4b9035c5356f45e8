"""The scrolling list. It keeps its selection and position while rows come and go."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QTableView

from reader.messages import tr
from reader.model.articles import Article
from ui.article_list.arrivals import Arrivals
from ui.article_list.canvas import Control
from ui.article_list.front_page import FrontPage
from ui.article_list.laid_out_view import LaidOutView
from ui.article_list.layouts import Layout, Roomy, lowest_row
from ui.article_list.model import ArticleModel
from ui.article_list.rows import Row, articles_of
from ui.article_list.thumbnails import Thumbnails
from ui.feed_tree.favicons import Favicons
from ui.state.app_state import AppState
from ui.text.language import grouped

Select = QItemSelectionModel.SelectionFlag
LOAD_AHEAD = 30
RESTORED_WITHIN = 2000
MOST_SELECTED = 10_000


class _Place(NamedTuple):
    """Where the user is, in terms that outlast the numbers of the rows."""

    anchors: list[tuple[Row, int]]  # the rows in view, each with its distance from the top of the view
    selected: list[Row]
    onwards: list[Row]  # the current row and some that follow it


class ArticleList(LaidOutView):
    opened = Signal(object, object)  # the Row that the user picked, and the Article of it to show
    layout_changed = Signal()

    def __init__(self, state: AppState, favicons: Favicons) -> None:
        thumbnails = Thumbnails(state)
        super().__init__(ArticleModel(state), favicons, thumbnails, Roomy(thumbnails))
        self._state = state
        self._is_quiet = False  # selecting opens nothing, and scrolling marks nothing
        self._was_quiet = False
        self._top_row = 0
        self._place = _Place([], [], [])
        self._is_between = False  # the row that was current has left, and the one after it is current now
        self.arrivals = Arrivals(self, self.show_arrivals)
        model = self.articles
        model.setParent(self)
        thumbnails.setParent(self)
        model.is_anchored, model.unseen_rows = self._has_place, self.arrivals.unseen_rows
        model.most_in_view = lambda: self.viewport().height() // lowest_row() + 2
        self.setAccessibleName(tr("Articles"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.selectionModel().selectionChanged.connect(self._open_selected)
        self.clicked.connect(self._open_selected)  # a row that a right-click had selected
        self.hotspot_clicked.connect(self._use_hotspot)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        model.ordering.connect(lambda: self.row_layout.forget())
        model.shown.connect(self._start_at_top)
        model.reshuffling.connect(self._note_place)
        model.reshuffled.connect(self._return_to_place)
        for signal in (model.rowsInserted, model.dataChanged):
            signal.connect(lambda: self.arrivals.follow_rows())
        state.preferences.changed.connect(self._follow_images)

    @property
    def is_front_page(self) -> bool:
        return isinstance(self.row_layout, FrontPage)

    def current_row(self) -> Row | None:
        number = self.currentIndex().row()
        return self.articles.rows[number] if number >= 0 and self.selectionModel().hasSelection() else None

    def current(self) -> Article | None:
        return row.article if (row := self.current_row()) else None

    def selected_rows(self) -> list[Row]:
        ranges = sorted(self.selectionModel().selection().toList(), key=lambda each: each.top())
        return [row for each in ranges for row in self.articles.rows[each.top() : each.bottom() + 1]]

    def selected(self) -> list[Article]:
        """The article that each selected row shows."""
        return list({row.article.id: row.article for row in self.selected_rows()}.values())

    def next_number(self) -> int:
        """The row that reading goes on with."""
        current = self.currentIndex().row()
        if current < 0:
            return len(self.articles.rows) if self._is_between else 0
        return current + 1 if self.selectionModel().hasSelection() else current

    def pick(self, number: int, article: Article | None = None) -> None:
        """Select a row and open it, at one of its articles if that is given."""
        if 0 <= number < len(self.articles.rows):
            self.select(number)
            row = self.articles.rows[number]
            self.opened.emit(row, article or row.article)

    def select(self, number: int) -> None:
        """Without opening it."""
        self._is_between, was_quiet, self._is_quiet = False, self._is_quiet, True
        self.selectionModel().setCurrentIndex(self.articles.index(number), Select.ClearAndSelect)
        self._is_quiet = was_quiet
        if not self.row_layout.is_grid:
            self.scrollTo(self.articles.index(min(number + 1, len(self.articles.rows) - 1)))
        self.scrollTo(self.articles.index(number))

    def step(self, by: int) -> None:
        has_passed = self.selectionModel().hasSelection()
        if self.is_front_page:
            self.pick(max(0, self.currentIndex().row()))
        elif by > 0 or not (has_passed or self._is_between):
            self.pick(self.next_number())
        else:
            self.pick(self.next_number() - 1 - has_passed)

    def return_to(self, article_id: int, further: bool = True, then: Callable[[], object] | None = None) -> None:
        """Select an article, without opening or marking it. `further` looks for it in the next few pages too."""

        def select() -> None:
            if (number := self.articles.number_of(article_id)) is not None:
                with self._quietly():
                    self.select(number)
            if then:
                then()

        is_further = further and article_id and self.articles.number_of(article_id) is None
        self.articles.load_up_to(RESTORED_WITHIN if is_further else 0, select)

    def use_layout(self, layout: type[Layout]) -> None:
        if type(self.row_layout) is not layout:
            if layout is FrontPage:
                self.articles.set_expanded(self.articles.stories, False)
            self._note_place()
            was_front_page, self.row_layout = self.is_front_page, layout(self.thumbnails)
            self.place_rows()
            self._return_to_place()
            if was_front_page or self.is_front_page:  # places in the one mean nothing in the other
                self._show_current_from_top()
            self.layout_changed.emit()

    def set_expanded(self, rows: list[Row], expanded: bool) -> None:
        if not self.is_front_page:
            self.articles.set_expanded([row.story for row in rows], expanded)

    def show_arrivals(self) -> None:
        """Putting the list in order brings the stories that have gained articles to the top as well."""
        model = self.articles
        if model.listing.is_ranked:
            model.show(model.listing, lambda: self.return_to(model.open_id))
        elif model.listing.is_oldest_first:
            model.load_up_to(
                len(model.rows) + MOST_SELECTED if model.unloaded_arrivals else 0, self._scroll_to_arrivals
            )
        else:
            model.show(model.listing)

    def width_changed(self) -> None:
        self._note_place()
        self.place_rows()
        self._return_to_place()

    def selectAll(self) -> None:
        def select() -> None:
            QTableView.selectAll(self)
            if not self.articles.is_whole:
                count = len(articles_of(self.articles.rows))
                self._state.announced.emit(tr("Only the first {n} articles are selected", n=grouped(count)), False)

        self.articles.load_up_to(MOST_SELECTED, select)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._follow_view()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_menu = event.button() == Qt.MouseButton.RightButton
        with self._quietly(is_menu or self.is_front_page):  # a menu for an article does not open it
            super().mousePressEvent(event)
        number = self.indexAt(event.position().toPoint()).row()
        if self.is_front_page and not (is_menu or event.modifiers()):
            self.ignore_rest_of_click()
            self.pick(number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """On the front page the arrows only choose, since opening a story leaves the page."""
        key, before = event.key(), self.currentIndex()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.pick(before.row())
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not self.row_layout.is_grid:
            if before.isValid():
                self.set_expanded([self.articles.rows[before.row()]], key == Qt.Key.Key_Right)
        elif self.is_front_page and key == Qt.Key.Key_Down and not self.selectionModel().hasSelection():
            self.select(max(0, before.row()))
        else:
            with self._quietly(self.is_front_page):
                super().keyPressEvent(event)
            if self.currentIndex() != before:
                self.scrollTo(self.currentIndex())
        if key not in (Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta):
            self.show_focus()

    def viewportEvent(self, event: QEvent) -> bool:
        """The front page shows headlines whole, so a tooltip would only repeat them."""
        return (event.type() == QEvent.Type.ToolTip and self.is_front_page) or super().viewportEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, and one that is not must not jump to a headline and mark it read."""

    @contextmanager
    def _quietly(self, quiet: bool = True) -> Iterator[None]:
        was_quiet, self._is_quiet = self._is_quiet, self._is_quiet or quiet
        try:
            yield
        finally:
            self._is_quiet = was_quiet

    def _scroll_to_arrivals(self) -> None:
        number = self.arrivals.first_unseen()
        with self._quietly():
            self.verticalScrollBar().setValue(self.rect_of(-1 if number is None else number).top())
        self.arrivals.see_all()

    def _show_current_from_top(self) -> None:
        with self._quietly():
            self.hold_at(0)
            self.scrollTo(self.currentIndex())
        self._top_row = self.rows_in_view().start

    def _has_place(self) -> bool:
        has_begun = self.position or self._is_between or self.selectionModel().hasSelection()
        is_pointed_at = (self.parentWidget() or self).underMouse()  # the heading too, where Mark all as read is
        return bool(self.articles.rows and (has_begun or is_pointed_at or self.articles.has_expanded))

    def _use_hotspot(self, number: int, target: Control | Article) -> None:
        row = self.articles.rows[number]
        if isinstance(target, Article):
            self.pick(number, target)
        else:
            self.set_expanded([row], not row.is_expanded)

    def _open_selected(self) -> None:
        if not self._is_quiet and len(rows := self.selected_rows()) == 1:
            self._is_between = False
            self.opened.emit(rows[0], rows[0].article)

    def _follow_images(self) -> None:
        if self.thumbnails.are_allowed != self._state.preferences.remote_images:
            self.thumbnails.are_allowed = self._state.preferences.remote_images
            self.row_layout.forget()
            self.width_changed()

    def _start_at_top(self) -> None:
        self._is_between = False
        self.arrivals.start_over()
        self.thumbnails.retry()
        with self._quietly():
            self.hold_at(0)
        self.arrivals.follow_rows()
        if self.rows_in_view().stop == len(self.articles.rows):  # a wide grid holds more than the first page
            self.articles.fetchMore()

    def _scrolled(self) -> None:
        passed, self._top_row = self._top_row, self.rows_in_view().start
        if not self._is_quiet and self._state.preferences.read_on_scroll and not self.is_front_page:
            # An expanded story has been passed only when its members have.
            rows = [row for row in self.articles.rows[passed : self._top_row] if not row.is_expanded]
            self._state.marking.pass_by(articles_of(rows))
        if not self._is_quiet:
            self._follow_view()

    def _follow_view(self) -> None:
        self.arrivals.follow_view()
        if self.rows_in_view().stop + LOAD_AHEAD > len(self.articles.rows):
            self.articles.fetchMore()

    def _note_place(self) -> None:
        rows, current, in_view = self.articles.rows, self.currentIndex().row(), self.rows_in_view()
        anchored = sorted(in_view, key=lambda number: number != current) if self._has_place() else []
        anchors = [(rows[number], self.rect_of(number).top() - self.position) for number in anchored]
        if anchors:
            self.row_layout.hold(rows[in_view.start], self.rect_of(in_view.start))
        self._place = _Place(
            anchors, self.selected_rows(), rows[current : current + LOAD_AHEAD] if current >= 0 else []
        )
        self._was_quiet, self._is_quiet = self._is_quiet, True

    def _return_to_place(self) -> None:
        anchors, selected, onwards = self._place
        index, selection = self.articles.index, QItemSelection()
        numbers = sorted({number for row in selected if (number := self._number_now(row)) is not None})
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):  # Qt is slow with many ranges
            rows = [number for _, number in run]
            selection.select(index(rows[0]), index(rows[-1]))
        self.selectionModel().select(selection, Select.ClearAndSelect)
        if (current := next((n for n in map(self._number_now, onwards) if n is not None), None)) is not None:
            self.selectionModel().setCurrentIndex(index(current), Select.NoUpdate)
        self._is_between |= bool(selected and not numbers)
        places = (self.rect_of(n).top() - offset for row, offset in anchors if (n := self._number_now(row)) is not None)
        self.hold_at(max(0, next(places, 0)))
        self._top_row, self._is_quiet = self.rows_in_view().start, self._was_quiet
        self.arrivals.follow_rows()

    def _number_now(self, row: Row) -> int | None:
        numbers = (self.articles.number_of(article.id, row.is_member) for article in (row.article, *row.articles))
        return next((number for number in numbers if number is not None), None)
