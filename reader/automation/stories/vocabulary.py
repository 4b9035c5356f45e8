"""What is known about words from months of news, by stem. Words that it lacks count as rare names."""

import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.stories.terms import STEM_BITS

Floats = NDArray[np.float32]

USUAL_REPEAT_CHANCE = 0.45
_RAREST = 1 / 20_000


class Words(NamedTuple):
    shares: Floats  # of the articles that have the word
    repeat_chances: Floats  # that another publisher's article on the same event has it too
    is_name: Flags


@cache
def _vocabulary() -> tuple[NDArray[np.int32], Words]:
    """Each stem's number, and the columns that it indexes. Number 0 stands for every unknown word."""
    with files("resources").joinpath("stories", "vocabulary.npz").open("rb") as file:
        stored = dict(np.load(file))
    numbers = np.zeros(1 << STEM_BITS, np.int32)
    numbers[stored["stems"]] = np.arange(1, len(stored["stems"]) + 1)
    return numbers, Words(
        np.insert(stored["shares"].astype(np.float32), 0, 0),
        np.insert(stored["repeat_chances"].astype(np.float32), 0, USUAL_REPEAT_CHANCE),
        np.insert(stored["is_name"], 0, True),
    )


def look_up(stems: Ints) -> Words:
    numbers, words = _vocabulary()
    return Words._make(column[numbers[stems]] for column in words)


def rarity(shares: NDArray[np.floating]) -> Floats:
    """Near 0 for a word that most articles have, and 1 for one that hardly any has."""
    logs: Floats = np.log(np.minimum(shares.astype(np.float32) + np.float32(_RAREST), 0.9))
    return logs / np.float32(math.log(_RAREST))
