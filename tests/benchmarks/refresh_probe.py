"""Opens the window, and prints the seconds from the start of its refresh until it offers a number of articles."""

import sys
import time
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from reader.model.subscriptions import NEWSFEED
from tests.benchmarks.window_probe import wait
from ui.window import app
from ui.window.main_window import MainWindow


def probe():
    window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow))
    window.favicons.fetch_missing = lambda: None  # the feeds' sites are not on loopback
    wait(lambda: window.refresher.is_running)
    start = time.perf_counter()
    wait(lambda: window.state.counts.get(NEWSFEED) == int(sys.argv[2]) and window.middle.list.articles.rows)
    QApplication.processEvents()
    print(time.perf_counter() - start)
    wait(lambda: not window.refresher.is_running)
    QApplication.quit()


if __name__ == "__main__":
    application = QApplication([])
    QTimer.singleShot(0, probe)
    app.run(Path(sys.argv[1]))
