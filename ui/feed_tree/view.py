"""The tree of sources: selection, folding, and drag and drop."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QDrag, QDropEvent, QHelpEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QToolTip, QTreeWidget, QTreeWidgetItem

from reader.library.log import LogQuery
from reader.messages import tr
from reader.model.subscriptions import NEWSFEED, Rank, Source, SourceKind
from ui.feed_tree.favicons import Favicons
from ui.feed_tree.rows import ROW_NUMBER, Row, RowDelegate, matching, outline_of, rows_of
from ui.state.app_state import AppState
from ui.style.widgets import is_delete_key, tooltip

MOVABLE = (SourceKind.FEED, SourceKind.FOLDER)
FEW_ROWS = 20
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
        self._all_items: list[QTreeWidgetItem] = []  # by row, headings too
        self._outline: object = None
        self._typed = ""
        self._hidden: set[int] = set()  # rows
        self._counts: dict[Source, int] = {}  # as painted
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
        state.counts_changed.connect(self._follow_counts)
        state.preferences.changed.connect(lambda: self._hide_rows())

    def row_of(self, item: QTreeWidgetItem | None) -> Row:
        return self.delegate.rows[item.data(0, ROW_NUMBER)] if item else Row(None, "")

    def item_of(self, source: Source) -> QTreeWidgetItem:
        return self._items[source]

    def current(self) -> Source:
        return self.row_of(self.currentItem()).source or NEWSFEED

    def selected(self) -> list[Source]:
        """In the order of the tree. Unlike `selectedItems`, with the rows that finding a feed has hidden."""
        chosen = {self.delegate.rows[index.data(ROW_NUMBER)].source for index in self.selectionModel().selectedRows()}
        is_ordered = len(chosen) < 2  # every switch of source asks, and the tree may have thousands
        return [source for source in (chosen if is_ordered else self._items) if source and source in chosen]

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

    def narrow_to(self, text: str) -> None:
        """List only what has these words in its name, with every folder open. No text brings the tree back."""
        self._typed = text.strip()
        self._apply_folding()
        self._hide_rows()
        if not self._typed and self.currentItem():
            self.scrollToItem(self.currentItem())

    def first_match(self) -> Source | None:
        rows = self.delegate.rows
        return next((row.source for row in rows if row.source and matching([row._replace(depth=0)], self._typed)), None)

    def set_all_collapsed(self, collapsed: bool) -> None:
        self._state.preferences.collapsed = list(self._state.catalog.folders) if collapsed else []
        self._apply_folding()

    def _announce(self) -> None:
        self.chosen.emit(self.current())

    def _rebuild(self) -> None:
        catalog = self._state.catalog
        self.delegate.filtered = {filter.source for filter in catalog.filters.values()}
        self.delegate.accounts = {account.source: account for account in catalog.accounts.values()}
        before, self._outline = self._outline, outline_of(catalog)
        if before == self._outline:  # a refresh changes only the feeds' times and errors
            self._hide_rows()
            return
        rows = list(rows_of(catalog))
        if [(row.source, row.depth) for row in rows] == [(row.source, row.depth) for row in self.delegate.rows]:
            for row, old in zip(rows, self.delegate.rows, strict=True):
                if row.source and row != old:
                    self._items[row.source].setText(0, row.text)
            self.delegate.rows = rows
            self._hide_rows()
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
        self._hide_rows()
        if was_empty or wanted != current:
            self._announce()

    def _fill(self, rows: list[Row]) -> None:
        self.clear()
        self.delegate.rows, self._items, self._all_items, self._hidden = rows, {}, [], set()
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
            self._all_items.append(item)
            if row.source:
                self._items[row.source] = item
        self.addTopLevelItems(top)
        self._apply_folding()

    def _apply_folding(self) -> None:
        collapsed = set() if self._typed else set(self._state.preferences.collapsed)
        with QSignalBlocker(self):
            for folder in self._state.catalog.folders.values():
                self._items[folder.source].setExpanded(folder.id not in collapsed)

    def _remember_folding(self) -> None:
        if not self._typed:
            folders = self._state.catalog.folders.values()
            self._state.preferences.collapsed = [f.id for f in folders if not self._items[f.source].isExpanded()]

    def _rows_to_hide(self) -> set[int]:
        rows, catalog, counts = self.delegate.rows, self._state.catalog, self._state.counts
        if self._typed:
            return set(range(len(rows))) - matching(rows, self._typed)
        if not (self._state.preferences.hide_read_feeds and counts):
            return set()
        in_use = catalog.enclosing(self.current()) if catalog.has(self.current()) else []
        kept = {*in_use, *self.delegate.accounts}
        return {
            number
            for number, (source, _, _) in enumerate(rows)
            if source and source.kind in MOVABLE and not counts.get(source) and source not in kept
        }

    def _hide_rows(self, repaint: bool = True) -> None:
        hidden = self._rows_to_hide()
        for number in hidden ^ self._hidden:
            self._all_items[number].setHidden(number in hidden)
        self._hidden = hidden
        if repaint:
            self.viewport().update()

    def _follow_counts(self) -> None:
        """Reading one article changes a few counts, and painting the whole tree for them would slow every step."""
        before, self._counts = self._counts, dict(self._state.counts)
        changed = {source for source, _ in before.items() ^ self._counts.items()}
        self._hide_rows(repaint=len(changed) > FEW_ROWS)
        for source in changed & self._items.keys() if len(changed) <= FEW_ROWS else ():
            self.viewport().update(self.visualItemRect(self._items[source]))

    def _part_at(self, position: QPoint) -> tuple[Source | None, str]:
        item = self.itemAt(position)
        row = self.row_of(item)
        if item is None or row.source is None:
            return None, ""
        rects = self.delegate.rects(self.visualItemRect(item), row)
        if rects.filter.contains(position):
            return row.source, "filter"
        return row.source, "fold" if row.source.kind is SourceKind.FOLDER and position.x() < rects.text.left() else ""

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
        text = tr("View log") if part == "filter" else self.describe(source) if source else ""
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True

    def describe(self, source: Source) -> str:
        """A feed's or an account's name, over its failure or else its address."""
        if account := self.delegate.accounts.get(source):
            return f"{account.name}\n{account.error or account.url}"
        feed = self._state.catalog.feeds.get(source.id) if source.kind is SourceKind.FEED else None
        if feed is None:
            return ""
        ranks = {Rank.PREFER: tr("Preferred for the same news"), Rank.AVOID: tr("Avoided for the same news")}
        return "\n".join(filter(None, (feed.title, str(feed.error or feed.url), ranks.get(feed.rank))))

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
