"""What the window remembers, in window.ini beside the library."""

import json
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, QSettings, Signal

from reader.library.data_folder import private_file
from reader.model.subscriptions import Source, SourceKind

T = TypeVar("T")

FOLDED_BY_DEFAULT = set(SourceKind) - {SourceKind.FEED, SourceKind.STARRED, SourceKind.TAG, SourceKind.RECENT}
SWITCHES = ("oldest_first", "unread_only", "folded")


class Layout(StrEnum):
    LIST = "list"
    COMPACT = "compact"
    CARDS = "cards"


@dataclass(frozen=True, slots=True)
class ListOptions:
    """How one source's articles are listed."""

    layout: Layout
    oldest_first: bool
    unread_only: bool
    folded: bool


def source_key(source: Source) -> str:
    return f"{source.kind}:{source.id}"


def source_from_key(key: str) -> Source:
    """The source that `source_key` named; the Newsfeed if the text names none."""
    kind, _, id = key.partition(":")
    return Source(SourceKind(kind), int(id)) if kind in set(SourceKind) and id.isdecimal() else Source()


class Preference(Generic[T]):
    """One value, stored as JSON under its attribute's name. A damaged one reads as the default."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, preferences: "Preferences", owner: type) -> T:
        if (stored := preferences.file.value(self._name)) is None:
            return self._default
        try:
            value: T = json.loads(str(stored))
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
    read_on_scroll = Preference(False)
    hide_read_feeds = Preference(False)
    fold_searches = Preference(False)
    remote_images = Preference(True)
    tray = Preference(False)
    zoom = Preference(0)
    article_font = Preference("")  # a family; empty for the system's
    line_width = Preference(40)  # of an article, in ems; 0 for the whole pane
    sidebar = Preference(True)
    sidebar_when_narrow = Preference(False)
    keys = Preference(dict[str, str]())  # by command, where they differ from the defaults

    # What a source starts with, and then what was chosen for each, by source_key.
    compact = Preference(False)
    oldest_first = Preference(False)
    unread_only = Preference(False)
    lists = Preference(dict[str, dict[str, object]]())

    geometry = Preference("")
    pane_widths = Preference(list[int]())  # of the sidebar and the list
    collapsed = Preference(list[int]())
    source = Preference("newsfeed:0")
    article = Preference(0)

    def __init__(self, directory: Path) -> None:
        super().__init__()
        self.file = QSettings(str(private_file(directory / "window.ini")), QSettings.Format.IniFormat)

    def list_options(self, source: Source) -> ListOptions:
        layout = Layout.COMPACT if self.compact else Layout.LIST
        options = ListOptions(layout, self.oldest_first, self.unread_only, source.kind in FOLDED_BY_DEFAULT)
        chosen = self._chosen_for(source)
        if chosen.get("layout") in list(Layout):
            options = replace(options, layout=Layout(str(chosen["layout"])))
        switches: dict[str, Any] = {name: chosen[name] for name in SWITCHES if isinstance(chosen.get(name), bool)}
        return replace(options, **switches)

    def set_list_options(self, source: Source, **choices: Layout | bool) -> None:
        """Remember fields of ListOptions for one source. `changed` then reports "lists"."""
        self.lists = self.lists | {source_key(source): self._chosen_for(source) | choices}

    def _chosen_for(self, source: Source) -> dict[str, object]:
        chosen = self.lists.get(source_key(source))
        return chosen if isinstance(chosen, dict) else {}
