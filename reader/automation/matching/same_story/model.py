"""The fitted logistic model: the log-odds that two articles tell the same news."""

import json
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from importlib.resources import files

import numpy as np

from reader.automation.matching.pairs import Ints
from reader.automation.matching.same_story.corpus import Floats, sums
from reader.automation.matching.same_story.features import features
from reader.automation.matching.same_story.lexicon import STEM_BITS
from reader.automation.matching.same_story.overlap import Overlap

# Every feature counts differently within one feed, between close titles, as time passes, and without texts.
MODIFIERS = ("same feed", "title cosine", "hours", "have texts")


class Use(IntEnum):
    """Some words hint at the answer by where they stand, such as "why" in only the later title."""

    EARLIER_TITLE = 0
    LATER_TITLE = 1
    BOTH_TITLES = 2
    FIRST_WORD = 3
    TEXT = 4


def word_uses(pairs: Overlap) -> Iterator[tuple[Ints, Ints, Ints | Use]]:
    """Pairs, their stems, and how each is used."""
    for side, own_title in zip(pairs.sides, (Use.EARLIER_TITLE, Use.LATER_TITLE), strict=True):
        yield side.pairs, side.stems, np.where(side.in_other_title, Use.BOTH_TITLES, own_title)
        yield side.pairs[side.places == 0], side.stems[side.places == 0], Use.FIRST_WORD
        yield *side.text_words, Use.TEXT


class Model:
    def __init__(self, intercept: float, features: dict[str, list[float]], words: dict[str, list[float]]) -> None:
        """A feature has a weight alone and one with each modifier. A word's stem has one for each Use."""
        self._intercept, self._names, self._weights = intercept, list(features), np.array(list(features.values()))
        self._word_weights = np.array([[0.0] * len(Use), *words.values()])
        self._word_numbers = np.zeros(1 << STEM_BITS, np.uint16)
        self._word_numbers[list(map(int, words))] = np.arange(1, len(words) + 1)

    def scores(self, pairs: Overlap) -> Floats:
        found = features(pairs)
        plain, *modified = np.einsum("fm,fp->mp", self._weights, np.array([found[name] for name in self._names]))
        total: Floats = self._intercept + plain
        for name, part in zip(MODIFIERS, modified, strict=True):
            total += found[name] * part
        for owners, stems, uses in word_uses(pairs):
            total += sums(owners, self._word_weights[self._word_numbers[stems], uses], len(total))
        return total


@cache
def fitted_model() -> Model:
    return Model(**json.loads(files("resources").joinpath("same_story", "model.json").read_text(encoding="utf-8")))
