"""Measures Same story by article, on labelled days that a real library fetches hour by hour.

python -m tools.story_model.evaluate STREAMS --use test [--libraries 5]
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from reader.model.automation import DuplicateFilter, Method, Precision
from reader.model.subscriptions import HOUR
from tests.benchmarks.streams import Row, hidden_rows
from tools.story_model.days import LabelledDays, deal, labelled_days
from tools.story_model.replay import replayed
from tools.story_model.tally import Tally


def originals(rows: Sequence[Row], filter: DuplicateFilter, interval: int | None) -> dict[int, int]:
    """The original of each hidden row, by their numbers."""
    with replayed(rows, [filter], interval) as library:
        return {copy: original for copy, (original, _) in hidden_rows(library).items()}


def dealt_by_feed(days: LabelledDays, libraries: int) -> list[LabelledDays]:
    """The days as each of some libraries gets them, when they share the feeds between them."""
    feeds = np.unique([row.source for row in days.rows], return_inverse=True)[1]
    return [
        days._replace(rows=[days.rows[n] for n in some]) for some in deal(feeds, libraries, np.random.default_rng(0))
    ]


def report(all_days: list[LabelledDays], filter: DuplicateFilter) -> None:
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    differing: defaultdict[str, int] = defaultdict(int)
    for days in all_days:
        hourly, at_once = originals(days.rows, filter, HOUR), originals(days.rows, filter, None)
        tallies[days.language].add({row.number: days.news[row.number] for row in days.rows}, hourly)
        differing[days.language] += len({copy for copy, _ in hourly.items() ^ at_once.items()})
    for language, tally in tallies.items():
        agreement = f"{differing[language]} of {tally.articles} differ with one refresh"
        print(f"{filter.precision:9}{language} {tally}; {agreement}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path, help="the folder that holds the streams, as NAME.jsonl.gz")
    parser.add_argument("--use", choices=["fit", "test"], required=True, help="which labelled days")
    parser.add_argument("--method", type=Method, choices=[Method.STORY, Method.SIMILAR], default=Method.STORY)
    parser.add_argument("--precision", type=Precision, choices=list(Precision), help="only this one")
    parser.add_argument("--libraries", type=int, default=1, help="deal each day's feeds out to this many libraries")
    arguments = parser.parse_args()
    if arguments.libraries < 1:
        parser.error("--libraries must be at least 1")
    whole_days = labelled_days(arguments.streams, arguments.use)
    if not whole_days:
        parser.error(f"there are no labelled days for --use {arguments.use}")
    all_days = [part for days in whole_days for part in dealt_by_feed(days, arguments.libraries)]
    for precision in [arguments.precision] if arguments.precision else reversed(Precision):
        report(all_days, DuplicateFilter(method=arguments.method, precision=precision))


if __name__ == "__main__":
    main()
