"""The pieces that every layout paints its rows from, and the places in a row that can be clicked."""

from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from reader.model.articles import Article
from ui.article_list import captions
from ui.article_list.rows import Row
from ui.article_list.thumbnails import RADIUS, Thumbnails
from ui.article_list.typography import Style, Weight, is_right_to_left, style, width_of
from ui.feed_tree.favicons import Favicons
from ui.style.icons import paint_icon
from ui.style.painting import CENTRE, LEFT, ONE_LINE, RIGHT, paint_rounded, shortened, square
from ui.style.theme import colours
from ui.text import dates

FAVICON = 14
GAP = 6
_RIGHT_TO_LEFT = int(Qt.TextFlag.TextForceRightToLeft)


class Control(Enum):
    EXPAND = auto()


class Hotspot(NamedTuple):
    rect: QRect
    target: Control | Article  # an article is a headline that opens it


def small() -> Style:
    return style(0.9)


def badge() -> Style:
    return style(0.82, Weight.DemiBold)


class Canvas:
    """One frame. A piece that takes a `line` uses up the end of it, so that the next piece finds what is left."""

    def __init__(
        self, painter: QPainter, favicons: Favicons, thumbnails: Thumbnails, pointed: Hotspot | None, now: float
    ) -> None:
        self.now = now
        self.painter = painter
        self.theme = colours()
        self.hotspots: list[Hotspot] = []
        self._favicons = favicons
        self._thumbnails = thumbnails
        self._pointed = pointed

    def hotspot(self, rect: QRect, target: Control | Article) -> bool:
        """Make a place clickable. Returns whether the mouse is on it."""
        self.hotspots.append(Hotspot(rect, target))
        return self._pointed is not None and self._pointed.rect == rect

    def text(self, rect: QRect, text: str, style: Style, colour: str, align: Qt.AlignmentFlag = LEFT) -> int:
        """One line, shortened to fit. Returns its width."""
        return self.fitted(rect, shortened(text, style.font, rect.width()), style, colour, align)

    def fitted(self, rect: QRect, text: str, style: Style, colour: str, align: Qt.AlignmentFlag) -> int:
        """One line that is known to fit, as those of `wrapped` do. Returns its width."""
        self.painter.setFont(style.font)
        self.painter.setPen(QColor(colour))
        direction = _RIGHT_TO_LEFT if is_right_to_left(text) else 0
        reach = style.line // 4  # tightly set headlines reach beyond their lines
        return self.painter.drawText(
            rect.adjusted(0, -reach, 0, reach), int(align) | ONE_LINE | direction, text
        ).width()

    def lines(self, rect: QRect, lines: tuple[str, ...], style: Style, colour: str) -> int:
        """Wrapped lines, from the top of a rectangle. Returns their height."""
        align = RIGHT if lines and is_right_to_left(lines[0]) else LEFT
        for number, text in enumerate(lines):
            line = QRect(rect.left(), rect.top() + number * style.line, rect.width(), style.line)
            self.fitted(line, text, style, colour, align)
        return len(lines) * style.line

    def rule(self, left: int, top: int, width: int, height: int = 1, colour: str = "") -> None:
        self.painter.fillRect(left, top, width, height, QColor(colour or self.theme.line))

    def icon(self, left: int, line: QRect, name: str, colour: str, size: int = 13) -> None:
        paint_icon(self.painter, square(left, line, size), name, colour)

    def dot(self, left: int, line: QRect, colour: str, size: int = 8) -> None:
        paint_rounded(self.painter, square(left, line, size), colour, size // 2)

    def unread_dot(self, left: int, line: QRect, size: int = 8) -> None:
        self.dot(left, line, self.theme.accent, size)

    def favicon(self, line: QRect, article: Article) -> None:
        self._favicons.paint(self.painter, square(line.left(), line, FAVICON), article.feed_id, article.feed_title)
        line.setLeft(line.left() + FAVICON + GAP + 1)

    def feed_icons(self, line: QRect, row: Row, most: int = 4) -> None:
        for article in row.one_per_site(most):
            self.favicon(line, article)
            line.setLeft(line.left() - 4)
        line.setLeft(line.left() + 4)

    def byline(self, line: QRect, row: Row) -> None:
        """The feed on the left; on the right, the age and whatever marks the row."""
        self.favicon(line, row.article)
        self.age(line, row)
        self.marks(line, row)
        self.text(line, row.article.feed_title, small(), self.theme.muted)

    def age(self, line: QRect, row: Row, width: int = 0) -> None:
        """A story is as old as its latest article."""
        used = self.text(line, dates.age(row.articles[0].time, self.now), small(), self.theme.muted, RIGHT)
        line.setRight(line.right() - max(used, width) - GAP - 2)

    def marks(self, line: QRect, row: Row, with_copies: bool = True) -> None:
        theme, article = self.theme, row.article
        for is_set, name, colour in (
            (row.starred, "star+fill", theme.star),
            (row.story.muted and not row.is_member, "bell-off", theme.muted),
            (article.hidden, "eye-off", theme.muted),
        ):
            if is_set:
                self.icon(line.right() - 12, line, name, colour)
                line.setRight(line.right() - 13 - GAP)
        if row.is_folded and row.story.new:
            ink, fill = ("white", theme.fill) if row.has_returned else (theme.accent, theme.pressed)
            self.pill(line, captions.left_to_read(row), ink, fill)
        elif with_copies and article.copies and not row.is_folded:
            self.pill(line, f"+{article.copies}", theme.muted, theme.pressed)
        if article.duration and line.width() > 150:
            used = self.text(line, captions.playing_time(article.duration), small(), theme.muted, RIGHT)
            self.icon(line.right() - used - 13, line, "play+fill", theme.muted, 10)
            line.setRight(line.right() - used - 15 - GAP)
        self._tags(line, row.tags)

    def _tags(self, line: QRect, tags: list[str]) -> None:
        """As many as leave room for the text beside them, and then how many more there are."""
        room, shown = line.width() * 3 // 5, []
        for tag in tags:
            name = shortened(tag, badge().font, 90)
            room -= width_of(name, badge()) + 18
            if room < 0:
                break
            shown.append(name)
        if len(shown) < len(tags):
            self.pill(line, str(len(tags) - len(shown)), self.theme.accent, "", "tag")
        for name in reversed(shown):
            self.pill(line, name, self.theme.accent, "")

    def pill(self, line: QRect, text: str, colour: str, fill: str, icon: str = "") -> QRect:
        """Outlined if it has no fill."""
        width, height = width_of(text, badge()) + (28 if icon else 14), badge().line + 2
        rect = QRect(line.right() - width + 1, line.top() + (line.height() - height) // 2, width, height)
        paint_rounded(self.painter, rect, fill or "transparent", height // 2, "" if fill else self.theme.border)
        if icon:
            self.icon(rect.left() + 6, rect, icon, colour, 12)
        self.text(rect.adjusted(14 if icon else 0, 0, 0, 0), text, badge(), colour, CENTRE)
        line.setRight(rect.left() - GAP)
        return rect

    def expander(self, line: QRect, row: Row) -> None:
        """The short form of `coverage`."""
        is_pointed = self._pointed is not None and self._pointed.rect.contains(line.right(), line.center().y())
        fill = self.theme.border if is_pointed else self.theme.pressed
        rect = self.pill(line, str(row.story.size), self.theme.accent, fill, _chevron(row))
        self.hotspot(rect.adjusted(-4, -4, 4, 4), Control.EXPAND)

    def coverage(self, line: QRect, row: Row) -> None:
        """Who covers a story and in how many articles, as the button that expands it."""
        text, type = captions.extent(row.story), style(0.9, Weight.Medium)
        feeds = max(1, min(4, (line.width() - width_of(text, type) - 24) // (FAVICON + 3)))
        icons = len(row.one_per_site(feeds)) * (FAVICON + 3) + 4
        button = QRect(line.left() - 5, line.top() - 1, min(icons + width_of(text, type) + 28, line.width() + 10), 0)
        button.setHeight(line.height() + 2)
        if self.hotspot(button, Control.EXPAND):
            paint_rounded(self.painter, button, self.theme.pressed)
        colour = self.theme.muted if row.read else self.theme.accent
        self.feed_icons(line, row, feeds)
        used = self.text(line.adjusted(0, 0, -16, 0), text, type, colour)
        self.icon(line.left() + used + 4, line, _chevron(row), colour, 14)

    def picture(self, rect: QRect, row: Row) -> None:
        """A blank of its shape until it has arrived."""
        article = self._thumbnails.choose(row, rect.width())
        image = article and self._thumbnails.image(article, rect.size(), self.painter.device().devicePixelRatioF())
        if image is None:
            paint_rounded(self.painter, rect, self.theme.pressed, RADIUS)
            return
        self.painter.setOpacity(0.6 if row.read else 1)
        self.painter.drawImage(rect, image)
        self.painter.setOpacity(1)

    def highlight(self, rect: QRect, is_selected: bool, is_hovered: bool, has_focus: bool) -> None:
        fill = self.theme.selection if is_selected else self.theme.hover if is_hovered else ""
        if fill or has_focus:
            paint_rounded(self.painter, rect, fill or "transparent", 8, self.theme.accent if has_focus else "")


def _chevron(row: Row) -> str:
    return "chevron-up" if row.is_expanded else "chevron-down"
