"""The tree of sources: selection, folding, and drag and drop."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QDrag, QDropEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QToolTip, QTreeWidget, QTreeWidgetItem

from reader.library.log import LogQuery
from reader.messages import tr
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from ui.feed_tree.favicons import Favicons
from ui.feed_tree.rows import ROW_NUMBER, Row, RowDelegate, rows_of
from ui.state.app_state import AppState
from ui.style.widgets import is_delete_key, tooltip

MOVABLE = (SourceKind.FEED, SourceKind.FOLDER)
Flag = Qt.ItemFlag


class FeedTree(QTreeWidget):
    chosen = Signal(object)  # the current Source, on every click or key that picks one
    dropped = Signal(list, object, object)  # Sources, the folder's id or None, the Source that they go before or None
    remove_requested = Signal()

    def __init__(self, state: AppState, favicons: Favicons) -> None:
        super().__init__()
        self._state = state
        self._items: dict[Source, QTreeWidgetItem] = {}
        self._awaited: Source | None = None
        self.delegate = RowDelegate(self, state, favicons)
        self.setItemDelegate(self.delegate)
        self.setAccessibleName(tr("Feeds"))
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setUniformRowHeights(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.currentItemChanged.connect(self._announce)
        self.itemClicked.connect(self._announce)
        self.itemExpanded.connect(self._remember_folding)
        self.itemCollapsed.connect(self._remember_folding)
        favicons.changed.connect(self.viewport().update)
        state.catalog_changed.connect(self._rebuild)
        state.counts_changed.connect(self._hide_read)
        state.preferences.changed.connect(self._hide_read)

    def row_of(self, item: QTreeWidgetItem | None) -> Row:
        return self.delegate.rows[item.data(0, ROW_NUMBER)] if item else Row(None, "")

    def item_of(self, source: Source) -> QTreeWidgetItem:
        return self._items[source]

    def current(self) -> Source:
        return self.row_of(self.currentItem()).source or NEWSFEED

    def selected(self) -> list[Source]:
        """In the order of the tree."""
        chosen = {self.row_of(item).source for item in self.selectedItems()}
        return [source for source in self._items if source in chosen]

    def select(self, source: Source) -> None:
        """Now, or as soon as the catalog has it."""
        self._awaited = None if source in self._items else source
        if source in self._items:
            self.setCurrentItem(self._items[source], 0, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def after_current(self) -> Iterator[Source]:
        """Every other source, from the next one round to the one before."""
        sources = list(self._items)
        index = sources.index(self.current())
        yield from sources[index + 1 :] + sources[:index]

    def step(self, down: bool) -> None:
        move = self.itemBelow if down else self.itemAbove
        item = move(self._items[self.current()])
        while item and not self.row_of(item).source:
            item = move(item)
        if source := self.row_of(item).source:
            self.select(source)

    def _announce(self) -> None:
        self.chosen.emit(self.current())

    def _rebuild(self) -> None:
        catalog = self._state.catalog
        self.delegate.filtered = {filter.source for filter in catalog.filters.values()}
        rows = list(rows_of(catalog))
        if [(row.source, row.depth) for row in rows] == [(row.source, row.depth) for row in self.delegate.rows]:
            for row, old in zip(rows, self.delegate.rows, strict=True):
                if row.source and row != old:
                    self._items[row.source].setText(0, row.text)
            self.delegate.rows = rows
            self.viewport().update()
            return
        was_empty, current, selected = not self._items, self.current(), self.selected()
        position = self.verticalScrollBar().value()
        self.blockSignals(True)
        self._fill(rows)
        wanted = next(source for source in (self._awaited, current, NEWSFEED) if source and source in self._items)
        self.setAutoScroll(was_empty or wanted != current)  # scrolling to a row would also unfold its folder
        self.select(wanted)
        self.setAutoScroll(True)
        if wanted == current:
            for source in self._items.keys() & selected:
                self._items[source].setSelected(True)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(position)
        self.blockSignals(False)
        self._hide_read()
        if was_empty or wanted != current:
            self._announce()

    def _fill(self, rows: list[Row]) -> None:
        self.clear()
        self.delegate.rows, self._items = rows, {}
        usable = Flag.ItemIsEnabled | Flag.ItemIsSelectable
        flags = {
            SourceKind.FEED: usable | Flag.ItemIsDragEnabled,
            SourceKind.FOLDER: usable | Flag.ItemIsDragEnabled | Flag.ItemIsDropEnabled,
        }
        top: list[QTreeWidgetItem] = []
        parents: list[QTreeWidgetItem] = []
        for number, row in enumerate(rows):
            item = QTreeWidgetItem([row.text])
            item.setData(0, ROW_NUMBER, number)
            item.setFlags(flags.get(row.source.kind, usable) if row.source else Flag.NoItemFlags)
            (parents[row.depth - 1].addChild if row.depth else top.append)(item)
            parents[row.depth :] = [item]
            if row.source:
                self._items[row.source] = item
        self.addTopLevelItems(top)
        for folder_id in self._state.catalog.folders.keys() - self._state.preferences.collapsed:
            self._items[Source(SourceKind.FOLDER, folder_id)].setExpanded(True)

    def _remember_folding(self) -> None:
        folders = (folder.source for folder in self._state.catalog.folders.values())
        self._state.preferences.collapsed = [source.id for source in folders if not self._items[source].isExpanded()]

    def _hide_read(self) -> None:
        catalog, counts = self._state.catalog, self._state.counts
        hiding = self._state.preferences.hide_read_feeds and bool(counts)
        if hiding or self.property("hiding"):
            self.setProperty("hiding", hiding)
            in_use = catalog.enclosing(self.current()) if catalog.has(self.current()) else []
            for source, item in self._items.items():
                hidden = hiding and source.kind in MOVABLE and not counts.get(source) and source not in in_use
                if hidden != item.isHidden():
                    item.setHidden(hidden)
        self.viewport().update()

    def _part_at(self, position: QPoint) -> tuple[Source | None, str]:
        item = self.itemAt(position)
        row = self.row_of(item)
        if item is None or row.source is None:
            return None, ""
        parts = self.delegate.parts(self.visualItemRect(item), row)
        if parts.filter.contains(position):
            return row.source, "filter"
        return row.source, "fold" if row.source.kind is SourceKind.FOLDER and position.x() < parts.text.left() else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        source, part = self._part_at(event.position().toPoint())
        if not (source and part and event.button() == Qt.MouseButton.LeftButton):
            super().mousePressEvent(event)
        elif part == "fold":
            self._items[source].setExpanded(not self._items[source].isExpanded())
        else:
            ids = [filter.id for filter in self._state.catalog.filters.values() if filter.source == source]
            self._state.log_requested.emit(LogQuery(ids))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_delete_key(event):
            self.remove_requested.emit()
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        source, part = self._part_at(event.pos())
        feed = self._state.catalog.feeds.get(source.id) if source and source.kind is SourceKind.FEED else None
        about_feed = "\n".join([feed.title, str(feed.error or feed.url)]) if feed else ""
        QToolTip.showText(event.globalPos(), tooltip(tr("View log") if part == "filter" else about_feed), self)
        return True

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Without Qt's picture of the rows, which would cover the line that shows where they land."""
        drag = QDrag(self)
        drag.setMimeData(self.model().mimeData(self.selectedIndexes()))
        drag.exec(Qt.DropAction.MoveAction)

    def dropEvent(self, event: QDropEvent) -> None:
        """The library moves things, and the tree follows; Qt must not move the rows itself."""
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.setState(QAbstractItemView.State.NoState)
        self.viewport().update()
        self.drop_at(event.position().toPoint(), self.dropIndicatorPosition())

    def drop_at(self, position: QPoint, where: QAbstractItemView.DropIndicatorPosition) -> None:
        item, catalog = self.itemAt(position), self._state.catalog
        target = self.row_of(item).source
        parent_id, before = None, None
        if target and target.kind in MOVABLE:
            is_below = where == self.DropIndicatorPosition.BelowItem
            if where == self.DropIndicatorPosition.OnItem and target.kind is SourceKind.FOLDER:
                parent_id = target.id
            else:
                parent_id = catalog.enclosing(target)[-2].id or None
                siblings = [node.source for node in catalog.children[parent_id]]
                before = [*siblings, None][siblings.index(target) + is_below]
        if sources := [source for source in self.selected() if source.kind in MOVABLE]:
            self.dropped.emit(sources, parent_id, before)
