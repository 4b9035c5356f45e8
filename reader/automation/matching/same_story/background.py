"""What is known of each word from news in general, before the library's own articles are seen."""

import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.lexicon import STEM_BITS

USUAL_KEEP_RATE = 0.65
LEAST_TELLING_WEIGHT = 0.15  # lighter words are in every other article
_RAREST = 1 / 4000


class Background(NamedTuple):
    """Tables by stem."""

    shares: NDArray[np.float32]  # of the articles that have it
    is_ordinary: Flags  # it is usually written in lower case
    weights: NDArray[np.float32]  # the rarity of its share
    keep_rates: NDArray[np.float32]  # the chance that another report of the same news has this word of a title too


@cache
def background() -> Background:
    with files("resources").joinpath("same_story", "background.npz").open("rb") as file:
        stored = dict(np.load(file))
    stems = stored["stems"]
    shares, weights, keep_rates = (np.full(1 << STEM_BITS, unseen, np.float32) for unseen in (0, 1, USUAL_KEEP_RATE))
    shares[stems], keep_rates[stems] = stored["shares"], stored["keep_rates"]
    weights[stems] = rarity(shares[stems])
    is_ordinary = np.zeros(1 << STEM_BITS, np.bool_)
    is_ordinary[stored["ordinary"]] = True
    return Background(shares, is_ordinary, weights, keep_rates)


def general_weights(stems: Ints) -> Floats:
    """The weights of words, whatever the library's own feeds write about."""
    return background().weights.take(stems).astype(np.float64)


def rarity(shares: NDArray[np.float32]) -> NDArray[np.float32]:
    """A word's weight: near 0 if most articles have it, and 1 if hardly any has."""
    return np.asarray(np.square(np.log(np.minimum(shares + _RAREST, 0.9)) / math.log(_RAREST)))
