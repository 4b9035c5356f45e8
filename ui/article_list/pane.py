"""The list with its heading, its search box and what it says when empty."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QFont, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QWidget

from reader.messages import tr, trn
from reader.model.articles import Article
from reader.model.subscriptions import Source, SourceKind
from ui.article_list import layouts, marking_many
from ui.article_list.cards import Cards
from ui.article_list.front_page import FrontPage
from ui.article_list.hidden_bar import HiddenBar
from ui.article_list.options import LAYOUT_COMMANDS, Options
from ui.article_list.typed_search import as_typed
from ui.article_list.view import ArticleList
from ui.automation.banner import CopiesBanner
from ui.dialogs.prompts import search_syntax
from ui.feed_tree.favicons import Favicons
from ui.state.app_state import AppState
from ui.state.preferences import Layout
from ui.state.timers import after
from ui.style.controls import ElidedLabel, Segments
from ui.style.empty_state import EmptyState
from ui.style.layout import STRETCH, boxed, column, row
from ui.style.widgets import button, icon_button, search_box
from ui.text.labels import source_label
from ui.window.actions import Actions, command
from ui.window.menus import Group

LAYOUTS: dict[Layout, type[layouts.Layout]] = {
    Layout.LIST: layouts.Roomy,
    Layout.COMPACT: layouts.Compact,
    Layout.CARDS: Cards,
}


class ListPane(QWidget):
    monitor_requested = Signal(str, str)  # name and query
    front_page_shown = Signal(bool)  # it wants the article pane's width too

    def __init__(self, state: AppState, actions: Actions, favicons: Favicons) -> None:
        super().__init__()
        self._state = state
        self._actions = actions
        self._wants_front_page = True  # until a story of Top stories is opened
        self._is_fetching = False
        self._first_articles: list[Article] = []
        self.options = Options(state.preferences, actions)
        self.list = ArticleList(state, favicons)
        self.banner = CopiesBanner(state)
        self.hidden_bar = HiddenBar(state, self.list.articles, actions["show_hidden"])
        self.back = icon_button("arrow-left", tr("Back to the front page"), self.show_front_page)
        self.title = ElidedLabel(1.3, QFont.Weight.DemiBold)
        self.unread_only = Segments({False: tr("All"), True: tr("Unread")}, False)
        self.folded = icon_button("layers", tr("Fold stories"), actions["folded"].trigger)
        self.folded.setCheckable(True)
        self.search = search_box(tr("Search articles"))
        self.search.setToolTip(search_syntax())
        self.everywhere = Segments({False: tr("Here"), True: tr("Everywhere")}, False)
        self.monitor = button(tr("Monitor"), self._request_monitor, "link", "radar")
        self.monitor.setToolTip(tr("Save this search as a monitoring feed"))
        self.empty = EmptyState.over(self.list, lambda: self.list.articles.is_switching)
        self._typing = after(self, 0, self._load)
        self._lay_out()
        self._connect()
        actions.register(self)

    @property
    def source(self) -> Source:
        return self.options.source

    def show_source(self, source: Source, then: Callable[[], object] | None = None) -> None:
        self.options.source, self.options.shows_hidden, self._wants_front_page = source, False, True
        self.search.clear()
        self._load(then)

    def set_fetching(self, is_fetching: bool) -> None:
        if is_fetching != self._is_fetching:
            self._is_fetching = is_fetching
            self._describe()

    def show_front_page(self) -> None:
        self._wants_front_page = True
        self._arrange()
        self.list.setFocus()

    def leave_front_page(self) -> None:
        """Top stories becomes a list beside the article pane."""
        if self.list.is_front_page:
            self._wants_front_page = False
            self._arrange()

    def _lay_out(self) -> None:
        actions = self._actions
        switches = ("oldest_first", "folded", "show_hidden", "", *LAYOUT_COMMANDS.values())
        menu = actions.fill(QMenu(self), *switches, "", *marking_many.PARTS)
        mark_all = icon_button("check-check", tr("Mark all as read"), actions["mark_all"].trigger)
        more = icon_button("ellipsis", tr("List options"), menu)
        tools = row(self.back, (self.title, 1), self.unread_only, 4, mark_all, more, spacing=2)
        self._search_bar = boxed(row(self.everywhere, STRETCH, self.monitor))
        search = row((self.search, 1), self.folded, spacing=6)
        self._head = boxed(column(tools, search, self._search_bar, self.banner, margin=(16, 10, 12, 8)))
        self.setLayout(column(self._head, (self.list, 1), self.hidden_bar, spacing=0))
        self.setMinimumWidth(280)
        for each in (self._search_bar, self.back):
            each.hide()

    def _connect(self) -> None:
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self.list.setFocus)
        escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), self, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        escape.activated.connect(self._go_back)
        self.everywhere.changed.connect(self._load)
        self.unread_only.changed.connect(lambda: self.options.set_unread_only(self.unread_only.value()))
        self.options.changed.connect(self._follow_options)
        self.list.articles.switched.connect(self._take_list)
        for signal in (self.list.articles.modelReset, self.hidden_bar.counted, self._state.catalog_changed):
            signal.connect(self._describe)

    @command("search", Group.EDIT_FIND, lambda: tr("Search articles"), "/")
    def _enter_search(self) -> None:
        self.leave_front_page()
        self.search.setFocus()
        self.search.selectAll()

    def _go_back(self) -> None:
        if self.search.text():
            self.search.clear()
        elif self.options.shows_hidden:
            self._actions["show_hidden"].trigger()
        elif self.list.articles.listing.is_ranked:
            self.show_front_page()
        self.list.setFocus()

    def _request_monitor(self) -> None:
        self.monitor_requested.emit(self.search.text(), as_typed(self.search.text()))

    def _follow_options(self) -> None:
        if self.options.listing() == self.list.articles.listing:
            self._arrange()
        else:
            self._load(partial(self.list.return_to, self.list.articles.open_id, further=False))

    def _load(self, then: Callable[[], object] | None = None) -> None:
        self._typing.stop()
        options = self.options
        options.search, options.is_everywhere = as_typed(self.search.text()), self.everywhere.value()
        self._search_bar.setVisible(bool(options.search))
        self.list.articles.show(options.listing(), then)

    def _take_list(self, first_articles: list[Article]) -> None:
        self._first_articles = first_articles
        self._arrange()

    def _arrange(self) -> None:
        """Make the heading, the menus and the layout fit the list."""
        options, listing = self.options, self.list.articles.listing
        layout, is_front_page = options.layout_for(self._first_articles), listing.is_ranked and self._wants_front_page
        options.show_in_menus(layout)
        self.unread_only.choose(listing.query.unread_only)
        self.unread_only.setVisible(options.has_unread_switch)
        self.folded.setChecked(listing.folded)
        self.folded.setVisible(options.can_fold and not listing.is_ranked)
        self.back.setVisible(listing.is_ranked)
        self._head.setVisible(not is_front_page)
        if is_front_page != self.list.is_front_page:
            self.front_page_shown.emit(is_front_page)
            if is_front_page:  # take the new width now, so that the page is set only once
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.list.use_layout(FrontPage if is_front_page else LAYOUTS[layout])

    def _describe(self) -> None:
        source = self.list.articles.query.source
        name = source_label(self._state.catalog, source) if source else tr("All articles")
        self.title.setText(tr("{name}: hidden", name=name) if self.list.articles.query.hidden else name)
        if not (self.list.articles.rows or self.list.articles.is_switching):
            self.empty.say(*self._why_empty())

    def _why_empty(self) -> tuple[str, str, str]:
        query, kind, key = self.list.articles.query, self.source.kind, self._actions.key
        feed = self._state.catalog.feeds.get(self.source.id) if kind is SourceKind.FEED else None
        wants_unread = query.unread_only or kind is SourceKind.UNREAD
        if query.hidden:
            return "eye-off", tr("Nothing is hidden"), tr("Filters hide none of this list's articles.")
        if query.search:
            hint = tr("Try other words, or search all articles everywhere.") if query.source else tr("Try other words.")
            return "search", tr("Nothing found"), hint
        if feed and feed.error:
            return "triangle-alert", tr("This feed is failing"), str(feed.error)
        if (hidden := self.hidden_bar.count) and not wants_unread:
            title = trn("Its only article is hidden", "All {n} articles are hidden", hidden)
            return "eye-off", title, tr("Press {key} to see what is hidden.", key=key("show_hidden"))
        if kind is SourceKind.STARRED:
            hint = tr("Press {key} on an article to keep it here.", key=key("toggle_star"))
            return "star", tr("No starred articles"), hint
        if kind is SourceKind.TAG:
            return "tag", tr("No tagged articles"), tr("Press {key} on an article to tag it.", key=key("tag"))
        if kind is SourceKind.RECENT:
            return "history", tr("Nothing read yet"), tr("The articles that you open are listed here.")
        if self._is_fetching:
            return "refresh-cw", tr("Looking for new articles…"), ""
        hint = tr("Press {key} to look for new articles.", key=key("refresh_all"))
        if kind is SourceKind.TOP:
            return "flame", tr("No news in the last 24 hours"), hint
        return ("check-check", tr("All caught up"), hint) if wants_unread else ("inbox", tr("No articles yet"), hint)
