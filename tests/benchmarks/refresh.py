"""A first refresh from the command line, beside other feed readers, each with the thread count that suits it best."""

import statistics
import tempfile
from contextlib import nullcontext
from pathlib import Path

from reader.library import Library
from reader.model.articles import Query
from reader.model.automation import PERIODS, DuplicateFilter, Method
from tests.benchmarks.feed_readers import Timing, Winnow, peer_readers
from tests.benchmarks.measuring import report, shown
from tests.benchmarks.publishers import ITEMS, publishing

FEEDS = 300
RUNS = 3
NEAR_IDENTICAL = DuplicateFilter(method=Method.SIMILAR, period=PERIODS["1mo"])


def median(timings):
    return Timing(*map(statistics.median, zip(*timings, strict=True)))


def compare(title, ours, theirs, measure, note=""):
    """`theirs` has each peer's timings by thread count, of which the best counts."""
    best = {name: min(timings, key=lambda threads: measure(timings[threads])) for name, timings in theirs.items()}
    peers = {f"{name}, {threads} threads,": measure(theirs[name][threads]) for name, threads in best.items()}
    report(title, measure(ours), note, **peers)


def run(corpus, work, peers):
    with (
        tempfile.TemporaryDirectory(dir=work) as scratch,
        publishing(corpus, FEEDS) as publishers,
        peer_readers() if peers else nullcontext({}) as others,
    ):
        publishers.publish(ITEMS)
        readers = [Winnow(Path(scratch, f"winnow-{number}"), publishers, NEAR_IDENTICAL) for number in range(RUNS)]
        ours = median(reader.refresh(publishers, FEEDS * ITEMS) for reader in readers)
        theirs = {
            name: {
                threads: make(Path(scratch, f"{name}-{threads}"), publishers, threads).refresh(
                    publishers, FEEDS * ITEMS
                )
                for threads in counts
                if threads < 32  # without latency, more only hinder
            }
            for name, (counts, make) in others.items()
        }
        used = f"{shown(ours.processor)} of processor time"
        compare(f"First refresh, {FEEDS} feeds of {ITEMS} items, all done", ours, theirs, lambda t: t.ended, used)
        compare("The same, until all articles can be read", ours, theirs, lambda t: t.readable)
        with Library(readers[0].directory) as library:
            found = len(library.articles.page(Query(None, "author:desk")))
            hidden = sum(library.log.counts_today(library.catalog())[0].values())
        assert found + hidden == FEEDS * ITEMS, "every article is searchable or hidden"
