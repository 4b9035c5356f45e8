"""Small NumPy steps that folding uses in several places."""

import numpy as np
from numpy.typing import ArrayLike

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.stories.vocabulary import Floats

_VALUE_BITS = 22
_VALUE_SCALE = 1 << (_VALUE_BITS - 1)


def sums(groups: Ints, values: ArrayLike, count: int) -> Floats:
    return np.bincount(groups, values, count).astype(np.float32)


class Runs:
    """Groups of values that lie end to end, given by their sizes."""

    def __init__(self, sizes: Ints) -> None:
        self._sizes, self._filled = sizes, np.flatnonzero(sizes)
        self._starts = (np.cumsum(sizes) - sizes)[self._filled]

    def sums(self, values: Floats) -> Floats:
        totals = np.zeros(len(self._sizes), np.float32)
        totals[self._filled] = np.add.reduceat(values, self._starts)
        return totals

    def unit_length(self, values: Floats) -> tuple[Floats, Floats]:
        """Each run scaled to a vector of length 1, and the lengths that they had."""
        lengths = np.sqrt(self.sums(values * values)) + np.float32(1e-6)
        scaled: Floats = np.divide(values, np.repeat(lengths, self._sizes))
        return scaled, lengths


def sums_by_key(keys: Ints, values: Floats) -> tuple[Ints, Floats]:
    """The distinct keys in order, and the sum of each one's values, which lie between 0 and 1."""
    packed = np.sort(keys << _VALUE_BITS | (values * _VALUE_SCALE).astype(np.int64))
    firsts = np.flatnonzero(np.diff(packed >> _VALUE_BITS, prepend=-1))
    totals = np.add.reduceat(packed & ((1 << _VALUE_BITS) - 1), firsts)
    return packed[firsts] >> _VALUE_BITS, (totals / _VALUE_SCALE).astype(np.float32)


def sorted_with_order(keys: Ints, in_runs: bool = False) -> tuple[Ints, Ints]:
    """The keys sorted, and where each stood. One sort of both packed together is several times as fast as argsort.

    `in_runs` says that the keys are mostly in order already, which a merge sort makes use of.
    """
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    packed = np.sort(keys << bits | np.arange(len(keys)), kind="stable" if in_runs else None)
    return packed >> bits, packed & ((1 << bits) - 1)


def distinct(keys: Ints, in_runs: bool = False) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them."""
    ordered, order = sorted_with_order(keys, in_runs)
    is_first = np.diff(ordered, prepend=-1) != 0
    places = np.empty_like(order)
    places[order] = np.cumsum(is_first) - 1
    return ordered[is_first], places


def best_of_each(groups: Ints, scores: Floats, count: int) -> Ints:
    """The places of each group's `count` highest scores, which lie between 0 and 1."""
    ordered, order = sorted_with_order(groups << 12 | (4095 * (1 - np.clip(scores, 0, 1))).astype(np.int64))
    is_best: Flags = np.ones(len(order), np.bool_)
    is_best[count:] = ordered[count:] >> 12 != ordered[: max(len(order) - count, 0)] >> 12
    return order[is_best]
