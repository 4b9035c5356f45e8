"""The layouts of a list: where each row stands, and what it looks like."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, QSize

from ui.article_list import captions
from ui.article_list.canvas import FAVICON, GAP, Canvas, small
from ui.article_list.rows import Row
from ui.article_list.site_names import short_feed_title
from ui.article_list.thumbnails import Thumbnails
from ui.article_list.typography import Style, Weight, is_right_to_left, line_count, style, width_of, wrapped
from ui.style.painting import LEFT, RIGHT

MARGIN = 8  # between the rows and the sides of the list
GUTTER = 22  # holds the unread dot
PADDING = 10
MEMBER_INDENT = GUTTER + FAVICON + GAP + 1
MOST_MEMBERS_MEASURED = 200


def headline(read: bool, scale: float = 1.04) -> Style:
    """Lines are always broken as for an unread one, so that reading a row does not rearrange it."""
    return style(scale, Weight.Normal if read else Weight.DemiBold)


def lowest_row() -> int:
    """The height of a compact row, which no other is below."""
    return headline(False, 1).line + 12


class Layout(ABC):
    is_grid = False  # whether Left and Right move between rows

    def __init__(self, thumbnails: Thumbnails) -> None:
        self._thumbnails = thumbnails

    @abstractmethod
    def place(self, rows: Sequence[Row], width: int) -> list[QRect]:
        """Rows side by side are equally high, so that both tops and bottoms only grow."""

    @abstractmethod
    def paint(self, canvas: Canvas, rect: QRect, row: Row, number: int) -> None: ...

    def paint_background(self, canvas: Canvas) -> None:  # noqa: B027
        """Whatever belongs to no row."""

    def hold(self, row: Row, rect: QRect) -> None:  # noqa: B027
        """This row is the first in view, and should stay in its column while others come and go."""

    def forget(self) -> None:  # noqa: B027
        """Measure every row afresh from now on."""

    def _has_picture(self, row: Row, width: int) -> bool:
        return self._thumbnails.choose(row, width) is not None


class Stacked(Layout):
    """One row under another. A row keeps its height when its story grows, so that those below it stay put."""

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(thumbnails)
        self._heights: dict[int, int] = {}  # by the article that a row shows
        self._member_heights: dict[int, int] = {}
        self._width = 0

    @abstractmethod
    def _measure(self, row: Row, width: int) -> int: ...

    def forget(self) -> None:
        self._heights, self._member_heights = {}, {}

    def place(self, rows: Sequence[Row], width: int) -> list[QRect]:
        width -= 2 * MARGIN
        if width != self._width:
            self.forget()
            self._width = width
        rects, top = [], 0
        for row in rows:
            heights = self._member_heights if row.is_member else self._heights
            height = heights.get(row.article.id) or self._first_height(row, heights)
            rects.append(QRect(MARGIN, top, width, height))
            top += height
        return rects

    def _first_height(self, row: Row, heights: dict[int, int]) -> int:
        earlier = next((heights[article.id] for article in row.articles if article.id in heights), 0)
        height = heights[row.article.id] = earlier or self._measure(row, self._width)
        return height


class Roomy(Stacked):
    """The feed, the headline and a snippet, with a thumbnail. A story adds its latest headline and its coverage."""

    LINES = 3  # of headline and snippet; a thumbnail is as high as these
    FOOTER_GAP = 5

    def _picture_size(self, row: Row) -> QSize:
        """Empty for a row without one."""
        height = self.LINES * headline(False).line - 2
        return QSize(height * 4 // 3, height) if self._has_picture(row, height * 4 // 3) else QSize(0, 0)

    def _measure(self, row: Row, width: int) -> int:
        if row.is_member:
            return member_height(row, width)
        line, picture, note = headline(False).line, self._picture_size(row).width(), captions.note(row.article)
        width -= GUTTER + PADDING + (picture and picture + PADDING)
        if row.is_folded or note:  # its second text takes nothing from the headline
            lines = line_count(row.title, headline(False), width, self.LINES)
            lines += line_count(self._second_text(row), small(), width, 2 if note else 1)
            lines = max(lines, self.LINES if picture else 1)
        elif picture or (lines := line_count(self._second_text(row), small(), width, 2)) == 2:
            lines = self.LINES
        else:
            lines += line_count(row.title, headline(False), width, self.LINES - lines)
        return 2 * PADDING + line + 3 + lines * line + (line + self.FOOTER_GAP if row.is_folded else 0)

    def _second_text(self, row: Row) -> str:
        return captions.note(row.article) or captions.latest_or_summary(row)

    def paint(self, canvas: Canvas, rect: QRect, row: Row, number: int) -> None:
        if row.is_member:
            paint_member(canvas, rect, row)
            return
        line = headline(False).line
        body = rect.adjusted(GUTTER, PADDING, -PADDING, -PADDING)
        byline = QRect(body.left(), body.top(), body.width(), line)
        body.setTop(byline.bottom() + 4)
        # A row that was measured before it became a story has no room for its coverage.
        if row.is_folded and body.height() % line == self.FOOTER_GAP:
            canvas.coverage(QRect(body.left(), body.bottom() - line + 1, body.width(), line), row)
            body.setBottom(body.bottom() - line - self.FOOTER_GAP)
        elif row.is_folded:
            canvas.expander(byline, row)
        canvas.byline(byline, row)
        if not row.read:
            canvas.unread_dot(rect.left() + 7, QRect(body.left(), body.top(), 1, line))
        self._paint_body(canvas, body, row)

    def _paint_body(self, canvas: Canvas, body: QRect, row: Row) -> None:
        theme, line, picture = canvas.theme, headline(False).line, self._picture_size(row)
        room, width, second = body.height() // line, body.width(), self._second_text(row)
        if picture.width() and room >= self.LINES:
            canvas.picture(QRect(QPoint(body.right() - picture.width() + 1, body.top() + 2), picture), row)
            width -= picture.width() + PADDING
        note = captions.note(row.article)
        must_show = bool(second and (row.is_folded or note or not picture.width()))
        title = wrapped(row.title, headline(False), width, max(1, min(self.LINES, room - must_show)))
        used = canvas.lines(body, title, headline(row.read), theme.muted if row.read else theme.text)
        is_below_picture = len(title) == self.LINES
        place = QRect(body.left(), body.top() + used, body.width() if is_below_picture else width, line)
        if room > len(title) and row.is_folded and not note and row.other_headlines(1):
            canvas.icon(place.left(), place, "corner-down-right", theme.faint, 12)
            place.setLeft(place.left() + 17)
        colour = theme.accent if note else theme.muted
        align = RIGHT if is_right_to_left(second) else LEFT
        for count, text in enumerate(wrapped(second, small(), place.width(), room - len(title))):
            canvas.fitted(place.translated(0, count * line), text, small(), colour, align)


class Compact(Stacked):
    """One line: the feed in a column of its own, the headline, and as much of the snippet as the width allows."""

    def _measure(self, row: Row, width: int) -> int:
        return lowest_row() + (small().line if captions.note(row.article) and not row.is_member else 0)

    def paint(self, canvas: Canvas, rect: QRect, row: Row, number: int) -> None:
        theme, article = canvas.theme, row.article
        line = QRect(rect.left() + GUTTER, rect.top(), rect.width() - GUTTER - PADDING, lowest_row())
        if not row.read:
            canvas.unread_dot(rect.left() + 7, line, 6 if row.is_member else 8)
        title_left = line.left() + FAVICON + GAP + max(56, min(170, rect.width() // 5 - FAVICON))
        if row.is_member:
            canvas.rule(line.left() + FAVICON // 2 - 1, rect.top(), 2, rect.height(), theme.border)
            line.setLeft(line.left() + FAVICON + GAP + 1)
        else:
            canvas.favicon(line, article)
        feed = QRect(line.left(), line.top(), title_left - line.left(), line.height())
        canvas.text(feed, short_feed_title(article), small(), theme.muted)
        line.setLeft(title_left + PADDING)
        canvas.age(line, row, width_of("00 min", small()) if rect.width() > 500 else 0)
        if row.is_folded:
            canvas.expander(line, row)
        canvas.marks(line, row)
        used = canvas.text(line, row.title, headline(row.read, 1), theme.muted if row.read else theme.text)
        if (note := captions.note(article)) and not row.is_member:
            below = QRect(line.left(), line.bottom() - 4, rect.right() - PADDING - line.left(), small().line)
            canvas.text(below, note, small(), theme.accent)
        line.setLeft(line.left() + used + PADDING)
        if line.width() > 80:
            canvas.text(line, captions.latest_or_summary(row), small(), theme.muted)


def member_height(row: Row, width: int) -> int:
    """The members of a huge story get one line each, since measuring them all would stall the window."""
    type, is_huge = headline(False, 0.96), len(row.story.articles) > MOST_MEMBERS_MEASURED
    lines = 1 if is_huge else max(1, line_count(row.title, type, width - MEMBER_INDENT - PADDING, 2))
    return small().line + lines * type.line + 14


def paint_member(canvas: Canvas, rect: QRect, row: Row) -> None:
    """An article of an expanded story, hanging from a line that joins it to the others."""
    theme, type = canvas.theme, headline(False, 0.96)
    spine = rect.left() + GUTTER + FAVICON // 2 - 1
    body = rect.adjusted(MEMBER_INDENT, 6, -PADDING, -6)
    byline = QRect(body.left(), body.top(), body.width(), small().line)
    is_last = row.article.id == row.story.articles[-1].id
    canvas.rule(spine, rect.top(), 2, byline.center().y() - rect.top() if is_last else rect.height(), theme.border)
    canvas.dot(spine - 3, byline, theme.border if row.read else theme.accent)
    body.setTop(byline.bottom() + 2)
    canvas.byline(byline, row)
    title = wrapped(row.title, type, body.width(), body.height() // type.line)
    canvas.lines(body, title, headline(row.read, 0.96), theme.muted if row.read else theme.text)
