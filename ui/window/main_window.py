"""The main window: puts the panes together and opens the other windows."""

from functools import partial
from importlib.metadata import version

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QWidget

from reader.library.log import LogQuery
from reader.messages import WinnowError, tr
from reader.model.changes import Refreshed
from reader.model.failures import DamagedLibraryError
from reader.model.subscriptions import NEWSFEED, Monitor, Source, SourceKind
from ui.article_list.pane import ListPane
from ui.article_view.pane import ArticlePane
from ui.automation.log_window import LogWindow
from ui.automation.page import AutomatePage
from ui.desktop import launcher
from ui.desktop.tray import Tray
from ui.dialogs.backups import BackupsDialog
from ui.dialogs.health import HealthDialog
from ui.dialogs.preferences import PreferencesDialog
from ui.dialogs.prompts import tell
from ui.feed_tree.commands import TreeCommands
from ui.feed_tree.favicons import Favicons
from ui.feed_tree.view import FeedTree
from ui.state.app_state import AppState
from ui.state.preferences import source_from_key, source_key
from ui.state.refreshing import Refresher
from ui.style.empty_state import EmptyState
from ui.style.icons import recolour_icons
from ui.style.layout import STRETCH, boxed, column, row, splitter
from ui.style.theme import application, apply_theme
from ui.style.widgets import button, frame, heading, icon_button
from ui.window.actions import Actions, Standard, command
from ui.window.menus import Group
from ui.window.reading import Reading
from ui.window.status_bar import StatusBar
from ui.window.transfers import export_file, import_file
from ui.window.undeclared import SWITCHES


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
        self._reported: set[str] = set()
        self._tree_commands = TreeCommands(self.tree, state, self.commands, self.refresher)
        self._reading = Reading(state, self.commands, self.tree, self.middle, self.article)
        self.commands.register(self)
        self._add_switches()
        self._lay_out()
        self._connect()
        self._restore_layout()
        state.watcher.start()

    def _lay_out(self) -> None:
        actions = self.commands
        add = actions.fill(QMenu(self), "add_feed", "add_folder", "add_monitor", "", "import_opml")
        refresh = icon_button("refresh-cw", tr("Refresh all"), actions["refresh_all"].trigger)
        head = row(
            heading("Winnow", 1.3),
            STRETCH,
            refresh,
            icon_button("plus", tr("Add"), add),
            spacing=2,
            margin=(16, 10, 10, 6),
        )
        automate = button(tr("Automate"), actions["filters"].trigger, "plain", "zap")
        settings = icon_button("settings", tr("Preferences"), actions["preferences"].trigger)
        foot = row((automate, 1), settings, margin=(8, 6, 10, 6))
        sidebar = boxed(column(head, self.tree, foot, spacing=0), frame("sidebar"))
        sidebar.setMinimumWidth(190)

        self.welcome = EmptyState(
            button(tr("Add feed"), actions["add_feed"].trigger, "primary"),
            button(tr("Import OPML"), actions["import_opml"].trigger),
            button(tr("Try the demo"), launcher.open_demo),
        )
        self.welcome.say(
            "wheat", tr("Welcome to Winnow"), tr("Follow as many feeds as you like, and see each story once.")
        )
        self._inner = splitter(self.middle, self.article)
        self.pages = QStackedWidget()
        self.pages.addWidget(self._inner)
        self.pages.addWidget(self.welcome)
        self._outer = splitter(sidebar, self.pages)
        self.setCentralWidget(self._outer)
        self.setStatusBar(self.status)
        self.setWindowTitle("Winnow")
        self._follow("keys")

    def _connect(self) -> None:
        state = self.state
        self.commands["add_launcher"].setVisible(launcher.IS_SUPPORTED)
        self.commands.enable(False, "undo")
        self.tree.chosen.connect(self._show_reader)
        self.middle.monitor_requested.connect(self._add_monitor)
        self.refresher.finished.connect(self._refreshed)
        state.catalog_changed.connect(self._follow_catalog)
        state.undo_stack.changed.connect(lambda: self.commands.enable(state.can_undo, "undo"))
        state.log_requested.connect(self._show_log)
        state.tasks.failed.connect(self._report)
        state.preferences.changed.connect(self._follow)
        application().styleHints().colorSchemeChanged.connect(self._apply_theme)

    def _add_switches(self) -> None:
        preferences = self.state.preferences
        switches = [each for each in SWITCHES if each.name not in self.commands.declared]

        def follow() -> None:
            for name in ("hide_read_feeds", *(each.name for each in switches)):
                self.commands[name].setChecked(getattr(preferences, name))

        for each in switches:
            self.commands.add(each, partial(setattr, preferences, each.name))
        preferences.changed.connect(follow)
        follow()

    @command("hide_read_feeds", Group.VIEW_SIDEBAR, lambda: tr("Hide read feeds"), checkable=True)
    def _hide_read_feeds(self, on: bool) -> None:
        self.state.preferences.hide_read_feeds = on

    @command("import_opml", Group.FILE_TRANSFER, lambda: tr("Import OPML…"))
    def _import_opml(self) -> None:
        importer = self.state.library.subscriptions.import_opml
        import_file(self, self.state, "OPML (*.opml *.xml)", importer, partial(self.refresher.refresh, None, True))

    @command("export_opml", Group.FILE_TRANSFER, lambda: tr("Export OPML…"))
    def _export_opml(self) -> None:
        export_file(self, self.state, "subscriptions.opml", self.state.library.subscriptions.export_opml)

    @command("import_automation", Group.AUTOMATE_TRANSFER, lambda: tr("Import filters and rules…"))
    def _import_automation(self) -> None:
        importer = self.state.library.exchange.import_file
        import_file(self, self.state, "JSON (*.json)", importer, partial(self._show_automate, 0))

    @command("export_automation", Group.AUTOMATE_TRANSFER, lambda: tr("Export filters and rules…"))
    def _export_automation(self) -> None:
        export_file(self, self.state, "winnow-automation.json", self.state.library.exchange.export_file)

    @command("add_launcher", Group.FILE_UPKEEP, lambda: tr("Add to the applications menu"))
    def _add_launcher(self) -> None:
        self.state.tasks.reads.run(launcher.install, lambda done: self.state.announced.emit(done, False))

    @command("quit", Group.FILE_QUIT, lambda: tr("Quit"), "Ctrl+Q")
    def _quit(self) -> None:
        self.close()

    @command("undo", Group.EDIT_UNDO, lambda: tr("Undo"), Standard.Undo)
    def _undo(self) -> None:
        self.state.undo_stack.undo()

    @command("preferences", Group.EDIT_PREFERENCES, lambda: tr("Preferences…"), "Ctrl+,")
    def _show_preferences(self, on_keys: bool = False) -> None:
        PreferencesDialog(self, self.state, list(self.commands.declared.values()), on_keys).open()

    @command("health", Group.FEED_DETAILS, lambda: tr("Feed health…"))
    def _show_health(self) -> None:
        HealthDialog(self, self.state, self.refresher.refresh).open()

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

    @command("keys", Group.HELP, lambda: tr("Keyboard shortcuts"), "?")
    def _show_keys(self) -> None:
        self._show_preferences(on_keys=True)

    @command("about", Group.HELP, lambda: tr("About Winnow"))
    def _show_about(self) -> None:
        tell(self, f"Winnow {version('winnow-reader')}", [tr("A feed reader that shows each story once.")])

    def _restore_layout(self) -> None:
        preferences = self.state.preferences
        self.resize(QSize(1320, 860).boundedTo(self.screen().availableSize() - QSize(16, 48)))
        self.restoreGeometry(QByteArray.fromBase64(preferences.geometry.encode()))
        widths = preferences.pane_widths
        self._outer.setSizes([widths[0], sum(widths[1:])])
        self._inner.setSizes(widths[1:])
        self.tree.select(source_from_key(preferences.source))
        self.middle.list.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences, source = self.state.preferences, self.tree.current()
        preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        if all(self._inner.sizes()):
            preferences.pane_widths = [self._outer.sizes()[0], *self._inner.sizes()]
        preferences.source = source_key(source)
        preferences.article = next((article.id for article in self.middle.list.selected()), 0)
        preferences.file.sync()
        self.refresher.stop()
        self.tray.hide()
        if self.log:
            self.log.close()
        super().closeEvent(event)

    def _follow(self, preference: str) -> None:
        if preference == "theme":
            self._apply_theme()
        elif preference == "keys":
            if self.log:  # it has the old keys
                self.log.deleteLater()
                self.log = None
            key = self.commands.key
            hint = tr(
                "Pick one from the list, or press {next} for the next unread. {keys} lists all keys.",
                next=key("next_unread"),
                keys=key("keys"),
            )
            self.article.empty.say("book-open", tr("No article selected"), hint)

    def _apply_theme(self) -> None:
        apply_theme(self.state.preferences.theme)
        recolour_icons()

    def _follow_catalog(self) -> None:
        if self.pages.currentWidget() is not self.automate:
            self._show_reader()

    def _show_reader(self) -> None:
        is_first_run = not self.state.catalog.feeds and self.tree.current() == NEWSFEED
        self._show_page(self.welcome if is_first_run else self._inner)

    def _show_automate(self, tab: int) -> None:
        if self.automate is None:
            self.automate = AutomatePage(self.state, self._show_reader)
            self.pages.addWidget(self.automate)
        self.automate.tabs.setCurrentIndex(tab)
        self._show_page(self.automate)
        self.automate.tabs.setFocus()

    def _show_page(self, page: QWidget) -> None:
        if page is not self.pages.currentWidget():
            self.pages.setCurrentWidget(page)
            if page is self._inner and not self.tree.hasFocus():
                self.middle.list.setFocus()
        self.commands.set_shows_articles(page is self._inner)

    def _show_log(self, query: LogQuery) -> None:
        """A log opened from a dialog belongs to it; otherwise the dialog would block it."""
        dialog = application().activeModalWidget()
        if dialog:
            window = LogWindow(dialog, self.state, self.commands)
            window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        else:
            window = self.log = self.log or LogWindow(self, self.state, self.commands)
        window.show_log(query)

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

    @command("restore", Group.FILE_UPKEEP, lambda: tr("Restore a backup…"))
    def _offer_backups(self, problem: str = "") -> None:
        dialog = BackupsDialog(self, self.state.library.directory, problem, self.state.tasks.commands)
        dialog.begun.connect(self.refresher.cancel)
        dialog.accepted.connect(self.state.undo_stack.clear)
        dialog.accepted.connect(self.state.reload)
        dialog.open()

    def _report(self, error: WinnowError) -> None:
        """A failure that keeps coming back shows one dialog at a time."""
        text = str(error)
        if isinstance(error, DamagedLibraryError):
            if not self.findChild(BackupsDialog):
                self._offer_backups(text)
        elif text not in self._reported:
            self._reported.add(text)
            tell(self, text).finished.connect(lambda: self._reported.discard(text))
