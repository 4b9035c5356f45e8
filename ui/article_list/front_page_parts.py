"""The parts of a story on the front page, set one under another in a column."""

from PySide6.QtCore import QRect

from reader.model.articles import Article
from ui.article_list import captions
from ui.article_list.canvas import Canvas, small
from ui.article_list.rows import Row
from ui.article_list.site_names import bare_headline, short_feed_title
from ui.article_list.typography import ELLIPSIS, Weight, balanced, isolated, serif, style, width_of, wrapped
from ui.style.painting import shortened
from ui.style.theme import colours
from ui.text import dates


class Column:
    """Sets parts from the top of a rectangle, leaving out any that does not fit. Without a canvas it only measures."""

    def __init__(self, canvas: Canvas | None, rect: QRect, row: Row) -> None:
        self._canvas = canvas
        self._rect = rect
        self._row = row
        self._theme = colours()
        self.bottom = rect.top()

    def picture(self, height: int, gap: int = 0) -> None:
        if (rect := self._take(height, gap)) and self._canvas:
            self._canvas.picture(rect, self._row)

    def coverage(self, gap: int = 0, icons: int = 5) -> None:
        """Why the story is here: how many publishers cover it."""
        strong, row = style(0.9, Weight.DemiBold), self._row
        if (line := self._take(strong.line + 2, gap)) and (canvas := self._canvas):
            canvas.marks(line, row, with_copies=False)
            canvas.feed_icons(line, row, max(1, min(icons, (line.width() - 190) // 17)))
            articles = captions.SEPARATOR + captions.article_count(row.story)
            colour = self._theme.muted if row.read else self._theme.accent
            line.setLeft(line.left() + canvas.text(line, captions.publisher_count(row.story), strong, colour))
            if row.story.size > row.story.publishers and width_of(articles, small()) < line.width():
                canvas.text(line, articles, small(), self._theme.muted)

    def headline(self, scale: float, most: int, gap: int = 0) -> None:
        type, title = serif(scale), bare_headline(self._row.article)
        lines = balanced(title, type, self._rect.width(), min(most, self._room(gap) // type.line))
        if (rect := self._take(len(lines) * type.line, gap)) and self._canvas:
            self._canvas.lines(rect, lines, type, self._theme.muted if self._row.read else self._theme.text)

    def snippet(self, scale: float, most: int, gap: int = 0) -> None:
        type, width = style(scale, leading=1.2), self._rect.width()
        text = captions.whole_sentences(
            captions.standfirst(self._row.article),
            lambda text: not wrapped(text, type, width, most)[-1].endswith(ELLIPSIS),
        )
        lines = wrapped(text, type, width, most)
        if lines and (rect := self._take(len(lines) * type.line, gap)) and self._canvas:
            self._canvas.lines(rect, lines, type, self._theme.muted)

    def source(self, gap: int = 0) -> None:
        if (line := self._take(small().line, gap)) and self._canvas:
            _attribute(self._canvas, line, self._row.article)

    def news(self, gap: int = 0) -> None:
        """The latest unread headline in one line, where there is no room for `other_headline`."""
        for article in self._row.other_headlines(1):
            if (line := self._take(small().line, gap)) and (canvas := self._canvas):
                colour = self._theme.accent if canvas.hotspot(QRect(line), article) else self._theme.text
                canvas.icon(line.left(), line, "corner-down-right", self._theme.faint, 12)
                canvas.text(line.adjusted(17, 0, 0, 0), bare_headline(article), small(), colour)

    def other_headline(self, article: Article, gap: int = 0, ruled: bool = True) -> None:
        """Opens that article when clicked."""
        type, above = serif(1.06, Weight.Normal), 10 if ruled else 0
        lines = wrapped(bare_headline(article), type, self._rect.width(), 2)
        rect = self._take(above + len(lines) * type.line + 2 + small().line, gap)
        if rect and (canvas := self._canvas):
            theme = self._theme
            if ruled:
                canvas.rule(rect.left(), rect.top(), rect.width())
            rect.setTop(rect.top() + above)
            colour = (
                theme.accent if canvas.hotspot(QRect(rect), article) else theme.muted if article.read else theme.text
            )
            rect.setTop(rect.top() + canvas.lines(rect, lines, type, colour) + 2)
            _attribute(canvas, rect, article)

    def _room(self, gap: int) -> int:
        return self._rect.bottom() + 1 - self.bottom - gap

    def _take(self, height: int, gap: int) -> QRect | None:
        if height > self._room(gap):
            return None
        rect = QRect(self._rect.left(), self.bottom + gap, self._rect.width(), height)
        self.bottom += gap + height
        return rect


def _attribute(canvas: Canvas, line: QRect, article: Article) -> None:
    """Where room is short, the feed's name gives way and the age stays."""
    age = captions.SEPARATOR + dates.age(article.time, canvas.now)
    name = shortened(short_feed_title(article), small().font, line.width() - width_of(age, small()) - 2)
    canvas.text(line, isolated(name) + age, small(), canvas.theme.muted)
