"""The card layout: a grid of large pictures, for videos and photographs."""

from collections.abc import Sequence
from itertools import takewhile

from PySide6.QtCore import QRect

from ui.article_list import captions
from ui.article_list.canvas import GAP, Canvas, small
from ui.article_list.layouts import MARGIN, PADDING, Layout, headline, member_height, paint_member
from ui.article_list.rows import Row
from ui.article_list.thumbnails import RADIUS
from ui.article_list.typography import Style, wrapped
from ui.style.painting import paint_rounded

NARROWEST = 180
USUAL_WIDTH = 300
WIDE = 250  # from here on, two lines hold most headlines


class Cards(Layout):
    is_grid = True
    _held: tuple[int, QRect] | None = None  # an article, and where its card stood

    def hold(self, row: Row, rect: QRect) -> None:
        self._held = row.article.id, rect

    def forget(self) -> None:
        self._held = None

    def place(self, rows: Sequence[Row], width: int) -> list[QRect]:
        width -= 2 * MARGIN
        columns = max(1, min(width // NARROWEST, 1 + width // USUAL_WIDTH))
        card = width // columns
        text = small().line + 5 + (2 if card >= WIDE else 3) * headline(False, 1).line
        height = 2 * PADDING + _picture_height(card) + GAP + text
        rects, top, column = [], 0, self._first_column(rows, card, columns)
        for row in rows:
            if column == columns or (column and row.is_member):
                top, column = top + height, 0
            if row.is_member:
                rects.append(QRect(MARGIN, top, width, member_height(row, width)))
                top += rects[-1].height()
            else:
                rects.append(QRect(MARGIN + column * card, top, card, height))
                column += 1
        return rects

    def _first_column(self, rows: Sequence[Row], card: int, columns: int) -> int:
        """The first line may start short of full, so that arrivals push no card in view into another column."""
        if self._held and self._held[1].width() == card:
            article_id, rect = self._held
            for number, row in enumerate(takewhile(lambda row: not row.is_member, rows)):
                if any(article.id == article_id for article in row.articles):
                    return (rect.left() // card - number) % columns
        return 0

    def paint(self, canvas: Canvas, rect: QRect, row: Row, number: int) -> None:
        """Without a picture, the headline takes its place and the snippet the headline's."""
        if row.is_member:
            paint_member(canvas, rect, row)
            return
        theme, article, note = canvas.theme, row.article, captions.note(row.article)
        body = rect.adjusted(MARGIN, PADDING - 2, -MARGIN, -PADDING)
        picture = QRect(body.left(), body.top(), body.width(), _picture_height(rect.width()))
        corner = QRect(picture.left(), picture.bottom() - small().line - GAP, picture.width() - GAP, small().line)
        has_picture, colour = self._has_picture(row, picture.width()), theme.muted if row.read else theme.text
        if has_picture:
            canvas.picture(picture, row)
        else:
            paint_rounded(canvas.painter, picture, theme.hover, RADIUS, theme.line)
            inside = picture.adjusted(10, 8, -10, -corner.height() - GAP if row.is_folded or article.duration else -GAP)
            scale = 1.2 if rect.width() >= WIDE else 1
            _fill(canvas, inside, row.title, headline(row.read, scale), colour, headline(False, scale))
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
        if has_picture:
            room = body.adjusted(0, 0, 0, -small().line if note else 0)
            body.setTop(body.top() + _fill(canvas, room, row.title, headline(row.read, 1), colour, headline(False, 1)))
        if note:
            _fill(canvas, body, note, small(), theme.accent)
        elif not has_picture:
            _fill(canvas, body, captions.latest_or_summary(row), small(), theme.muted)


def _picture_height(card: int) -> int:
    return (card - 2 * MARGIN) * 9 // 16


def _fill(canvas: Canvas, rect: QRect, text: str, style: Style, colour: str, broken_as: Style | None = None) -> int:
    """As many lines as fit. Returns their height."""
    lines = wrapped(text, broken_as or style, rect.width(), rect.height() // style.line)
    return canvas.lines(rect, lines, style, colour)
