"""The fitted models that turn features into the log-odds that two articles tell the same news."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Ints
from reader.automation.matching.same_story.arrays import Floats, sums
from reader.automation.matching.same_story.lexicon import STEM_BITS
from reader.automation.matching.same_story.overlap import Overlap

# Matrix products differ in their last bits with the size of the batch, which must not reach a verdict.
_DECIMALS = 4


class Use(IntEnum):
    """Where a word stands in a pair. That hints at the answer, as with "why" in only the later title."""

    EARLIER_TITLE = 0  # and nowhere in the other article
    LATER_TITLE = 1
    EARLIER_TITLE_AND_OTHER_TEXT = 2
    LATER_TITLE_AND_OTHER_TEXT = 3
    BOTH_TITLES = 4
    EARLIER_TEXT = 5  # and nowhere in the other article
    LATER_TEXT = 6
    TEXT_AND_OTHER = 7
    FIRST_WORD = 8


def word_uses(pairs: Overlap) -> Iterator[tuple[Ints, Ints, Ints | Use]]:
    """Pairs, their stems, and how each is used."""
    for is_later, side in enumerate(pairs.sides):
        in_one_title = np.where(side.in_other, Use.EARLIER_TITLE_AND_OTHER_TEXT, Use.EARLIER_TITLE) + is_later
        uses = np.where(side.all_in_other, Use.TEXT_AND_OTHER, Use.EARLIER_TEXT + is_later)
        uses[side.all_in_title] = np.where(side.in_other_title, Use.BOTH_TITLES, in_one_title)
        yield side.all_tokens.owners, side.all_tokens.stems, uses
        yield side.pairs[side.places == 0], side.stems[side.places == 0], Use.FIRST_WORD


class Network(NamedTuple):
    """A linear model plus one hidden layer, over named features."""

    names: NDArray[np.str_]
    intercept: Floats
    linear: Floats
    hidden: Floats  # units × features
    hidden_intercepts: Floats
    output: Floats

    def scores(self, features: Mapping[str, Floats]) -> Floats:
        inputs = np.array([features[name] for name in self.names], np.float64)
        units = np.maximum(self.hidden @ inputs + self.hidden_intercepts[:, None], 0)
        return np.asarray(self.intercept + self.linear @ inputs + self.output @ units).round(_DECIMALS)


class PairModel:
    """Scores a pair alone: a network over its features, plus a weight for each Use of each common word."""

    def __init__(self, network: Network, stems: Ints, word_weights: Floats) -> None:
        self.network, self.stems, self.word_weights = network, stems, word_weights
        # Line 0 is for the stems that have no weights.
        self._table = np.vstack([np.zeros(len(Use)), word_weights])
        self._lines = np.zeros(1 << STEM_BITS, np.int32)
        self._lines[stems] = np.arange(1, len(stems) + 1)

    def scores(self, pairs: Overlap, features: Mapping[str, Floats]) -> Floats:
        total = self.network.scores(features)
        for owners, stems, uses in word_uses(pairs):
            total += sums(owners, self._table.take(self._lines.take(stems) * len(Use) + uses), len(total))
        return total


class Model(NamedTuple):
    """Two steps: a pair is scored alone, and then among the other reports that its later article resembles."""

    alone: PairModel
    in_context: Network

    def arrays(self) -> dict[str, NDArray[Any]]:
        """What `fitted_model` reads."""
        steps = {"alone": self.alone.network, "in_context": self.in_context}
        networks = {f"{step}_{field}": array for step in steps for field, array in steps[step]._asdict().items()}
        return networks | {"stems": self.alone.stems.astype("u4"), "word_weights": self.alone.word_weights.astype("f2")}


@cache
def fitted_model() -> Model:
    with files("resources").joinpath("same_story", "model.npz").open("rb") as file:
        arrays = dict(np.load(file))
    alone, in_context = (Network(*(arrays[f"{step}_{field}"] for field in Network._fields)) for step in Model._fields)
    return Model(PairModel(alone, arrays["stems"], arrays["word_weights"]), in_context)
