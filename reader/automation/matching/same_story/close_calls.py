"""Chooses the pairs that are worth the cross-encoder's time, and works its opinions into their scores."""

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Ints, PairValues
from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.lexicon import ENGLISH, POLISH
from reader.automation.matching.same_story.neighbours import ALMOST_CERTAIN, CERTAIN, Neighbours

_READABLE = ENGLISH | POLISH
# All in log-odds. By the threshold: how far below and above it a score is close. High scores are seldom overturned.
_BY_THRESHOLD, _BELOW, _ABOVE = (0.0, 1.2, 3.2), (1.75, 1.25, 0.5), (2.5, 2.0, 0.75)
# An earlier article that scores this far above the threshold with one of its own candidates is likely to be hidden.
_LIKELY_HIDDEN = 0.75
_CLEAR_MATCH = 0.25
_OVERRULING = 0.75  # the opinion that lifts a doubtful conflict
_MOST_READ = 3  # for one article
# Between the logistic regressions of English and Polish, on days that neither model had learnt from.
_OF_SCORE, _OF_OPINION, _INTERCEPT = 0.58, 0.68, 0.05


class CloseCalls:
    """Settles the scores near their rows' thresholds. A pair that gets no opinion keeps its score or conflict."""

    def __init__(self, corpus: Corpus, opinions: PairValues, thresholds: Floats) -> None:
        self._corpus, self._opinions, self._thresholds = corpus, opinions, thresholds

    def settle(self, neighbours: Neighbours, rows: Ints, scores: NDArray[np.floating]) -> Floats:
        """The scores of these rows with their candidates, once each row's close calls are read, likeliest first."""
        partners, scores = neighbours.partners(rows), scores.astype(np.float64)
        thresholds, is_barred = self._thresholds[rows, None], neighbours.is_barred(rows)
        is_unread = scores >= thresholds - np.interp(thresholds, _BY_THRESHOLD, _BELOW)
        is_unread &= is_barred | (scores < thresholds + np.interp(thresholds, _BY_THRESHOLD, _ABOVE))
        # A bare title often has no word that shows its language, so one article of a pair may tell for both.
        is_unread &= self._corpus.have_cue(_READABLE, rows)[:, None] | self._corpus.have_cue(_READABLE, partners)
        is_unread &= neighbours.best_scores(partners) < thresholds + _LIKELY_HIDDEN
        for _ in range(_MOST_READ):
            if not is_unread.any():
                break
            lines = np.flatnonzero(is_unread.any(axis=1))
            cells = lines, np.where(is_unread[lines], scores[lines], -np.inf).argmax(axis=1)
            opinions = np.array(self._opinions(partners[cells], rows[lines]))
            penalties = neighbours.small_library_penalties(rows[lines], cells[1])  # these still count in full
            settled = _OF_SCORE * (scores[cells] + penalties) + _OF_OPINION * opinions + _INTERCEPT - penalties
            settled = np.minimum(settled, ALMOST_CERTAIN)
            scores[cells], is_unread[cells] = np.where(np.isnan(opinions), scores[cells], settled), False
            is_barred[cells] &= ~(opinions >= _OVERRULING)
            # After a clear match the row's other close calls are not read, and so must not take its place.
            matched = lines[(settled >= thresholds[lines, 0] + _CLEAR_MATCH) & ~is_barred[cells]]
            capped = np.minimum(scores[matched], thresholds[matched] - _CLEAR_MATCH)
            scores[matched], is_unread[matched] = np.where(is_unread[matched], capped, scores[matched]), False
        return np.where(is_barred, -CERTAIN, scores)
