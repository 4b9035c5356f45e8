"""Each article's scored candidates, and what they say together about one pair.

Ten reports of one event resemble each other unevenly, so a pair is judged by the reports around it. Those that
resemble both articles speak for it. Those that side with the later article against the earlier one, and share words
that the earlier one lacks, show a new development.
"""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import Floats, ranks_within
from reader.automation.matching.same_story.candidates import MOST_CANDIDATES
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.lexicon import ENGLISH
from reader.automation.matching.same_story.overlap import Overlap
from reader.model.subscriptions import HOUR

# Log-odds. Scores are kept within these bounds, and rows that were never compared count as the lower one.
CERTAIN = 6.0
_HOPELESS = -3.0
_RELATED = -3.0
_SURE = 1.5
_TITLE_WORDS = 24


class Neighbours:
    """Tables with a line for each row of the corpus and a column for each of its candidates."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        shape = len(corpus), MOST_CANDIDATES
        self._partners = np.full(shape, -1, np.int32)
        self._scores = np.full(shape, -CERTAIN, np.float32)
        self._is_barred = np.zeros(shape, np.bool_)
        self._is_copy = np.zeros(shape, np.bool_)
        self._known = np.zeros(shape, np.uint32)  # a bit for each word of the row's title that the partner has
        self._title_weights = np.zeros((len(corpus), _TITLE_WORDS), np.float32)

    def add(self, pairs: Overlap, scores: Floats, is_copy: Flags, is_barred: Flags) -> None:
        """Record all the candidates of some rows, which come in ascending order."""
        title = pairs.later
        cells = title.rows, ranks_within(title.rows)
        self._partners[cells], self._is_barred[cells], self._is_copy[cells] = pairs.earlier.rows, is_barred, is_copy
        self._scores[cells] = np.where(is_copy, CERTAIN, scores.clip(-CERTAIN, CERTAIN))
        counted = title.places < _TITLE_WORDS
        self._known[cells] = title.total((title.in_other & counted) * 2.0**title.places)
        self._title_weights[title.rows[title.pairs[counted]], title.places[counted]] = title.weights[counted]

    def promising(self, rows: Ints) -> tuple[Ints, Ints]:
        """The (row, column) cells of these rows that might be matches."""
        lines, columns = np.nonzero((self._scores[rows] > _HOPELESS) & ~self._is_barred[rows])
        return rows[lines], columns

    def partners(self, rows: Ints, columns: Ints | slice = slice(None)) -> Ints:
        """The earlier rows in these cells, or in whole lines; -1 where a row has fewer candidates."""
        return self._partners[rows, columns].astype(np.int64)

    def is_copy(self, rows: Ints, columns: Ints) -> Flags:
        return self._is_copy[rows, columns]

    def follow_a_conflict(self, later: Ints, columns: Ints) -> Flags:
        """Which cells' rows are closer to an article in between that must stay apart from the earlier one.

        So the reports of a development follow the first of them, even those without the word that gave it away.
        """
        earlier, thirds = self.partners(later, columns)[:, None], self.partners(later)
        is_closer = self._scores[later] > np.maximum(self._scores[later, columns], _SURE)[:, None]
        is_apart = ((self._partners[thirds] == earlier[..., None]) & self._is_barred[thirds]).any(axis=-1)
        return np.asarray((is_closer & is_apart & (thirds > earlier) & ~self._is_barred[later]).any(axis=1))

    def features(self, later: Ints, columns: Ints) -> dict[str, Floats]:
        """What the model is told about the pairs in these cells. Their rows' partners must have been added too."""
        earlier, score = self.partners(later, columns), self._scores[later, columns].astype(np.float64)
        # Each of these has a column for every third article: another candidate of the later one.
        thirds = self.partners(later)
        is_third = (thirds >= 0) & (thirds != earlier[:, None])
        to_later = np.where(is_third, self._scores[later], -CERTAIN).astype(np.float64)
        to_earlier = np.where(is_third, self._between(thirds, earlier[:, None]), -CERTAIN)
        with_later, with_earlier = _chance(to_later) * is_third, _chance(to_earlier) * is_third
        is_near = _chance(to_later + 2) * is_third
        feeds = self._corpus.feeds
        in_later_feed, in_earlier_feed = (feeds[thirds] == feeds[rows][:, None] for rows in (later, earlier))
        before_earlier = self._scores[earlier].astype(np.float64)
        told_by_later_feed = (feeds[self._partners[earlier]] == feeds[later][:, None]) & (self._partners[earlier] >= 0)
        return {
            "score": score,
            "best other score": to_later.max(axis=1),
            "best older score": np.where(thirds < earlier[:, None], to_later, -CERTAIN).max(axis=1),
            "best path through a third": np.minimum(to_later, to_earlier).max(axis=1),
            "mean score with the earlier's group": _mean(to_later, with_earlier, score),
            "earlier's mean score with the later's group": _mean(to_earlier, with_later, score),
            "least score with the earlier's group": np.minimum(
                np.where(to_earlier > 1, to_later, CERTAIN).min(axis=1), score
            ),
            "thirds with both": (with_later * with_earlier).sum(axis=1),
            "thirds with the later only": (with_later * (1 - with_earlier)).sum(axis=1),
            "thirds with the earlier only": (with_earlier * (1 - with_later)).sum(axis=1),
            "thirds": np.log1p(is_third.sum(axis=1)),
            "near thirds": np.log1p(is_near.sum(axis=1)),
            "near thirds of the later's feed": (is_near * in_later_feed).sum(axis=1),
            "near thirds of the earlier's feed": (is_near * in_earlier_feed).sum(axis=1),
            "later's feed has told it": (with_earlier * in_later_feed).max(axis=1),
            "earlier's feed has told the later's news": (with_later * in_earlier_feed).max(axis=1),
            "later's feed told it first": (_chance(before_earlier) * told_by_later_feed).max(axis=1),
            "English": self._corpus.have_cue(ENGLISH, later) * 1.0,
            "same feed": (feeds[earlier] == feeds[later]) * 1.0,
            "earlier's best score": before_earlier.max(axis=1),
            "earlier's candidates": np.log1p((self._partners[earlier] >= 0).sum(axis=1)),
            "hours": np.log1p((self._corpus.times[later] - self._corpus.times[earlier]) / HOUR),
            **self._of_added_words(later, columns, to_later > _RELATED, to_earlier > 0),
        }

    def _of_added_words(self, later: Ints, columns: Ints, is_related: Flags, is_grouped: Flags) -> dict[str, Floats]:
        """Shares of the later title that the earlier article lacks, by which other articles have them."""
        known, weights = self._known[later], self._title_weights[later].astype(np.float64)
        added = ~self._known[later, columns]
        in_related, in_group = (np.bitwise_or.reduce(known * chosen, axis=1) for chosen in (is_related, is_grouped))

        def share(bits: Ints) -> Floats:
            chosen = bits[:, None] >> np.arange(_TITLE_WORDS, dtype=np.uint32) & 1
            return np.asarray((weights * chosen).sum(axis=1) / (weights.sum(axis=1) + 0.01))

        return {
            "added words that others have": share(added & in_related),
            "added words that nobody has": share(added & ~in_related),
            "added words that the earlier's group lacks": share(added & ~in_group),
        }

    def _between(self, these: Ints, those: Ints) -> Floats:
        """The recorded scores of pairs of rows, whichever is the later."""
        later, earlier = np.maximum(these, those), np.minimum(these, those)
        scores = np.where(self._partners[later] == earlier[..., None], self._scores[later], -CERTAIN)
        return np.asarray(scores.max(axis=-1), np.float64)


def _chance(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-log_odds))


def _mean(scores: Floats, weights: Floats, own: Floats) -> Floats:
    """The weighted mean of each line's scores, with the pair's own at full weight."""
    return np.asarray(((scores * weights).sum(axis=1) + own) / (weights.sum(axis=1) + 1))
