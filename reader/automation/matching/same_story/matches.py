"""Which earlier articles each article matches: directly, or through one that it all but certainly repeats.

The judge hides an article only behind a visible one. So that the copy of a hidden article can join that one's group,
an article also matches whatever the article that it repeats matches.
"""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Pairs, Timeline
from reader.automation.matching.same_story.arrays import Floats, PairSet, batches, runs_of
from reader.automation.matching.same_story.conflicts import in_conflict
from reader.automation.matching.same_story.copy_search import CopySearch
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.neighbours import CERTAIN
from reader.automation.matching.same_story.overlap import MOST_PAIRS, Overlap
from reader.automation.matching.same_story.scoring import Scores

# How many hidden copies may stand between an article and its original.
_MOST_STEPS = 2
# From this far above the threshold, a match is near-certain: the later article takes over the earlier one's matches.
_NEAR_CERTAIN = 1.25
# Unless it is a plain copy, it leaves those that it scores this far below the threshold with, or shares little with.
_MOST_SHORTFALL = 1.0
_LEAST_SHARED_TITLE_WEIGHT = 0.5


class Matches:
    """The matching pairs, given a threshold for each row.

    Rows are worked out when first asked about, and remembered. Arrays of rows are ascending.
    """

    def __init__(self, corpus: Corpus, timeline: Timeline, scores: Scores, thresholds: Floats) -> None:
        self._corpus, self._timeline, self._scores, self._thresholds = corpus, timeline, scores, thresholds
        self._copies = CopySearch(corpus, timeline)
        self._is_followed = np.zeros(len(corpus), np.bool_)
        self._indirect = PairSet()

    def before(self, rows: Ints) -> Pairs:
        """The (later, earlier) matches whose later row is one of these."""
        self._find_indirect(rows)
        later, earlier, _ = self._direct(rows)
        more_later, more_earlier = self._indirect.of(rows)
        return np.append(later, more_later), np.append(earlier, more_earlier)

    def after(self, rows: Ints, others: Ints) -> Pairs:
        """The direct (later, earlier) matches of these rows, as late arrivals, with at least the later others."""
        later, earlier, _ = self._scores.at_least(self._thresholds, self._scores.may_repeat(others, rows))
        copies, originals = self._copies.search(rows).all()
        later, earlier = np.append(later, copies), np.append(earlier, originals)
        is_asked = self._corpus.selection(rows)[earlier]
        return later[is_asked], earlier[is_asked]

    def confirm(self, copies: Ints, originals: Ints) -> Flags:
        """Which of these pairs match. Only a later article matches an earlier one indirectly."""
        earlier, later = np.minimum(copies, originals), np.maximum(copies, originals)
        self._find_indirect(np.unique(copies[copies > originals]))
        is_copy = self._copies.search(np.unique(copies)).has(later, earlier)
        is_direct = is_copy | (self._scores.of_pairs(later, earlier) >= self._thresholds[later])
        return is_direct | self._indirect.has(copies, originals)

    def have_same_text(self, copy: int, original: int) -> bool:
        """Whether the two rows of a match are copies by their texts."""
        return (max(copy, original), min(copy, original)) in self._copies.by_text

    def is_indirect(self, copy: int, original: int) -> bool:
        return (copy, original) in self._indirect

    def _direct(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        """(row, earlier row, score), each row's best match first."""
        later, earlier, scores = self._scores.at_least(self._thresholds, rows)
        copies, originals = self._copies.search(rows).of(rows)
        later, earlier = np.append(later, copies), np.append(earlier, originals)
        scores = np.append(scores, np.full(len(copies), CERTAIN))
        order = np.lexsort((earlier, -scores, later))
        return later[order], earlier[order], scores[order]

    def _find_indirect(self, rows: Ints) -> None:
        """Step from each row to the article that it repeats most surely, and on, and take over their matches."""
        rows = rows[~self._is_followed[rows]]
        if not len(rows):
            return
        self._is_followed[rows] = True
        matches = self._direct(rows)
        repeated, is_plain_copy = rows, np.ones(len(rows), np.bool_)
        for _ in range(_MOST_STEPS):
            near_certain = self._thresholds[repeated] + _NEAR_CERTAIN
            repeated, scores = _best(matches, repeated)
            goes_on = (scores >= near_certain) & (repeated >= self._timeline.first[rows])
            rows, repeated = rows[goes_on], repeated[goes_on]
            is_plain_copy = (is_plain_copy & (scores >= CERTAIN))[goes_on]
            matches = self._direct(np.unique(repeated))
            owners, places = runs_of(matches[0], repeated)
            self._add_indirect(rows[owners], matches[1][places], is_plain_copy[owners])

    def _add_indirect(self, later: Ints, earlier: Ints, is_plain_copy: Flags) -> None:
        """Add those of these pairs that are new, within the period, and not known to differ."""
        margins = self._scores.of_pairs(later, earlier) - self._thresholds[later]
        is_unmatched = ~(margins >= 0) & ~self._copies.found.has(later, earlier)
        is_possible = is_plain_copy | np.isnan(margins) | (margins >= -_MOST_SHORTFALL)
        chosen = np.flatnonzero(is_unmatched & is_possible & (earlier >= self._timeline.first[later]))
        for part in batches(len(chosen), MOST_PAIRS):
            some = chosen[part]
            pairs = Overlap(self._corpus, earlier[some], later[some])
            shared = pairs.later.total(pairs.later.weights * pairs.later.in_other)
            some = some[(is_plain_copy[some] | (shared >= _LEAST_SHARED_TITLE_WEIGHT)) & ~in_conflict(pairs)]
            self._indirect.add(later[some], earlier[some])


def _best(matches: tuple[Ints, Ints, Floats], rows: Ints) -> tuple[Ints, Floats]:
    """Each row's first match and its score, which is minus infinity if it has none."""
    later, earlier, scores = matches
    firsts = np.searchsorted(later, rows)
    has_match = np.append(later, -1)[firsts] == rows
    return np.append(earlier, 0)[firsts], np.where(has_match, np.append(scores, 0)[firsts], -np.inf)
