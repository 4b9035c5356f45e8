"""Which article is hidden behind which: the oldest visible match, under any number of filters at once."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reader.automation.choices import choose_originals
from reader.automation.matching.methods import matcher_for
from reader.automation.matching.pairs import CHUNK, Flags, Ints, PairValues, Timeline, no_values
from reader.automation.packed_texts import PackedTexts
from reader.messages import Message
from reader.model.automation import DuplicateFilter, Pool
from reader.model.packed_values import PackedValues

_NO_CHOICE = np.iinfo(np.int64).max
_NOTHING: Ints = np.empty(0, np.int64)


class Comparison:
    """One filter's matcher with its pool of articles. Its rows are in judging order: by time, feed and id."""

    def __init__(self, filter: DuplicateFilter, pool: Pool, of_pairs: PairValues = no_values) -> None:
        """`of_pairs` takes ids."""
        ids, times, feeds = (np.array(column, np.int64) for column in (pool.ids, pool.times, pool.feeds))
        rows = np.lexsort((ids, feeds, times))
        self.filter = filter
        self.ids, self.times, self.feeds = ids[rows], times[rows], feeds[rows]
        self.visible = np.array(pool.visible, np.bool_)[rows]
        ordered_ids = self.ids  # a closure over self would keep the pool until garbage is collected

        def of_rows(earlier: Ints, later: Ints) -> Sequence[float]:
            return of_pairs(ordered_ids[earlier], ordered_ids[later])

        timeline = Timeline(self.times, filter.period)
        self.matcher = matcher_for(filter, timeline, _keys_of(pool, rows), self.feeds, of_rows)

    def overrule(self, shown: Ints, hidden: Ints) -> None:
        """Treat these articles as visible, and those as hidden, whatever is stored."""
        self.visible = (self.visible | np.isin(self.ids, shown)) & ~np.isin(self.ids, hidden)

    def reasons(self, pairs: Sequence[tuple[int, int]]) -> list[Message | None]:
        """For each (copy, original) by id, why they match, or None."""
        row_of = dict(zip(self.ids.tolist(), range(len(self.ids)), strict=True))
        copies, originals = np.array([(row_of[a], row_of[b]) for a, b in pairs], np.int64).reshape(-1, 2).T
        matches = self.matcher.confirm(copies, originals)
        matches &= abs(self.times[copies] - self.times[originals]) <= self.filter.period
        rows = zip(copies.tolist(), originals.tolist(), matches.tolist(), strict=True)
        return [self.matcher.reason(copy, original) if match else None for copy, original, match in rows]


def _keys_of(pool: Pool, rows: Ints) -> Sequence[str] | PackedValues:
    return pool.keys.take(rows) if isinstance(pool.keys, PackedValues) else PackedTexts(pool.keys).decoded(rows)


class Duplicate(NamedTuple):
    article_id: int
    filter_id: int
    original_id: int
    reason: Message


def find_duplicates(
    comparisons: Sequence[Comparison], candidates: Ints, immune: Ints, outside_newsfeed: Ints = _NOTHING
) -> list[Duplicate]:
    """Judge candidates oldest first, against visible articles and against earlier candidates that stay.

    Immune candidates always stay. Articles of the feeds `outside_newsfeed` hide only each other.
    """
    if not comparisons:
        return []
    return _Search(_Articles(comparisons, candidates, immune, outside_newsfeed)).duplicates()


class _Matches(NamedTuple):
    """Pairs of articles by number, which could match.

    A choice packs an original and a comparison into one integer, so that the least is the one that counts: the oldest
    original, and then the first filter.
    """

    copies: Ints
    choices: Ints


class _Articles:
    """The articles of all comparisons, numbered once in judging order. Arrays of these numbers are ascending."""

    def __init__(self, comparisons: Sequence[Comparison], candidates: Ints, immune: Ints, outside: Ints) -> None:
        self.comparisons = comparisons
        ids = np.concatenate([comparison.ids for comparison in comparisons])
        times = np.concatenate([comparison.times for comparison in comparisons])
        feeds = np.concatenate([comparison.feeds for comparison in comparisons])
        order = np.lexsort((ids, feeds, times)) if len(comparisons) > 1 else np.arange(len(ids))
        is_first = np.diff(ids[order], prepend=-1) != 0  # an article may be in several comparisons
        numbers = np.empty_like(order)
        numbers[order] = np.cumsum(is_first) - 1
        self._numbers = np.split(numbers, np.cumsum([len(comparison.ids) for comparison in comparisons])[:-1])

        ids, feeds = ids[order][is_first], feeds[order][is_first]
        self.count = len(ids)
        self.is_candidate = np.isin(ids, candidates)
        self.can_hide = ~np.isin(ids, immune)
        self._in_newsfeed = ~np.isin(feeds, outside)
        self.is_on_show = np.zeros(self.count, np.bool_)
        for comparison, its_numbers in zip(comparisons, self._numbers, strict=True):
            self.is_on_show[its_numbers[comparison.visible]] = True
        self.is_on_show &= ~self.is_candidate

    def original_of(self, choices: Ints) -> Ints:
        return choices // len(self.comparisons)

    def matches(self, copies: Ints, originals: Ints | None) -> Iterator[_Matches]:
        """In chunks, the pairs that could hide a copy. Without originals, copies are compared with each other."""
        for index, (comparison, numbers) in enumerate(zip(self.comparisons, self._numbers, strict=True)):
            probes = _rows(numbers, copies)
            targets = None if originals is None else _rows(numbers, originals)
            if targets is not None:
                targets = targets[comparison.visible[targets] | self.is_candidate[numbers[targets]]]
            if len(probes) and (targets is None or len(targets)):
                for these, those in comparison.matcher.propose(probes, targets):
                    could_match = comparison.matcher.could_match(these, those)
                    these, those = numbers[these[could_match]], numbers[those[could_match]]
                    allowed = self._may_hide(these, those)
                    yield _Matches(these[allowed], those[allowed] * len(self.comparisons) + index)

    def confirm(self, matches: _Matches) -> Flags:
        confirmed = np.zeros(len(matches.copies), np.bool_)
        for comparison, is_its, copies, originals in self._by_comparison(matches):
            confirmed[is_its] = comparison.matcher.confirm(copies, originals)
        return confirmed

    def as_duplicates(self, matches: _Matches) -> Iterator[Duplicate]:
        for comparison, _, copies, originals in self._by_comparison(matches):
            for copy, original in zip(copies.tolist(), originals.tolist(), strict=True):
                reason = comparison.matcher.reason(copy, original)
                yield Duplicate(comparison.ids.item(copy), comparison.filter.id, comparison.ids.item(original), reason)

    def _by_comparison(self, matches: _Matches) -> Iterator[tuple[Comparison, Flags, Ints, Ints]]:
        """Each comparison that has some of these matches: which they are, and the rows of their two articles."""
        originals, indexes = self.original_of(matches.choices), matches.choices % len(self.comparisons)
        for index, (comparison, numbers) in enumerate(zip(self.comparisons, self._numbers, strict=True)):
            if (is_its := indexes == index).any():
                yield (
                    comparison,
                    is_its,
                    numbers.searchsorted(matches.copies[is_its]),
                    numbers.searchsorted(originals[is_its]),
                )

    def _may_hide(self, copies: Ints, originals: Ints) -> Flags:
        comes_first = (originals < copies) | self.is_on_show[originals]
        allowed: Flags = (
            comes_first & self.can_hide[copies] & (self._in_newsfeed[copies] <= self._in_newsfeed[originals])
        )
        return allowed


class _Search:
    """Finds each candidate's best choice of original.

    Where thousands of articles all match each other, listing their pairs would take quadratic time. So a listing that
    grows too long is dropped and the work is halved: the older half settles most of the newer one.
    """

    def __init__(self, articles: _Articles) -> None:
        self._articles = articles
        self._best = np.full(articles.count, _NO_CHOICE)

    def duplicates(self) -> list[Duplicate]:
        candidates = np.flatnonzero(self._articles.is_candidate)
        self._compare(candidates, np.flatnonzero(self._articles.is_on_show))
        self._compare_with_each_other(candidates)
        hidden = np.flatnonzero(self._best != _NO_CHOICE)
        return list(self._articles.as_duplicates(_Matches(hidden, self._best[hidden])))

    def _compare(self, copies: Ints, originals: Ints) -> None:
        """Compare candidates with articles that are certain to be visible."""
        if not len(originals):
            return
        could_do_better = self._articles.original_of(self._best[copies]) > originals[0]
        copies = copies[self._articles.can_hide[copies] & could_do_better]
        if matches := self._matches_if_few(copies, originals):
            self._choose(matches)
        else:
            for half in np.array_split(originals, 2):
                self._compare(copies, half)

    def _compare_with_each_other(self, candidates: Ints) -> None:
        """Settle candidates that have been compared with every visible article before them."""
        unmatched, matched = self._unmatched(candidates), candidates[self._best[candidates] != _NO_CHOICE]
        if matches := self._matches_if_few(unmatched, None):
            self._choose(matches)
        else:
            older, newer = np.array_split(unmatched, 2)
            self._compare_with_each_other(older)
            self._compare(newer, self._unmatched(older))
            self._compare_with_each_other(newer)
        self._compare(matched, self._unmatched(unmatched))  # one that stays may be older than the match so far

    def _choose(self, matches: _Matches) -> None:
        """Give each copy its best choice among the originals that have not been hidden themselves."""
        articles, is_better = self._articles, matches.choices < self._best[matches.copies]
        copies, choices = matches.copies[is_better], matches.choices[is_better]
        order = np.lexsort((choices, copies))
        copies, choices = copies[order], choices[order]

        def confirm(places: Ints) -> Flags:
            return articles.confirm(_Matches(copies[places], choices[places]))

        chosen = choose_originals(copies, articles.original_of(choices), confirm)
        self._best[copies[chosen]] = choices[chosen]

    def _unmatched(self, candidates: Ints) -> Ints:
        has_none: Flags = self._best[candidates] == _NO_CHOICE
        return candidates[has_none]

    def _matches_if_few(self, copies: Ints, originals: Ints | None) -> _Matches | None:
        """All matches, or None if there are too many and the work can be halved."""
        can_halve = len(copies if originals is None else originals) > 1
        chunks, room = [_Matches(_NOTHING, _NOTHING)], CHUNK // 2 + 4 * len(copies)
        for chunk in self._articles.matches(copies, originals):
            chunks.append(chunk)
            room -= len(chunk.copies)
            if room < 0 and can_halve:
                return None
        return _Matches(*map(np.concatenate, zip(*chunks, strict=True)))


def _rows(numbers: Ints, wanted: Ints) -> Ints:
    """The rows of one comparison that hold these articles, as far as it has them."""
    rows = np.searchsorted(numbers, wanted)
    return rows[numbers.take(rows, mode="clip") == wanted] if len(numbers) else rows[:0]
