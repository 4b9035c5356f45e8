"""What the tree lists, and how a row is painted."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from reader.messages import tr
from reader.model.accounts import Account
from reader.model.catalog import Catalog
from reader.model.subscriptions import Feed, Folder, Rank, Source, SourceKind
from reader.text import without_accents
from ui.feed_tree.favicons import Favicons
from ui.state.app_state import AppState
from ui.style.icons import paint_icon
from ui.style.painting import RIGHT, paint_row, paint_text, row_rect, square
from ui.style.tables import Index
from ui.style.theme import colours, font
from ui.text.labels import source_label
from ui.text.language import grouped

ROW_NUMBER = Qt.ItemDataRole.UserRole
INDENT = 16
ICON = 16
BUILT_IN = (
    SourceKind.TOP,
    SourceKind.NEWSFEED,
    SourceKind.TODAY,
    SourceKind.UNREAD,
    SourceKind.STARRED,
    SourceKind.RECENT,
)
SOURCE_ICONS = {
    SourceKind.TOP: "flame",
    SourceKind.RECENT: "history",
    SourceKind.NEWSFEED: "newspaper",
    SourceKind.TODAY: "sun",
    SourceKind.UNREAD: "circle-dot",
    SourceKind.STARRED: "star",
    SourceKind.MONITOR: "radar",
    SourceKind.TAG: "tag",
    SourceKind.FOLDER: "folder",
    SourceKind.FEED: "rss",
}
RANK_ICONS = {Rank.PREFER: "arrow-up", Rank.AVOID: "arrow-down"}


class Row(NamedTuple):
    source: Source | None  # None for a heading
    text: str
    depth: int = 0


def rows_of(catalog: Catalog) -> Iterator[Row]:
    def named(source: Source, depth: int = 0) -> Row:
        return Row(source, source_label(catalog, source), depth)

    def branch(node: Feed | Folder, depth: int = 0) -> Iterator[Row]:
        yield named(node.source, depth)
        for child in catalog.children.get(node.id, ()) if isinstance(node, Folder) else ():
            yield from branch(child, depth + 1)

    accounts, top = {account.source for account in catalog.accounts.values()}, catalog.children.get(None, ())
    local = tr("On this computer") if accounts else tr("Feeds")
    sections = {
        tr("Monitoring feeds"): [named(Source(SourceKind.MONITOR, id)) for id in catalog.monitors],
        tr("Tags"): [named(Source(SourceKind.TAG, id)) for id in catalog.tags],
        tr("Accounts"): [row for node in top if node.source in accounts for row in branch(node)],
        local: [row for node in top if node.source not in accounts for row in branch(node)],
    }
    yield from (named(Source(kind)) for kind in BUILT_IN)
    for title, rows in sections.items():
        yield from [Row(None, title), *rows] if rows else ()


def outline_of(catalog: Catalog) -> object:
    """All that `rows_of` depends on, which is far quicker to compare than the rows are to make."""
    feeds = [(feed.id, feed.title, feed.folder_id, feed.position) for feed in catalog.feeds.values()]
    others = catalog.folders, catalog.monitors, catalog.tags
    return feeds, [list(each.values()) for each in others], [each.source for each in catalog.accounts.values()]


def matching(rows: Sequence[Row], text: str) -> set[int]:
    """The numbers of the rows whose names hold every word typed, of what is inside them, and of what is above them."""
    wanted = without_accents(text.casefold()).split()
    found: set[int] = set()
    heading: list[int] = []
    path: list[tuple[int, bool]] = []  # a row's folders and itself, each with whether it matches
    for number, row in enumerate(rows):
        if row.source is None:
            heading = [number]
            continue
        name = without_accents(row.text.casefold())
        path[row.depth :] = [(number, all(word in name for word in wanted))]
        if any(matches for _, matches in path):
            found.update(heading, (each for each, _ in path))
    return found


class RowRects(NamedTuple):
    """Where the pieces of a row stand, for painting and for clicks."""

    icon: QRect
    account: QRect  # empty for anything else
    text: QRect
    filter: QRect  # empty without a filter
    counter: QRect


class RowDelegate(QStyledItemDelegate):
    def __init__(self, view: QTreeView, state: AppState, favicons: Favicons) -> None:
        super().__init__(view)
        self._view = view
        self._state = state
        self._favicons = favicons
        self._normal, self._small = font(), font(0.88)
        self._strong, self._heading = font(1, QFont.Weight.Medium), font(0.85, QFont.Weight.DemiBold)
        self._height = max(28, QFontMetrics(self._normal).height() + 12)
        self._width_of_count = lru_cache(512)(QFontMetrics(self._small).horizontalAdvance)
        self.rows: list[Row] = []
        self.filtered: set[Source] = set()
        self.accounts: dict[Source, Account] = {}

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._height)

    def rects(self, rect: QRect, row: Row) -> RowRects:
        inner = rect.adjusted(16 + row.depth * INDENT, 0, -16, 0)
        count = self._count(row)
        counter = QRect(inner)
        counter.setLeft(inner.right() - (self._width_of_count(count) + 6 if count else 0))
        filter = square(counter.left() - ICON - 2, inner, ICON + 2) if row.source in self.filtered else QRect()
        text = inner.adjusted(ICON + 8, 0, -counter.width() - filter.width() - 2, 0)
        account = square(text.left(), inner, ICON) if row.source in self.accounts else QRect()
        text.setLeft(text.left() + (ICON + 6) * (row.source in self.accounts))
        return RowRects(square(inner.left(), inner, ICON), account, text, filter, counter)

    def _count(self, row: Row) -> str:
        count = row.source and self._state.counts.get(row.source)
        return grouped(count) if count else ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme = self.rows[index.data(ROW_NUMBER)], colours()
        if row.source is None:
            paint_text(painter, row_rect(option).adjusted(16, 8, -16, 0), row.text, self._heading, theme.muted)
            return
        paint_row(painter, option, theme, theme.pressed)
        rects, count = self.rects(row_rect(option), row), self._count(row)
        feed = self._state.catalog.feeds.get(row.source.id) if row.source.kind is SourceKind.FEED else None
        if feed and (feed.error or feed.paused):
            paint_icon(
                painter, rects.icon, *(("pause", theme.muted) if feed.paused else ("triangle-alert", theme.danger))
            )
        elif feed:
            self._favicons.paint(painter, rects.icon, feed.id, feed.title)
        elif row.source.kind is SourceKind.FOLDER:
            name = "chevron-down" if self._view.isExpanded(index) else "chevron-right"
            paint_icon(painter, rects.icon, name, theme.muted)
        else:
            paint_icon(painter, rects.icon, SOURCE_ICONS[row.source.kind], theme.accent)
        if account := self.accounts.get(row.source):
            name, colour = ("cloud-off", theme.danger) if account.error else ("cloud", theme.accent)
            paint_icon(painter, rects.account, name, colour)
        quiet = feed and not count
        rank = RANK_ICONS.get(feed.rank) if feed else None
        place, weight = rects.text.adjusted(0, 0, -ICON if rank else 0, 0), self._normal if feed else self._strong
        taken = paint_text(painter, place, row.text, weight, theme.muted if quiet else theme.text)
        if rank:
            paint_icon(painter, square(place.left() + taken + 4, place, ICON - 4), rank, theme.muted)
        if not rects.filter.isEmpty():
            paint_icon(painter, rects.filter.adjusted(3, 3, -2, -2), "funnel", theme.accent)
        paint_text(painter, rects.counter, count, self._small, theme.muted, RIGHT)
