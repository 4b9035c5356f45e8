"""The coverage of the open story, newest first, with hidden copies under the article that they repeat."""

from functools import partial
from itertools import accumulate

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QHelpEvent, QKeyEvent, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QListView, QMenu, QToolTip

from reader.messages import tr, trn
from reader.model.articles import Article
from reader.model.stories import Coverage, Story
from ui.article_view.links import Action, open_link
from ui.article_view.timeline_rows import Kind, Row, TimelineDelegate, TimelineModel, rows_of
from ui.state.app_state import AppState
from ui.style.controls import ElidedLabel
from ui.style.icons import set_icon
from ui.style.layout import column, row
from ui.style.widgets import heading, icon_button, is_delete_key, rule

_ROWS_AT_ONCE = 12  # are measured before the next frame


class TimelineList(QListView):
    """The timeline's rows, for mouse and keyboard."""

    chosen = Signal(object)  # a Row
    separation_requested = Signal(object)  # an Article
    action_requested = Signal(object, int)  # an Action on a copy, and its id

    def __init__(self) -> None:
        super().__init__()
        self.entries = TimelineModel(self)
        self.delegate = TimelineDelegate(self, self.entries)
        self.setModel(self.entries)
        self.setItemDelegate(self.delegate)
        self.setAccessibleName(tr("Coverage"))
        self.setMouseTracking(True)
        self.setStyleSheet("QListView { background: transparent }")
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # after a click, the keys still belong to the article list

    def sizeHint(self) -> QSize:
        """As high as its rows, of which it measures only those that the panel has room for."""
        room, height = min((self.parentWidget() or self).maximumHeight(), self.screen().size().height()), 0
        for height in accumulate(map(self.delegate.height_of, self.entries.rows)):
            if height >= room:
                break
        return QSize(0, height)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def _row(self, index: QModelIndex) -> Row | None:
        entry = self.entries.rows[index.row()] if index.isValid() else None
        return entry if entry and entry.kind is not Kind.DAY else None

    def _is_on_button(self, point: QPoint) -> bool:
        index = self.indexAt(point)
        entry, button = self._row(index), self.delegate.button_in(self.visualRect(index))
        return bool(entry and entry.kind is Kind.ARTICLE and button.contains(point))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        entry = self._row(self.indexAt(event.position().toPoint()))
        if entry and event.button() == Qt.MouseButton.LeftButton:
            if self._is_on_button(event.position().toPoint()):
                self.separation_requested.emit(entry.article)
            else:
                self.chosen.emit(entry)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not event.buttons():  # dragging would move the selection away from the article that is shown
            super().mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        entry = self._row(self.indexAt(event.position().toPoint()))
        if entry and entry.kind is not Kind.MORE_COPIES and not self._is_on_button(event.position().toPoint()):
            open_link(entry.article.url)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        super().keyPressEvent(event)
        entry = self._row(self.currentIndex())
        if entry and is_delete_key(event) and entry.kind is Kind.ARTICLE:
            self.separation_requested.emit(entry.article)
        elif entry and self.currentIndex() != before:
            self.chosen.emit(entry)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self._is_on_button(event.pos()):
            QToolTip.showText(event.globalPos(), tr("Not part of this story"), self)
            return True
        return super().viewportEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        entry = self._row(self.currentIndex() if by_key else self.indexAt(event.pos()))
        if not entry or entry.kind is Kind.MORE_COPIES:
            return
        article, menu = entry.article, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Open in browser"), lambda: open_link(article.url)).setEnabled(bool(article.url))
        menu.addSeparator()
        if entry.kind is Kind.ARTICLE:
            menu.addAction(tr("Not part of this story"), lambda: self.separation_requested.emit(article))
        else:
            request = self.action_requested.emit
            menu.addAction(tr("Not a duplicate"), lambda: request(Action.NOT_DUPLICATE, article.id))
            menu.addAction(tr("Show this one instead"), lambda: request(Action.SHOW_INSTEAD, article.id))
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():  # headlines wrap anew
            self.scheduleDelayedItemsLayout()
            self.updateGeometry()


class Timeline(QFrame):
    """The Coverage panel: a heading and the list. Hidden while no story is open."""

    article_chosen = Signal(object)

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._story: Story | None = None
        self._coverage: list[Coverage] = []
        self._new: set[int] = set()
        self._expanded: set[int] = set()
        self._shown_id = self._loading = 0
        self.list = TimelineList()
        self.summary = ElidedLabel(0.92, QFont.Weight.Normal, "muted")
        self.fold = icon_button("chevron-down", tr("Hide or show the coverage"), self._toggle_list)
        self._head = row(heading(tr("Coverage")), (self.summary, 1), self.fold, spacing=10)
        self._edge = rule()
        self.setProperty("role", "sidebar")
        self.setLayout(column(self._edge, self._head, (self.list, 1), spacing=0, margin=(0, 0, 0, 4)))
        self.hide()
        self.list.chosen.connect(self._choose)
        self.list.separation_requested.connect(state.open_story.separation_requested)
        state.articles_changed.connect(self._load)
        state.marked.connect(self._take_marks)

    def show_story(self, story: Story | None) -> None:
        before = {article.id for article in self._story.articles} if self._story else set()
        is_same = bool(story and any(article.id in before for article in story.articles))
        self._story = story
        if not is_same:
            self._new, self._expanded = set(), set()
        if story and story.new:
            self._new |= {article.id for article in story.unread}
        if not (story and is_same):  # the headlines are known at once, their copies a moment later
            self._take([Coverage(article, ()) for article in story.articles] if story else [])
            self.list.scrollToTop()
        self._load()

    def mark_shown(self, article_id: int) -> None:
        """Highlight the article that the pane shows. The list stays where it is, with the newest in view."""
        self._shown_id, number = article_id, self.list.entries.number_of(article_id)
        self.list.setAutoScroll(False)
        self.list.setCurrentIndex(QModelIndex() if number is None else self.list.entries.index(number))
        self.list.setAutoScroll(True)

    def set_beside(self, is_beside: bool) -> None:
        """Arrange it for beside or below the article. Beside, it takes no room and so cannot be folded."""
        self.fold.setVisible(not is_beside)
        self._edge.setVisible(not is_beside)
        self._head.setContentsMargins(*((20, 18, 12, 8) if is_beside else (20, 6, 12, 2)))
        if is_beside and self.list.isHidden():
            self._toggle_list()

    def _load(self) -> None:
        reads = self._state.tasks.reads
        reads.drop(self._loading)
        if self._story:
            self._loading = reads.run(
                partial(self._state.library.stories.coverage, self._story), self._take, owner=self
            )

    def _take(self, coverage: list[Coverage]) -> None:
        self._coverage, position = coverage, self.list.verticalScrollBar().value()
        rows = list(rows_of(coverage, self._new, self._expanded))
        if rows != self.list.entries.rows:
            # The old position must exist at once.
            self.list.setBatchSize(max(_ROWS_AT_ONCE, len(rows) if position else 0))
            self.list.entries.set_rows(rows)
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(position)
            self.list.updateGeometry()
            self.mark_shown(self._shown_id)
        if self._story:
            articles = trn("{n} article", "{n} articles", self._story.size)
            publishers = trn("{n} publisher", "{n} publishers", self._story.publishers)
            self.summary.setText(" · ".join([articles, publishers, *([tr("Muted")] if self._story.muted else [])]))
        self.setVisible(bool(coverage))

    def _take_marks(self, articles: list[Article]) -> None:
        marked = {article.id: article for article in articles}
        self._coverage = [each._replace(article=marked.get(each.article.id, each.article)) for each in self._coverage]
        self.list.entries.rows = [
            each._replace(article=marked.get(each.article.id, each.article)) for each in self.list.entries.rows
        ]
        self.list.viewport().update()

    def _choose(self, entry: Row) -> None:
        if entry.kind is Kind.MORE_COPIES:
            self._expanded.add(entry.article.id)
            self._take(self._coverage)
        else:
            self.mark_shown(entry.article.id)
            self.article_chosen.emit(entry.article)

    def _toggle_list(self) -> None:
        self.list.setVisible(self.list.isHidden())
        set_icon(self.fold, "chevron-up" if self.list.isHidden() else "chevron-down")
