"""Decides which scored pairs match. Those near their threshold are worth the cross-encoder's time, and it has a say."""

import numpy as np

from reader.automation.matching.pairs import Flags, PairValues
from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.lexicon import ENGLISH, POLISH
from reader.automation.matching.same_story.scoring import Scored

_READABLE = ENGLISH | POLISH
# All in log-odds. By the threshold: how far below and above it a score is close. High scores are seldom overturned.
_BY_THRESHOLD, _BELOW, _ABOVE = (0.0, 1.2, 3.2), (2.0, 1.25, 0.5), (3.0, 1.75, 0.75)
_OVERRULING = 0.75  # the opinion that lifts a doubtful conflict
# Between the logistic regressions of English and Polish, on days that neither model had learnt from.
_OF_SCORE, _OF_OPINION, _INTERCEPT = 0.58, 0.68, 0.05


class CloseCalls:
    """Judges pairs by the threshold of their later row. A pair that gets no opinion keeps its score or conflict."""

    def __init__(self, corpus: Corpus, opinions: PairValues, thresholds: Floats) -> None:
        self._corpus, self._opinions, self.thresholds = corpus, opinions, thresholds
        self.least_scores: Floats = thresholds - np.interp(thresholds, _BY_THRESHOLD, _BELOW)

    def could_match(self, pairs: Scored) -> Flags:
        return self._pass_unread(pairs) | self._are_close(pairs)

    def are_near_certain(self, pairs: Scored) -> Flags:
        """Which pairs match so clearly that they are not read."""
        thresholds = self.thresholds[pairs.later]
        return ~pairs.is_barred & (pairs.scores >= thresholds + np.interp(thresholds, _BY_THRESHOLD, _ABOVE))

    def confirm(self, pairs: Scored) -> Flags:
        """Which pairs match, once the close calls among them are read."""
        opinions = np.full(len(pairs.later), np.nan)
        if (is_close := self._are_close(pairs)).any():
            opinions[is_close] = self._opinions(pairs.earlier[is_close], pairs.later[is_close])
        # A small library's penalties still count in full.
        settled = _OF_SCORE * (pairs.scores + pairs.penalties) + _OF_OPINION * opinions + _INTERCEPT - pairs.penalties
        pass_read = (settled >= self.thresholds[pairs.later]) & (~pairs.is_barred | (opinions >= _OVERRULING))
        return np.where(np.isnan(opinions), self._pass_unread(pairs), pass_read)

    def _pass_unread(self, pairs: Scored) -> Flags:
        return ~pairs.is_barred & (pairs.scores >= self.thresholds[pairs.later])

    def _are_close(self, pairs: Scored) -> Flags:
        # A bare title often has no word that shows its language, so one article of a pair may tell for both.
        is_readable = self._corpus.have_cue(_READABLE, pairs.later) | self._corpus.have_cue(_READABLE, pairs.earlier)
        return is_readable & (pairs.scores >= self.least_scores[pairs.later]) & ~self.are_near_certain(pairs)
