"""The fitted logistic model: the log-odds that two articles tell the same news."""

import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Ints
from reader.automation.matching.story.corpus import Floats
from reader.automation.matching.story.features import features
from reader.automation.matching.story.overlap import Overlap

# Every feature counts differently within one feed, and between titles that are close.
MODIFIERS = ("same feed", "title cosine")


class Model(NamedTuple):
    intercept: float
    weights: dict[str, list[float]]  # of each feature alone, then times each modifier
    # Some words hint at the answer by themselves, such as "why" in only one title.
    stems: Ints
    word_weights: Floats  # for each stem, if one title has it and if both do

    def scores(self, pairs: Overlap) -> Floats:
        found = features(pairs)
        values = np.array([found[name] for name in self.weights])
        plain, *modified = np.einsum("fm,fp->mp", np.array(list(self.weights.values())), values)
        total = self.intercept + plain + sum(found[name] * part for name, part in zip(MODIFIERS, modified, strict=True))
        for side in pairs.sides:
            at = np.searchsorted(self.stems, side.stems).clip(max=len(self.stems) - 1)
            total += side.total(self.word_weights[at, side.in_other_title * 1] * (self.stems[at] == side.stems))
        return np.asarray(total, np.float64)


@cache
def fitted_model() -> Model:
    stored = json.loads(files("resources").joinpath("story", "model.json").read_text(encoding="utf-8"))
    stems, word_weights = np.array(list(stored["words"]), np.int64), np.array(list(stored["words"].values()))
    return Model(stored["intercept"], stored["features"], stems, word_weights)
