"""Which of very many titles could be near-identical to one of a few. It never leaves out a match.

Preparing the matcher takes ten microseconds a title, which a large library cannot afford for a few articles. But a
match holds at least two of any `length - needed + 2` words of the other title. So each of the few names its rarest
words, and a title is listed if it holds a pair of them within the period and then passes a rough comparison.
Words are known by hashes, whose collisions only lengthen the list.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints, spread
from reader.automation.matching.similar import PAIR_KEYS_UP_TO, Thresholds
from reader.automation.packed_texts import PackedTexts, converted
from reader.model.automation import TEXT_END, Precision
from reader.text import spaced

_WORD_BITS = 20
_PAIR_BITS = 22
_TITLES_AT_ONCE = 8000  # so that the arrays stay in the processor's cache
_SAMPLE = 8000  # titles from which the rarity of words is estimated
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


class _Keys(NamedTuple):
    """What the few titles look for: pairs of words, in the order of their hashes."""

    pairs: Ints
    firsts: Ints
    seconds: Ints
    rows: Ints


class _Search:
    """Looks through all titles for the pairs of words that the few titles name."""

    def __init__(self, titles: PackedTexts, times: Ints, few: Ints, period: int, thresholds: Thresholds) -> None:
        self._titles, self._times, self._period, self._thresholds = titles, times, period, thresholds
        self._few, self._few_times = _hashed(titles.joined(few)), times[few]
        sample = _hashed(titles.joined(np.arange(0, len(titles), 1 + len(titles) // _SAMPLE)))
        self._keys = _keys(self._few, np.bincount(sample.words, minlength=1 << _WORD_BITS), thresholds)
        # A title of one word or of very many has no pairs, so all titles of its size are listed.
        too_long = self._few.lengths[self._few.lengths > PAIR_KEYS_UP_TO]
        self._long = thresholds.shortest_partner(too_long).min(initial=1 << 30)
        self._key_times = self._few_times[self._keys.rows]

    def listed(self, start: int) -> Flags:
        """The verdicts for one stretch of titles, which usually covers a few days."""
        end = min(start + _TITLES_AT_ONCE, len(self._times))
        titles, times = _hashed(self._titles.stretch(start, end)), self._times[start:end]
        in_reach = (self._key_times >= times.min() - self._period) & (self._key_times <= times.max() + self._period)
        pairs, firsts, seconds, few_rows = (column[in_reach] for column in self._keys)

        listed: Flags = (titles.lengths == 1) | (titles.lengths >= self._long)
        for rows, held in _pairs_held(titles, _table(_WORD_BITS, firsts, seconds), _table(_PAIR_BITS, pairs)):
            starts = np.searchsorted(pairs, held)
            counts = np.searchsorted(pairs, held, "right") - starts
            if counts.sum() > _MOST_COMPARISONS * len(times):
                return np.ones_like(listed)
            these, those = np.repeat(rows, counts), few_rows[spread(starts, counts)]
            differing = titles.signatures[these] ^ self._few.signatures[those]
            listed[these[self._thresholds.may_match(titles.lengths[these], self._few.lengths[those], differing)]] = True
        return listed


def shortlist(titles: PackedTexts, times: Ints, few: Ints, period: int, precision: Precision) -> Flags:
    """For each title, whether it is one of the `few` rows or may match one."""
    search = _Search(titles, times, few, period, Thresholds.of(precision))
    with ThreadPoolExecutor(2) as threads:  # NumPy lets go of the interpreter's lock
        listed = np.concatenate(list(threads.map(search.listed, range(0, len(titles), _TITLES_AT_ONCE))))
    listed[few] = True
    return listed


def _keys(titles: _Titles, frequencies: Ints, thresholds: Thresholds) -> _Keys:
    rarest_first = titles.words[np.lexsort((frequencies[titles.words], titles.rows))]
    starts = np.cumsum(titles.lengths) - titles.lengths
    paired = [np.empty((3, 0), np.int64)]
    for length in np.unique(titles.lengths[(titles.lengths > 1) & (titles.lengths <= PAIR_KEYS_UP_TO)]).tolist():
        rows, prefix = np.flatnonzero(titles.lengths == length), thresholds.slack(length) + 2
        words = rarest_first[starts[rows, None] + np.arange(prefix)]
        first, second = np.triu_indices(prefix, 1)
        paired.append(np.stack([words[:, first].ravel(), words[:, second].ravel(), np.repeat(rows, len(first))]))
    firsts, seconds, rows = np.hstack(paired)
    pairs = _pair(firsts, seconds)
    order = np.argsort(pairs)
    return _Keys(pairs[order], firsts[order], seconds[order], rows[order])


def _table(bits: int, *hashes: Ints) -> Flags:
    table = np.zeros(1 << bits, np.bool_)
    for each in hashes:
        table[each] = True
    return table


def _pairs_held(titles: _Titles, is_word: Flags, is_pair: Flags) -> Iterator[tuple[Ints, Ints]]:
    """The rows that hold a wanted pair, with the pair. Each step pairs words that are one place further apart."""
    is_wanted = is_word[titles.words] & (titles.lengths <= 2 * PAIR_KEYS_UP_TO)[titles.rows]
    words, rows = titles.words[is_wanted], titles.rows[is_wanted]
    firsts = np.arange(len(words))
    for distance in range(1, len(words)):
        firsts = firsts[firsts + distance < len(words)]
        firsts = firsts[rows[firsts] == rows[firsts + distance]]
        if not len(firsts):
            return
        pairs = _pair(words[firsts], words[firsts + distance])
        found = is_pair[pairs]
        yield rows[firsts[found]], pairs[found]


def _pair(words: Ints, others: Ints) -> Ints:
    """A hash of two words, the same in either order."""
    return (words * others + words + others) >> 8 & (1 << _PAIR_BITS) - 1


def _hashed(packed: bytes) -> _Titles:
    """Hashes each word by its first and last eight bytes."""
    text = b" " * 8 + converted(packed, spaced).translate(_SPACED_ASCII) + b" " * 8
    data = np.frombuffer(text, np.uint8)
    is_end = data == TEXT_END[0]
    is_letter = (data != ord(" ")) & ~is_end
    starts, ends = (np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1).reshape(-1, 2).T
    eights = np.ndarray(len(text) - 7, "<u8", text, strides=1)
    hashes = eights[starts] & _FIRST_BYTES[np.minimum(ends - starts, 8)]
    long = np.flatnonzero(ends - starts > 8)
    hashes[long] += (eights[ends[long] - 8] >> np.uint64(7)) * _MIXER
    words = ((hashes ^ hashes >> np.uint64(29)) * _MIXER >> np.uint64(64 - _WORD_BITS)).view(np.int64)

    lengths = np.diff(np.searchsorted(starts, np.flatnonzero(is_end)), prepend=0)
    signatures = np.zeros(len(lengths), np.uint64)
    bits = np.uint64(1) << (words & 63).view(np.uint64)
    signatures[lengths > 0] = np.bitwise_or.reduceat(bits, (np.cumsum(lengths) - lengths)[lengths > 0])
    return _Titles(words, np.repeat(np.arange(len(lengths)), lengths), lengths, signatures)
