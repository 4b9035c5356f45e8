"""Reading: how the tree, the list and the article pane follow each other, and the commands on articles."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from reader.messages import tr
from reader.model.articles import Article, Query
from reader.model.subscriptions import Source, SourceKind
from ui.article_list.pane import ListPane
from ui.article_view.browser import open_link
from ui.article_view.pane import ArticlePane
from ui.article_view.tags import TagMenu
from ui.feed_tree.view import MOVABLE, FeedTree
from ui.state.app_state import AppState
from ui.window.actions import Actions

MAX_OPENED_AT_ONCE = 20


class Reading(QObject):
    def __init__(self, state: AppState, actions: Actions, tree: FeedTree, middle: ListPane, pane: ArticlePane) -> None:
        super().__init__(middle)
        self._state = state
        self._actions = actions
        self._tree = tree
        self._middle = middle
        self._list = middle.list
        self._model = middle.list.articles
        self._pane = pane
        self._source: Source | None = None
        self._on_arrival: Callable[[], object] | None = self._reopen_last_article
        self._tags = TagMenu(middle, state, self._targets)
        self._menu = actions.fill(
            QMenu(middle), "toggle_read", "toggle_star", "tag", "", "open", "copy_link", "", "mark_above", "mark_older"
        )
        actions.bind(
            next=lambda: self._list.step(1),
            previous=lambda: self._list.step(-1),
            next_unread=self._next_unread,
            advance=self._advance,
            toggle_read=lambda: state.set_read(self._targets(), not all(a.read for a in self._targets())),
            toggle_star=lambda: state.set_starred(self._targets(), not all(a.starred for a in self._targets())),
            tag=self._show_tags,
            open=self._open_in_browser,
            copy_link=lambda: QApplication.clipboard().setText("\n".join(a.url for a in self._targets())),
            full_text=lambda: pane.full_text.click() if pane.detail else None,
            find=lambda: pane.find_bar.enter() if pane.detail else None,
            mark_all=self._mark_all,
            mark_above=lambda: self._mark_beyond(oldest_first=not self._model.query.oldest_first),
            mark_older=lambda: self._mark_beyond(oldest_first=False),
            zoom_in=lambda: pane.browser.zoom(1),
            zoom_out=lambda: pane.browser.zoom(-1),
            zoom_reset=lambda: pane.browser.zoom(0),
        )
        tree.chosen.connect(self._show_source)
        self._list.opened.connect(self._open)
        self._list.doubleClicked.connect(self._open_in_browser)
        self._list.customContextMenuRequested.connect(self._show_menu)

    def _show_source(self, source: Source) -> None:
        if source != self._source:
            self._source, then, self._on_arrival = source, self._on_arrival, None
            self._middle.show_source(source, then)
            self._pane.show_article(0)

    def _reopen_last_article(self) -> None:
        article_id = self._state.preferences.article
        self._list.return_to(article_id)
        self._pane.show_article(article_id)

    def _open(self, article: Article) -> None:
        self._pane.show_article(article.id, marked=article._replace(read=True))
        self._state.set_read([article], True)

    def _targets(self) -> list[Article]:
        """The selection, unless the pane shows a copy opened from it."""
        selected, shown = self._list.selected(), self._pane.articles()
        return shown if not selected or (len(selected) == 1 and shown and shown[0].hidden) else selected

    def _advance(self) -> None:
        focused = QApplication.focusWidget()
        if isinstance(focused, QAbstractButton):  # Space is also how the keyboard presses a button
            focused.click()
        elif not (self._pane.detail and self._pane.browser.scroll_on()):
            self._next_unread()

    def _next_unread(self) -> None:
        """Further down this list, then from its top, then in the next feed that has any."""
        if self._model.is_switching:
            return
        current = self._list.current()

        def found_below(number: int | None) -> None:
            if number is None:
                self._model.find_unread(None, found_above)
            else:
                self._list.pick(number)

        def found_above(number: int | None) -> None:
            if number is None or (current and self._model.rows[number].id == current.id):
                self._next_unread_feed()
            else:
                self._list.pick(number)

        has_left = not self._list.currentIndex().isValid()
        self._model.find_unread(self._list.bookmark if current or has_left else None, found_below)

    def _next_unread_feed(self) -> None:
        feeds = (source for source in self._tree.after_current() if source.kind is SourceKind.FEED)
        if source := next((feed for feed in feeds if self._state.counts.get(feed)), None):
            self._on_arrival = lambda: self._model.find_unread(None, lambda row: self._list.pick(row or 0))
            self._tree.select(source)
        else:
            self._state.announced.emit(tr("All caught up"), False)

    def _mark_all(self) -> None:
        self._state.mark_all_read(self._model.query, self._model.rows)
        for source in self._tree.selected():
            if source != self._source and source.kind in MOVABLE:
                self._state.mark_all_read(Query(source), [])

    def _mark_beyond(self, oldest_first: bool) -> None:
        """Everything that would follow the current article in this order."""
        if current := self._list.current():
            shown = [a for a in self._model.rows if a.id != current.id and (a.place > current.place) == oldest_first]
            self._state.mark_all_read(replace(self._model.query, oldest_first=oldest_first), shown, current.place)

    def _open_in_browser(self) -> None:
        for article in self._targets()[:MAX_OPENED_AT_ONCE]:
            open_link(article.url)

    def _show_tags(self) -> None:
        if self._targets():
            anchor: QRect = self._list.visualRect(self._list.currentIndex())
            self._tags.popup(self._list.viewport().mapToGlobal(anchor.center()))

    def _show_menu(self, position: QPoint) -> None:
        self._menu.popup(self._list.viewport().mapToGlobal(position))
