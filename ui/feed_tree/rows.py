"""What the tree lists, and how a row is painted."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTreeView

from reader.messages import tr
from reader.model.catalog import Catalog
from reader.model.subscriptions import NEWSFEED, Feed, Source, SourceKind
from ui.feed_tree.favicons import Favicons
from ui.state.app_state import AppState
from ui.style.icons import paint_icon
from ui.style.painting import RIGHT, paint_row, paint_text, row_rect, square
from ui.style.tables import Index
from ui.style.theme import colours, font
from ui.text.labels import source_label

ROW_NUMBER = Qt.ItemDataRole.UserRole
INDENT = 16
ICON = 16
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


class Row(NamedTuple):
    source: Source | None  # None for a heading
    text: str
    depth: int = 0


def rows_of(catalog: Catalog) -> Iterator[Row]:
    def named(source: Source, depth: int = 0) -> Row:
        return Row(source, source_label(catalog, source), depth)

    yield named(NEWSFEED)
    yield from (named(Source(kind)) for kind in (SourceKind.TODAY, SourceKind.UNREAD, SourceKind.STARRED))
    for title, kind, ids in (
        (tr("Monitoring feeds"), SourceKind.MONITOR, list(catalog.monitors)),
        (tr("Tags"), SourceKind.TAG, list(catalog.tags)),
    ):
        if ids:
            yield Row(None, title)
            yield from (named(Source(kind, id)) for id in ids)
    if catalog.children:
        yield Row(None, tr("Feeds"))
    depths: dict[int | None, int] = {None: 0} | {id: len(catalog.lineage(id)) for id in catalog.folders}
    for node in catalog.below(None):
        yield named(node.source, depths[node.folder_id if isinstance(node, Feed) else node.parent_id])


class Parts(NamedTuple):
    """Where the pieces of a row stand, for painting and for clicks."""

    icon: QRect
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
        self.rows: list[Row] = []
        self.filtered: set[Source] = set()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, self._height)

    def parts(self, rect: QRect, row: Row) -> Parts:
        inner = rect.adjusted(16 + row.depth * INDENT, 0, -16, 0)
        count = self._count(row)
        counter = QRect(inner)
        counter.setLeft(inner.right() - (QFontMetrics(self._small).horizontalAdvance(count) + 6 if count else 0))
        filter = square(counter.left() - ICON - 2, inner, ICON + 2) if row.source in self.filtered else QRect()
        text = inner.adjusted(ICON + 8, 0, -counter.width() - filter.width() - 2, 0)
        return Parts(square(inner.left(), inner, ICON), text, filter, counter)

    def _count(self, row: Row) -> str:
        return str(self._state.counts.get(row.source) or "") if row.source else ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme = self.rows[index.data(ROW_NUMBER)], colours()
        if row.source is None:
            paint_text(painter, row_rect(option).adjusted(16, 8, -16, 0), row.text, self._heading, theme.muted)
            return
        paint_row(painter, option, theme, theme.pressed)
        parts, count = self.parts(row_rect(option), row), self._count(row)
        feed = self._state.catalog.feeds.get(row.source.id) if row.source.kind is SourceKind.FEED else None
        if feed and (feed.error or feed.paused):
            paint_icon(
                painter, parts.icon, *(("pause", theme.muted) if feed.paused else ("triangle-alert", theme.danger))
            )
        elif feed:
            self._favicons.paint(painter, parts.icon, feed.id, feed.title)
        elif row.source.kind is SourceKind.FOLDER:
            name = "chevron-down" if self._view.isExpanded(index) else "chevron-right"
            paint_icon(painter, parts.icon, name, theme.muted)
        else:
            paint_icon(painter, parts.icon, SOURCE_ICONS[row.source.kind], theme.accent)
        quiet = feed and not count
        paint_text(
            painter, parts.text, row.text, self._normal if feed else self._strong, theme.muted if quiet else theme.text
        )
        if not parts.filter.isEmpty():
            paint_icon(painter, parts.filter.adjusted(3, 3, -2, -2), "funnel", theme.accent)
        paint_text(painter, parts.counter, count, self._small, theme.muted, RIGHT)
