"""Whole refreshes from the command line, beside other feed readers."""

import statistics
import tempfile
from pathlib import Path

from reader.library import Library
from reader.model.articles import Query
from reader.model.automation import PERIODS, DuplicateFilter, Method
from tests.benchmarks.measuring import report, winnow_seconds
from tests.benchmarks.publishers import ITEMS, publishing

FEEDS = 300
RUNS = 3
NEAR_IDENTICAL = DuplicateFilter(method=Method.SIMILAR, period=PERIODS["1mo"])


def subscribed(folder, publishers, peers):
    """For each reader, with an empty store, a call that refreshes it and returns the seconds."""
    with Library(folder / "winnow") as library:
        library.subscriptions.import_outline(publishers.outline)
        library.automation.save_filter(NEAR_IDENTICAL)
    ours = {"winnow": lambda: winnow_seconds(folder / "winnow", "refresh")}
    return ours | (peers.readers(folder, publishers.urls) if peers else {})


def run(corpus, work, peers):
    def compare(title, rounds):
        medians = {name: statistics.median(times[name] for times in rounds) for name in rounds[0]}
        report(title, medians.pop("winnow"), **medians)

    def one_round(new_items=0):
        publishers.publish(new_items)
        return {name: refresh() for name, refresh in readers.items()}

    with tempfile.TemporaryDirectory(dir=work) as scratch, publishing(corpus, FEEDS) as publishers:
        publishers.publish(ITEMS)
        rounds = []
        for number in range(RUNS):
            readers = subscribed(folder := Path(scratch, str(number)), publishers, peers)
            rounds.append(one_round())
        compare(f"First refresh, {FEEDS} feeds of {ITEMS} items", rounds)
        compare("Routine refresh, 2 new items in each", [one_round(2) for _ in range(RUNS)])
        publishers.latency = 0.1
        compare("Nothing changed, 100 ms latency", [one_round() for _ in range(RUNS)])
        with Library(folder / "winnow") as library:
            found = len(library.articles.page(Query(None, "author:desk")))
            hidden = sum(library.log.counts_today(library.catalog())[0].values())
        assert found + hidden == FEEDS * (ITEMS + 2 * RUNS), "every article is searchable or hidden"
