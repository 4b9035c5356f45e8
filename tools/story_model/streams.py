"""Months of news in which the articles that look alike are model-labelled with their news.

A file in labels/streams is named after its stream. It lists the 0-based rows that share their news with another, each
with the first row of that news, and marks those whose belonging is doubtful. Articles were read together if a score
gave them one chance in seven or more, so about 2% of the other candidate pairs pass for different news wrongly.
Nothing within a day of the test days is labelled.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints

FOLDER = Path(__file__).parent / "labels" / "streams"


class LabelledStream(NamedTuple):
    """The arrays have an item for each row."""

    language: str
    news: Ints
    is_doubtful: Flags


def labelled_stream(name: str, length: int) -> LabelledStream:
    rows, first_rows, doubts = np.loadtxt(FOLDER / f"{name}.tsv", np.int64, skiprows=1, unpack=True)
    news, is_doubtful = np.arange(length), np.zeros(length, np.bool_)
    news[rows], is_doubtful[rows] = first_rows, doubts
    return LabelledStream(name.partition("-")[0], news, is_doubtful)
