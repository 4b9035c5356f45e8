"""Pictures of every window, of the demo or of a library: python -m tests.screenshots FOLDER [options]"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication

from reader.library import Library
from reader.library.demo import fill_demo
from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Field, Group, Operator, Rule
from ui.automation.editors import edit
from ui.state.app_state import AppState
from ui.state.preferences import Preferences
from ui.text.language import apply_language
from ui.window.main_window import MainWindow


def settle(state):
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.4:
        QApplication.processEvents()
        time.sleep(0.005)
        if state.tasks.expected:
            quiet_since = time.monotonic()


def tour(window):
    """Yields each window's name and widget."""
    state, commands, dialog = window.state, window.commands, QApplication.activeModalWidget
    rows = window.middle.list.articles.rows
    if not rows:
        yield "welcome", window
        return
    window.middle.list.pick(max(range(min(8, len(rows))), key=lambda number: rows[number].copies))
    yield "reading", window
    for page in ("filters", "rules", "statistics"):
        commands[page].trigger()
        yield page, window
    commands["log"].trigger()
    settle(state)
    window.log.list.selectRow(1)
    yield "log", window.log
    window.log.close()

    duplicates = next(each for each in state.catalog.filters.values() if isinstance(each, DuplicateFilter))
    either = Group((Condition(Field.TITLE, value="the"), Condition(Field.URL, Operator.REGEX, "/sport/")), False)
    conditions = Group((Condition(value="first"), either))
    for name, automation in (
        ("filter-editor", replace(duplicates, precision=type(duplicates.precision).LOOSE)),
        ("content-filter", ContentFilter(conditions=conditions)),
        ("rule", Rule(conditions=Group((Condition(value="night"),)), star=True)),
    ):
        yield name, edit(window, state, automation)
        dialog().reject()
    window.tree.select(next(iter(state.catalog.feeds.values())).source)
    commands["properties"].trigger()
    yield "properties", dialog()
    dialog().tabs.setCurrentIndex(1)
    yield "automation", dialog()
    dialog().automation.switch.click()
    yield "advanced", dialog()
    dialog().reject()
    for name in ("add_feed", "add_monitor", "health", "preferences", "keys", "restore"):
        commands[name].trigger()
        yield name.replace("_", "-"), dialog()
        dialog().reject()
    state.preferences.compact = True
    window.middle.everywhere.choose(True)
    window.middle.search.setText("the")
    yield "search", window


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--theme", default="light")
    parser.add_argument("--language", default="en")
    parser.add_argument("--height", type=int, default=720)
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
            settle(state)
            widget.grab().save(str(options.folder / f"{name}.png"))
        window.close()
        state.close()
    app.shutdown()


if __name__ == "__main__":
    main()
