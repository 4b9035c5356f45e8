"""Small NumPy steps that folding uses in several places."""

import numpy as np
from numpy.typing import ArrayLike

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.stories.vocabulary import Floats


def sums(groups: Ints, values: ArrayLike, count: int) -> Floats:
    return np.bincount(groups, values, count).astype(np.float32)


def run_sums(values: Floats, sizes: Ints) -> Floats:
    """The sums of runs of these sizes, which lie end to end."""
    totals, is_filled = np.zeros(len(sizes), np.float32), sizes > 0
    totals[is_filled] = np.add.reduceat(values, (np.cumsum(sizes) - sizes)[is_filled])
    return totals


def unit_length(values: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """Each run of values scaled to a vector of length 1, and the lengths that they had."""
    lengths = np.sqrt(run_sums(values * values, sizes)) + np.float32(1e-6)
    scaled: Floats = np.divide(values, np.repeat(lengths, sizes))
    return scaled, lengths


def sorted_with_order(keys: Ints) -> tuple[Ints, Ints]:
    """The keys sorted, and where each stood. One sort of both packed together is several times as fast as argsort."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    packed = np.sort(keys << bits | np.arange(len(keys)))
    return packed >> bits, packed & ((1 << bits) - 1)


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them."""
    ordered, order = sorted_with_order(keys)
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
