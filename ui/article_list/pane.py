"""The list with its heading, its search box and what it says when empty."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from reader.messages import tr
from reader.model.articles import Query
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from ui.article_list.view import ArticleList
from ui.automation.banner import CopiesBanner
from ui.dialogs.prompts import search_syntax
from ui.feed_tree.favicons import Favicons
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.controls import ElidedLabel, Segments
from ui.style.empty_state import EmptyState
from ui.style.layout import STRETCH, boxed, column, row
from ui.style.widgets import button, icon_button, search_box
from ui.text.labels import source_label
from ui.window.actions import Actions

TYPING_PAUSE = 15
SHORTEST_PREFIX = 3


def as_typed(text: str) -> str:
    """The word still being typed counts as a prefix, unless it is being excluded."""
    unfinished = text[-SHORTEST_PREFIX:]
    is_word = len(unfinished) == SHORTEST_PREFIX and unfinished.isalnum() and text.count('"') % 2 == 0
    return f"{text}*" if is_word and not text.split()[-1].startswith("-") else text.strip()


class ListPane(QWidget):
    monitor_requested = Signal(str, str)  # name and query

    def __init__(self, state: AppState, actions: Actions, favicons: Favicons) -> None:
        super().__init__()
        self._state = state
        self._actions = actions
        self.source = NEWSFEED
        self.list = ArticleList(state, favicons)
        self.banner = CopiesBanner(state)
        self.title = ElidedLabel(1.3, QFont.Weight.DemiBold)
        self.unread_only = Segments({False: tr("All"), True: tr("Unread")}, state.preferences.unread_only)
        self.search = search_box(tr("Search articles"))
        self.search.setToolTip(search_syntax())
        self.everywhere = Segments({False: tr("Here"), True: tr("Everywhere")}, False)
        self.monitor = button(tr("Monitor"), self._request_monitor, "link", "radar")
        self.monitor.setToolTip(tr("Save this search as a monitoring feed"))
        self.empty = EmptyState.over(self.list)
        self._search_bar = boxed(row(self.everywhere, STRETCH, self.monitor))
        self._search_bar.hide()

        options = actions.fill(QMenu(self), "oldest_first", "compact", "", "mark_above", "mark_older")
        mark_all = icon_button("check-check", tr("Mark all as read"), actions["mark_all"].trigger)
        tools = row(
            (self.title, 1),
            self.unread_only,
            4,
            mark_all,
            icon_button("ellipsis", tr("List options"), options),
            spacing=2,
        )
        head = column(tools, self.search, self._search_bar, self.banner, margin=(16, 10, 12, 8))
        self.setLayout(column(head, (self.list, 1), spacing=0))
        self.setMinimumWidth(330)

        self._typing = after(self, TYPING_PAUSE, self._load)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self.list.setFocus)
        escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), self, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        escape.activated.connect(self._leave_search)
        self.everywhere.changed.connect(self._load)
        self.unread_only.changed.connect(lambda: setattr(state.preferences, "unread_only", self.unread_only.value()))
        self.list.articles.modelReset.connect(self._describe)
        state.catalog_changed.connect(self._describe)
        state.preferences.changed.connect(self._follow)
        actions.bind(search=self._enter_search)

    def show_source(self, source: Source, then: Callable[[], object] | None = None) -> None:
        self.source = source
        self.search.clear()
        self._load(then)

    def _enter_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _leave_search(self) -> None:
        self.search.clear()
        self.list.setFocus()

    def _request_monitor(self) -> None:
        self.monitor_requested.emit(self.search.text(), as_typed(self.search.text()))

    def _follow(self, preference: str) -> None:
        if preference in ("unread_only", "oldest_first"):
            self.unread_only.choose(self._state.preferences.unread_only)
            self._load()

    def _load(self, then: Callable[[], object] | None = None) -> None:
        self._typing.stop()
        preferences, search = self._state.preferences, as_typed(self.search.text())
        # Starred and tagged articles are kept to be read again.
        has_choice = self.source.kind not in (SourceKind.STARRED, SourceKind.TAG, SourceKind.UNREAD)
        self.unread_only.setVisible(has_choice)
        self._search_bar.setVisible(bool(search))
        source = None if search and self.everywhere.value() else self.source
        query = Query(source, search, has_choice and preferences.unread_only, preferences.oldest_first)
        self.list.articles.show(query, then)

    def _describe(self) -> None:
        source = self.list.articles.query.source
        self.title.setText(source_label(self._state.catalog, source) if source else tr("All articles"))
        if not (self.list.articles.rows or self.list.articles.is_switching):
            self.empty.say(*self._why_empty())

    def _why_empty(self) -> tuple[str, str, str]:
        query, kind, key = self.list.articles.query, self.source.kind, self._actions.key
        feed = self._state.catalog.feeds.get(self.source.id) if kind is SourceKind.FEED else None
        if query.search:
            return "search", tr("Nothing found"), tr("Try other words, or search all articles everywhere.")
        if feed and feed.error:
            return "triangle-alert", tr("This feed is failing"), str(feed.error)
        if kind is SourceKind.STARRED:
            return (
                "star",
                tr("No starred articles"),
                tr("Press {key} on an article to keep it here.", key=key("toggle_star")),
            )
        if kind is SourceKind.TAG:
            return "tag", tr("No tagged articles"), tr("Press {key} on an article to tag it.", key=key("tag"))
        hint = tr("Press {key} to look for new articles.", key=key("refresh_all"))
        if query.unread_only or kind is SourceKind.UNREAD:
            return "check-check", tr("All caught up"), hint
        return "inbox", tr("No articles yet"), hint
