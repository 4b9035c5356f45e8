"""Whole days of news in which every article is model-labelled with its event and its news.

A file in labels/days is named USE-LANGUAGE-FIRSTDAY.tsv. Its rows are 0-based lines of LANGUAGE-june.jsonl.gz, or
of LANGUAGE.jsonl.gz for other months. An event or a news group is named by its first row. USE is "fit", or "test" for
days on which nothing is fitted or tuned.
"""

import csv
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.model.subscriptions import DAY, HOUR
from tests.benchmarks.streams import Row, load

FOLDER = Path(__file__).parent / "labels" / "days"
_MARGIN = 6 * HOUR


class LabelledDays(NamedTuple):
    name: str
    language: str
    rows: list[Row]  # oldest first
    events: dict[int, int]  # by row number
    news: dict[int, int]

    @property
    def first_day(self) -> str:
        """As MMDD."""
        return self.name[-4:]

    @property
    def stream(self) -> str:
        return _stream_name(self.language, self.first_day[:2])

    def spans(self, times: Ints) -> Flags:
        """Which of these times lie within the days, or a few hours beside them."""
        return (self.rows[0].time - _MARGIN <= times) & (times <= self.rows[-1].time + _MARGIN)


def _stream_name(language: str, month: str) -> str:
    return f"{language}-june" if month == "06" else language


@cache
def _stream(streams: Path, language: str, month: str) -> dict[int, Row]:
    path = streams / f"{_stream_name(language, month)}.jsonl.gz"
    return {row.number: row for row in load(path, f"2023-{month}", f"2023-{month}~")}


def rows_before(streams: Path, days: LabelledDays, seconds: int) -> list[Row]:
    """What the feeds of these days published in the time just before them, without labels."""
    sources, start = {row.source for row in days.rows}, days.rows[0].time
    rows = _stream(streams, days.language, days.first_day[:2]).values()
    return [row for row in rows if start - seconds <= row.time < start and row.source in sources]


def near_test_days(streams: Path, stream_name: str) -> Callable[[int], bool]:
    """Tells the times of a stream that nothing may learn from: its test days, and a day on either side."""
    own = [days.rows for days in labelled_days(streams, "test") if days.language == stream_name]
    spans = [(rows[0].time - DAY, rows[-1].time + DAY) for rows in own]
    return lambda time: any(start <= time <= end for start, end in spans)


def deal(owners: Ints, libraries: int, rng: np.random.Generator) -> list[Ints]:
    """The rows of each of some libraries, to which the rows' owners, such as their feeds, are dealt at random."""
    hands = rng.permutation(owners.max() + 1)[owners] % libraries
    return [np.flatnonzero(hands == library) for library in np.unique(hands)]


def labelled_days(streams: Path, use: str) -> list[LabelledDays]:
    found = []
    for path in sorted(FOLDER.glob(f"{use}-*.tsv")):
        _, language, first_day = path.stem.split("-")
        with path.open(encoding="utf-8") as file:
            labels = [{key: int(value) for key, value in line.items()} for line in csv.DictReader(file, delimiter="\t")]
        rows = [_stream(streams, language, first_day[:2])[label["row"]] for label in labels]
        events, news = ({label["row"]: label[column] for label in labels} for column in ("event", "news"))
        found.append(LabelledDays(path.stem, language, rows, events, news))
    return found
