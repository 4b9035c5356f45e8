"""The life of the window: open the library, run, and close."""

import gc
import os
import signal
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from reader import program
from reader.library.demo import fill_demo
from reader.memory import return_large_blocks
from reader.messages import tr
from ui.cli.output import complain
from ui.desktop.crashes import report_errors
from ui.desktop.single_instance import SingleInstance
from ui.desktop.tray import come_forward
from ui.dialogs.prompts import tell
from ui.state.app_state import AppState
from ui.state.preferences import Preferences
from ui.style.icons import application_icon
from ui.style.theme import application, apply_theme
from ui.text.language import apply_language
from ui.window.main_window import MainWindow
from ui.window.opening import open_library

FIRST_REFRESH_MILLISECONDS = 300


def close_state(state: AppState) -> bool:
    """Finish the user's last changes. Returns whether all were saved, and says so if not."""
    causes = list(dict.fromkeys(str(error) for error in state.close()))
    if causes:
        sentence = tr("Your last changes could not be saved.")
        complain(" ".join([sentence, *causes]))
        tell(None, sentence, causes).exec()
    return not causes


def run(directory: Path | None) -> int:
    """Show the window until it is closed, and return the exit status. Without a directory, opens the demo."""
    app = application() or QApplication(["winnow"])
    program.restore_system_environment()
    return_large_blocks()
    app.setApplicationName("Winnow")
    app.setDesktopFileName("winnow")
    app.setWindowIcon(application_icon())
    with ExitStack() as stack:
        home = directory or Path(
            stack.enter_context(TemporaryDirectory(prefix="winnow-demo-", ignore_cleanup_errors=True))
        )
        preferences = Preferences(home)
        apply_language(preferences.language)
        apply_theme(preferences.theme)
        library = open_library(home)
        if library is None:
            return 1
        stack.enter_context(library)
        instance = SingleInstance(home)
        if not instance.claim():
            return 0
        stack.callback(instance.release)
        stack.callback(report_errors(home).close)
        if directory is None:
            fill_demo(library)
        state = AppState(library, preferences)
        stack.callback(state.close)
        window = MainWindow(state)
        if directory is None:
            window.setWindowTitle(tr("Winnow – demo"))
        instance.called.connect(partial(come_forward, window))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: app.quit())
        window.show_when_filled()
        QTimer.singleShot(FIRST_REFRESH_MILLISECONDS, window, window.prepare)
        QTimer.singleShot(FIRST_REFRESH_MILLISECONDS, window, window.refresher.start)
        gc.freeze()  # what start-up made lives as long as the window, so collections can skip it
        app.exec()
        instance.release()  # the last changes may take long, and a new window need not wait for them
        status = 0 if close_state(state) else 1
    if state.tasks.is_running:  # Python would wait for pictures that are still downloading
        os._exit(status)
    return status
