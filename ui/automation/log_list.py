"""Originals with their duplicates, differing words marked. The log and the previews both use it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from reader.messages import tr
from reader.model.articles import Article, LogGroup
from reader.text import word_spans, words
from ui.style.icons import paint_icon
from ui.style.painting import paint_row, paint_text, row_rect, square
from ui.style.tables import ROOT, Index, as_plain_list
from ui.style.theme import colours, font
from ui.style.widgets import tooltip
from ui.text import dates

INDENT = 26


class Line(NamedTuple):
    article: Article
    caption: str = ""  # set on the first line of each kind in a group
    reason: str = ""
    compared_with: tuple[str, ...] = ()  # titles
    is_copy: bool = False
    opens_group: bool = True


def lines_of(groups: Iterable[LogGroup]) -> Iterator[Line]:
    for group in groups:
        original = group.original
        if original:
            titles = tuple(entry.article.title for entry in group.entries)
            yield Line(original, tr("Original article"), compared_with=titles)
        for number, entry in enumerate(group.entries):
            if original:
                caption = "" if number else tr("Filtered duplicates")
                yield Line(entry.article, caption, str(entry.reason), (original.title,), True, False)
            else:
                yield Line(entry.article, reason=str(entry.reason))


def differing(title: str, others: Sequence[str]) -> list[tuple[int, int]]:
    """Where the title has words that the other titles lack. Neighbouring words join into one stretch."""
    available: Counter[str] = Counter()
    for other in others[:20]:
        available |= Counter(words(other))
    stretches: list[tuple[int, int]] = []
    for start, end in word_spans(title) if others else ():
        parts = Counter(words(title[start:end]))
        if parts <= available:
            available -= parts
        elif stretches and not title[stretches[-1][1] : start].strip():
            stretches[-1] = stretches[-1][0], end
        else:
            stretches.append((start, end))
    return stretches


class LineModel(QAbstractListModel):
    lines: Sequence[Line] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        line = self.lines[index.row()]
        described = [line.caption, line.article.title, line.article.feed_title, line.reason]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join(filter(None, described[1:])))
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ", ".join(filter(None, described))
        return line.article.title if role == Qt.ItemDataRole.DisplayRole else None


class LineDelegate(QStyledItemDelegate):
    def __init__(self, model: LineModel) -> None:
        super().__init__(model)
        self._model = model
        self._strong, self._normal = font(1, QFont.Weight.DemiBold), font()
        self._small, self._caption = font(0.9), font(0.82, QFont.Weight.DemiBold)
        self._line = QFontMetrics(self._strong).height() + 2

    def height_of(self, line: Line) -> int:
        return self._above(line) + 2 * self._line + 12

    def _above(self, line: Line) -> int:
        """The room over a row's highlight."""
        return self._line + 7 * line.opens_group if line.caption else 0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, theme = self._model.lines[index.row()], colours()
        if line.opens_group and index.row():
            whole = row_rect(option)
            painter.fillRect(QRect(whole.left() + 16, whole.top(), whole.width() - 32, 1), QColor(theme.line))
        above = self._above(line)
        rect = paint_row(painter, option, theme, theme.hover, above)
        left = rect.left() + 10 + INDENT * line.is_copy
        place = QRect(left, rect.top() + 5, rect.right() - 10 - left, self._line)
        caption_colour = theme.muted if line.is_copy else theme.accent
        paint_text(painter, place.translated(0, -self._line - 4), line.caption, self._caption, caption_colour)
        if line.is_copy:
            paint_icon(painter, square(left - 22, place, 14), "corner-down-right", theme.faint)
        self._paint_title(painter, place, line)
        facts = " · ".join(filter(None, [line.article.feed_title, dates.short(line.article.time), line.reason]))
        paint_text(painter, place.translated(0, self._line), facts, self._small, theme.muted)

    def _paint_title(self, painter: QPainter, place: QRect, line: Line) -> None:
        title, title_font = line.article.title, self._normal if line.is_copy else self._strong
        fitted = QFontMetrics(title_font).elidedText(title, Qt.TextElideMode.ElideRight, place.width())
        marks = []
        for start, end in differing(title, line.compared_with):
            mark = QTextLayout.FormatRange()
            # Qt counts in UTF-16.
            mark.start, mark.length = (len(part.encode("utf-16-le")) // 2 for part in (title[:start], title[start:end]))  # type: ignore[attr-defined,unused-ignore]
            mark.format.setBackground(QColor(colours().mark))  # type: ignore[attr-defined,unused-ignore]
            marks.append(mark)
        layout = QTextLayout(fitted, title_font)
        layout.setTextOption(QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute))
        layout.setFormats(marks)
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        painter.setPen(QColor(colours().text))
        layout.draw(painter, QPointF(place.left(), place.top() + 1))


class LogList(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.log = LineModel(self)
        self._delegate = LineDelegate(self.log)
        self.setModel(self.log)
        self.setItemDelegate(self._delegate)
        self.setAccessibleName(name)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        as_plain_list(self)

    def current(self) -> Line | None:
        return self.log.lines[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def show_lines(self, lines: Sequence[Line], keep_place: bool = False) -> None:
        if lines == self.log.lines:
            return
        current, row, top = self.current(), self.currentIndex().row(), self.rowAt(0)
        is_placed = keep_place and top >= 0 and (current or self.verticalScrollBar().value())
        anchor = (self.log.lines[top].article.id, self.rowViewportPosition(top)) if is_placed else (0, 0)
        self.log.beginResetModel()
        self.log.lines = lines
        self.log.endResetModel()
        numbers = {}
        for number, line in enumerate(lines):
            self.setRowHeight(number, self._delegate.height_of(line))
            numbers[line.article.id] = number
        if keep_place and current:
            self.selectRow(numbers.get(current.article.id, min(row, len(lines) - 1)))
        self.updateGeometries()
        self.verticalScrollBar().setValue(self.verticalHeader().sectionPosition(numbers.get(anchor[0], 0)) - anchor[1])
