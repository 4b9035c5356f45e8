"""The Preferences dialog."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QTabWidget, QWidget

from reader.messages import LANGUAGES, tr
from ui.article_view.browser import ZOOM_FACTOR, ZOOM_STEPS
from ui.dialogs.feed_settings import interval_options, retention_options
from ui.dialogs.keys import KeysTab
from ui.dialogs.prompts import Dialog, tell
from ui.state.app_state import AppState
from ui.style.controls import Choice
from ui.style.layout import STRETCH, boxed, column
from ui.style.widgets import align_labels, check_box, label, scrolling, section
from ui.window.actions import Command


def _font_options() -> dict[str, str]:
    families = (name for name in QFontDatabase.families() if not QFontDatabase.isPrivateFamily(name))
    return {"": tr("As the system")} | {name: name for name in families}


def _size_options() -> dict[int, str]:
    """By step of zoom."""
    return {step: tr("{n}%", n=round(100 * ZOOM_FACTOR**step)) for step in ZOOM_STEPS}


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
            "zoom": Choice(tr("Text size"), _size_options(), preferences.zoom),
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
        self.fill(self.tabs, width=680, height=580)

    def _general(self) -> QWidget:
        def fields(*controls: QWidget) -> list[tuple[str, QWidget]]:
            return [(control.accessibleName(), control) for control in controls]

        choices, flags = self.choices, self.flags
        kept = (
            tr("Unread, starred and tagged articles are always kept."),
            tr("A shorter time takes effect after a week."),
        )
        text = choices["article_font"], choices["zoom"], choices["line_width"]
        sections = (
            section(tr("Window"), *fields(choices["theme"], choices["language"], flags["tray"])),
            section(tr("Articles"), *fields(*text, flags["remote_images"], flags["read_on_scroll"])),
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
