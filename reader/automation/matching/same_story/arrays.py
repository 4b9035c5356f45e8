"""Small array helpers that the modules of Same story share."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints, Pairs, spread

Floats = NDArray[np.float64]
T = TypeVar("T")


def sums(owners: Ints, values: Floats | Flags, count: int) -> Floats:
    """The total of the values of each of `count` owners."""
    return np.asarray(np.bincount(owners, values, count), np.float64)


def cosine(shared: Floats, mine: Floats, theirs: Floats) -> Floats:
    """The likeness of two articles, given the weight of the words that they share and of each one's own."""
    return shared / (np.sqrt(mine * theirs) + 0.01)


def ranks_within(owners: Ints) -> Ints:
    """For ascending owners, each item's place among those of its owner."""
    return np.arange(len(owners)) - np.searchsorted(owners, owners)


def runs_of(ascending: Ints, wanted: Ints) -> Pairs:
    """Every index into `wanted` beside every index at which `ascending` has that value."""
    starts = np.searchsorted(ascending, wanted)
    counts = np.searchsorted(ascending, wanted, "right") - starts
    return np.repeat(np.arange(len(wanted)), counts), spread(starts, counts)


def batches(count: int, size: int, first: int = 0) -> Iterator[slice]:
    """Slices of at most this size, from `first` up to `count`."""
    return (slice(start, min(start + size, count)) for start in range(first, count, size))


def on_two_threads(work: Callable[[T], object], one_half: T, other_half: T) -> None:
    """NumPy lets go of the interpreter lock, so long arrays take half the time. No two may write to one place."""
    with ThreadPoolExecutor(1) as thread:
        beside = thread.submit(work, other_half)
        work(one_half)
        beside.result()


def distinct_pairs(later: Ints, earlier: Ints) -> Pairs:
    """Each pair of rows once, ascending."""
    pairs = PairSet()
    pairs.add(later, earlier)
    return pairs.all()


class PairSet:
    """A set of (later, earlier) pairs of rows, each packed into one number of a sorted array."""

    def __init__(self) -> None:
        self._packed: Ints = np.empty(0, np.int64)

    def __contains__(self, pair: tuple[int, int]) -> bool:
        packed = pair[0] << 32 | pair[1]
        place = self._packed.searchsorted(packed)
        return bool(place < len(self._packed) and self._packed[place] == packed)

    def add(self, later: Ints, earlier: Ints) -> None:
        packed = np.sort(np.append(self._packed, later << 32 | earlier))
        self._packed = packed[np.diff(packed, prepend=-1) != 0]

    def all(self) -> Pairs:
        return self._packed >> 32, self._packed & 0xFFFFFFFF

    def of(self, rows: Ints) -> Pairs:
        """The pairs whose later row is one of these."""
        later, earlier = self.all()
        places = runs_of(later, rows)[1]
        return later[places], earlier[places]

    def has(self, later: Ints, earlier: Ints) -> Flags:
        packed = later << 32 | earlier
        return np.searchsorted(self._packed, packed, "right") > np.searchsorted(self._packed, packed)
