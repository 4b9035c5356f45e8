"""Preferences, and the list of keys, where each can be changed."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit, QLineEdit, QTabWidget, QWidget

from reader.messages import LANGUAGES, tr
from ui.dialogs.feed_settings import interval_options, retention_options
from ui.dialogs.prompts import Dialog, tell
from ui.state.app_state import AppState
from ui.style.controls import Choice
from ui.style.layout import STRETCH, boxed, column, row
from ui.style.widgets import align_labels, button, check_box, label, scrolling, section
from ui.window.actions import Command


def _first(keys: list[QKeySequence]) -> str:
    return keys[0].toString() if keys else ""


def default_key(command: Command) -> str:
    return _first(command.default_keys())


class _KeyEdit(QKeySequenceEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            event.ignore()  # it closes the dialog
        else:
            super().keyPressEvent(event)


class KeysTab(QWidget):
    def __init__(self, commands: list[Command], keys: dict[str, str]) -> None:
        super().__init__()
        # The single keys for reading come first, and commands without a key last.
        self._commands = sorted(
            commands,
            key=lambda command: (not command.key, "Ctrl" in default_key(command), len(default_key(command)) > 1),
        )
        self.edits: dict[str, QKeySequenceEdit] = {}
        lines = []
        for command in self._commands:
            edit = self.edits[command.name] = _KeyEdit(QKeySequence(_first(command.keys(keys))))
            edit.setMaximumSequenceLength(1)
            edit.setClearButtonEnabled(True)
            edit.setAccessibleName(command.text)
            edit.setFixedWidth(170)
            cast(QLineEdit, edit.findChild(QLineEdit)).setPlaceholderText(tr("No key"))
            lines.append(row(label(command.text.rstrip("…")), STRETCH, edit))
        self.defaults = button(tr("Restore defaults"), self._reset, "link")
        hint = row(label(tr("Click a key to change it."), "muted"), STRETCH, self.defaults)
        self.setLayout(
            column(hint, scrolling(boxed(column(*lines, spacing=4, margin=(0, 0, 8, 0)))), margin=(0, 10, 0, 0))
        )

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


def _font_options() -> dict[str, str]:
    families = (name for name in QFontDatabase.families() if not QFontDatabase.isPrivateFamily(name))
    return {"": tr("As the system")} | {name: name for name in families}


def _line_width_options() -> dict[int, str]:
    """By width in ems."""
    return {32: tr("Narrow"), 40: tr("Medium"), 52: tr("Wide"), 0: tr("As wide as the pane")}


class PreferencesDialog(Dialog):
    def __init__(self, parent: QWidget, state: AppState, commands: list[Command], on_keys: bool = False) -> None:
        super().__init__(parent, tr("Preferences"), tr("Save"))
        self._state = state
        preferences, settings = state.preferences, state.catalog.settings
        themes = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
        self.choices: dict[str, Choice[Any]] = {
            "theme": Choice(tr("Theme"), themes, preferences.theme),
            "language": Choice(tr("Language"), {"system": tr("As the system")} | LANGUAGES, preferences.language),
            "article_font": Choice(tr("Font"), _font_options(), preferences.article_font),
            "line_width": Choice(tr("Line width"), _line_width_options(), preferences.line_width),
        }
        self.choices["article_font"].narrow()
        self.interval = Choice(tr("Check every"), interval_options(), settings.interval)
        self.retention = Choice(tr("Keep read articles"), retention_options(), settings.retention_days)
        self.flags = {
            name: check_box(text, getattr(preferences, name))
            for name, text in (
                ("read_on_scroll", tr("Mark articles as read when scrolled past")),
                ("remote_images", tr("Load images from the web")),
                ("tray", tr("Show a tray icon with the unread count")),
            )
        }
        self.keys = KeysTab(commands, preferences.keys)
        self.tabs = QTabWidget()
        self.tabs.addTab(scrolling(self._general()), tr("General"))
        self.tabs.addTab(self.keys, tr("Keyboard shortcuts"))
        self.tabs.setCurrentIndex(on_keys)
        self.fill(self.tabs, width=680, height=540)

    def _general(self) -> QWidget:
        def fields(*controls: QWidget) -> list[tuple[str, QWidget]]:
            return [(control.accessibleName(), control) for control in controls]

        choices, flags = self.choices, self.flags
        kept = (
            tr("Unread, starred and tagged articles are always kept."),
            tr("A shorter time takes effect after a week."),
        )
        reading = choices["article_font"], choices["line_width"], flags["remote_images"], flags["read_on_scroll"]
        sections = (
            section(tr("Window"), *fields(choices["theme"], choices["language"], flags["tray"])),
            section(tr("Articles"), *fields(*reading)),
            section(tr("Feeds"), *fields(self.interval, self.retention, label("\n".join(kept), "small"))),
        )
        page = boxed(column(*sections, STRETCH, spacing=20, margin=(0, 16, 0, 0)))
        align_labels(page)
        return page

    def submit(self) -> None:
        if clash := self.keys.clash():
            self.show_error(clash)
            return
        preferences = self._state.preferences
        needs_restart = self.choices["language"].value() != preferences.language
        self.accept()
        for name, choice in self.choices.items():
            setattr(preferences, name, choice.value())
        for name, box in self.flags.items():
            setattr(preferences, name, box.isChecked())
        preferences.keys = self.keys.changed_keys()
        settings = replace(
            self._state.catalog.settings, interval=self.interval.value(), retention_days=self.retention.value()
        )
        self._state.write(partial(self._state.library.save_settings, settings))
        if needs_restart:
            tell(self.parentWidget(), tr("The language changes the next time Winnow starts."))
