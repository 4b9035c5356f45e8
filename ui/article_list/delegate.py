"""How an article's row is painted."""

from PySide6.QtCore import QPointF, QRect
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QTextLayout
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from reader.model.articles import Article
from ui.article_list.model import ArticleModel
from ui.feed_tree.favicons import Favicons
from ui.style.icons import paint_icon
from ui.style.painting import CENTRE, RIGHT, paint_rounded, paint_row, paint_text, square
from ui.style.tables import Index
from ui.style.theme import Colours, colours, font
from ui.text import dates

GUTTER = 22
PADDING = 9


class ArticleDelegate(QStyledItemDelegate):
    def __init__(self, model: ArticleModel, favicons: Favicons) -> None:
        super().__init__(model)
        self._model = model
        self._favicons = favicons
        self._read, self._unread = font(1.04), font(1.04, QFont.Weight.Bold)
        self._small, self._badge = font(0.9), font(0.82, QFont.Weight.DemiBold)
        self._line = QFontMetrics(self._unread).height() + 2
        self.compact = False

    def row_height(self) -> int:
        return self._line + 12 if self.compact else 4 * self._line + 2 * PADDING + 2

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        article, theme = self._model.rows[index.row()], colours()
        rect = paint_row(painter, option, theme, theme.hover)
        line = rect.adjusted(GUTTER, 0, -10, 0)
        if not self.compact:
            line = QRect(line.left(), rect.top() + PADDING, line.width(), self._line)
        self._favicons.paint(painter, square(line.left(), line, 14), article.feed_id, article.feed_title)
        room = line.adjusted(21, 0, -self._paint_status(painter, line, article, theme), 0)
        title_font, title_colour = (self._read, theme.muted) if article.read else (self._unread, theme.text)
        if self.compact:
            paint_text(painter, room, article.title, title_font, title_colour)
        else:
            paint_text(painter, room, article.feed_title, self._small, theme.muted)
            line.translate(0, self._line + 2)
            titles = _two_lines(article.title, title_font, line.width())
            snippet = article.snippet if article.own_title else ""
            snippets = [snippet] if len(titles) == 2 else _two_lines(snippet, self._small, line.width())
            for number, text in enumerate([*titles, *snippets]):
                style = (title_font, title_colour) if number < len(titles) else (self._small, theme.muted)
                paint_text(painter, line.translated(0, number * self._line), text, *style)
        if not article.read:
            paint_rounded(painter, square(rect.left() + 7, line, 8), theme.accent, 4)

    def _paint_status(self, painter: QPainter, line: QRect, article: Article, theme: Colours) -> int:
        """Age, star and the number of copies, from the right. Returns the width that they take."""
        left = line.right() - paint_text(painter, line, dates.age(article.time), self._small, theme.muted, RIGHT) - 6
        if article.starred:
            left -= 18
            paint_icon(painter, square(left + 3, line, 13), "star+fill", theme.star)
        if article.copies:
            text = f"+{article.copies}"
            width = QFontMetrics(self._badge).horizontalAdvance(text) + 14
            left -= width + 2
            pill = square(left, line, self._line - 2)
            pill.setWidth(width)
            paint_rounded(painter, pill, theme.fill, pill.height() // 2)
            paint_text(painter, pill, text, self._badge, "white", CENTRE)
        return line.right() - left + 4


def _two_lines(text: str, font: QFont, width: int) -> list[str]:
    """The first line, and the rest if there is any."""
    layout = QTextLayout(text, font)
    layout.beginLayout()
    first = layout.createLine()
    first.setLineWidth(width - 1)
    first.setPosition(QPointF())
    layout.endLayout()
    units = text.encode("utf-16-le")  # Qt counts in UTF-16
    cut = 2 * first.textLength()
    return [part.decode("utf-16-le").strip() for part in (units[:cut], units[cut:]) if part] or [""]
