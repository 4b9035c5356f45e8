"""Joins new articles and the stories around them into one story for each event.

Every new article starts as a story of its own. In each round the model scores the pairs of stories that a new article
links, and the surest pairs join. Stories only grow: nothing that was folded is taken apart.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.stories.arrays import distinct, sums
from reader.automation.stories.corpus import Corpus
from reader.automation.stories.features import Features, are_same, features
from reader.automation.stories.neighbours import find_neighbours
from reader.automation.stories.profiles import Profiles
from reader.automation.stories.terms import Header
from reader.automation.stories.vocabulary import Floats
from reader.model.stories import LONGEST, REACH
from reader.model.subscriptions import HOUR

LEAST_SCORE = 0.55  # log-odds
# The first rounds ask for more, so that doubtful pairs are judged on fuller stories.
_MARGINS = (2.0, 1.0, 0.4, 0, 0, 0, 0, 0, 0, 0)
# A wrong join misplaces every article of the smaller story, and a right one saves one row whatever its size.
_SIZE_CAUTION = 0.8
# But when two large stories use the same words, their size is evidence that they are one.
_TELLING_COSINE, _CAUTION_LOST_PER_COSINE = 0.5, 7
# Among few articles every shared name looks exclusive, so one place name would join two events.
_FEW_ARTICLES, _ENOUGH_ARTICLES, _CAUTION_AMONG_FEW = 15, 50, 2.0
_SAME_HEADLINE_WITHIN = 12 * HOUR
# Two articles of one feed fold on their own only if this much of the feed is news that others report too.
_LEAST_NEWS_SHARE = 0.08
_REFUSED = -np.inf


class Standing(NamedTuple):
    """How things stand before folding, for each row of a corpus."""

    stories: Ints  # a story is named by one of its rows
    is_new: Flags
    is_closed: Flags  # its story takes new articles, but joins no other story
    began: Ints  # the time of its story's oldest article, which may not be in the corpus


class Pairs(NamedTuple):
    small: Ints
    large: Ints
    scores: Floats

    def where(self, wanted: Flags | Ints) -> "Pairs":
        return Pairs(self.small[wanted], self.large[wanted], self.scores[wanted])

    def followed_by(self, others: "Pairs") -> "Pairs":
        return Pairs._make(np.concatenate([self[column], others[column]]) for column in range(len(self)))


Scorer = Callable[[Features], Floats]


class Folding:
    def __init__(self, corpus: Corpus, standing: Standing, scorer: Scorer) -> None:
        self._corpus, self._scorer, self._is_new = corpus, scorer, standing.is_new
        self.stories = standing.stories.copy()
        # These are indexed by story.
        self._is_old = np.bincount(self.stories, ~standing.is_new | standing.is_closed, len(corpus)) > 0
        self._is_closed = np.bincount(self.stories, standing.is_closed, len(corpus)) > 0
        self._began, self._ended = standing.began.copy(), corpus.times.copy()
        np.maximum.at(self._ended, self.stories, corpus.times)

    def run(self) -> Ints:
        """Returns each row's story."""
        self._join_copies()
        self._links = find_neighbours(self._corpus, self._is_new, self.stories)
        pairs = Pairs(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))
        has_changed = np.ones(len(self._corpus), np.bool_)
        for margin in _MARGINS:
            unchanged = pairs.where(~(has_changed[pairs.small] | has_changed[pairs.large]))
            pairs = unchanged.followed_by(self._scored(has_changed))
            has_changed = self._join(pairs.where(pairs.scores > LEAST_SCORE + margin))
            if not margin and not has_changed.any():
                break
        return self.stories

    def score(self, small: Ints, large: Ints, likeness: Floats) -> Floats:
        """The log-odds that pairs of stories are one event, less the caution that their size calls for."""
        wanted, places = distinct(np.concatenate([small, large]))
        profiles = Profiles(self._corpus, self.stories, wanted)
        small, large = places[: len(small)], places[len(small) :]
        news_shares = self._news_shares()
        is_news = profiles.mean(news_shares) >= _LEAST_NEWS_SHARE
        described = features(profiles, small, large, news_shares) | {"likeness": likeness}
        scores = self._scorer(described) - _caution(described) * np.log(profiles.sizes[small], dtype=np.float32)
        scores -= np.interp(len(self._corpus), (_FEW_ARTICLES, _ENOUGH_ARTICLES), (_CAUTION_AMONG_FEW, 0))
        return np.where(_are_of_a_series(profiles, small, large, is_news), _REFUSED, scores)

    def _news_shares(self) -> Floats:
        """For each row, about what share of its feed's articles are in a story with another publisher."""
        corpus = self._corpus
        is_shared = sums(self.stories, corpus.publishers != corpus.publishers[self.stories], len(corpus)) > 0
        shares = (np.bincount(corpus.feeds, is_shared[self.stories]) - 1) / (np.bincount(corpus.feeds) + 5)
        return shares.astype(np.float32)[corpus.feeds]

    def _join_copies(self) -> None:
        """The same page, or the same headline within hours, in another feed needs no model."""
        corpus = self._corpus
        for header, within in ((Header.PAGE, REACH), (Header.HEADLINE, _SAME_HEADLINE_WITHIN)):
            order = np.argsort(corpus.headers[header], kind="stable")
            earlier, later = order[:-1], order[1:]
            are_copies = are_same(corpus.headers[header], earlier, later) & (
                corpus.times[later] - corpus.times[earlier] <= within
            )
            are_copies &= (corpus.feeds[earlier] != corpus.feeds[later]) & (self._is_new[earlier] | self._is_new[later])
            target = np.arange(len(corpus))
            for pair in zip(
                self.stories[earlier[are_copies]].tolist(), self.stories[later[are_copies]].tolist(), strict=True
            ):
                kept, moved = sorted(_final(target, story) for story in pair)
                if kept != moved and self._may_join(kept, moved):
                    self._move(moved, kept, target)
            while (target[target] != target).any():
                target = target[target]
            self.stories = target[self.stories]

    def _scored(self, has_changed: Flags) -> Pairs:
        """The linked pairs of stories of which one has changed."""
        these, those = self.stories[self._links.rows], self.stories[self._links.neighbours]
        wanted = (these != those) & (has_changed[these] | has_changed[those])
        these, those, count = these[wanted], those[wanted], len(self._corpus)
        by_size = np.bincount(self.stories, minlength=count) * count - np.arange(count)  # on a tie, the older is larger
        swap = by_size[these] > by_size[those]
        keys, places = distinct(np.where(swap, these, those) * count + np.where(swap, those, these))
        likeness = np.zeros(len(keys), np.float32)
        np.maximum.at(likeness, places, self._links.likeness[wanted])
        large, small = np.divmod(keys, count)
        return Pairs(small, large, self.score(small, large, likeness) if len(keys) else likeness)

    def _join(self, pairs: Pairs) -> Flags:
        """Joins the surest pairs first. A story that has moved or grown in this round moves no further in it."""
        has_changed = np.zeros(len(self._corpus), np.bool_)
        target = np.arange(len(self._corpus))
        pairs = pairs.where(np.argsort(-pairs.scores, kind="stable"))
        for small, large in zip(pairs.small.tolist(), pairs.large.tolist(), strict=True):
            if not has_changed[small] and target[large] == large and self._may_join(small, large):
                self._move(small, large, target)
                has_changed[small] = has_changed[large] = True
        self.stories = target[self.stories]
        return has_changed

    def _move(self, story: int, into: int, target: Ints) -> None:
        target[story] = into
        self._is_old[into] |= self._is_old[story]
        self._is_closed[into] |= self._is_closed[story]
        self._began[into] = min(self._began[into], self._began[story])
        self._ended[into] = max(self._ended[into], self._ended[story])

    def _may_join(self, one: int, other: int) -> bool:
        if max(self._ended[one] - self._began[other], self._ended[other] - self._began[one]) > LONGEST:
            return False
        return not (self._is_old[one] and self._is_old[other] and (self._is_closed[one] or self._is_closed[other]))


def _caution(pairs: Features) -> Floats:
    cosines = np.where(pairs["same publisher"], 0, pairs["cosine"]).astype(np.float32)
    caution: Floats = _SIZE_CAUTION - _CAUTION_LOST_PER_COSINE * np.maximum(cosines - _TELLING_COSINE, 0)
    return caution


def _final(target: Ints, story: int) -> int:
    """The story that one has moved into, directly or not."""
    while target[story] != story:
        story = int(target[story])
    return story


def _are_of_a_series(profiles: Profiles, small: Ints, large: Ints, is_news: Flags) -> Flags:
    """Threads, chapters and daily videos resemble each other by their template, not by an event."""
    numbers = profiles.instalment
    are_other_instalments = (numbers[small] != numbers[large]) & (numbers[small] != 0) & (numbers[large] != 0)
    return np.asarray(are_other_instalments | (are_same(profiles.only_feed, small, large) & ~is_news[small]))
