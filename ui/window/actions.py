"""One registry of commands, which feeds the menus, the keys and the list of keys."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from reader.messages import tr
from ui.state.preferences import Preferences

Standard = QKeySequence.StandardKey


class Command(NamedTuple):
    name: str
    text: str
    key: str | Standard = ""
    toggles: str = ""  # the preference that it switches


def menus() -> dict[str, list[list[Command]]]:
    """Each menu as groups of commands."""
    return {
        tr("&File"): [
            [
                Command("add_feed", tr("Add feed…"), Standard.New),
                Command("add_folder", tr("New folder…"), "Ctrl+Shift+N"),
            ],
            [Command("import_opml", tr("Import OPML…")), Command("export_opml", tr("Export OPML…"))],
            [Command("restore", tr("Restore a backup…")), Command("add_launcher", tr("Add to the applications menu"))],
            [Command("quit", tr("Quit"), "Ctrl+Q")],
        ],
        tr("&Edit"): [
            [Command("undo", tr("Undo"), Standard.Undo)],
            [Command("search", tr("Search articles"), "/"), Command("find", tr("Find in article"), Standard.Find)],
            [Command("preferences", tr("Preferences…"), "Ctrl+,")],
        ],
        tr("&View"): [
            [
                Command("unread_only", tr("Unread articles only"), "U", "unread_only"),
                Command("oldest_first", tr("Oldest first"), "", "oldest_first"),
                Command("compact", tr("Compact list"), "", "compact"),
                Command("hide_read_feeds", tr("Hide read feeds"), "", "hide_read_feeds"),
            ],
            [
                Command("zoom_in", tr("Zoom in"), Standard.ZoomIn),
                Command("zoom_out", tr("Zoom out"), Standard.ZoomOut),
                Command("zoom_reset", tr("Actual size"), "Ctrl+0"),
            ],
        ],
        tr("&Go"): [
            [
                Command("next", tr("Next article"), "J"),
                Command("previous", tr("Previous article"), "K"),
                Command("next_unread", tr("Next unread"), "N"),
                Command("advance", tr("Scroll, then next unread"), "Space"),
            ],
            [
                Command("next_source", tr("Next feed"), "Shift+J"),
                Command("previous_source", tr("Previous feed"), "Shift+K"),
            ],
        ],
        tr("Fee&ds"): [
            [
                Command("refresh_all", tr("Refresh all"), "R"),
                Command("refresh", tr("Refresh selected"), "Shift+R"),
                Command("cancel_refresh", tr("Cancel refresh")),
            ],
            [
                Command("rename", tr("Rename…"), "F2"),
                Command("move", tr("Move to folder…")),
                Command("move_up", tr("Move up"), "Alt+Up"),
                Command("move_down", tr("Move down"), "Alt+Down"),
                Command("remove", tr("Remove")),
            ],
            [Command("properties", tr("Properties…"), "Ctrl+I"), Command("health", tr("Feed health…"))],
        ],
        tr("A&rticle"): [
            [
                Command("toggle_read", tr("Mark as read or unread"), "M"),
                Command("toggle_star", tr("Star or unstar"), "S"),
                Command("tag", tr("Tags…"), "T"),
            ],
            [
                Command("open", tr("Open in browser"), "V"),
                Command("full_text", tr("Full text"), "F"),
                Command("copy_link", tr("Copy link"), "Ctrl+Shift+C"),
            ],
            [
                Command("mark_all", tr("Mark all as read"), "Shift+A"),
                Command("mark_above", tr("Mark above as read")),
                Command("mark_older", tr("Mark older as read")),
            ],
        ],
        tr("&Automate"): [
            [
                Command("filters", tr("Filters"), "Ctrl+1"),
                Command("rules", tr("Rules"), "Ctrl+2"),
                Command("statistics", tr("Statistics"), "Ctrl+3"),
                Command("log", tr("View log"), "Ctrl+L"),
            ],
            [Command("add_monitor", tr("New monitoring feed…"))],
            [
                Command("import_automation", tr("Import filters and rules…")),
                Command("export_automation", tr("Export filters and rules…")),
            ],
        ],
        tr("&Help"): [[Command("keys", tr("Keyboard shortcuts"), "?"), Command("about", tr("About Winnow"))]],
    }


def default_key(command: Command) -> str:
    return QKeySequence(command.key).toString()


class Actions:
    def __init__(self, window: QMainWindow, preferences: Preferences) -> None:
        self._preferences = preferences
        self._actions: dict[str, QAction] = {}
        self.commands: list[Command] = []
        # On macOS these move to the application menu; Qt must not guess others from their words.
        roles = {"quit": "QuitRole", "preferences": "PreferencesRole", "about": "AboutRole"}
        for title, groups in menus().items():
            menu = window.menuBar().addMenu(title)
            for group in groups:
                menu.addSeparator()
                for command in group:
                    action = self._actions[command.name] = QAction(command.text, window)
                    action.setMenuRole(getattr(QAction.MenuRole, roles.get(command.name, "NoRole")))
                    menu.addAction(action)
                    self.commands.append(command)
                    if command.toggles:
                        action.setCheckable(True)
                        action.triggered.connect(lambda on=False, c=command: setattr(preferences, c.toggles, on))
        self._follow("keys")
        preferences.changed.connect(self._follow)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind(self, **handlers: Callable[[], object]) -> None:
        for name, handler in handlers.items():
            self._actions[name].triggered.connect(lambda _=False, handler=handler: handler())

    def lend(self, window: QWidget, **handlers: Callable[[], object]) -> None:
        """Give these commands' keys a meaning in another window."""
        for name, handler in handlers.items():
            shortcut = QShortcut(window)
            shortcut.setKeys(self._actions[name].shortcuts())
            shortcut.activated.connect(handler)

    def enable(self, enabled: bool, *names: str) -> None:
        for name in names:
            self._actions[name].setEnabled(enabled)

    def fill(self, menu: QMenu, *names: str) -> QMenu:
        """An empty name is a separator."""
        for name in names:
            menu.addAction(self._actions[name] if name else menu.addSeparator())
        return menu

    def key(self, name: str) -> str:
        return self._actions[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def _follow(self, preference: str) -> None:
        keys = self._preferences.keys
        for command in self.commands:
            action = self._actions[command.name]
            if command.toggles:
                action.setChecked(getattr(self._preferences, command.toggles))
            if preference == "keys":
                action.setShortcuts(_sequences(command, keys))


def _sequences(command: Command, keys: dict[str, str]) -> list[QKeySequence]:
    if command.name in keys or isinstance(command.key, str):
        return [QKeySequence(keys.get(command.name, command.key))]
    # Plus needs Shift on many keyboards.
    unshifted = [QKeySequence("Ctrl+=")] if command.key is Standard.ZoomIn else []
    standard = QKeySequence.keyBindings(command.key)
    return standard + [sequence for sequence in unshifted if sequence not in standard]
