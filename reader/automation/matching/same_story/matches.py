"""Which earlier articles each article matches: directly, or through one that it all but certainly repeats.

The judge hides an article only behind a visible one. So that the copy of a hidden article can join that one's group,
an article also matches whatever the article that it repeats matches. Only `confirm` asks the cross-encoder.
"""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Pairs, Timeline
from reader.automation.matching.same_story.arrays import PairSet, batches, distinct_pairs, runs_of
from reader.automation.matching.same_story.close_calls import CloseCalls
from reader.automation.matching.same_story.conflicts import in_conflict
from reader.automation.matching.same_story.copy_search import CopySearch
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.neighbours import CERTAIN
from reader.automation.matching.same_story.overlap import MOST_PAIRS, Overlap
from reader.automation.matching.same_story.scoring import Scored, Scores

# How many hidden copies may stand between an article and its original.
_MOST_STEPS = 2
# Unless it is a plain copy, an article does not take over a match that it scores this far below the threshold with,
# or shares little with.
_MOST_SHORTFALL = 1.0
_LEAST_SHARED_TITLE_WEIGHT = 0.5


class Matches:
    """The matching pairs. Rows are worked out when first asked about, and remembered. Arrays of rows are ascending."""

    def __init__(self, corpus: Corpus, timeline: Timeline, scores: Scores, close_calls: CloseCalls) -> None:
        self._corpus, self._timeline, self._scores, self._close_calls = corpus, timeline, scores, close_calls
        self._copies = CopySearch(corpus, timeline)
        self._is_followed = np.zeros(len(corpus), np.bool_)
        # For each step: the row that each row has come to, and the pairs that match if that row's own pair does.
        self._steps = [(np.zeros(len(corpus), np.int32), PairSet()) for _ in range(_MOST_STEPS)]
        self._indirect = PairSet()  # those that were confirmed in no other way

    def before(self, rows: Ints) -> Pairs:
        """The (later, earlier) pairs that could match, and whose later row is one of these."""
        self._follow(rows)
        found = [self._direct(rows), *(pairs.of(rows) for _, pairs in self._steps)]
        later, earlier = map(np.concatenate, zip(*found, strict=True))
        return later, earlier

    def after(self, rows: Ints, others: Ints) -> Pairs:
        """The (later, earlier) pairs that could match directly, of these rows as late arrivals with later others."""
        scored = self._scored(self._scores.may_repeat(others, rows))
        copies, originals = self._copies.search(rows).all()
        later, earlier = np.append(scored.later, copies), np.append(scored.earlier, originals)
        is_asked = self._corpus.selection(rows)[earlier]
        return later[is_asked], earlier[is_asked]

    def could_match(self, copies: Ints, originals: Ints) -> Flags:
        """Which of these pairs `confirm` might accept. None is read."""
        earlier, later = np.minimum(copies, originals), np.maximum(copies, originals)
        self._follow(np.unique(copies[copies > originals]))
        could = self._close_calls.could_match(self._scores.of_pairs(later, earlier))
        for _, pairs in self._steps:
            could |= pairs.has(copies, originals)
        return could | self._copies.search(np.unique(copies)).has(later, earlier)

    def confirm(self, copies: Ints, originals: Ints) -> Flags:
        """Which of these pairs match. Only a later article matches an earlier one indirectly."""
        self._follow(np.unique(copies[copies > originals]))
        matches = self._confirm_direct(copies, originals)
        for repeated, pairs in self._steps:
            some = np.flatnonzero(~matches & pairs.has(copies, originals))
            if len(some):
                some = some[self._confirm_direct(repeated[copies[some]].astype(np.int64), originals[some])]
                matches[some] = True
                self._indirect.add(copies[some], originals[some])
        return matches

    def have_same_text(self, copy: int, original: int) -> bool:
        """Whether the two rows of a match are copies by their texts."""
        return (max(copy, original), min(copy, original)) in self._copies.by_text

    def is_indirect(self, copy: int, original: int) -> bool:
        """Whether the two rows of a confirmed match are joined only by the copies between them."""
        return (copy, original) in self._indirect

    def _confirm_direct(self, copies: Ints, originals: Ints) -> Flags:
        earlier, later = np.minimum(copies, originals), np.maximum(copies, originals)
        matches = self._copies.search(np.unique(copies)).has(later, earlier)
        matches[~matches] = self._close_calls.confirm(self._scores.of_pairs(later[~matches], earlier[~matches]))
        return matches

    def _scored(self, rows: Ints) -> Scored:
        """The pairs of these rows that could match by their scores."""
        pairs = self._scores.at_least(self._close_calls.least_scores, rows)
        return pairs.only(self._close_calls.could_match(pairs))

    def _direct(self, rows: Ints) -> Pairs:
        """The pairs of these rows that could match directly, ascending."""
        scored, (copies, originals) = self._scored(rows), self._copies.search(rows).of(rows)
        return distinct_pairs(np.append(scored.later, copies), np.append(scored.earlier, originals))

    def _most_surely_repeated(self, rows: Ints) -> tuple[Ints, Flags]:
        """The best of each row's near-certain matches, or else -1, and whether the row is a plain copy of that."""
        distinct = np.unique(rows)
        scored, (copies, originals) = self._scored(distinct), self._copies.search(distinct).of(distinct)
        scored = scored.only(self._close_calls.are_near_certain(scored))
        later, earlier = np.append(scored.later, copies), np.append(scored.earlier, originals)
        scores = np.append(scored.scores, np.full(len(copies), CERTAIN))
        order = np.lexsort((earlier, -scores, later))
        firsts = np.searchsorted(later[order], rows)
        has_match = np.append(later[order], -1)[firsts] == rows
        best = np.where(has_match, np.append(earlier[order], -1)[firsts], -1)
        return best, np.append(scores[order], 0)[firsts] >= CERTAIN

    def _follow(self, rows: Ints) -> None:
        """Step from each row to the article that it repeats most surely, and on, and take over their pairs."""
        rows = rows[~self._is_followed[rows]]
        self._is_followed[rows] = True
        repeated, is_plain_copy = rows, np.ones(len(rows), np.bool_)
        for reached, pairs in self._steps:
            if not len(rows):
                return
            repeated, is_plain_step = self._most_surely_repeated(repeated)
            goes_on = repeated >= self._timeline.first[rows]
            rows, repeated, is_plain_copy = rows[goes_on], repeated[goes_on], (is_plain_copy & is_plain_step)[goes_on]
            reached[rows] = repeated
            between, earlier = self._direct(np.unique(repeated))
            owners, places = runs_of(between, repeated)
            pairs.add(*self._not_known_to_differ(rows[owners], earlier[places], is_plain_copy[owners]))

    def _not_known_to_differ(self, later: Ints, earlier: Ints, is_plain_copy: Flags) -> Pairs:
        """Those of these pairs that are within the period, and may match through others though not surely alone."""
        scored = self._scores.of_pairs(later, earlier)
        falls_short = scored.is_barred | (scored.scores < self._close_calls.thresholds[later] - _MOST_SHORTFALL)
        is_open = ~self._close_calls.are_near_certain(scored) & ~self._copies.found.has(later, earlier)
        is_kept = is_open & (is_plain_copy | ~falls_short) & (earlier >= self._timeline.first[later])
        chosen = np.flatnonzero(is_kept)
        for part in batches(len(chosen), MOST_PAIRS):
            some = chosen[part]
            pairs = Overlap(self._corpus, earlier[some], later[some])
            shared = pairs.later.total(pairs.later.weights * pairs.later.in_other)
            is_kept[some] = (is_plain_copy[some] | (shared >= _LEAST_SHARED_TITLE_WEIGHT)) & ~in_conflict(pairs)
        return later[is_kept], earlier[is_kept]
