"""Labelled pairs: two 0-based rows of a stream, and `same`, `related` or `different`.

The files in labels/ are model-labelled. `same` is a copy, or the same news with the same main point; `related` is
another development or angle; `different` is another subject or the next instalment of a series.
"""

import csv
from pathlib import Path
from typing import NamedTuple

LABELS = Path(__file__).with_name("labels")


class Pair(NamedTuple):
    earlier: int
    later: int
    is_same: bool


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def labelled(path):
    return [Pair(int(row["earlier"]), int(row["later"]), row["label"] == "same") for row in table(path)]
