"""Originals with their duplicates, differing words marked. The log and the previews both use it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextLayout, QTextOption
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from reader.messages import tr
from reader.model.articles import Article, LogGroup
from reader.text import word_spans, words
from ui.style.controls import IconLabel
from ui.style.icons import paint_icon
from ui.style.layout import STRETCH, boxed, row
from ui.style.painting import paint_row, paint_text, row_rect, shortened, square, without_stacked_accents
from ui.style.tables import ROOT, Index, as_plain_list
from ui.style.theme import colours, font
from ui.style.widgets import heading, keep_scroll_bar, label, tooltip
from ui.text import dates

INDENT, GAP, GROUP_PADDING = 22, 14, 3
COLUMN_SHARES = (0.17, 0.12, 0.23)  # the most of a row that the feed, the time and the reason take
LINES_MEASURED = 100
SHARE_FITTED = 0.9


class Line(NamedTuple):
    article: Article
    caption: str = ""  # stands above the line, and names those that follow
    reason: str = ""
    compared_with: tuple[str, ...] = ()  # titles
    is_original: bool = False
    is_copy: bool = False
    closes_group: bool = True


def lines_of(groups: Iterable[LogGroup], highlight: bool = True) -> Iterator[Line]:
    for group in groups:
        if (original := group.original) is None:
            yield from (Line(entry.article, reason=str(entry.reason)) for entry in group.entries)
            continue
        titles = tuple(entry.article.title for entry in group.entries)
        yield Line(original, compared_with=titles if highlight else (), is_original=True, closes_group=False)
        for entry in group.entries:
            yield Line(
                entry.article,
                reason=str(entry.reason),
                compared_with=(original.title,) if highlight else (),
                is_copy=True,
                closes_group=entry is group.entries[-1],
            )


@lru_cache(maxsize=256)  # every frame asks again
def differing(title: str, others: tuple[str, ...]) -> list[tuple[int, int]]:
    """Where the title has words that the other titles lack. Neighbouring words join into one stretch."""
    available: Counter[str] = Counter()
    for other in others[:20]:
        available |= Counter(words(other))
    stretches: list[tuple[int, int]] = []
    previous_end = -1
    for start, end in word_spans(title) if others else ():
        parts = Counter(words(title[start:end]))
        if parts <= available:
            available -= parts
        elif stretches and stretches[-1][1] == previous_end:
            stretches[-1] = stretches[-1][0], end
        else:
            stretches.append((start, end))
        previous_end = end
    return stretches


class LineModel(QAbstractListModel):
    lines: Sequence[Line] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        line = self.lines[index.row()]
        kind = tr("Original article") if line.is_original else tr("Duplicate") if line.is_copy else line.caption
        described = [kind, line.article.title, line.article.feed_title, dates.long(line.article.time), line.reason]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join(filter(None, described[1:])))
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ", ".join(filter(None, described))
        return line.article.title if role == Qt.ItemDataRole.DisplayRole else None


def _cells(line: Line) -> tuple[str, str, str]:
    return line.article.feed_title, dates.short(line.article.time), line.reason


class LineDelegate(QStyledItemDelegate):
    def __init__(self, model: LineModel, details_from: int) -> None:
        super().__init__(model)
        self._details_from = details_from
        self._model = model
        self._strong, self._normal = font(1, QFont.Weight.DemiBold), font()
        self._small, self._caption = font(0.9), font(0.82, QFont.Weight.DemiBold)
        self._line = QFontMetrics(self._strong).height() + 7
        self._widths = [0, 0, 0]

    def fit_columns(self, lines: Sequence[Line]) -> None:
        """Each column fits most of its cells, so that a few long ones take no room from all the titles."""
        measure, sample = QFontMetrics(self._small).horizontalAdvance, map(_cells, lines[:LINES_MEASURED])
        columns = (sorted(map(measure, texts)) for texts in zip(*sample, strict=True))
        self._widths = [widths[int(len(widths) * SHARE_FITTED)] + 2 for widths in columns]

    def height_of(self, line: Line) -> int:
        return self._above(line) + self._line + GROUP_PADDING * line.closes_group

    def _above(self, line: Line) -> int:
        """The room over a row's highlight."""
        return self._line * bool(line.caption) + GROUP_PADDING * (not line.is_copy)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        line, theme, whole = self._model.lines[index.row()], colours(), row_rect(option)
        if index.row() and not line.is_copy:
            painter.fillRect(QRect(whole.left() + 16, whole.top(), whole.width() - 32, 1), QColor(theme.line))
        paint_row(painter, option, theme, theme.hover, self._above(line), GROUP_PADDING * line.closes_group)
        place = QRect(whole.left() + 16, whole.top() + self._above(line), whole.width() - 32, self._line)
        paint_text(painter, place.translated(0, -self._line), line.caption, self._caption, theme.accent)
        for text, width in reversed(self._columns(line, whole.width())):
            paint_text(painter, place.adjusted(place.width() - width, 0, 0, 0), text, self._small, theme.muted)
            place.setRight(place.right() - width - GAP)
        if line.is_copy:
            paint_icon(painter, square(place.left() + 2, place, 14), "corner-down-right", theme.faint)
            place.setLeft(place.left() + INDENT)
        self._paint_title(painter, place, line)

    def _columns(self, line: Line, width: int) -> list[tuple[str, int]]:
        """What stands to the right of the title, each with its width."""
        widths = (min(needed, int(width * share)) for needed, share in zip(self._widths, COLUMN_SHARES, strict=True))
        return list(zip(_cells(line), widths, strict=True))[: 1 if width < self._details_from else None]

    def _paint_title(self, painter: QPainter, place: QRect, line: Line) -> None:
        title = without_stacked_accents(line.article.title)  # before it is marked, as this moves the words
        title_font = self._strong if line.is_original else self._normal
        fitted = shortened(title, title_font, place.width())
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
        layout.draw(
            painter, QPointF(place.left(), place.top() + (place.height() - QFontMetrics(title_font).height()) // 2)
        )


def legend() -> QWidget:
    """Explains the two kinds of line, and the highlighting."""
    arrow = IconLabel("corner-down-right", "faint", 14)
    kinds = heading(tr("Original article"), 0.9), 8, arrow, label(tr("Filtered duplicates"), "small")
    marks = label(tr("Aa"), "mark"), label(tr("Words that the other title lacks"), "small")
    return boxed(row(*kinds, STRETCH, *marks, spacing=6, margin=(16, 0, 16, 6)))


class LogList(QTableView):
    def __init__(self, name: str, details_from: int) -> None:
        """Rows also give the time and the reason when they are at least `details_from` pixels wide."""
        super().__init__()
        self.log = LineModel(self)
        self._delegate = LineDelegate(self.log, details_from)
        self.setModel(self.log)
        self.setItemDelegate(self._delegate)
        self.setAccessibleName(name)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        as_plain_list(self)
        keep_scroll_bar(self)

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
        self._delegate.fit_columns(lines)
        self.log.endResetModel()
        numbers = {}
        for number, line in enumerate(lines):
            self.setRowHeight(number, self._delegate.height_of(line))
            numbers[line.article.id] = number
        if keep_place and current:
            self.selectRow(numbers.get(current.article.id, min(row, len(lines) - 1)))
        self.executeDelayedItemsLayout()  # which would otherwise follow the first frame, and paint it again
        self.updateGeometries()
        self.verticalScrollBar().setValue(self.verticalHeader().sectionPosition(numbers.get(anchor[0], 0)) - anchor[1])
