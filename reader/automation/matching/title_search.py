"""Which of very many titles could be near-identical to one of a few. It never leaves out a match.

Preparing the matcher takes ten microseconds a title, which a large library cannot afford for a few articles. So a title
is listed only if it shares a key with one of the few within the period, and then passes a rough comparison. The keys
are made as in `similar`, but of the words' hashes, whose collisions only lengthen the list.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Ints, Keys, spread
from reader.automation.matching.similar import PAIR_KEYS_UP_TO, Thresholds
from reader.automation.packed_texts import converted
from reader.model.automation import TEXT_END, Precision
from reader.text import spaced

_WORD_BITS = 20
_KEY_BITS = 22

_MOST_COMPARISONS = 100  # for each title, beyond which the titles follow a template and the matcher is quicker
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_SPACED_ASCII = "".join(spaced(chr(code)) for code in range(128)).encode() + bytes(range(128, 256))


class _Titles(NamedTuple):
    """Titles as the hashes of their words."""

    words: Ints  # hashes, title after title
    rows: Ints  # the title of each word
    lengths: Ints
    signatures: NDArray[np.uint64]  # a bit for each word


class TitleSearch:
    """Looks through stretches of titles, on any thread, for those that may match one of a few."""

    def __init__(self, few: bytes, times: Ints, period: int, precision: Precision) -> None:
        self._thresholds, self._period = Thresholds.of(precision), period
        self._few = _hashed(few)
        self._frequencies = np.minimum(np.bincount(self._few.words, minlength=1 << _WORD_BITS), 255).astype(np.uint8)
        keys = self._keys(self._few)
        order = np.argsort(keys.values)
        self._wanted = Keys(keys.values[order], keys.rows[order])
        self._wanted_times = times[self._wanted.rows]

    def rows(self, packed: bytes, start: int, end: int) -> Ints:
        """Those that may match among these titles, whose times lie from `start` to `end`."""
        titles = _hashed(packed)
        in_reach = (self._wanted_times >= start - self._period) & (self._wanted_times <= end + self._period)
        wanted, held = Keys(self._wanted.values[in_reach], self._wanted.rows[in_reach]), self._keys(titles)
        is_wanted = np.zeros(1 << _KEY_BITS, np.bool_)
        is_wanted[wanted.values] = True
        found = np.flatnonzero(is_wanted.take(held.values))
        starts = np.searchsorted(wanted.values, held.values[found])
        counts = np.searchsorted(wanted.values, held.values[found], "right") - starts
        if counts.sum() > _MOST_COMPARISONS * len(titles.lengths):
            return np.arange(len(titles.lengths))
        these, those = np.repeat(held.rows[found], counts), wanted.rows[spread(starts, counts)]
        differing = titles.signatures[these] ^ self._few.signatures[those]
        return np.unique(these[self._thresholds.may_match(titles.lengths[these], self._few.lengths[those], differing)])

    def _keys(self, titles: _Titles) -> Keys:
        """Pairs of each title's rarest words, or the words alone where it or a match may be too long for pairs."""
        lengths, frequencies = titles.lengths, self._frequencies.take(titles.words)
        lacking = np.bincount(titles.rows[frequencies == 0], minlength=len(lengths))
        # Words that the few lack are the rarest of all, but make no key.
        slacks = lengths - self._thresholds.needed(self._thresholds.shortest_partner(lengths)) - lacking
        counts = np.where(slacks >= 0, lengths - lacking, 0)
        kept = np.flatnonzero((frequencies > 0) & (slacks >= 0).take(titles.rows))
        ordered = np.sort(
            (titles.rows.take(kept) << 8 | frequencies.take(kept)) << _WORD_BITS | titles.words.take(kept)
        )
        rarest_first, starts = ordered & (1 << _WORD_BITS) - 1, np.cumsum(counts) - counts

        may_be_long = lengths >= self._thresholds.shortest_partner(np.array(PAIR_KEYS_UP_TO + 1))
        rows = np.flatnonzero((counts > 0) & (may_be_long | (lengths == 1)))
        keys = [Keys(rarest_first[spread(starts[rows], slacks[rows] + 1)], np.repeat(rows, slacks[rows] + 1))]
        has_pairs = (counts > 1) & (lengths <= PAIR_KEYS_UP_TO)
        for slack in np.unique(slacks[has_pairs]).tolist():
            rows, (first, second) = np.flatnonzero(has_pairs & (slacks == slack)), _combinations(slack + 2)
            words = rarest_first.take(starts[rows] + np.arange(slack + 2)[:, None])
            keys.append(Keys(_pair(words[first], words[second]).ravel(), np.tile(rows, len(first))))
        return Keys(*map(np.concatenate, zip(*keys, strict=True)))


@cache
def _combinations(size: int) -> tuple[Ints, Ints]:
    return np.triu_indices(size, 1)


def _pair(words: Ints, others: Ints) -> Ints:
    """A hash of two words, the same in either order."""
    return (words * others + words + others) >> 8 & (1 << _KEY_BITS) - 1


def _hashed(packed: bytes) -> _Titles:
    """Hashes each word by its first and last eight bytes."""
    text = b" " * 8 + converted(packed, spaced).translate(_SPACED_ASCII) + b" " * 8
    data = np.frombuffer(text, np.uint8)
    is_end = data == TEXT_END[0]
    is_letter = (data != ord(" ")) & ~is_end
    starts, ends = (np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1).reshape(-1, 2).T
    sizes = ends - starts
    eights = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    hashes = eights[starts] & _FIRST_BYTES.take(sizes, mode="clip")
    long = np.flatnonzero(sizes > 8)
    hashes[long] += (eights[ends[long] - 8] >> np.uint64(7)) * _MIXER
    words = ((hashes ^ hashes >> np.uint64(29)) * _MIXER >> np.uint64(64 - _WORD_BITS)).view(np.int64)

    lengths = np.diff(np.searchsorted(starts, np.flatnonzero(is_end)), prepend=0)
    signatures = np.zeros(len(lengths), np.uint64)
    bits = np.uint64(1) << (words & 63).view(np.uint64)
    signatures[lengths > 0] = np.bitwise_or.reduceat(bits, (np.cumsum(lengths) - lengths)[lengths > 0])
    return _Titles(words, np.repeat(np.arange(len(lengths)), lengths), lengths, signatures)
