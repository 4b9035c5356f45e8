"""Each article's scored candidates, and what they say together about one pair.

Ten reports of one event resemble each other unevenly, so a pair is judged by the reports around it. Those that
resemble both articles speak for it. Those that side with the later article against the earlier one, and share words
that the earlier one lacks, show a new development.
"""

from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import Floats, ranks_within
from reader.automation.matching.same_story.candidates import MOST_CANDIDATES
from reader.automation.matching.same_story.conflicts import Conflicts
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.developments import has_new_subject
from reader.automation.matching.same_story.lexicon import ENGLISH
from reader.automation.matching.same_story.overlap import Overlap
from reader.automation.matching.same_story.small_libraries import penalties, smallness
from reader.model.subscriptions import HOUR

# Log-odds. Scores are kept within these bounds, and rows that were never compared count as the lower one.
CERTAIN = 6.0
ALMOST_CERTAIN = CERTAIN - 0.01  # only plain copies are certain
_LEAST_PROMISING = -3.0
_RELATED = -3.0
_SURE = 1.5
_TITLE_WORDS = 24


class _Thirds(NamedTuple):
    """The third articles of some pairs: a line for each pair, and a column for each candidate of its later article."""

    rows: Ints
    exists: Flags  # not an empty cell, and not the pair's own earlier article
    to_later: Floats  # its score with that article
    to_earlier: Floats
    with_later: Floats  # the chance that it tells that article's news
    with_earlier: Floats
    near_later: Floats  # the chance that it is at least about the same event


class Neighbours:
    """The scored candidates, in tables with a line for each row of the corpus and a column for each candidate."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        shape = len(corpus), MOST_CANDIDATES
        self._partners = np.full(shape, -1, np.int32)
        self._scores = np.full(shape, -CERTAIN, np.float32)
        self._is_barred, self._is_doubtful = np.zeros((2, *shape), np.bool_)
        self._is_copy = np.zeros(shape, np.bool_)
        self._known = np.zeros(shape, np.uint32)  # a bit for each word of the row's title that the partner has
        self._title_cosines = np.zeros(shape, np.float16)
        self._has_new_subject = np.zeros(shape, np.bool_)
        self._title_weights = np.zeros((len(corpus), _TITLE_WORDS), np.float16)

    def add(self, pairs: Overlap, scores: Floats, is_copy: Flags, barred: Conflicts) -> None:
        """Record all the candidates of some rows, which come in ascending order."""
        title = pairs.later
        cells = title.rows, ranks_within(title.rows)
        self._partners[cells], self._is_copy[cells] = pairs.earlier.rows, is_copy
        self._is_barred[cells], self._is_doubtful[cells] = barred
        self._scores[cells] = np.where(is_copy, CERTAIN, scores.clip(-CERTAIN, CERTAIN))
        self._title_cosines[cells], self._has_new_subject[cells] = pairs.title_cosines, has_new_subject(pairs)
        counted = title.places < _TITLE_WORDS
        self._known[cells] = title.total((title.in_other & counted) * 2.0**title.places)
        self._title_weights[title.rows[title.pairs[counted]], title.places[counted]] = title.weights[counted]

    def promising(self, rows: Ints) -> tuple[Ints, Ints]:
        """The (row, column) cells of these rows that might be matches."""
        is_open = ~self._is_barred[rows] | self._is_doubtful[rows]
        lines, columns = np.nonzero((self._scores[rows] > _LEAST_PROMISING) & is_open)
        return rows[lines], columns

    def partners(self, rows: Ints, columns: Ints | slice = slice(None)) -> Ints:
        """The earlier rows in these cells, or in whole lines; -1 where a row has fewer candidates."""
        return self._partners[rows, columns].astype(np.int64)

    def is_copy(self, rows: Ints, columns: Ints) -> Flags:
        return self._is_copy[rows, columns]

    def is_barred(self, rows: Ints, columns: Ints) -> Flags:
        """Which of these cells have a conflict, doubtful or not."""
        return self._is_barred[rows, columns]

    def small_library_penalties(self, rows: Ints, columns: Ints) -> Floats:
        cosines = self._title_cosines[rows, columns].astype(np.float64)
        return penalties(self._corpus, rows, cosines, self._has_new_subject[rows, columns])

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
        thirds = self._thirds(later, earlier)
        return (
            {"score": score}
            | self._of_circumstances(later, earlier, self._title_cosines[later, columns].astype(np.float64))
            | _of_thirds(thirds, earlier, score)
            | self._of_feeds(thirds, later, earlier)
            | self._of_added_words(later, columns, thirds.to_later > _RELATED, thirds.to_earlier > 0)
        )

    def _thirds(self, later: Ints, earlier: Ints) -> _Thirds:
        rows = self.partners(later)
        exists = (rows >= 0) & (rows != earlier[:, None])
        to_later = np.where(exists, self._scores[later], -CERTAIN).astype(np.float64)
        to_earlier = np.where(exists, self._between(rows, earlier[:, None]), -CERTAIN)
        chances = (_chance(scores) * exists for scores in (to_later, to_earlier, to_later + 2))
        return _Thirds(rows, exists, to_later, to_earlier, *chances)

    def _of_circumstances(self, later: Ints, earlier: Ints, title_cosine: Floats) -> dict[str, Floats]:
        corpus, small = self._corpus, smallness(self._corpus, later)
        return {
            "title cosine": title_cosine,
            "small library": small,
            "unlike titles in a small library": small * (1 - title_cosine),
            "English": corpus.have_cue(ENGLISH, later) * 1.0,
            "same feed": (corpus.feeds[earlier] == corpus.feeds[later]) * 1.0,
            "earlier's best score": self._scores[earlier].max(axis=1).astype(np.float64),
            "earlier's candidates": np.log1p((self._partners[earlier] >= 0).sum(axis=1)),
            "hours": np.log1p((corpus.times[later] - corpus.times[earlier]) / HOUR),
        }

    def _of_feeds(self, thirds: _Thirds, later: Ints, earlier: Ints) -> dict[str, Floats]:
        """Whether the pair's feeds have told the news in other articles, since a feed seldom tells it twice."""
        feeds, before_earlier = self._corpus.feeds, self._partners[earlier]
        in_later_feed, in_earlier_feed = (feeds[thirds.rows] == feeds[rows][:, None] for rows in (later, earlier))
        told_by_later_feed = (feeds[before_earlier] == feeds[later][:, None]) & (before_earlier >= 0)
        earlier_repeats = _chance(self._scores[earlier].astype(np.float64))
        return {
            "near thirds of the later's feed": (thirds.near_later * in_later_feed).sum(axis=1),
            "near thirds of the earlier's feed": (thirds.near_later * in_earlier_feed).sum(axis=1),
            "later's feed has told it": (thirds.with_earlier * in_later_feed).max(axis=1),
            "earlier's feed has told the later's news": (thirds.with_later * in_earlier_feed).max(axis=1),
            "later's feed told it first": (earlier_repeats * told_by_later_feed).max(axis=1),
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


def _of_thirds(thirds: _Thirds, earlier: Ints, score: Floats) -> dict[str, Floats]:
    """Whether the other reports side with both articles of each pair, or with only one."""
    rows, exists, to_later, to_earlier, with_later, with_earlier, near_later = thirds
    in_earlier_group = np.where(to_earlier > 1, to_later, CERTAIN)
    return {
        "best other score": to_later.max(axis=1),
        "best older score": np.where(rows < earlier[:, None], to_later, -CERTAIN).max(axis=1),
        "best path through a third": np.minimum(to_later, to_earlier).max(axis=1),
        "mean score with the earlier's group": _mean(to_later, with_earlier, score),
        "earlier's mean score with the later's group": _mean(to_earlier, with_later, score),
        "least score with the earlier's group": np.minimum(in_earlier_group.min(axis=1), score),
        "thirds with both": (with_later * with_earlier).sum(axis=1),
        "thirds with the later only": (with_later * (1 - with_earlier)).sum(axis=1),
        "thirds with the earlier only": (with_earlier * (1 - with_later)).sum(axis=1),
        "thirds": np.log1p(exists.sum(axis=1)),
        "near thirds": np.log1p(near_later.sum(axis=1)),
    }


def _chance(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def _mean(scores: Floats, weights: Floats, own: Floats) -> Floats:
    """The weighted mean of each line's scores, with the pair's own at full weight."""
    return np.asarray(((scores * weights).sum(axis=1) + own) / (weights.sum(axis=1) + 1))
