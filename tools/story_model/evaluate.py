"""Measures Same story by article, on labelled days that a real library fetches hour by hour.

python -m tools.story_model.evaluate STREAMS --use test
"""

import argparse
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from reader.model.automation import DuplicateFilter, Method, Precision
from reader.model.subscriptions import HOUR
from tests.benchmarks.streams import hidden_rows
from tools.story_model.days import LabelledDays, labelled_days
from tools.story_model.replay import replayed


@dataclass
class Tally:
    """Counts of articles. A repeat is an article that tells the same news as an earlier one."""

    articles: int = 0
    repeats: int = 0
    hidden_repeats: int = 0
    hidden: int = 0
    hidden_rightly: int = 0  # behind an article with the same news

    def add(self, days: LabelledDays, originals: Mapping[int, int]) -> None:
        """Count these days, given the original of each hidden row."""
        firsts = {days.news[row.number]: row.number for row in reversed(days.rows)}
        repeats = days.news.keys() - firsts.values()
        self.articles += len(days.rows)
        self.repeats += len(repeats)
        self.hidden_repeats += len(repeats & originals.keys())
        self.hidden += len(originals)
        self.hidden_rightly += sum(days.news[copy] == days.news[original] for copy, original in originals.items())

    def __str__(self) -> str:
        return (
            f"{self.hidden_repeats / max(self.repeats, 1):6.1%} of {self.repeats} repeats hidden, "
            f"{self.hidden_rightly / max(self.hidden, 1):6.1%} of {self.hidden} hidden rightly"
        )


def originals(days: LabelledDays, filter: DuplicateFilter, interval: int | None) -> dict[int, int]:
    """The original of each hidden row, by their numbers."""
    with replayed(days.rows, [filter], interval) as library:
        return {copy: original for copy, (original, _) in hidden_rows(library).items()}


def report(all_days: list[LabelledDays], filter: DuplicateFilter) -> None:
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    differing: defaultdict[str, int] = defaultdict(int)
    for days in all_days:
        hourly, at_once = originals(days, filter, HOUR), originals(days, filter, None)
        tallies[days.language].add(days, hourly)
        differing[days.language] += len({copy for copy, _ in hourly.items() ^ at_once.items()})
    for language, tally in tallies.items():
        agreement = f"{differing[language]} of {tally.articles} differ with one refresh"
        print(f"{filter.precision:9}{language} {tally}; {agreement}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path, help="the folder that holds en-june.jsonl.gz and pl-june.jsonl.gz")
    parser.add_argument("--use", choices=["fit", "test"], required=True, help="which labelled days")
    parser.add_argument("--method", type=Method, choices=[Method.STORY, Method.SIMILAR], default=Method.STORY)
    parser.add_argument("--precision", type=Precision, choices=list(Precision), help="only this one")
    arguments = parser.parse_args()
    all_days = labelled_days(arguments.streams, arguments.use)
    if not all_days:
        parser.error(f"there are no labelled days for --use {arguments.use}")
    for precision in [arguments.precision] if arguments.precision else reversed(Precision):
        report(all_days, DuplicateFilter(method=arguments.method, precision=precision))


if __name__ == "__main__":
    main()
