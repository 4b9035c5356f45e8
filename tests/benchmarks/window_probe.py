"""Drives the window in a process that holds nothing else, so that its memory is the window's own."""

import os
import random
import statistics
import sys
import time
import traceback
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import psutil
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from reader.model.automation import Precision
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from reader.text import words
from tests.benchmarks.measuring import report, shown
from ui.state.tasks import WORKER_IDLE_SECONDS
from ui.window import app
from ui.window.main_window import MainWindow

FRAME_MILLISECONDS = 8
CARDS = 2000
LONGEST_WAIT_SECONDS = 300


def wait(condition):
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the window never got there")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


class Probe:
    def __init__(self, window):
        self.window, self.state, self.list = window, window.state, window.middle.list

    def settle(self):
        wait(lambda: not self.state.tasks.expected)
        QApplication.processEvents()

    def to_paint(self, action, is_ready):
        """From an action until its result is there and painted."""
        self.settle()
        start = time.perf_counter()
        action()
        wait(is_ready)
        QApplication.processEvents()
        return time.perf_counter() - start

    def worst(self, work, actions, is_ready):
        times = [self.to_paint(action, is_ready) for action in actions]
        report(work, statistics.median(times), f"median of {len(times)}; slowest {shown(max(times))}")

    def longest_frame(self, work, action, is_done, may_scroll=lambda: True, step=40):
        bar, ticks = self.list.verticalScrollBar(), [time.perf_counter()]
        timer = QTimer(interval=FRAME_MILLISECONDS)
        timer.timeout.connect(
            lambda: (bar.setValue(bar.value() + step * may_scroll()), ticks.append(time.perf_counter()))
        )
        timer.start()
        action()
        wait(is_done)
        self.settle()
        timer.stop()
        frames = sorted(later - earlier for earlier, later in pairwise(ticks))
        report(work, frames[-1], f"of {len(frames)} frames; 99% within {shown(frames[len(frames) * 99 // 100])}")

    def run(self):
        window, state, model = self.window, self.state, self.list.articles
        wait(lambda: model.rows and state.counts)
        window.favicons.fetch_missing = lambda: None  # the feeds' sites are not on loopback
        rng = random.Random(1)
        feeds = [state.catalog.feeds[1], *rng.sample(list(state.catalog.feeds.values()), 9)]
        folders = rng.sample(list(state.catalog.folders.values()), 10)
        views = [Source(kind) for kind in (SourceKind.TODAY, SourceKind.UNREAD, SourceKind.STARRED)]
        for name, sources in (
            ("a feed", [feed.source for feed in feeds]),
            ("a folder", [folder.source for folder in folders]),
            ("Newsfeed, Today, Unread or Starred", [*views, NEWSFEED] * 3),
        ):
            self.worst(
                f"Switch to {name}", [partial(window.tree.select, s) for s in sources], lambda: not model.is_switching
            )
        self.stories()
        self.worst(
            "Next article",
            [window.commands["next"].trigger] * 20,
            lambda: window.article.detail and window.article.detail.article.id == self.list.current().id,
        )
        self.search()
        self.worst("Open the log", [window.commands["log"].trigger], lambda: window.log.list.log.lines)
        window.log.close()
        self.worst("Open the Filters page", [window.commands["filters"].trigger], lambda: window.automate.isVisible())
        window.tree.chosen.emit(NEWSFEED)

        self.longest_frame(
            "Longest frame, scrolling during a refresh",
            window.refresher.refresh,
            lambda: not window.refresher.is_running,
        )
        self.memory("idle after that")
        looser = replace(state.catalog.filters[1], precision=Precision.LOOSE)
        save = partial(state.command, partial(state.library.automation.save_filter, looser))
        self.longest_frame(
            "Longest frame, scrolling during a filter save", save, lambda: state.catalog.filters[1] == looser
        )
        self.cards()
        self.worst("Mark all read, shown", [window.commands["mark_all"].trigger], lambda: not state.counts[NEWSFEED])
        self.settle()

    def memory(self, when):
        idle_from = time.monotonic() + WORKER_IDLE_SECONDS + 1
        wait(lambda: time.monotonic() > idle_from)
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        resident = sum(process.memory_info().rss for process in family) / 1e6
        print(f"  Memory, {when}: {resident:.0f} MB resident in {len(family)} process(es)")

    def switch(self, source):
        return self.to_paint(partial(self.window.tree.select, source), lambda: not self.list.articles.is_switching)

    def stories(self):
        window, times = self.window, []
        for _ in range(5):
            self.switch(NEWSFEED)
            times.append(self.switch(Source(SourceKind.TOP)))
        report("Switch to Top stories", statistics.median(times), f"median of 5; slowest {shown(max(times))}")
        self.worst(
            "Open a story",
            [window.commands["next"].trigger] * 10,
            lambda: window.article.detail and window.article.detail.article.id == self.list.current().id,
        )
        self.list.select(0)
        self.worst("Expand or collapse the top story", [window.commands["expand"].trigger] * 6, lambda: True)
        self.switch(NEWSFEED)

    def cards(self):
        """In a wide list, a row of cards at a time, each once its pictures are there."""
        window, thumbnails = self.window, self.list.thumbnails
        self.switch(Source(SourceKind.TODAY))
        window.panes.reader.setSizes([700, 1])
        self.switch(NEWSFEED)
        window.commands["cards"].trigger()
        self.longest_frame(
            f"Longest frame, scrolling {CARDS} cards with pictures",
            lambda: None,
            lambda: self.list.rows_in_view().start >= CARDS,
            may_scroll=lambda: not thumbnails.are_loading,
            step=200,
        )
        self.memory(f"after {CARDS} cards")

    def search(self):
        middle, model = self.window.middle, self.list.articles
        texts = (f"{row.title} {row.article.snippet}" for row in model.rows)
        ranked = [word for word, _ in Counter(word for text in texts for word in words(text)).most_common()]
        phrase = " ".join(words(model.rows[5].title)[:3])
        common = [word for word in ranked if len(word) >= 3][:2]
        queries = [*common, *ranked[50::100], ranked[-1][:3], f'"{phrase}"', f"{ranked[60]} -{common[0]}", "nosuchword"]
        typed = [partial(middle.search.setText, query) for query in dict.fromkeys(queries)]
        self.worst(
            "Search results",
            typed,
            lambda: model.query.search.rstrip("*") == middle.search.text() and not model.is_switching,
        )
        self.to_paint(middle.search.clear, lambda: not model.query.search and not model.is_switching)


def probe():
    window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow))
    try:
        Probe(window).run()
    except Exception:  # the window would show it in a dialog, and wait
        traceback.print_exc()
        os._exit(1)
    QApplication.quit()


if __name__ == "__main__":
    application = QApplication([])
    QTimer.singleShot(0, probe)
    app.run(Path(sys.argv[1]))
