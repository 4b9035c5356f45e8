"""Which earlier articles each article retells.

Ten reports of one event resemble each other unevenly, and if each took the oldest that scores well they would fall
into several groups. So an article follows its closest earlier report, and the one that that report follows, for as
long as it resembles them itself. It matches those, and any that score nearly as well as the closest.
"""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Pairs, spread
from reader.automation.matching.story.candidates import Candidates, joined, parted
from reader.automation.matching.story.conflicts import in_conflict
from reader.automation.matching.story.copies import same_headline, same_text
from reader.automation.matching.story.corpus import Corpus, Floats
from reader.automation.matching.story.model import fitted_model
from reader.automation.matching.story.overlap import MOST_PAIRS, Overlap
from reader.model.automation import Precision

# Log-odds: what the closest report must score, and what every report along the way must.
THRESHOLDS = {Precision.LOOSE: (0.3, -2.0), Precision.MODERATE: (1.8, -0.5), Precision.STRICT: (4.2, 3.5)}
_CERTAIN = THRESHOLDS[Precision.STRICT][0]
_NEARLY = 0.3


def scores(corpus: Corpus, later: Ints, earlier: Ints) -> Floats:
    found = np.full(len(later), _CERTAIN)
    undecided = np.flatnonzero(~same_headline(corpus, earlier, later))
    for start in range(0, len(undecided), MOST_PAIRS):
        chosen = undecided[start : start + MOST_PAIRS]
        pairs = Overlap(corpus, earlier[chosen], later[chosen])
        score = np.where(same_text(pairs), _CERTAIN, fitted_model().scores(pairs))
        found[chosen] = np.where(in_conflict(pairs), -np.inf, score)
    return found


def _locate(ordered: Ints, wanted: Ints) -> tuple[Ints, Flags]:
    """Where each wanted number is, and whether it is there."""
    at = np.searchsorted(ordered, wanted)
    return at, np.searchsorted(ordered, wanted, "right") > at


class Retellings:
    """Rows are worked out when first asked about, and remembered."""

    def __init__(self, corpus: Corpus, candidates: Candidates, precision: Precision) -> None:
        self._corpus, self._candidates = corpus, candidates
        self._threshold, self._floor = THRESHOLDS[precision]
        self._is_scored, self._is_matched = np.zeros((2, len(corpus)), np.bool_)
        self._closest = np.full(len(corpus), -1)
        self._best = np.full(len(corpus), np.inf)
        self._alike, self._scores = np.empty(0, np.int64), np.empty(0)
        self._matches = np.empty(0, np.int64)

    def of(self, rows: Ints) -> Pairs:
        """Every (later, earlier) match in which one of these rows is the later."""
        self._work_out(rows)
        starts, ends = (
            np.searchsorted(self._matches, joined(these, np.zeros_like(rows))) for these in (rows, rows + 1)
        )
        return parted(self._matches[spread(starts, ends - starts)])

    def hold(self, later: Ints, earlier: Ints) -> Flags:
        self._work_out(later)
        return _locate(self._matches, joined(later, earlier))[1]

    def may_retell(self, rows: Ints, others: Ints) -> Ints:
        """Those of these rows that could match one of the others, so that a late arrival costs little."""
        is_known = self._is_scored[rows]
        if is_known.all():
            return rows
        later, earlier = self._candidates.after(others, rows[~is_known])
        return np.union1d(rows[is_known], later[scores(self._corpus, later, earlier) >= self._floor])

    def _work_out(self, rows: Ints) -> None:
        new = np.unique(rows[~self._is_matched[rows]])
        if len(new):
            self._matches = np.sort(np.concatenate([self._matches, self._match(new)]))
            self._is_matched[new] = True

    def _match(self, rows: Ints) -> Ints:
        self._score(rows)
        mine = np.isin(parted(self._alike)[0], rows)
        alike, scores = self._alike[mine], self._scores[mine]
        later, earlier = parted(alike)
        matches = scores >= np.clip(self._best[later] - _NEARLY, self._threshold, _CERTAIN)
        self._score(earlier[self._closest[later] >= 0])
        reached = rows
        while len(rows):
            reached = self._closest[reached]
            at, goes_on = _locate(alike, joined(rows, reached))
            matches[at[goes_on]] = True
            rows, reached = rows[goes_on], reached[goes_on]
        return np.asarray(alike[matches])

    def _score(self, rows: Ints) -> None:
        rows = rows[~self._is_scored[rows]]
        if not len(rows):
            return
        self._is_scored[rows] = True
        later, earlier = self._candidates.before(rows)
        found = scores(self._corpus, later, earlier)
        alike = found >= self._floor
        self._alike = np.concatenate([self._alike, joined(later, earlier)[alike]])
        self._scores = np.concatenate([self._scores, found[alike]])
        order = np.argsort(self._alike, kind="stable")
        self._alike, self._scores = self._alike[order], self._scores[order]

        good = np.flatnonzero(found >= self._threshold)
        good = good[np.lexsort((earlier[good], -found[good], later[good]))]
        closest = good[np.diff(later[good], prepend=-1) != 0]
        self._closest[later[closest]], self._best[later[closest]] = earlier[closest], found[closest]
