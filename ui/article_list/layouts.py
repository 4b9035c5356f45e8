"""The layouts of a list: where each row stands, and what it looks like."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from PySide6.QtCore import QRect

from ui.article_list import captions
from ui.article_list.canvas import FAVICON, GAP, Canvas, small
from ui.article_list.rows import Row
from ui.article_list.thumbnails import RADIUS, Thumbnails
from ui.article_list.typography import Style, Weight, line_count, style, width_of, wrapped
from ui.style.painting import paint_rounded

MARGIN = 8  # between the rows and the sides of the list
GUTTER = 22  # holds the unread dot
PADDING = 10


def headline(read: bool, scale: float = 1.04) -> Style:
    """Lines are always broken as for an unread one, so that reading a row does not rearrange it."""
    return style(scale, Weight.Normal if read else Weight.DemiBold)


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

    def forget(self) -> None:  # noqa: B027
        """Measure every row afresh from now on."""

    def _has_picture(self, row: Row) -> bool:
        return self._thumbnails.exists_for(row.pictured)


class Stacked(Layout):
    """One row under another. A row keeps its height when its story grows, so that those below it stay put."""

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(thumbnails)
        self._heights: dict[int, int] = {}  # by the article that a row shows
        self._width = 0

    @abstractmethod
    def _measure(self, row: Row, width: int) -> int: ...

    def _member_height(self) -> int:
        return member_height()

    def forget(self) -> None:
        self._heights = {}

    def place(self, rows: Sequence[Row], width: int) -> list[QRect]:
        width -= 2 * MARGIN
        if width != self._width:
            self._heights, self._width = {}, width
        rects, top, of_member = [], 0, self._member_height()
        for row in rows:
            height = of_member if row.is_member else self._heights.get(row.article.id) or self._first_height(row)
            rects.append(QRect(MARGIN, top, width, height))
            top += height
        return rects

    def _first_height(self, row: Row) -> int:
        earlier = next((self._heights[a.id] for a in row.articles if a.id in self._heights), 0)
        height = self._heights[row.article.id] = earlier or self._measure(row, self._width)
        return height


class Roomy(Stacked):
    """The feed, the headline and a snippet, with a thumbnail. A story adds its latest headline and its coverage."""

    LINES = 3

    def _picture_size(self) -> tuple[int, int]:
        height = self.LINES * headline(False).line - 2
        return height * 4 // 3, height

    def _text_width(self, row: Row, width: int) -> int:
        return width - GUTTER - PADDING - (self._picture_size()[0] + PADDING if self._has_picture(row) else 0)

    def _measure(self, row: Row, width: int) -> int:
        line, width = headline(False).line, self._text_width(row, width)
        lines = self.LINES
        if not self._has_picture(row):
            lines = line_count(self._second_text(row), small(), width, 1 if row.is_folded else 2)
            if lines < 2:
                most = self.LINES if row.is_folded else self.LINES - lines
                lines += line_count(row.title, headline(False), width, most)
            else:
                lines = self.LINES
        return 2 * PADDING + line + 3 + lines * line + (line + 5 if row.is_folded else 0)

    def _second_text(self, row: Row) -> str:
        if row.article.matched_copy:
            return captions.matched_copy(row.article.matched_copy)
        others = row.other_headlines(1) if row.is_folded else []
        return others[0].title if others else captions.summary(row.article)

    def paint(self, canvas: Canvas, rect: QRect, row: Row, number: int) -> None:
        if row.is_member:
            paint_member(canvas, rect, row)
            return
        theme, line = canvas.theme, headline(False).line
        body = rect.adjusted(GUTTER, PADDING, -PADDING, -PADDING)
        byline = QRect(body.left(), body.top(), body.width(), line)
        body.setTop(byline.bottom() + 4)
        # A row that was measured before it became a story has no room for its coverage.
        has_footer = row.is_folded and body.height() % line == 5
        if has_footer:
            canvas.coverage(QRect(body.left(), body.bottom() - line + 1, body.width(), line), row)
            body.setBottom(body.bottom() - line - 5)
        elif row.is_folded:
            canvas.expander(byline, row)
        canvas.byline(byline, row)
        if not row.read:
            canvas.unread_dot(rect.left() + 7, QRect(body.left(), body.top(), 1, line))
        room = body.height() // line
        if row.pictured and self._has_picture(row) and room >= self.LINES:
            width, height = self._picture_size()
            canvas.picture(QRect(body.right() - width + 1, body.top() + 2, width, height), row.pictured, row.read)
            body.setRight(body.right() - width - PADDING)

        second = self._second_text(row)
        must_show = bool(row.article.matched_copy or (second and not self._has_picture(row)))
        title = wrapped(row.title, headline(False), body.width(), max(1, room - must_show))
        used = canvas.lines(body, title, headline(row.read), theme.muted if row.read else theme.text)
        body.setTop(body.top() + used)
        colour = theme.accent if row.article.matched_copy else theme.muted
        lines = room - len(title)
        if row.is_folded and lines and not row.article.matched_copy and row.other_headlines(1):
            canvas.icon(body.left(), QRect(body.left(), body.top(), 1, line), "corner-down-right", theme.faint, 12)
            body.setLeft(body.left() + 17)
        for count, text in enumerate(wrapped(second, small(), body.width(), lines)):
            canvas.text(QRect(body.left(), body.top() + count * line, body.width(), line), text, small(), colour)


class Compact(Stacked):
    """One line: the feed in a column of its own, the headline, and as much of the snippet as the width allows."""

    def _measure(self, row: Row, width: int) -> int:
        return self._member_height() + (small().line if row.article.matched_copy else 0)

    def _member_height(self) -> int:
        return headline(False, 1).line + 12

    def paint(self, canvas: Canvas, rect: QRect, row: Row, number: int) -> None:
        theme, article = canvas.theme, row.article
        line = QRect(rect.left() + GUTTER, rect.top(), rect.width() - GUTTER - PADDING, self._member_height())
        if not row.read:
            canvas.unread_dot(rect.left() + 7, line, 6 if row.is_member else 8)
        title_left = line.left() + FAVICON + GAP + max(56, min(170, rect.width() // 5 - FAVICON))
        if row.is_member:
            canvas.rule(line.left() + FAVICON // 2 - 1, rect.top(), 2, rect.height(), theme.border)
            line.setLeft(line.left() + FAVICON + GAP + 1)
        else:
            canvas.favicon(line, article)
        feed = QRect(line.left(), line.top(), title_left - line.left(), line.height())
        canvas.text(feed, article.feed_title, small(), theme.muted)
        line.setLeft(title_left + PADDING)
        canvas.age(line, row, width_of("00 min", small()) if rect.width() > 500 else 0)
        if row.is_folded:
            canvas.expander(line, row)
        canvas.marks(line, row)
        used = canvas.text(line, row.title, headline(row.read, 1), theme.muted if row.read else theme.text)
        if article.matched_copy and not row.is_member:
            below = QRect(line.left(), line.bottom() - 4, rect.right() - PADDING - line.left(), small().line)
            canvas.text(below, captions.matched_copy(article.matched_copy), small(), theme.accent)
        line.setLeft(line.left() + used + PADDING)
        if line.width() > 80:
            others = row.other_headlines(1) if row.is_folded else []
            canvas.text(line, others[0].title if others else captions.summary(row.article), small(), theme.muted)


class Cards(Layout):
    """A grid of large pictures, for videos and photographs."""

    is_grid = True
    NARROWEST = 190

    def place(self, rows: Sequence[Row], width: int) -> list[QRect]:
        width -= 2 * MARGIN
        columns = max(1, min(width // self.NARROWEST, 1 + width // 300))
        card = width // columns
        height = 2 * PADDING + self._picture_height(card) + GAP + 2 * headline(False, 1).line + 3 + small().line + 2
        rects, top, column, of_member = [], 0, 0, member_height()
        for row in rows:
            if column == columns or (column and row.is_member):
                top, column = top + height, 0
            if row.is_member:
                rects.append(QRect(MARGIN, top, width, of_member))
                top += of_member
            else:
                rects.append(QRect(MARGIN + column * card, top, card, height))
                column += 1
        return rects

    def _picture_height(self, card: int) -> int:
        return (card - 2 * MARGIN) * 9 // 16

    def paint(self, canvas: Canvas, rect: QRect, row: Row, number: int) -> None:
        if row.is_member:
            paint_member(canvas, rect, row)
            return
        theme, article = canvas.theme, row.article
        body = rect.adjusted(MARGIN, PADDING - 2, -MARGIN, -PADDING)
        picture = QRect(body.left(), body.top(), body.width(), self._picture_height(rect.width()))
        if row.pictured and self._has_picture(row):
            canvas.picture(picture, row.pictured, row.read)
        else:
            paint_rounded(canvas.painter, picture, theme.pressed, RADIUS)
            inside = picture.adjusted(12, 10, -12, -10)
            text = wrapped(
                captions.summary(row.article) or article.feed_title,
                small(),
                inside.width(),
                inside.height() // small().line,
            )
            canvas.lines(inside, text, small(), theme.muted)
        corner = QRect(picture.left(), picture.bottom() - small().line - GAP, picture.width() - GAP, small().line)
        if article.duration:
            canvas.pill(corner, captions.playing_time(article.duration), "white", "#c0000000")
        if row.is_folded:
            canvas.expander(corner, row)

        body.setTop(picture.bottom() + GAP + 2)
        byline = QRect(body.left(), body.top(), body.width(), small().line)
        if not row.read:
            canvas.unread_dot(byline.right() - 7, byline)
            byline.setRight(byline.right() - 8 - GAP)
        canvas.byline(byline, row._replace(article=article._replace(duration=0)))
        body.setTop(byline.bottom() + 4)
        title = wrapped(row.title, headline(False, 1), body.width(), 1 if article.matched_copy else 2)
        used = canvas.lines(body, title, headline(row.read, 1), theme.muted if row.read else theme.text)
        if article.matched_copy:
            canvas.lines(
                body.adjusted(0, used, 0, 0), (captions.matched_copy(article.matched_copy),), small(), theme.accent
            )


def member_height() -> int:
    return small().line + headline(False, 0.96).line + 14


def paint_member(canvas: Canvas, rect: QRect, row: Row) -> None:
    """An article of an expanded story, hanging from a line that joins it to the others."""
    theme = canvas.theme
    spine = rect.left() + GUTTER + FAVICON // 2 - 1
    is_last = row.article.id == row.story.articles[-1].id
    canvas.rule(spine, rect.top(), 2, rect.height() - (PADDING if is_last else 0), theme.border)
    left = spine + 2 * GAP + 3
    byline = QRect(left, rect.top() + 6, rect.right() - PADDING - left + 1, small().line)
    title = QRect(left, byline.bottom() + 2, byline.width(), headline(False, 0.96).line)
    if not row.read:
        canvas.unread_dot(spine - 3, byline)
    canvas.byline(byline, row)
    canvas.text(title, row.title, headline(row.read, 0.96), theme.muted if row.read else theme.text)
