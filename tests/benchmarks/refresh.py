"""A first refresh of 300 feeds of 50 items, beside other readers, each with its best thread count."""

import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from itertools import count
from operator import attrgetter
from pathlib import Path

from reader.library import Library
from reader.model.articles import Query
from reader.model.automation import PERIODS, DuplicateFilter, Method
from tests.benchmarks.feed_readers import Timing, Winnow, peer_readers
from tests.benchmarks.measuring import flush_disk, report, shown
from tests.benchmarks.publishers import ITEMS, publishing

FEEDS = 300
RUNS = 3
NEAR_IDENTICAL = DuplicateFilter(method=Method.SIMILAR, period=PERIODS["1mo"])


def median(timings):
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def compare(title, seconds, theirs, measure, note=""):
    """`theirs` has each peer's timings by thread count, of which the best counts."""
    best = {name: min(timings, key=lambda threads: measure(timings[threads])) for name, timings in theirs.items()}
    peers = {f"{name}, {threads} threads,": measure(theirs[name][threads]) for name, threads in best.items()}
    report(title, seconds, note, **peers)


def seconds_in_window(reader, articles):
    command = [sys.executable, "-m", "tests.benchmarks.refresh_probe", reader.directory, str(articles)]
    flush_disk()
    return float(subprocess.check_output(command, env={"QT_QPA_PLATFORM": "offscreen", **os.environ}))


def check_all_done(reader):
    with Library(reader.directory) as library:
        found = len(library.articles.page(Query(None, "author:desk")))
        hidden = sum(library.log.counts_today(library.catalog())[0].values())
    assert found + hidden == FEEDS * ITEMS, "every article is searchable or hidden"


def run(corpus, work, peers):
    with (
        tempfile.TemporaryDirectory(dir=work) as scratch,
        publishing(corpus, FEEDS) as publishers,
        peer_readers() if peers else nullcontext({}) as others,
    ):
        publishers.publish(ITEMS)
        folders = (Path(scratch, str(number)) for number in count())

        def first_refresh(reader):
            return reader.refresh(publishers, FEEDS * ITEMS)

        theirs = {}
        for name, (counts, make) in others.items():
            few = [threads for threads in counts if threads < 32]  # without latency, more only hinder
            theirs[name] = {threads: first_refresh(make(next(folders), publishers, threads)) for threads in few}
        for title, filter in (("First refresh, all done", None), ("The same with a duplicate filter", NEAR_IDENTICAL)):
            readers = [Winnow(next(folders), publishers, filter) for _ in range(RUNS)]
            ours = median(map(first_refresh, readers))
            check_all_done(readers[0])
            compare(title, ours.ended, theirs, attrgetter("ended"), f"{shown(ours.processor)} of processor time")
            compare("  until all articles can be read", ours.readable, theirs, attrgetter("readable"))
        in_window = (seconds_in_window(Winnow(next(folders), publishers), FEEDS * ITEMS) for _ in range(RUNS))
        compare("Until the window offers them all", statistics.median(in_window), theirs, attrgetter("readable"))
