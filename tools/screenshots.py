"""Takes pictures of the windows, showing the demo or a library.

Without a folder, it renews the docs' pictures, which are taken with QT_SCALE_FACTOR=2 on a screen of 3200 by 2000.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QApplication, QDialog, QWidget

from reader.library import Library
from reader.library.demo import fill_demo
from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Field, Group, Operator, Precision, Rule
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from ui.automation.editors import edit
from ui.automation.suggestion import suggested_filter
from ui.dialogs.properties import PropertiesDialog
from ui.state.app_state import AppState
from ui.state.preferences import Preferences
from ui.text.language import apply_language
from ui.window.main_window import MainWindow

D = TypeVar("D", bound=QDialog)
Stops = Iterator[tuple[str, QWidget]]  # each picture's name, and what to take it of

DOCS = Path(__file__).parent.parent / "docs" / "images"
IN_DOCS = ("top-stories", "reading", "automation", "log")
DARK_IN_DOCS = ("log",)
QUIET_SECONDS = 0.4


def settle(state: AppState) -> None:
    """Wait until the window has had nothing to do for a moment."""
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < QUIET_SECONDS:
        QApplication.processEvents()
        time.sleep(0.005)
        if state.tasks.expected:
            quiet_since = time.monotonic()


def _open_dialog(kind: type[D]) -> D:
    dialog = QApplication.activeModalWidget()
    if not isinstance(dialog, kind):
        raise LookupError(f"no {kind.__name__} is open")
    return dialog


def _reading(window: MainWindow) -> Stops:
    window.tree.select(Source(SourceKind.TOP))
    yield "top-stories", window
    window.tree.select(NEWSFEED)
    settle(window.state)
    window.middle.list.pick(0)
    yield "reading", window
    for layout in ("compact", "cards"):
        window.commands[layout].trigger()
        yield layout, window
    window.commands["roomy"].trigger()
    size = window.size()
    window.resize(900, 600)
    yield "narrow", window
    window.resize(size)


def _automate_pages(window: MainWindow) -> Stops:
    for page in ("filters", "rules", "statistics"):
        window.commands[page].trigger()
        yield page, window
    window.commands["log"].trigger()
    settle(window.state)
    if log := window.log:
        log.list.selectRow(1)
        yield "log", log
        log.close()


def _editors(window: MainWindow) -> Stops:
    saved = (each for each in window.state.catalog.filters.values() if isinstance(each, DuplicateFilter))
    either = Group((Condition(Field.TITLE, value="the"), Condition(Field.URL, Operator.REGEX, "/sport/")), False)
    editors: dict[str, DuplicateFilter | ContentFilter | Rule] = {
        "filter-editor": replace(next(saved, suggested_filter()), precision=Precision.LOOSE),
        "content-filter": ContentFilter(conditions=Group((Condition(value="first"), either))),
        "rule": Rule(conditions=Group((Condition(value="night"),)), star=True),
    }
    for name, automation in editors.items():
        dialog = edit(window, window.state, automation)
        yield name, dialog
        dialog.reject()


def _properties(window: MainWindow) -> Stops:
    feeds = window.state.catalog.feeds
    repeating = [each.feed_id for each in window.state.library.log.statistics().repetitions]
    window.tree.select(feeds[[*repeating, *feeds][0]].source)
    window.commands["properties"].trigger()
    dialog = _open_dialog(PropertiesDialog)
    yield "properties", dialog
    dialog.tabs.setCurrentIndex(1)
    yield "feed-automation", dialog
    dialog.reject()
    window.tree.select(NEWSFEED)
    window.commands["properties"].trigger()
    yield "automation", _open_dialog(PropertiesDialog)
    _open_dialog(PropertiesDialog).reject()


def tour(window: MainWindow) -> Stops:
    """Opens each page and dialog in turn."""
    if not window.state.catalog.feeds:
        yield "welcome", window
        return
    for part in (_reading, _automate_pages, _editors, _properties):
        yield from part(window)
    for name in ("add_feed", "add_account", "add_monitor", "health", "preferences", "keys", "restore"):
        window.commands[name].trigger()
        yield name.replace("_", "-"), _open_dialog(QDialog)
        _open_dialog(QDialog).reject()
    window.middle.search.setText("the")
    yield "search", window


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=DOCS)
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--theme", default="light")
    parser.add_argument("--language", default="en")
    parser.add_argument("--height", type=int, default=950)
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    app = QApplication([])
    apply_language(options.language)
    with tempfile.TemporaryDirectory() as scratch, Library(options.data_dir or Path(scratch)) as library:
        preferences = Preferences(Path(scratch))
        preferences.theme, preferences.remote_images = options.theme, not options.data_dir
        state = AppState(library, preferences)
        if not options.data_dir:
            fill_demo(library)
        window = MainWindow(state)
        window.resize(1280, options.height)
        window.show()
        if not options.data_dir:
            window.refresher.refresh()
        settle(state)
        for name, widget in tour(window):
            if options.folder != DOCS or name in IN_DOCS:
                preferences.theme = "dark" if options.folder == DOCS and name in DARK_IN_DOCS else options.theme
                settle(state)
                widget.grab().save(str(options.folder / f"{name}.png"))
        window.close()
        state.close()
    app.shutdown()


if __name__ == "__main__":
    main()
