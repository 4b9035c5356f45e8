"""Near-identical titles, exactly and without comparing all pairs.

With each title's words ordered from rare to common, two titles that share `t` words share two among the first
`length - t + 2` of each. Pairs of words from that prefix are the keys. The shorter title of a match needs the
shorter prefix, its core, so every join has core keys on one side. That keeps a template's fixed words out.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints, Keys, Matcher, Pairs, Timeline, join, numbered, spread
from reader.codes import automation as codes
from reader.messages import Message
from reader.model.automation import Precision
from reader.text import TEXT_END, words_of_many

PERCENT_SHARED = {Precision.LOOSE: 70, Precision.MODERATE: 80, Precision.STRICT: 90}
EQUAL_LENGTH_UP_TO = {Precision.LOOSE: 5, Precision.MODERATE: 5, Precision.STRICT: 7}
PERCENT_SHORTER = 30
# Pairs of words grow with the square of the length, so longer titles are keyed on single words.
PAIR_KEYS_UP_TO = 40


class Thresholds(NamedTuple):
    """What a precision asks of two titles, by their numbers of words."""

    percent: int
    equal_up_to: int

    @classmethod
    def of(cls, precision: Precision) -> Self:
        return cls(PERCENT_SHARED[precision], EQUAL_LENGTH_UP_TO[precision])

    def needed(self, short: Ints) -> Ints:
        """How many words must be shared."""
        return (short * self.percent + 99) // 100

    def shortest_partner(self, long: Ints) -> Ints:
        by_share = long - long * PERCENT_SHORTER // 100
        shortest: Ints = np.minimum(long, np.maximum(by_share, self.equal_up_to + 1))
        return shortest

    def slack(self, length: Any) -> int:
        """The most words of a title that a match can lack."""
        return int(length - self.needed(self.shortest_partner(length)))

    def may_match(self, lengths: Ints, other_lengths: Ints, differing: NDArray[np.uint64]) -> Flags:
        """A quick test that every match passes. Each differing bit is a word that only one of the titles has."""
        short, long = np.minimum(lengths, other_lengths), np.maximum(lengths, other_lengths)
        is_close = np.bitwise_count(differing) <= short + long - 2 * self.needed(short)
        return np.asarray(is_close & (short >= self.shortest_partner(long)) & (short > 0), np.bool_)


class SimilarMatcher(Matcher):
    """The Matcher of Near-identical titles."""

    def __init__(self, timeline: Timeline, titles: Sequence[str], precision: Precision) -> None:
        self._timeline = timeline
        self._thresholds = Thresholds.of(precision)

        numbers = numbered(words_of_many(titles), first=TEXT_END)
        self._lengths = np.diff(np.flatnonzero(numbers == 0), prepend=-1) - 1
        self._starts = np.cumsum(self._lengths) - self._lengths
        rows = np.repeat(np.arange(len(titles)), self._lengths)
        tokens = _number_repeats(rows, numbers[numbers > 0])
        self._row_words = np.sort(rows << 32 | _ranks_by_frequency(tokens))
        self._words = self._row_words & 0xFFFFFFFF

        self._signatures = np.zeros(len(titles), np.uint64)
        bits = np.uint64(1) << (self._words % 64).astype(np.uint64)
        self._signatures[self._lengths > 0] = np.bitwise_or.reduceat(bits, self._starts[self._lengths > 0])

    def propose(self, probes: Ints, targets: Ints | None) -> Iterator[Pairs]:
        if targets is None:
            core, outer = self._keys(probes, np.bincount(self._words_of(probes)) > 1)
            yield from join(self._timeline, core, None)
            for these, those in join(self._timeline, core, outer):
                apart = these != those
                yield np.maximum(these, those)[apart], np.minimum(these, those)[apart]
            return
        on_both_sides = self._present(probes) & self._present(targets)
        core, outer = self._keys(probes, on_both_sides)
        target_core, target_outer = self._keys(targets, on_both_sides)
        for these, those in ((core, target_core), (core, target_outer), (outer, target_core)):
            yield from join(self._timeline, these, those)

    def confirm(self, copies: Ints, originals: Ints) -> Flags:
        mine, theirs = self._lengths[copies], self._lengths[originals]
        matches = self._thresholds.may_match(mine, theirs, self._signatures[copies] ^ self._signatures[originals])
        left = np.flatnonzero(matches)
        needed = self._thresholds.needed(np.minimum(mine[left], theirs[left]))
        matches[left] = self._shared(copies[left], originals[left]) >= needed
        return matches

    def reason(self, copy: int, original: int) -> Message:
        mine, theirs = (self._words[self._starts[row] :][: self._lengths[row]].tolist() for row in (copy, original))
        shared, total = len(set(mine).intersection(theirs)), min(len(mine), len(theirs))
        return codes.WORDS_SHARED(shared=shared, total=total)

    def _words_of(self, rows: Ints) -> Ints:
        return self._words[spread(self._starts[rows], self._lengths[rows])]

    def _present(self, rows: Ints) -> Flags:
        return np.bincount(self._words_of(rows), minlength=self._words.max(initial=0) + 1) > 0

    def _shared(self, copies: Ints, originals: Ints) -> Ints:
        pairs = np.repeat(np.arange(len(copies)), self._lengths[copies])
        wanted = originals[pairs] << 32 | self._words_of(copies)
        found = self._row_words.take(np.searchsorted(self._row_words, wanted), mode="clip") == wanted
        return np.bincount(pairs[found], minlength=len(copies))

    def _keys(self, rows: Ints, useful: Flags) -> tuple[Ints, Ints]:
        """The core keys and the rest, made of the words that could be shared."""
        lengths = self._lengths[rows]
        core: list[Keys] = []
        outer: list[Keys] = []
        for length in np.unique(lengths[lengths > 0]).tolist():
            group = rows[lengths == length]
            partner = self._thresholds.shortest_partner(length)
            core_slack, slack = int(length - self._thresholds.needed(length)), self._thresholds.slack(length)
            words = self._words[self._starts[group, None] + np.arange(min(length, slack + 2))]
            usable = useful[words]
            if length == 1 or length > PAIR_KEYS_UP_TO:
                for keys, part in ((core, slice(core_slack + 1)), (outer, slice(core_slack + 1, slack + 1))):
                    keys.append(_chosen(words[:, part], usable[:, part], group))
            if length > 1 and partner <= PAIR_KEYS_UP_TO:
                first, second = np.triu_indices(slack + 2, 1)
                for keys, these in ((core, second < core_slack + 2), (outer, second >= core_slack + 2)):
                    a, b = first[these], second[these]
                    keys.append(_chosen(words[:, b] << 31 | words[:, a], usable[:, a] & usable[:, b], group))
        return _packed(core), _packed(outer)


def _number_repeats(rows: Ints, words: Ints) -> Ints:
    """Give a word's second, third... use in one title a number of its own, so that titles become sets."""
    ordered = np.sort(rows << 32 | words)
    tokens = ordered & 0xFFFFFFFF
    repeats = np.flatnonzero(ordered[1:] == ordered[:-1]) + 1
    use = repeats - np.searchsorted(ordered, ordered[repeats])
    tokens[repeats] = tokens.max(initial=0) + 1 + np.unique(use << 32 | tokens[repeats], return_inverse=True)[1]
    return tokens


def _ranks_by_frequency(tokens: Ints) -> Ints:
    """The tokens numbered anew, from the rarest to the commonest."""
    frequencies = np.bincount(tokens)
    ranks = np.empty_like(frequencies)
    ranks[np.argsort(frequencies, kind="stable")] = np.arange(len(frequencies))
    return ranks[tokens]


def _chosen(values: Ints, usable: Flags, rows: Ints) -> Keys:
    return Keys(values[usable], np.repeat(rows, usable.sum(axis=1)))


def _packed(parts: list[Keys]) -> Ints:
    if not parts:
        return np.empty(0, np.int64)
    return Keys(np.concatenate([p.values for p in parts]), np.concatenate([p.rows for p in parts])).packed()
