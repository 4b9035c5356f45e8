"""The window's left edge: the tree with its tools or, while that is hidden, a narrow rail of buttons."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QMenu, QToolButton

from reader.messages import tr
from reader.model.subscriptions import Source
from ui.feed_tree.rows import BUILT_IN, SOURCE_ICONS
from ui.feed_tree.view import FeedTree
from ui.state.app_state import AppState
from ui.style.layout import STRETCH, boxed, column, row
from ui.style.widgets import button, heading, icon_button, label, rule, search_box
from ui.text.labels import source_label
from ui.window.actions import Actions, command
from ui.window.menus import Group

ADDING = ("add_feed", "add_folder", "add_monitor", "", "add_account", "import_opml")


class Sidebar(QFrame):
    focus_left = Signal()  # it was hidden while it had the keyboard's focus

    def __init__(self, tree: FeedTree, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._tree = tree
        self._preferences = state.preferences
        self._actions = actions
        self._is_narrow = False
        self._is_finding = False  # a hidden sidebar shows until the feed is found
        self.setProperty("role", "sidebar")
        self.setMinimumWidth(190)
        actions.register(self)

        self.find_box = search_box(tr("Find a feed"))
        arranging = actions.fill(QMenu(self), "collapse_all", "expand_all", "", "sort_by_name", "hide_read_feeds")
        finding = row((self.find_box, 1), icon_button("ellipsis", tr("Arrange feeds"), arranging), spacing=4)
        head = row(self._toggle(tr("Hide the sidebar")), 2, heading("Winnow", 1.3), STRETCH, *self._tools(), spacing=2)
        self._automate = button(tr("Automate"), actions["filters"].trigger, "plain", "zap")
        self._automate.setCheckable(True)
        foot = row((self._automate, 1), self._settings(), margin=(8, 6, 10, 6))
        self.nothing_found = label(tr("No feed has this name."), "muted", wrap=True)
        self.nothing_found.hide()
        tree.setLayout(column(self.nothing_found, STRETCH, margin=(18, 10, 12, 0)))
        self.setLayout(column(column(head, finding, margin=(9, 10, 10, 8)), tree, rule(), foot, spacing=0))

        self.rail_buttons = {Source(kind): self._rail_button(state, Source(kind)) for kind in BUILT_IN}
        self.show_button = self._toggle(tr("Show the sidebar"))
        buttons = column(
            self.show_button,
            rule(),
            *self.rail_buttons.values(),
            rule(),
            icon_button("search", tr("Find a feed"), actions["find_feed"].trigger),
            *self._tools(),
            STRETCH,
            icon_button("zap", tr("Automate"), actions["filters"].trigger),
            self._settings(),
            spacing=3,
            margin=(6, 10, 7, 6),
        )
        self.rail = boxed(buttons, QFrame())
        self.rail.setProperty("role", "rail")

        self.find_box.textChanged.connect(self._narrow_to)
        self.find_box.returnPressed.connect(self._open_first_match)
        for key, handler in ((Qt.Key.Key_Escape, self._stop_finding), (Qt.Key.Key_Down, self._enter_matches)):
            shortcut = QShortcut(QKeySequence(key), self.find_box, context=Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(handler)
        tree.chosen.connect(self._mark_current)
        tree.itemClicked.connect(lambda: self._stop_finding() if self._is_finding else None)
        tree.itemActivated.connect(lambda: self._stop_finding() if self._is_finding else None)
        state.preferences.changed.connect(self._follow_preferences)

    def set_narrow(self, is_narrow: bool) -> None:
        """Whether the sidebar is shown is remembered apart for a narrow window, where it starts hidden."""
        self._is_narrow = is_narrow
        self._follow_preferences()

    def set_automate_shown(self, is_shown: bool) -> None:
        self._automate.setChecked(is_shown)

    def _tools(self) -> list[QToolButton]:
        adding = self._actions.fill(QMenu(self), *ADDING)
        refresh = self._actions["refresh_all"].trigger
        return [icon_button("refresh-cw", tr("Refresh all"), refresh), icon_button("plus", tr("Add"), adding)]

    def _settings(self) -> QToolButton:
        return icon_button("settings", tr("Preferences"), self._actions["preferences"].trigger)

    def _toggle(self, name: str) -> QToolButton:
        return icon_button("panel-left", name, self._actions["sidebar"].trigger)

    def _rail_button(self, state: AppState, source: Source) -> QToolButton:
        made = icon_button(SOURCE_ICONS[source.kind], source_label(state.catalog, source), partial(self._open, source))
        made.setCheckable(True)
        return made

    def _open(self, source: Source) -> None:
        self._tree.select(source)
        self._tree.chosen.emit(source)  # also when it was current, behind another page

    def _mark_current(self, current: Source) -> None:
        for source, each in self.rail_buttons.items():
            each.setChecked(source == current)

    def _follow_preferences(self) -> None:
        is_shown = self._preferences.sidebar_when_narrow if self._is_narrow else self._preferences.sidebar
        is_shown |= self._is_finding
        self.setVisible(is_shown)
        self.rail.setVisible(not is_shown)
        self._actions["sidebar"].setChecked(is_shown)
        self._actions["hide_read_feeds"].setChecked(self._preferences.hide_read_feeds)

    def _narrow_to(self, text: str) -> None:
        self._tree.narrow_to(text)
        self.nothing_found.setVisible(not self._tree.first_match())

    def _enter_matches(self) -> None:
        if source := self._tree.first_match():
            self._open(source)
            self._tree.setFocus()

    def _open_first_match(self) -> None:
        if self.find_box.text().strip() and self._tree.first_match():
            self._enter_matches()
            self._stop_finding()

    def _stop_finding(self) -> None:
        self.find_box.clear()
        self._tree.setFocus()
        self._is_finding = False
        self._follow_preferences()
        if self.isHidden():
            self.focus_left.emit()

    @command("sidebar", Group.VIEW_SIDEBAR, lambda: tr("Sidebar"), "Ctrl+B", checkable=True)
    def _set_shown(self, shown: bool) -> None:
        self._is_finding = False
        if self._is_narrow:
            self._preferences.sidebar_when_narrow = shown
        else:
            self._preferences.sidebar = shown
        self._follow_preferences()

    @command("hide_read_feeds", Group.VIEW_SIDEBAR, lambda: tr("Hide read feeds"), checkable=True)
    def _hide_read_feeds(self, on: bool) -> None:
        self._preferences.hide_read_feeds = on

    @command("collapse_all", Group.VIEW_SIDEBAR, lambda: tr("Collapse all folders"))
    def _collapse_all(self) -> None:
        self._tree.set_all_collapsed(True)

    @command("expand_all", Group.VIEW_SIDEBAR, lambda: tr("Expand all folders"))
    def _expand_all(self) -> None:
        self._tree.set_all_collapsed(False)

    @command("find_feed", Group.GO_SOURCE, lambda: tr("Find a feed"), "Ctrl+K")
    def _find_feed(self) -> None:
        self._is_finding |= self.isHidden()
        self._follow_preferences()
        self.find_box.setFocus()
        self.find_box.selectAll()
