"""The window's commands. Each is declared on its handler, and feeds the menus, the keys and the list of keys.

    @command("health", Group.FEED_DETAILS, lambda: tr("Feed health…"))
    def _show_health(self) -> None: ...

`Actions.register(owner)` then connects every command that an object declares.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from ui.state.preferences import Preferences
from ui.style.widgets import tooltip
from ui.window.menus import ON_ARTICLES, Group, menus

Standard = QKeySequence.StandardKey
Handler = TypeVar("Handler", bound=Callable[..., object])

# On macOS these move to the application menu; Qt must not guess others from their words.
MENU_ROLES = {
    "quit": QAction.MenuRole.QuitRole,
    "preferences": QAction.MenuRole.PreferencesRole,
    "about": QAction.MenuRole.AboutRole,
}


@dataclass(frozen=True, slots=True)
class Command:
    name: str  # window.ini holds the user's keys by it, so it never changes
    group: Group
    translate: Callable[[], str]  # called later, because the language is chosen after the modules are imported
    key: str | Standard = ""
    checkable: bool = False

    @property
    def text(self) -> str:
        return self.translate()

    def default_keys(self) -> list[QKeySequence]:
        if isinstance(self.key, str):
            return [QKeySequence(self.key)] if self.key else []
        standard = QKeySequence.keyBindings(self.key)
        unshifted = [QKeySequence("Ctrl+=")] if self.key is Standard.ZoomIn else []  # plus often needs Shift
        return standard + [sequence for sequence in unshifted if sequence not in standard]

    def keys(self, chosen: dict[str, str]) -> list[QKeySequence]:
        """The keys in force. A default gives way when the user has chosen that key for another command."""
        if self.name in chosen:
            return [QKeySequence(chosen[self.name])] if chosen[self.name] else []
        taken = [QKeySequence(key) for key in chosen.values()]
        return [sequence for sequence in self.default_keys() if sequence not in taken]


def command(
    name: str, group: Group, text: Callable[[], str], key: str | Standard = "", checkable: bool = False
) -> Callable[[Handler], Handler]:
    """Declare a method as a command's handler. It takes no argument or, if checkable, the new state."""

    def declare(handler: Handler) -> Handler:
        vars(handler)["command"] = Command(name, group, text, key, checkable)
        return handler

    return declare


class Actions:
    """The QActions of all commands, by name. One may be asked for before its handler is registered."""

    def __init__(self, window: QMainWindow, preferences: Preferences) -> None:
        self._window = window
        self._preferences = preferences
        self._actions: dict[str, QAction] = {}
        self._disabled: dict[str, str | None] = {}  # the reason, or None once enabled again
        self._shows_articles = True
        self._group_ends: dict[Group, tuple[QMenu, QAction]] = {}
        self.declared: dict[str, Command] = {}
        for title, groups in menus().items():
            menu = window.menuBar().addMenu(title)
            menu.setToolTipsVisible(True)
            self._group_ends |= {group: (menu, menu.addSeparator()) for group in groups}
        preferences.changed.connect(self._follow_keys)

    def __getitem__(self, name: str) -> QAction:
        if name not in self._actions:
            self._actions[name] = QAction(self._window)
        return self._actions[name]

    @property
    def undeclared(self) -> set[str]:
        """Names that were asked for and that no handler declares."""
        return self._actions.keys() - self.declared.keys()

    def register(self, owner: object) -> None:
        """Connect the commands that an object's class declares. They join their groups in the order written."""
        for attribute, member in vars(type(owner)).items():
            if isinstance(declared := getattr(member, "command", None), Command):
                self.add(declared, getattr(owner, attribute))

    def add(self, declared: Command, handler: Callable[..., object]) -> None:
        if declared.name in self.declared:
            raise ValueError(f"two handlers declare the command {declared.name}")
        self.declared[declared.name] = declared
        action = self[declared.name]
        action.setText(declared.text)
        action.setMenuRole(MENU_ROLES.get(declared.name, QAction.MenuRole.NoRole))
        action.setCheckable(declared.checkable)
        action.setShortcuts(declared.keys(self._preferences.keys))
        action.triggered.connect(lambda on=False: handler(on) if declared.checkable else handler())
        menu, end = self._group_ends[declared.group]
        menu.insertAction(end, action)
        self._update_enabled(declared.name)

    def lend(self, window: QWidget, **handlers: Callable[[], object]) -> None:
        """Give these commands' keys a meaning in another window."""
        for name, handler in handlers.items():
            shortcut = QShortcut(window)
            shortcut.setKeys(self[name].shortcuts())
            shortcut.activated.connect(handler)

    def enable(self, enabled: bool, *names: str, reason: str = "") -> None:
        """Enable or disable commands. The reason for a disabled one is its tooltip in menus."""
        for name in names:
            action, why_not = self[name], None if enabled else reason
            if self._disabled.get(name) != why_not:
                self._disabled[name] = why_not
                action.setToolTip("" if enabled else tooltip(reason))
                self._update_enabled(name)

    def set_shows_articles(self, shows: bool) -> None:
        """Commands on articles rest while another page covers the list."""
        if shows != self._shows_articles:
            self._shows_articles = shows
            for name in self.declared:
                self._update_enabled(name)

    def fill(self, menu: QMenu, *names: str) -> QMenu:
        """Add commands to a menu. An empty name is a separator."""
        menu.setToolTipsVisible(True)
        for name in names:
            menu.addAction(self[name] if name else menu.addSeparator())
        return menu

    def key(self, name: str) -> str:
        return self[name].shortcut().toString(QKeySequence.SequenceFormat.NativeText)

    def _update_enabled(self, name: str) -> None:
        rests = not self._shows_articles and name in self.declared and self.declared[name].group in ON_ARTICLES
        self[name].setEnabled(self._disabled.get(name) is None and not rests)

    def _follow_keys(self, preference: str) -> None:
        if preference == "keys":
            chosen = self._preferences.keys
            for name, declared in self.declared.items():
                self[name].setShortcuts(declared.keys(chosen))
