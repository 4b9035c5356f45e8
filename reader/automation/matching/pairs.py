"""What a duplicate method provides, and the sorted-key join that spares it from comparing all pairs."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from reader.messages import Message

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Pairs = tuple[Ints, Ints]
# A PairFeature of some earlier articles, each with a later one. It is NaN where it would cost too much.
PairValues = Callable[[Ints, Ints], Sequence[float]]

CHUNK = 100_000
_ROW_BITS = 24
_ROW_MASK = (1 << _ROW_BITS) - 1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def no_values(earlier: Ints, later: Ints) -> Sequence[float]:
    return [math.nan] * len(later)


class Timeline:
    """The articles under comparison, as rows from oldest to newest, and the rows within each one's period."""

    def __init__(self, times: Ints, period: int) -> None:
        self.times = times
        self.period = period
        self.first = np.searchsorted(times, times - period, "left")
        self.end = np.searchsorted(times, times + period, "right")


class Matcher(Protocol):
    """A method, prepared for the articles of one Timeline. Row arrays passed to `propose` are ascending."""

    def propose(self, probes: Ints, targets: Ints | None) -> Iterator[Pairs]:
        """Chunks of (probe, target) rows, within the period, that include every match. A pair may repeat.

        Probes and targets are disjoint. Without targets, each probe is paired with earlier probes.
        """

    def could_match(self, copies: Ints, originals: Ints) -> Flags:
        """Which of these pairs are worth confirming: a quick answer that misses no match."""
        return self.confirm(copies, originals)

    def confirm(self, copies: Ints, originals: Ints) -> Flags:
        """Which of these pairs match."""

    def reason(self, copy: int, original: int) -> Message:
        """Why a confirmed pair matches, for the log."""


class Keys(NamedTuple):
    """The keys by which rows are joined: those that share one are worth comparing. A row may have many."""

    values: Ints
    rows: Ints

    def packed(self) -> Ints:
        """Each key and row as one number, sorted. Keys are hashed to make room; a collision only adds a proposal."""
        mixed = (self.values.astype(np.uint64) * _MIXER).view(np.int64)
        return np.sort(((mixed >> (_ROW_BITS + 1)) << _ROW_BITS) | self.rows)


def numbered(texts: Sequence[str], first: str) -> Ints:
    """A number for each text. Equal texts get equal numbers, and `first` gets 0."""
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {first: 0})
    return np.fromiter(map(numbers.__getitem__, texts), np.int64, len(texts))


def spread(starts: Ints, counts: Ints) -> Ints:
    """The ranges [start, start + count), laid end to end."""
    offsets = np.cumsum(counts) - counts
    ranges: Ints = np.repeat(starts - offsets, counts) + np.arange(counts.sum())
    return ranges


def join(timeline: Timeline, probes: Ints, targets: Ints | None) -> Iterator[Pairs]:
    """The rows of packed keys that share a key within the period. Without targets: each probe with earlier probes."""
    with_itself = targets is None
    if targets is None:  # most keys occur once, and the first of each has nothing before it
        targets, probes = probes, probes[1:][(probes[1:] ^ probes[:-1]) >> _ROW_BITS == 0]
    rows = probes & _ROW_MASK
    keys = probes - rows
    ends = np.searchsorted(targets, probes if with_itself else keys + timeline.end[rows])
    starts = np.searchsorted(targets, keys + timeline.first[rows])
    found = np.flatnonzero(ends > starts)
    rows, starts, counts = rows[found], starts[found], (ends - starts)[found]
    totals = np.cumsum(counts)
    begin = 0
    while begin < len(rows):
        end = max(begin + 1, int(np.searchsorted(totals, totals[begin] - counts[begin] + CHUNK)))
        part = slice(begin, end)
        yield np.repeat(rows[part], counts[part]), targets[spread(starts[part], counts[part])] & _ROW_MASK
        begin = end
