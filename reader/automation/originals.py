"""Which article is hidden behind which: the oldest visible match, under any number of filters at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reader.automation.matching.methods import matcher_for
from reader.automation.matching.pairs import CHUNK, Flags, Ints, Pairs, Timeline
from reader.messages import Message
from reader.model.automation import DuplicateFilter, Pool

_NONE = np.iinfo(np.int64).max


class Comparison:
    """One filter, prepared for a pool. Its rows are in judging order."""

    def __init__(self, filter: DuplicateFilter, pool: Pool) -> None:
        ids, times, feeds = (np.array(column, np.int64) for column in (pool.ids, pool.times, pool.feeds))
        order = np.lexsort((ids, feeds, times))
        self.filter = filter
        self.ids, self.times, self.feeds = ids[order], times[order], feeds[order]
        self.visible = np.array(pool.visible, np.bool_)[order]
        keys = [pool.keys[row] for row in order.tolist()]
        self.matcher = matcher_for(filter, Timeline(self.times, filter.period), keys, self.feeds)

    def overrule(self, shown: Ints, hidden: Ints) -> None:
        """Apply verdicts that are not stored yet."""
        self.visible = (self.visible | np.isin(self.ids, shown)) & ~np.isin(self.ids, hidden)

    def reasons(self, pairs: Sequence[tuple[int, int]]) -> list[Message | None]:
        """For each (copy, original) by id, why they match, or None."""
        row_of = dict(zip(self.ids.tolist(), range(len(self.ids)), strict=True))
        copies, originals = np.array([(row_of[a], row_of[b]) for a, b in pairs], np.int64).reshape(-1, 2).T
        matches = self.matcher.confirm(copies, originals)
        matches &= abs(self.times[copies] - self.times[originals]) <= self.filter.period
        rows = zip(copies.tolist(), originals.tolist(), matches.tolist(), strict=True)
        return [self.matcher.reason(copy, original) if match else None for copy, original, match in rows]


class Duplicate(NamedTuple):
    article_id: int
    filter_id: int
    original_id: int
    reason: Message


def find_duplicates(comparisons: Sequence[Comparison], candidates: Ints, immune: Ints) -> list[Duplicate]:
    """Judge candidates oldest first, against visible articles and against earlier candidates that stay.

    Immune candidates always stay.
    """
    return _Round(comparisons, candidates, immune).duplicates() if comparisons else []


class _Round:
    """Articles are numbered in judging order across all comparisons; arrays of these ranks are ascending.

    Where thousands of articles all match each other, listing their pairs would take quadratic time. So a search
    that yields too many is dropped and the work is halved: the older half settles most of the newer one.
    """

    def __init__(self, comparisons: Sequence[Comparison], candidates: Ints, immune: Ints) -> None:
        self._comparisons = comparisons
        ids, times, feeds, visible = (
            np.concatenate([getattr(comparison, column) for comparison in comparisons])
            for column in ("ids", "times", "feeds", "visible")
        )
        order = np.lexsort((ids, feeds, times))
        is_first = np.diff(ids[order], prepend=-1) != 0
        ranks = np.empty_like(order)
        ranks[order] = np.cumsum(is_first) - 1
        self._ranks = np.split(ranks, np.cumsum([len(comparison.ids) for comparison in comparisons])[:-1])
        self._ids = ids[order][is_first]
        self._is_candidate = np.isin(self._ids, candidates)
        self._is_settled = visible[order][is_first] & ~self._is_candidate
        self._can_hide = ~np.isin(self._ids, immune)
        # The best offer so far, as original * len(comparisons) + comparison: the oldest, then the first filter.
        self._best = np.full(len(self._ids), _NONE)

    def duplicates(self) -> list[Duplicate]:
        candidates = np.flatnonzero(self._is_candidate)
        self._offer(candidates, np.flatnonzero(self._is_settled))
        self._settle(candidates)
        hidden = np.flatnonzero(self._best != _NONE)
        originals, by = np.divmod(self._best[hidden], len(self._comparisons))
        found = []
        for index, (comparison, ranks) in enumerate(zip(self._comparisons, self._ranks, strict=True)):
            rows = (np.searchsorted(ranks, these[by == index]).tolist() for these in (hidden, originals))
            ids, reason = comparison.ids.tolist(), comparison.matcher.reason
            found += [Duplicate(ids[a], comparison.filter.id, ids[b], reason(a, b)) for a, b in zip(*rows, strict=True)]
        return found

    def _settle(self, candidates: Ints) -> None:
        """Judge candidates among themselves, once they have been offered every earlier original."""
        is_open = self._best[candidates] == _NONE
        open = candidates[is_open]
        matches = self._matches(open, None)
        if matches is None:
            older, newer = np.array_split(open, 2)
            self._settle(older)
            self._offer(newer, self._staying(older))
            self._settle(newer)
        else:
            order = np.lexsort(matches[::-1])
            decided: dict[int, int] = {}
            for copy, offer in zip(matches[0][order].tolist(), matches[1][order].tolist(), strict=True):
                if copy not in decided and offer // len(self._comparisons) not in decided:
                    decided[copy] = offer
            self._best[list(decided)] = list(decided.values())
        self._offer(candidates[~is_open], self._staying(open))

    def _offer(self, copies: Ints, originals: Ints) -> None:
        """Offer visible originals to copies, which keep the oldest."""
        if not len(originals):
            return
        copies = copies[self._can_hide[copies] & (self._best[copies] // len(self._comparisons) > originals[0])]
        matches = self._matches(copies, originals)
        if matches is None:
            for half in np.array_split(originals, 2):
                self._offer(copies, half)
        else:
            np.minimum.at(self._best, *matches)

    def _staying(self, candidates: Ints) -> Ints:
        stays: Flags = self._best[candidates] == _NONE
        return candidates[stays]

    def _matches(self, copies: Ints, originals: Ints | None) -> Pairs | None:
        """(copy, offer) for each match, or None if there are too many and the work can be halved."""
        can_halve = len(copies if originals is None else originals) > 1
        found = [(np.empty(0, np.int64), np.empty(0, np.int64))]
        room = CHUNK // 2 + 4 * len(copies)
        for index, these, those in self._confirmed(copies, originals):
            allowed: Flags = self._can_hide[these] & ((those < these) | self._is_settled[those])
            found.append((these[allowed], those[allowed] * len(self._comparisons) + index))
            room -= len(found[-1][0])
            if room < 0 and can_halve:
                return None
        return np.concatenate([pair[0] for pair in found]), np.concatenate([pair[1] for pair in found])

    def _confirmed(self, copies: Ints, originals: Ints | None) -> Iterator[tuple[int, Ints, Ints]]:
        for index, (comparison, ranks) in enumerate(zip(self._comparisons, self._ranks, strict=True)):
            probes = _rows(ranks, copies)
            targets = None if originals is None else _rows(ranks, originals)
            if len(probes) and (targets is None or len(targets)):
                for these, those in comparison.matcher.propose(probes, targets):
                    matches = comparison.matcher.confirm(these, those)
                    yield index, ranks[these[matches]], ranks[those[matches]]


def _rows(ranks: Ints, wanted: Ints) -> Ints:
    rows = np.searchsorted(ranks, wanted)
    return rows[ranks.take(rows, mode="clip") == wanted] if len(ranks) else rows[:0]
