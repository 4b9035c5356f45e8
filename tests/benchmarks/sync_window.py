"""An account's first sync in the real window: when articles can be read, and the longest that the window stalls."""

import sys
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from reader.library import Library
from tests.benchmarks.measuring import report, shown
from ui.state.app_state import AppState
from ui.state.preferences import Preferences
from ui.window.main_window import MainWindow


def longest(moments):
    return max(later - earlier for earlier, later in pairwise(moments))


def main(directory):
    app = QApplication([])
    with Library(directory) as library:
        state = AppState(library, Preferences(directory))
        window = MainWindow(state)
        window.resize(1280, 780)
        window.show()
        while state.tasks.expected:
            app.processEvents()
        ticks, work, readable, steps = [time.perf_counter()], [time.thread_time()], [], set()

        def tick():
            ticks.append(time.perf_counter())
            work.append(time.thread_time())
            if not readable and window.middle.list.model().rowCount():
                readable.append(ticks[-1] - ticks[0])

        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=tick)
        timer.start()
        window.refresher.progressed.connect(lambda so_far: steps.add(so_far.done))
        window.refresher.finished.connect(lambda _: app.exit())
        window.refresher.refresh()
        app.exec()
        state.close()
    report("  in the window: the newest unread articles are listed", readable[0], f"{len(steps)} steps of progress")
    report("  in the window: the longest frame", longest(ticks), f"most CPU time in one {shown(longest(work))}")


main(Path(sys.argv[1]))
