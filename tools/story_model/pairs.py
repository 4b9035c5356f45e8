"""Model-labelled pairs of articles with similar titles, from months of news.

A file in labels/pairs is named after its stream, and holds two 0-based rows and a label. `same` is a copy, or the same
news with the same main point; `related` is another development or angle; `different` is another subject or the next
instalment of a series.
"""

import csv
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent / "labels" / "pairs"


class Pair(NamedTuple):
    later: int
    earlier: int
    is_same: bool


def stream_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.tsv"))


def labelled_pairs(name: str) -> list[Pair]:
    """The pairs of one stream, in the order of their later rows."""
    with (FOLDER / f"{name}.tsv").open(encoding="utf-8", newline="") as file:
        lines = csv.DictReader(file, delimiter="\t")
        return sorted(Pair(int(line["later"]), int(line["earlier"]), line["label"] == "same") for line in lines)
