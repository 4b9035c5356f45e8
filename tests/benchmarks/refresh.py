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


def run(corpus, work, peers):
    with tempfile.TemporaryDirectory(dir=work) as scratch, publishing(corpus, FEEDS) as publishers:
        directory = Path(scratch) / "winnow"
        with Library(directory) as library:
            library.subscriptions.import_outline(publishers.outline)
            library.automation.save_filter(NEAR_IDENTICAL)
        readers = {"winnow": lambda: winnow_seconds(directory, "refresh")}
        readers |= peers.readers(Path(scratch), publishers.urls) if peers else {}

        def compare(work, new_items, runs):
            rounds = []
            for _ in range(runs):
                publishers.publish(new_items)
                rounds.append({name: refresh() for name, refresh in readers.items()})
            medians = {name: statistics.median(times[name] for times in rounds) for name in readers}
            report(work, medians.pop("winnow"), **medians)

        compare(f"First refresh, {FEEDS} feeds of {ITEMS} items", ITEMS, 1)
        compare("Routine refresh, 2 new items in each", 2, RUNS)
        publishers.latency = 0.1
        compare("Nothing changed, 100 ms latency", 0, RUNS)
        with Library(directory) as library:
            found = len(library.articles.page(Query(None, "author:desk")))
            hidden = sum(library.log.counts_today(library.catalog())[0].values())
        assert found + hidden == FEEDS * (ITEMS + 2 * RUNS), "every article is searchable or hidden"
