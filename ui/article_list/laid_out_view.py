"""A view whose rows a Layout places and paints, so that they can differ in size and stand side by side."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QMouseEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QTableView

from ui.article_list.canvas import Canvas, Hotspot
from ui.article_list.layouts import Layout
from ui.article_list.model import ArticleModel
from ui.article_list.thumbnails import Thumbnails
from ui.feed_tree.favicons import Favicons
from ui.state.timers import every
from ui.style.tables import Index, as_plain_list
from ui.style.theme import colours
from ui.style.widgets import keep_scroll_bar

Cursor = QAbstractItemView.CursorAction
BOTTOM_MARGIN = 8
WHEEL_STEP = 30
AGE_MILLISECONDS = 30_000


class LaidOutView(QTableView):
    """A table only so that screen readers know it; none of the table's own geometry is used."""

    hotspot_clicked = Signal(int, object)  # a row, and the hotspot's target

    def __init__(self, model: ArticleModel, favicons: Favicons, thumbnails: Thumbnails, layout: Layout) -> None:
        super().__init__()
        self.articles = model
        self.row_layout = layout
        self.thumbnails = thumbnails
        self._favicons = favicons
        self._rects: list[QRect] = []  # in the coordinates of the whole list
        self._width = 0
        self._reach = 0  # how far it must be able to scroll to hold a place near the end of a short list
        self._hotspots: dict[int, list[Hotspot]] = {}
        self._mouse: QPoint | None = None
        self._is_click_used = False  # the press did all that the click should
        self._by_keyboard = False
        self._now = time.time()  # of the last whole frame, so that a row that scrolls in by halves has one age
        every(self, AGE_MILLISECONDS, self._repaint).start()
        self.setModel(model)
        as_plain_list(self)
        keep_scroll_bar(self)
        self.setAutoScroll(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # so that scrolling moves what is painted
        corners: Iterable[QAbstractButton] = self.findChildren(QAbstractButton)
        for corner in corners:  # the table would hide it in its own updateGeometries
            corner.hide()
        for signal in (model.modelReset, model.rowsInserted):
            signal.connect(self.place_rows)
        for signal in (favicons.changed, thumbnails.arrived, thumbnails.failed):
            signal.connect(self._repaint)
        model.dataChanged.connect(self._repaint_between)

    @property
    def position(self) -> int:
        return self.verticalScrollBar().value()

    def rect_of(self, number: int) -> QRect:
        """Where a row stands in the whole list."""
        return self._rects[number]

    def rows_in_view(self) -> range:
        first = bisect_left(self._rects, self.position, key=QRect.bottom)
        return range(first, bisect_right(self._rects, self.position + self.viewport().height() - 1, key=QRect.top))

    def hotspots_of(self, number: int) -> list[Hotspot]:
        """As last painted, in the viewport's coordinates."""
        return [each._replace(rect=each.rect.translated(0, -self.position)) for each in self._hotspots.get(number, [])]

    def place_rows(self) -> None:
        self._width, self._hotspots = self.viewport().width(), {}
        self._rects = self.row_layout.place(self.articles.rows, self._width)
        self.executeDelayedItemsLayout()  # which would otherwise follow the first frame, and paint it again
        self.updateGeometries()
        self._repaint()

    def hold_at(self, position: int) -> None:
        """Scroll there, even if the rows end before the view does."""
        self._reach = position
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def width_changed(self) -> None:
        self.place_rows()

    def _repaint(self) -> None:
        self.viewport().update()

    def _repaint_rows(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.viewport().update(self.visualRect(self.articles.index(number)))

    def _repaint_between(self, first: QModelIndex, last: QModelIndex) -> None:
        self._repaint_rows(self._in_view_between(first.row(), last.row()))

    def _in_view_between(self, first: int, last: int) -> range:
        in_view = self.rows_in_view()
        return range(max(first, in_view.start), min(last + 1, in_view.stop))

    # What QAbstractItemView asks about geometry.

    def updateGeometries(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        end = self._rects[-1].bottom() + BOTTOM_MARGIN if self._rects else 0
        bar.setRange(0, max(0, end - height, min(self._reach, self._rects[-1].top() if self._rects else 0)))
        bar.setPageStep(height)
        bar.setSingleStep(WHEEL_STEP)

    def verticalOffset(self) -> int:
        return self.position

    def horizontalOffset(self) -> int:
        return 0

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().scroll(0, dy)
        under_mouse = (self._mouse, self._mouse + QPoint(0, dy)) if self._mouse else ()
        self._repaint_rows(self.indexAt(point).row() for point in under_mouse)

    def visualRect(self, index: Index) -> QRect:
        is_placed = 0 <= index.row() < len(self._rects)
        return self._rects[index.row()].translated(0, -self.position) if is_placed else QRect()

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        region = QRegion()
        for each in selection.toList():
            for number in self._in_view_between(each.top(), each.bottom()):
                region += self.visualRect(self.articles.index(number))
        return region

    def indexAt(self, point: QPoint) -> QModelIndex:
        numbers = self._rows_touching(QRect(point, point))
        return self.articles.index(numbers[0]) if numbers else QModelIndex()

    def scrollTo(self, index: Index, hint: object = None) -> None:
        rect = self.visualRect(index)
        if rect.isValid():
            below = max(0, rect.bottom() + BOTTOM_MARGIN - self.viewport().height())
            self.verticalScrollBar().setValue(self.position + min(rect.top(), below) if index.row() else 0)

    def setSelection(self, rect: QRect, command: QItemSelectionModel.SelectionFlag) -> None:
        """Everything in the list's order between the rows under the two corners."""
        corners = (QPoint(rect.left(), rect.top()), QPoint(rect.right(), rect.bottom()))
        numbers = [index.row() for index in map(self.indexAt, corners) if index.isValid()]
        if numbers:
            index = self.articles.index
            self.selectionModel().select(QItemSelection(index(min(numbers)), index(max(numbers))), command)

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        current, last = self.currentIndex().row(), len(self._rects) - 1
        if last < 0:
            return QModelIndex()
        if current < 0:
            return self.articles.index(last if action == Cursor.MoveEnd else min(self.rows_in_view().start, last))
        rect, page = self._rects[current], self.viewport().height()
        if action in (Cursor.MoveDown, Cursor.MovePageDown):
            number = self._nearest(rect, rect.bottom() + 1 if action == Cursor.MoveDown else rect.top() + page, True)
        elif action in (Cursor.MoveUp, Cursor.MovePageUp):
            number = self._nearest(rect, rect.top() - 1 if action == Cursor.MoveUp else rect.bottom() - page, False)
        else:
            step = 1 if action in (Cursor.MoveRight, Cursor.MoveNext) else -1
            number = {Cursor.MoveHome: 0, Cursor.MoveEnd: last}.get(action, max(0, min(last, current + step)))
        return self.articles.index(number)

    def _nearest(self, rect: QRect, height: int, downwards: bool) -> int:
        """Of the rows at a height, or the first ones past it, the one most nearly in line with a rectangle."""
        if downwards:
            number = min(bisect_left(self._rects, height, key=QRect.bottom), len(self._rects) - 1)
        else:
            number = max(bisect_right(self._rects, height, key=QRect.top) - 1, 0)
        top = self._rects[number].top()
        beside = range(bisect_left(self._rects, top, key=QRect.top), bisect_right(self._rects, top, key=QRect.top))
        return min(beside, key=lambda number: abs(self._rects[number].left() - rect.left()))

    def _rows_touching(self, rect: QRect) -> list[int]:
        rect = rect.translated(0, self.position)
        first = bisect_left(self._rects, rect.top(), key=QRect.bottom)
        numbers = range(first, bisect_right(self._rects, rect.bottom(), key=QRect.top))
        return [number for number in numbers if self._rects[number].intersects(rect)]

    # Events.

    def paintEvent(self, event: QPaintEvent) -> None:
        hovered, pointed = self._under(self._mouse)
        focused = self.currentIndex().row() if self.hasFocus() and self._by_keyboard else -1
        selection, wanted = self.selectionModel(), event.region().translated(0, self.position)
        if QRegion(self.viewport().rect()) == event.region():
            self._hotspots, self._now = {}, time.time()
            self.thumbnails.begin_frame()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().base))
            painter.translate(0, -self.position)
            canvas = Canvas(painter, self._favicons, self.thumbnails, pointed, self._now)
            self.row_layout.paint_background(canvas)
            for number in (number for number in self.rows_in_view() if wanted.intersects(self._rects[number])):
                rect, is_selected = self._rects[number], selection.isSelected(self.articles.index(number))
                canvas.hotspots = self._hotspots[number] = []
                canvas.highlight(rect.adjusted(0, 1, 0, -1), is_selected, number == hovered, number == focused)
                self.row_layout.paint(canvas, rect, self.articles.rows[number], number)
        self.thumbnails.end_frame()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self.viewport().width() != self._width:
            self.width_changed()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._by_keyboard |= event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        super().focusInEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._repaint_rows((previous.row(), current.row()))

    def show_focus(self) -> None:
        """Outline the current row, as the keyboard needs and the mouse does not."""
        self._by_keyboard = True
        self._repaint_rows([self.currentIndex().row()])

    def ignore_rest_of_click(self) -> None:
        """After a press that rearranged the rows, so that a double click does not open another."""
        self._is_click_used = True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._by_keyboard = False
        self._repaint_rows([self.currentIndex().row()])
        number, hotspot = self._under(event.position().toPoint())
        self._is_click_used = bool(hotspot and event.button() == Qt.MouseButton.LeftButton and not event.modifiers())
        if hotspot and self._is_click_used:
            self.hotspot_clicked.emit(number, hotspot.target)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._is_click_used:
            super().mouseDoubleClickEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._is_click_used:
            super().mouseReleaseEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Dragging selects nothing: a click can rearrange the rows under a mouse that is still moving."""
        self._point_at(event.position().toPoint())

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _point_at(self, point: QPoint | None) -> None:
        before, self._mouse = self._under(self._mouse), point
        if (now := self._under(point)) != before:
            is_link = now[1] is not None
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor)
            self._repaint_rows((before[0], now[0]))

    def _under(self, point: QPoint | None) -> tuple[int, Hotspot | None]:
        if point is None:
            return -1, None
        number, in_list = self.indexAt(point).row(), point + QPoint(0, self.position)
        return number, next((each for each in self._hotspots.get(number, ()) if each.rect.contains(in_list)), None)
