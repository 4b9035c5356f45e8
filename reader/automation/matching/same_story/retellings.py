"""Which earlier articles each article retells.

Ten reports of one event resemble each other unevenly, and if each took the oldest that scores well they would fall
into several groups. So an article follows its closest earlier report, and the one that that report follows, a few
steps back. It matches one of them if it resembles it, and so does every report between them.
"""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Pairs, Timeline, spread
from reader.automation.matching.same_story.candidates import Candidates, joined, parted
from reader.automation.matching.same_story.conflicts import in_conflict
from reader.automation.matching.same_story.copies import same_headline, same_text
from reader.automation.matching.same_story.corpus import Corpus, Floats
from reader.automation.matching.same_story.model import fitted_model
from reader.automation.matching.same_story.overlap import MOST_PAIRS, Overlap, title_cosines
from reader.model.automation import Precision

# Log-odds: what the closest report must score, and what every report along the way must.
THRESHOLDS = {Precision.LOOSE: (0.3, -3.0), Precision.MODERATE: (1.8, 0.5), Precision.STRICT: (4.2, 4.2)}
_CERTAIN = THRESHOLDS[Precision.STRICT][0]
# Of reports that all score well, the one with the likest title is the one that a reader would take for the original.
_TITLE_PULL = 6
_MOST_STEPS = 6
# Working out this many rows takes no longer than finding which of them matter.
_FEW_ROWS = 1000


def scores(corpus: Corpus, later: Ints, earlier: Ints) -> Floats:
    found = np.full(len(later), _CERTAIN)
    undecided = np.flatnonzero(~same_headline(corpus, earlier, later))
    for start in range(0, len(undecided), MOST_PAIRS):
        chosen = undecided[start : start + MOST_PAIRS]
        pairs = Overlap(corpus, earlier[chosen], later[chosen])
        score = np.where(same_text(pairs), _CERTAIN, fitted_model().scores(pairs))
        found[chosen] = np.where(in_conflict(pairs), -np.inf, score)
    return found


class Retellings:
    """Rows are worked out when first asked about, and remembered."""

    def __init__(self, corpus: Corpus, timeline: Timeline, precision: Precision) -> None:
        self._corpus, self._timeline = corpus, timeline
        self._candidates = Candidates(corpus, timeline, precision)
        self._threshold, self._floor = THRESHOLDS[precision]
        self._is_scored, self._is_followed = np.zeros((2, len(corpus)), np.bool_)
        self._closest = np.full(len(corpus), -1)
        self._matches = np.empty(0, np.int64)  # joined pairs, ascending

    def of(self, rows: Ints) -> Pairs:
        """Every (later, earlier) match in which one of these rows is the later."""
        self._follow(rows)
        starts, ends = np.searchsorted(self._matches, joined(np.array([rows, rows + 1]), np.zeros_like(rows)))
        return parted(self._matches[spread(starts, ends - starts)])

    def hold(self, later: Ints, earlier: Ints) -> Flags:
        self._follow(later)
        pairs = joined(later, earlier)
        return np.searchsorted(self._matches, pairs, "right") > np.searchsorted(self._matches, pairs)

    def may_retell(self, rows: Ints, others: Ints) -> Ints:
        """Those of these rows that could match one of the others, so that a late arrival costs little."""
        if np.count_nonzero(~self._is_followed[rows]) <= _FEW_ROWS:
            return rows
        is_reached = np.zeros(len(self._corpus), np.bool_)
        for _ in range(_MOST_STEPS):
            later, earlier = self._candidates.after(others)
            later = later[scores(self._corpus, later, earlier) >= self._threshold]
            others = np.unique(later[~is_reached[later]])
            is_reached[others] = True
            if not len(others):
                break
        return rows[is_reached[rows]]

    def _follow(self, rows: Ints) -> None:
        rows = np.unique(rows[~self._is_followed[rows]])
        if not len(rows):
            return
        self._is_followed[rows] = True
        self._score(rows)
        rows = rows[self._closest[rows] >= 0]
        paths, steps = np.array([rows, self._closest[rows]]), []
        for _ in range(_MOST_STEPS - 1):
            self._score(np.unique(paths[-1]))
            paths = np.vstack([paths, self._closest[paths[-1]]])
            paths = paths[:, paths[-1] >= self._timeline.first[paths[0]]]
            steps.append(joined(paths[:-2], paths[-1]))
        pairs = np.unique(np.concatenate(steps, axis=None))
        found, share_words = scores(self._corpus, *parted(pairs)), title_cosines(self._corpus, *parted(pairs)) > 0
        # The model has seen few pairs without a common word, so its low scores mean little for them.
        is_alike = found >= np.where(share_words, self._floor, self._threshold)
        self._add(np.concatenate([step[0, is_alike[np.searchsorted(pairs, step)].all(axis=0)] for step in steps]))

    def _score(self, rows: Ints) -> None:
        rows = rows[~self._is_scored[rows]]
        if not len(rows):
            return
        self._is_scored[rows] = True
        later, earlier = self._candidates.before(rows)
        found = scores(self._corpus, later, earlier)
        good = np.flatnonzero(found >= self._threshold)
        later, earlier, found = later[good], earlier[good], found[good]
        closeness = found + _TITLE_PULL * title_cosines(self._corpus, later, earlier)
        order = np.lexsort((earlier, -closeness, later))
        later, earlier, found = later[order], earlier[order], found[order]
        self._closest[later] = earlier[np.searchsorted(later, later)]
        self._add(joined(later, earlier)[(earlier == self._closest[later]) | (found >= _CERTAIN)])

    def _add(self, pairs: Ints) -> None:
        if len(pairs):
            self._matches = np.sort(np.concatenate([self._matches, pairs]), kind="stable")
