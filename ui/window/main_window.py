"""The main window: puts the panes together and opens the other windows."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from reader.library.log import LogQuery
from reader.messages import tr
from reader.model.changes import Refreshed
from reader.model.subscriptions import NEWSFEED, Monitor, Source, SourceKind
from ui.accounts.commands import AccountCommands
from ui.article_list.pane import ListPane
from ui.article_view.pane import ArticlePane
from ui.desktop import launcher
from ui.desktop.tray import Tray
from ui.feed_tree.commands import TreeCommands
from ui.feed_tree.favicons import Favicons
from ui.feed_tree.sidebar import Sidebar
from ui.feed_tree.view import FeedTree
from ui.state.app_state import AppState
from ui.state.preferences import source_from_key, source_key
from ui.state.refreshing import Refresher
from ui.state.timers import after
from ui.style.empty_state import EmptyState
from ui.style.icons import recolour_icons
from ui.style.theme import application, apply_theme
from ui.style.widgets import button
from ui.window.actions import Actions, command
from ui.window.menus import Group
from ui.window.panes import Panes
from ui.window.program_commands import ProgramCommands
from ui.window.reading import Reading
from ui.window.status_bar import StatusBar
from ui.window.transfers import Transfers

if TYPE_CHECKING:
    from ui.automation.log_window import LogWindow
    from ui.automation.page import AutomatePage

LONGEST_UNSHOWN_MILLISECONDS = 150
PREPARING_PAUSE_MILLISECONDS = 40


class MainWindow(QMainWindow):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        apply_theme(state.preferences.theme)
        self.state = state
        self.commands = Actions(self, state.preferences)
        self.refresher = Refresher(state)
        self.favicons = Favicons(state)
        self.tree = FeedTree(state, self.favicons)
        self.middle = ListPane(state, self.commands, self.favicons)
        self.article = ArticlePane(state)
        self.status = StatusBar(state, self.commands, self.refresher)
        self.tray = Tray(self, state, self.commands)
        self.automate: AutomatePage | None = None
        self.log: LogWindow | None = None
        self.sidebar = Sidebar(self.tree, state, self.commands)
        self.panes = Panes(self, state.preferences, self.sidebar, self.middle, self.article)
        self.pages = self.panes.pages
        self._tree_commands = TreeCommands(self.tree, state, self.commands, self.refresher)
        self._account_commands = AccountCommands(self.tree, state, self.commands, self.refresher)
        self._reading = Reading(state, self.commands, self.tree, self.middle, self.article)
        self._program_commands = ProgramCommands(self, state, self.commands, self.refresher)
        fetch_new_feeds = partial(self.refresher.refresh, due_only=True)
        self.transfers = Transfers(self, state, fetch_new_feeds, self._show_filters)
        self.commands.register(self.transfers)
        self.commands.register(self)
        self.welcome = self._welcome_page()
        self.pages.addWidget(self.welcome)
        self.setCentralWidget(self.panes)
        self.setStatusBar(self.status)
        self.setWindowTitle("Winnow")
        self._follow_preference("keys")
        self._connect()
        self._restore_session()
        state.watcher.start()

    def show_when_filled(self) -> None:
        """Painting an empty window first would flicker, and keep the interpreter from reading the first list."""
        waiting = after(self, LONGEST_UNSHOWN_MILLISECONDS, self.show)
        self.middle.list.articles.shown.connect(lambda: waiting.isActive() and waiting.start(0))
        waiting.start()

    def prepare(self) -> None:
        """Load what the first frame can do without, in steps short enough not to hold up the next frames."""
        modules = ("article_view.document", "article_view.reader", "automation.log_window", "automation.page")
        steps: list[Callable[[], object]] = [partial(import_module, f"ui.{name}") for name in modules]
        for number, step in enumerate([*steps, lambda: self.article.reader]):
            after(self, number * PREPARING_PAUSE_MILLISECONDS, step).start()

    def _welcome_page(self) -> EmptyState:
        page = EmptyState(
            button(tr("Add feed"), self.commands["add_feed"].trigger, "primary"),
            button(tr("Import OPML"), self.commands["import_opml"].trigger),
            button(tr("Add account"), self.commands["add_account"].trigger),
            button(tr("Try the demo"), launcher.open_demo),
        )
        page.say("wheat", tr("Welcome to Winnow"), tr("Follow as many feeds as you like, and see each story once."))
        return page

    def _connect(self) -> None:
        state = self.state
        self.tree.chosen.connect(self._show_reader)
        self.sidebar.focus_left.connect(self.middle.list.setFocus)
        self.middle.monitor_requested.connect(self._add_monitor)
        self._tree_commands.account_removal_requested.connect(self._account_commands.remove)
        self.status.account_requested.connect(self._show_properties)
        self.refresher.finished.connect(self._refreshed)
        state.catalog_changed.connect(self._follow_catalog)
        state.log_requested.connect(self._show_log)
        state.preferences.changed.connect(self._follow_preference)
        application().styleHints().colorSchemeChanged.connect(self._apply_theme)

    @command("filters", Group.AUTOMATE_PAGES, lambda: tr("Filters"), "Ctrl+1")
    def _show_filters(self) -> None:
        self._show_automate(0)

    @command("rules", Group.AUTOMATE_PAGES, lambda: tr("Rules"), "Ctrl+2")
    def _show_rules(self) -> None:
        self._show_automate(1)

    @command("statistics", Group.AUTOMATE_PAGES, lambda: tr("Statistics"), "Ctrl+3")
    def _show_statistics(self) -> None:
        self._show_automate(2)

    @command("log", Group.AUTOMATE_PAGES, lambda: tr("View log"), "Ctrl+L")
    def _show_whole_log(self) -> None:
        self._show_log(LogQuery())

    def _restore_session(self) -> None:
        preferences = self.state.preferences
        self.resize(QSize(1320, 860).boundedTo(self.screen().availableSize() - QSize(16, 48)))
        self.restoreGeometry(QByteArray.fromBase64(preferences.geometry.encode()))
        self.tree.select(source_from_key(preferences.source))
        self.middle.list.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences, source = self.state.preferences, self.tree.current()
        preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        preferences.source = source_key(source)
        preferences.article = self.middle.list.articles.open_id
        preferences.file.sync()
        self.state.is_quitting = True
        self.refresher.stop()
        self.tray.hide()
        if self.log:
            self.log.close()
        super().closeEvent(event)

    def _follow_preference(self, preference: str) -> None:
        if preference == "theme":
            self._apply_theme()
        elif preference == "keys":
            if self.log:  # it has the old keys
                self.log.deleteLater()
                self.log = None
            unread, keys = self.commands.key("next_unread"), self.commands.key("keys")
            hints = (
                unread and tr("Press {key} for the next unread article.", key=unread),
                keys and tr("Press {key} to see all keys.", key=keys),
            )
            hint = "\n".join(filter(None, hints))
            self.article.empty.say("book-open", tr("No article selected"), hint)

    def _apply_theme(self) -> None:
        apply_theme(self.state.preferences.theme)
        recolour_icons()

    def _follow_catalog(self) -> None:
        if self.pages.currentWidget() is not self.automate:
            self._show_reader()

    def _show_reader(self) -> None:
        catalog = self.state.catalog
        is_first_run = not (catalog.feeds or catalog.accounts) and self.tree.current() == NEWSFEED
        self._show_page(self.welcome if is_first_run else self.panes.reader)

    def _show_automate(self, tab: int) -> None:
        if self.automate is None:
            from ui.automation.page import AutomatePage

            self.automate = AutomatePage(self.state, self._show_reader)
            self.pages.addWidget(self.automate)
        self.automate.tabs.setCurrentIndex(tab)
        self._show_page(self.automate)
        self.automate.tabs.setFocus()

    def _show_page(self, page: QWidget) -> None:
        if page is not self.pages.currentWidget():
            self.pages.setCurrentWidget(page)
            if page is self.panes.reader and not self.tree.hasFocus():
                self.middle.list.setFocus()
        self.commands.set_shows_articles(page is self.panes.reader)
        self.sidebar.set_automate_shown(page is self.automate)

    def _show_log(self, query: LogQuery) -> None:
        """A log opened from a dialog belongs to it; otherwise the dialog would block it."""
        from ui.automation.log_window import LogWindow

        dialog = application().activeModalWidget()
        if dialog:
            window = LogWindow(dialog, self.state, self.commands)
            window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        else:
            window = self.log = self.log or LogWindow(self, self.state, self.commands)
        window.show_log(query)

    def _show_properties(self, source: Source) -> None:
        self.tree.select(source)
        self.commands["properties"].trigger()

    def _add_monitor(self, name: str, query: str) -> None:
        def show(id: int) -> None:
            self.tree.select(Source(SourceKind.MONITOR, id))

        if existing := next((m.id for m in self.state.catalog.monitors.values() if m.query == query), 0):
            show(existing)
        else:
            self.state.command(partial(self.state.library.monitors.save, Monitor(0, name, query)), lambda c: show(c.id))

    def _refreshed(self, result: Refreshed) -> None:
        self.tray.announce(result.notices)
        if result.new:
            self.middle.banner.look_for_copies()
        if result.done:
            self.favicons.fetch_missing()
