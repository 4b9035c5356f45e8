"""The English pairs that Same story's first two steps leave in doubt, with their texts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.model import Model
from reader.automation.matching.same_story.scoring import Scores, are_english
from reader.model.features import Content
from reader.model.subscriptions import DAY
from tools.story_model.articles import Articles

LEAST_SCORE, MOST_SCORE = -2.5, 4.0


class DoubtfulPairs(NamedTuple):
    """Pairs of rows of some articles, and the log-odds that the first two steps give them."""

    articles: Articles
    earlier: Ints
    later: Ints
    scores: Floats

    @classmethod
    def among(cls, articles: Articles, model: Model) -> Self:
        corpus = articles.corpus()
        least = np.full(len(corpus), LEAST_SCORE)
        later, earlier, scores = Scores(corpus, DAY, model).at_least(least, np.arange(len(corpus)))
        return cls(articles, earlier, later, scores).only((scores < MOST_SCORE) & are_english(corpus, earlier, later))

    def only(self, chosen: Flags) -> Self:
        return self._replace(earlier=self.earlier[chosen], later=self.later[chosen], scores=self.scores[chosen])

    def without(self, is_set_aside: Callable[[int], bool]) -> Self:
        """Those whose later article's time is not set aside."""
        return self.only(~np.array([is_set_aside(time) for time in self.articles.times[self.later].tolist()]))

    def contents(self) -> Sequence[tuple[Content, Content]]:
        contents = self.articles.contents
        return [(contents[earlier], contents[later]) for earlier, later in zip(self.earlier, self.later, strict=True)]
