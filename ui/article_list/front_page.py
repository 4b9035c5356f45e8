"""Top stories as a front page: one lead story, a band of features, some shorter items, and the rest in brief."""

import time
from collections.abc import Sequence

from PySide6.QtCore import QRect

from reader.messages import tr
from ui.article_list.canvas import Canvas
from ui.article_list.front_page_parts import Column
from ui.article_list.layouts import Layout
from ui.article_list.rows import Row
from ui.article_list.side_headlines import side_headlines
from ui.article_list.thumbnails import Thumbnails
from ui.article_list.typography import Weight, serif, style
from ui.style.painting import RIGHT
from ui.text import dates

WIDEST = 1640
FOUR_COLUMNS_FROM = 1400
LARGE_FROM = 980
NARROWEST_COLUMN = 270
INSET = 16  # between a story and the edge of its highlight
BRIEF_INSET = 10
BETWEEN = 10  # above and below a rule that divides bands
FIRST_ITEMS_BAND, FIRST_BRIEFS_BAND = 2, 5
UNLIMITED = 100_000


class FrontPage(Layout):
    is_grid = True

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(thumbnails)
        self._page = QRect()
        self._columns = 1
        self._bands: list[list[QRect]] = []
        self._heights: dict[tuple[int, int], int] = {}  # by band and width: a story that grows moves nothing

    def forget(self) -> None:
        self._heights = {}

    def place(self, rows: Sequence[Row], width: int) -> list[QRect]:
        page = min(WIDEST, width - 2 * INSET)
        self._page = QRect((width - page) // 2, 0, page, 0)
        self._columns = 4 if page >= FOUR_COLUMNS_FROM else max(1, min(3, page // NARROWEST_COLUMN))
        self._bands = []
        top, first = self._masthead_height() + BETWEEN // 2, 0
        while first < len(rows):
            band = len(self._bands)
            count = self._stories_in(band)
            each = page // count
            if (band, page) not in self._heights:
                measured = QRect(0, 0, each, UNLIMITED)
                bottoms = (self._set(None, measured, row, first) for row in rows[first : first + count])
                self._heights[band, page] = max(bottoms) + _inset(band)
            top += self._section_height() if band in (FIRST_ITEMS_BAND, FIRST_BRIEFS_BAND) else 0
            height, held = self._heights[band, page], min(count, len(rows) - first)
            self._bands.append([QRect(self._page.left() + n * each, top, each, height) for n in range(held)])
            top, first = top + height + _between(band + 1), first + count
        return [rect for band in self._bands for rect in band]

    def paint(self, canvas: Canvas, rect: QRect, row: Row, number: int) -> None:
        self._set(canvas, rect, row, number)

    def paint_background(self, canvas: Canvas) -> None:
        theme, page = canvas.theme, self._page.adjusted(INSET, 0, -INSET, 0)
        title, plain = serif(2.5), style(0.95)
        line = QRect(page.left(), 20, page.width(), title.line)
        line.setLeft(line.left() + canvas.text(line, tr("Top stories"), title, theme.text) + INSET)
        line.setTop(line.top() + title.line // 2 - plain.line)
        line.setHeight(plain.line)
        canvas.text(line, dates.weekday(int(time.time())), style(0.95, Weight.DemiBold), theme.text, RIGHT)
        ranking = tr("The last 24 hours, by number of publishers")
        canvas.text(line.translated(0, plain.line), ranking, plain, theme.muted, RIGHT)
        canvas.rule(page.left(), self._masthead_height() - 3, page.width(), 3, theme.text)
        for number, band in enumerate(self._bands[1:], 1):
            top = band[0].top() - _between(number) // 2
            if number in (FIRST_ITEMS_BAND, FIRST_BRIEFS_BAND):
                heading = QRect(page.left(), top - self._section_height(), page.width(), self._section_height() - 4)
                name = tr("Also in the news") if number == FIRST_ITEMS_BAND else tr("In brief")
                canvas.text(heading.adjusted(0, 14, 0, 0), name, serif(1.4), theme.text)
                canvas.rule(page.left(), top, page.width(), 2, theme.text)
            else:
                canvas.rule(page.left(), top, page.width(), 1, theme.border if number == 1 else theme.line)
            for rect in band[1:]:
                canvas.rule(rect.left(), rect.top() + _inset(number), 1, rect.height() - 2 * _inset(number))

    @property
    def _is_large(self) -> bool:
        """A smaller page is set tighter, so that a small window still shows more than the lead."""
        return self._page.width() >= LARGE_FROM

    def _stories_in(self, band: int) -> int:
        if band == 0:
            return 1
        return 2 if band >= FIRST_BRIEFS_BAND and self._columns == 3 else self._columns

    def _masthead_height(self) -> int:
        return 20 + serif(2.5).line + 16

    def _section_height(self) -> int:
        return serif(1.4).line + 30

    def _set(self, canvas: Canvas | None, rect: QRect, row: Row, number: int) -> int:
        """Paint a story or, without a canvas, measure it. Returns where it ends."""
        inside = rect.adjusted(INSET, INSET, -INSET, -INSET)
        if number > self._columns * (FIRST_BRIEFS_BAND - 1):
            return self._brief(canvas, rect.adjusted(INSET, BRIEF_INSET, -INSET, -BRIEF_INSET), row)
        if number > self._columns:
            return self._item(canvas, inside, row)
        if number or self._columns == 1:
            return self._feature(canvas, inside, row)
        has_picture = self._has_picture(row, _lead_picture_width(inside))
        return (self._lead_with_picture if has_picture else self._lead_in_words)(canvas, inside, row)

    def _lead_with_picture(self, canvas: Canvas | None, rect: QRect, row: Row) -> int:
        width, is_large = _lead_picture_width(rect), self._is_large
        text = Column(canvas, rect.adjusted(width + 2 * INSET, 0, 0, 0), row)
        text.coverage()
        text.headline(3.0 if self._columns == 4 else 2.15 if is_large else 1.75, 4, 10)
        text.snippet(1.18 if self._columns == 4 else 1.04, 3 if is_large else 2, 10)
        text.source(8)
        for article in side_headlines(row, 4 if canvas else 2 if is_large else 1):
            text.other_headline(article, 10)
        picture = Column(canvas, QRect(rect.left(), rect.top(), width, rect.height()), row)
        picture.picture(rect.height() if canvas else width // 2)
        return max(text.bottom, picture.bottom)

    def _lead_in_words(self, canvas: Canvas | None, rect: QRect, row: Row) -> int:
        """The headline takes the picture's place, with the rest of the coverage in the last column."""
        others = side_headlines(row, 5 if canvas else 3)
        side = (rect.width() + 2 * INSET) // self._columns if others else 0
        text = Column(canvas, rect.adjusted(0, 0, -side, 0), row)
        text.coverage(icons=8)
        text.headline(3.0 if self._is_large else 2.3 if self._columns == 3 else 1.9, 4, 12)
        text.snippet(1.18 if self._columns >= 3 else 1, 4, 12)
        text.source(10)
        left = rect.right() + 1 - side + 2 * INSET
        beside = Column(canvas, QRect(left, rect.top(), side - 2 * INSET, rect.height()), row)
        for number, article in enumerate(others):
            beside.other_headline(article, 10 if number else 0, ruled=number > 0)
        if canvas and others:
            canvas.rule(left - INSET, rect.top(), 1, rect.height())
        return max(text.bottom, beside.bottom)

    def _feature(self, canvas: Canvas | None, rect: QRect, row: Row) -> int:
        """One without a picture fills its column with larger type and more of its coverage."""
        column, has_picture = Column(canvas, rect, row), self._has_picture(row, rect.width())
        if has_picture:
            column.picture(rect.width() // 2 if self._is_large else rect.width() * 2 // 5)
        column.coverage(12 if has_picture else 0)
        column.headline(1.34 if has_picture else 1.55, 4, 7)
        if not has_picture:
            column.snippet(0.98, 3, 7)
        column.source(6)
        for article in side_headlines(row, 4 if canvas else 1 if has_picture else 2):
            column.other_headline(article, 10)
        return column.bottom

    def _item(self, canvas: Canvas | None, rect: QRect, row: Row) -> int:
        above = Column(canvas, rect, row)
        above.coverage(icons=3)
        rect = rect.adjusted(0, above.bottom - rect.top() + 7, 0, 0)
        side = serif(1.14).line * 4 if self._has_picture(row, serif(1.14).line * 4) else 0
        picture = Column(canvas, rect.adjusted(rect.width() - side, 0, 0, 0), row)
        if side:
            picture.picture(side)
        text = Column(canvas, rect.adjusted(0, 0, -side - 12 if side else 0, 0), row)
        text.headline(1.14, 4)
        if not (side or row.has_returned):
            text.snippet(0.94, 2, 5)
        if row.has_returned:
            text.news(5)
        else:
            text.source(5)
        return max(text.bottom, picture.bottom)

    def _brief(self, canvas: Canvas | None, rect: QRect, row: Row) -> int:
        column = Column(canvas, rect, row)
        column.headline(1.08, 2)
        column.coverage(4, icons=3)
        if row.has_returned:
            column.news(3)
        return column.bottom


def _lead_picture_width(rect: QRect) -> int:
    return rect.width() // 2 - INSET // 2


def _inset(band: int) -> int:
    return BRIEF_INSET if band >= FIRST_BRIEFS_BAND else INSET


def _between(band: int) -> int:
    """The gap above a band."""
    return 2 if band > FIRST_BRIEFS_BAND else BETWEEN
