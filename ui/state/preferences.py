"""What the window remembers, in window.ini beside the library."""

import json
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QSettings, Signal

T = TypeVar("T")


class Preference(Generic[T]):
    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, preferences: "Preferences", owner: type) -> T:
        try:
            value: T = json.loads(str(preferences.file.value(self._name)))
        except ValueError:
            return self._default
        return value if type(value) is type(self._default) else self._default

    def __set__(self, preferences: "Preferences", value: T) -> None:
        if value != self.__get__(preferences, Preferences):
            preferences.file.setValue(self._name, json.dumps(value))
            preferences.changed.emit(self._name)


class Preferences(QObject):
    changed = Signal(str)

    theme = Preference("system")
    language = Preference("system")
    compact = Preference(False)
    oldest_first = Preference(False)
    unread_only = Preference(False)
    read_on_scroll = Preference(False)
    hide_read_feeds = Preference(False)
    remote_images = Preference(True)
    tray = Preference(False)
    zoom = Preference(0)
    keys = Preference(dict[str, str]())  # by command, where they differ from the defaults

    geometry = Preference("")
    pane_widths = Preference([250, 400, 630])
    collapsed = Preference(list[int]())
    source = Preference("newsfeed:0")
    article = Preference(0)

    def __init__(self, directory: Path) -> None:
        super().__init__()
        self.file = QSettings(str(directory / "window.ini"), QSettings.Format.IniFormat)
