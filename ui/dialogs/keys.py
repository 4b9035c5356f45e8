"""The list of keyboard shortcuts, where each can be changed."""

from collections import Counter
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QLineEdit, QWidget

from reader.messages import tr
from reader.text import without_accents
from ui.style.layout import STRETCH, Member, boxed, column, row
from ui.style.widgets import button, heading, label, scrolling, search_box
from ui.window.actions import Command
from ui.window.menus import Group, menus


def _first(keys: list[QKeySequence]) -> str:
    return keys[0].toString() if keys else ""


def default_key(command: Command) -> str:
    return _first(command.default_keys())


def _menus_for_reading_first() -> list[tuple[str, list[Group]]]:
    return sorted(
        menus().items(), key=lambda menu: (Group.GO_ARTICLE not in menu[1], Group.ARTICLE_MARK not in menu[1])
    )


class _KeyEdit(QKeySequenceEdit):
    def __init__(self, command: Command, chosen: dict[str, str]) -> None:
        super().__init__(QKeySequence(_first(command.keys(chosen))))
        self.setMaximumSequenceLength(1)
        self.setClearButtonEnabled(True)
        self.setAccessibleName(command.text)
        self.setFixedWidth(170)
        cast(QLineEdit, self.findChild(QLineEdit)).setPlaceholderText(tr("No key"))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            event.ignore()  # it closes the dialog
        else:
            super().keyPressEvent(event)


class KeysTab(QWidget):
    def __init__(self, commands: list[Command], keys: dict[str, str]) -> None:
        super().__init__()
        self._commands = commands
        self.edits = {command.name: _KeyEdit(command, keys) for command in commands}
        self.lines = {
            each.name: boxed(row(label(each.text.rstrip("…")), STRETCH, self.edits[each.name])) for each in commands
        }
        self._sections: dict[QWidget, list[Command]] = {}  # by heading
        lines: list[Member] = []
        for title, groups in _menus_for_reading_first():
            listed = [command for group in groups for command in commands if command.group is group]
            name = heading(title.replace("&", ""), 1.05)
            name.setContentsMargins(0, 8, 0, 0)
            self._sections[name] = listed
            lines += [name, *(self.lines[each.name] for each in listed)]
        self.search = search_box(tr("Find a command"))
        self.search.textChanged.connect(self._narrow_to)
        self.defaults = button(tr("Restore defaults"), self._reset, "link")
        hint = row((self.search, 1), 4, label(tr("Click a key to change it."), "muted"), self.defaults)
        self.setLayout(column(hint, scrolling(boxed(column(*lines, STRETCH, spacing=4))), margin=(0, 10, 0, 0)))

    def _narrow_to(self, text: str) -> None:
        """List the commands whose names hold every word typed."""
        wanted = without_accents(text.casefold()).split()
        for name, commands in self._sections.items():
            for each in commands:
                self.lines[each.name].setVisible(all(word in without_accents(each.text.casefold()) for word in wanted))
            name.setVisible(not all(self.lines[each.name].isHidden() for each in commands))

    def _reset(self) -> None:
        for command in self._commands:
            self.edits[command.name].setKeySequence(QKeySequence(default_key(command)))

    def changed_keys(self) -> dict[str, str]:
        typed = ((command, self.edits[command.name].keySequence().toString()) for command in self._commands)
        return {command.name: key for command, key in typed if key != default_key(command)}

    def clash(self) -> str:
        keys = {command.text: self.edits[command.name].keySequence().toString() for command in self._commands}
        for key, uses in Counter(filter(None, keys.values())).items():
            if uses > 1:
                names = ", ".join(text for text, its_key in keys.items() if its_key == key)
                return tr("{key} is given to several commands: {names}.", key=key, names=names)
        return ""
