"""The real window on 500,000 articles. Needs a display; Xvfb will do."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from reader.library import Library
from tests.benchmarks.libraries import FEEDS, built
from tests.benchmarks.measuring import report, shown, winnow_seconds
from tests.benchmarks.publishers import publishing
from tests.benchmarks.refresh import NEAR_IDENTICAL

LARGE, SMALL = 500_000, 60_000
# Says when the first article row is painted, and quits.
LAUNCH = """
import os, sys
from ui.cli.main import main
from ui.article_list.delegate import ArticleDelegate
ArticleDelegate.paint = lambda *_: os._exit(0)
main(sys.argv[1:])
"""


def launch_seconds(directory):
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", LAUNCH, "--data-dir", directory], check=True)
    return time.perf_counter() - start


def run(corpus, work, peers):
    refreshes = {}
    for articles in (SMALL, LARGE):
        original = built(work / f"{corpus.name}-{articles}", corpus, articles, NEAR_IDENTICAL)
        with tempfile.TemporaryDirectory(dir=work) as scratch, publishing(corpus, FEEDS) as publishers:
            directory = shutil.copytree(original, Path(scratch) / "library")
            with Library(directory) as library:
                for feed_id, url in enumerate(publishers.urls, 1):
                    library.subscriptions.set_address(feed_id, url, "")
                library.subscriptions.configure(library.catalog().feeds, {"paused": False})
            winnow_seconds(directory, "refresh")  # also makes today's backup
            times = []
            for _ in range(3):
                publishers.publish(1, range(100))
                times.append(winnow_seconds(directory, "refresh"))
            refreshes[articles] = statistics.median(times)
            if articles == LARGE:
                report(
                    "Launch to the first painted article",
                    statistics.median(launch_seconds(directory) for _ in range(5)),
                )
                publishers.publish(2)
                subprocess.run([sys.executable, "-m", "tests.benchmarks.window_probe", directory], check=True)
    note = f"{refreshes[LARGE] / refreshes[SMALL]:.2f} times its {shown(refreshes[SMALL])} at {SMALL} articles"
    report(f"Refresh of {FEEDS} feeds bringing 100 articles", refreshes[LARGE], note)
