"""The rows of a story's timeline, and how they are painted."""

from collections.abc import Container, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QDateTime, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from reader.messages import tr, trn
from reader.model.articles import Article
from reader.model.stories import Coverage
from ui.article_list import typography
from ui.style.icons import paint_icon
from ui.style.painting import LEFT, RIGHT, paint_rounded, paint_row, paint_text, row_rect, square
from ui.style.theme import colours
from ui.style.widgets import tooltip
from ui.text import dates

Index = QModelIndex | QPersistentModelIndex
FEW_COPIES = 2  # listed under an article without being asked
_TITLE_LINES = 2
_PADDING = 5
_BUTTON = 26


class Kind(Enum):
    """What a row of the timeline stands for."""

    DAY = auto()
    ARTICLE = auto()
    COPY = auto()
    MORE_COPIES = auto()


class Row(NamedTuple):
    """One row of the timeline."""

    kind: Kind
    article: Article  # a day's newest, or the one that has more copies
    is_new: bool = False
    more: int = 0

    @property
    def text(self) -> str:
        if self.kind is Kind.MORE_COPIES:
            return trn("{n} more copy", "{n} more copies", self.more)
        return _day_name(self.article.time) if self.kind is Kind.DAY else self.article.title


def rows_of(coverage: Sequence[Coverage], new: Container[int], expanded: Container[int]) -> Iterator[Row]:
    """The rows of a story, with a heading for each day but today. `expanded` articles list all their copies."""
    day = QDateTime.currentDateTime().date()
    for article, copies in coverage:
        if day != (day := QDateTime.fromSecsSinceEpoch(article.time).date()):
            yield Row(Kind.DAY, article)
        yield Row(Kind.ARTICLE, article, article.id in new)
        listed = copies if article.id in expanded or len(copies) <= FEW_COPIES + 1 else copies[:FEW_COPIES]
        yield from (Row(Kind.COPY, copy) for copy in listed)
        if len(listed) < len(copies):
            yield Row(Kind.MORE_COPIES, article, more=len(copies) - len(listed))


def _day_name(moment: int) -> str:
    is_yesterday = QDateTime.fromSecsSinceEpoch(moment).daysTo(QDateTime.currentDateTime()) == 1
    return tr("Yesterday") if is_yesterday else dates.weekday(moment)


class TimelineModel(QAbstractListModel):
    """The rows as Qt's model, with their tooltips and accessible texts."""

    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self.rows: list[Row] = []

    def set_rows(self, rows: list[Row]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def number_of(self, article_id: int) -> int | None:
        own = (
            n
            for n, row in enumerate(self.rows)
            if row.article.id == article_id and row.kind in (Kind.ARTICLE, Kind.COPY)
        )
        return next(own, None)

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_heading = index.isValid() and self.rows[index.row()].kind is Kind.DAY
        return Qt.ItemFlag.NoItemFlags if is_heading else super().flags(index)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        row = self.rows[index.row()]
        is_article = row.kind in (Kind.ARTICLE, Kind.COPY)
        described = f"{row.text}\n{row.article.feed_title} · {dates.short(row.article.time)}" if is_article else ""
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(described)
        return (described or row.text) if role == Qt.ItemDataRole.AccessibleTextRole else None


class TimelineDelegate(QStyledItemDelegate):
    """Paints the rows: times on the left, then a line with a dot for each article, then the headlines."""

    def __init__(self, view: QListView, model: TimelineModel) -> None:
        super().__init__(view)
        self._view = view
        self._model = model
        self._title = typography.style()
        self._new_title = typography.style(1, QFont.Weight.DemiBold)
        self._small = typography.style(0.88)
        self._small_bold = typography.style(0.88, QFont.Weight.DemiBold)
        noon = QDateTime.currentDateTime().date().startOfDay().toSecsSinceEpoch() + 12 * 3600
        self._line_x = 20 + typography.width_of(dates.clock(noon), self._small) + 16
        self._text_x = self._line_x + 16

    def button_in(self, rect: QRect) -> QRect:
        """Where an article's row has its Not part of this story."""
        return square(rect.right() - 12 - _BUTTON, rect, _BUTTON)

    def height_of(self, row: Row) -> int:
        if row.kind is not Kind.ARTICLE:
            return self._small.line + (14 if row.kind is Kind.DAY else 6)
        style = self._new_title if row.is_new else self._title
        lines = typography.line_count(row.text, style, self._text_width(), _TITLE_LINES)
        return max(1, lines) * style.line + self._small.line + 2 * _PADDING

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self.height_of(self._model.rows[index.row()]))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, rect, theme = self._model.rows[index.row()], row_rect(option), colours()
        state = option.state  # type: ignore[attr-defined,unused-ignore]
        text = QRect(self._text_x, rect.top(), self._text_width(), rect.height())
        if row.kind is not Kind.DAY:
            paint_row(painter, option, theme, theme.pressed)
        self._paint_line(painter, rect, index.row())
        if row.kind is Kind.DAY:
            paint_text(painter, text, row.text, self._small_bold.font, theme.muted)
        elif row.kind is Kind.ARTICLE:
            self._paint_article(painter, text, row, bool(state & QStyle.StateFlag.State_Selected))
            if state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_Selected):
                paint_icon(painter, self.button_in(rect).adjusted(5, 5, -5, -5), "split", theme.muted)
        elif row.kind is Kind.COPY:
            paint_icon(painter, square(text.left(), text, 13), "corner-down-right", theme.faint)
            copy = " · ".join(map(typography.isolated, (row.article.feed_title, row.text)))
            paint_text(painter, text.adjusted(19, 0, _BUTTON - 6, 0), copy, self._small.font, theme.muted)
        else:
            paint_text(painter, text.adjusted(19, 0, 0, 0), row.text, self._small.font, theme.accent)

    def _text_width(self) -> int:
        return max(60, self._view.viewport().width() - self._text_x - _BUTTON - 16)

    def _dot_y(self, top: int) -> int:
        return top + _PADDING + self._title.line // 2

    def _paint_line(self, painter: QPainter, rect: QRect, number: int) -> None:
        """Paint this row's part of the line from the first article's dot to the last one's."""
        rows = self._model.rows
        is_article = rows[number].kind is Kind.ARTICLE
        follows = any(rows[n].kind is Kind.ARTICLE for n in range(number - 1, -1, -1))
        goes_on = any(rows[n].kind is Kind.ARTICLE for n in range(number + 1, len(rows)))
        if is_article or (follows and goes_on):
            top = rect.top() if follows else self._dot_y(rect.top())
            bottom = rect.bottom() + 1 if goes_on else self._dot_y(rect.top())
            painter.fillRect(self._line_x, top, 1, bottom - top, QColor(colours().border))

    def _paint_article(self, painter: QPainter, text: QRect, row: Row, is_shown: bool) -> None:
        theme, style, article = colours(), self._new_title if row.is_new else self._title, row.article
        dot = QRect(self._line_x - 4, self._dot_y(text.top()) - 4, 9, 9)
        is_lit = row.is_new or is_shown
        paint_rounded(
            painter, dot, theme.accent if is_lit else theme.sidebar, 4, theme.accent if is_lit else theme.faint
        )
        line = QRect(text.left(), text.top() + _PADDING, text.width(), style.line)
        clock = QRect(0, line.top(), self._line_x - 12, line.height())
        paint_text(painter, clock, dates.clock(article.time), self._small.font, theme.muted, RIGHT)
        for words in typography.wrapped(row.text, style, text.width(), _TITLE_LINES) or ("",):
            paint_text(painter, line, words, style.font, theme.text, LEFT)
            line.translate(0, style.line)
        line.setHeight(self._small.line)
        if row.is_new:
            line.setLeft(line.left() + 8 + paint_text(painter, line, tr("New"), self._small_bold.font, theme.accent))
        line.setLeft(line.left() + 6 + paint_text(painter, line, article.feed_title, self._small.font, theme.muted))
        if article.starred:
            paint_icon(painter, square(line.left(), line, 12), "star+fill", theme.star)
