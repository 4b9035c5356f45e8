"""The labelled pairs that Same story's model learns from, each as it looks in libraries of several kinds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import Floats, batches
from reader.automation.matching.same_story.background import background
from reader.automation.matching.same_story.candidates import NEWS_LIFE
from reader.automation.matching.same_story.lexicon import STEM_BITS
from reader.automation.matching.same_story.model import Use, word_uses
from reader.automation.matching.same_story.overlap import MOST_PAIRS, Overlap
from reader.automation.matching.same_story.scoring import candidate_pairs, examine
from reader.automation.matching.same_story.word_index import WordIndex
from reader.model.subscriptions import DAY
from tools.story_model.articles import Articles
from tools.story_model.days import LabelledDays
from tools.story_model.pairs import Pair

# How much a pair counts when it is seen again in a library unlike its own.
WITHOUT_TEXTS = 0.15
AMONG_FEW = 0.3
SMALL_LIBRARIES = 4


class Batch(NamedTuple):
    """Some pairs of one library."""

    features: dict[str, Floats]
    words: sparse.csr_array | None  # a row for each pair, and a column for each Use of each stem
    is_same: Flags
    weight: float


class Library(NamedTuple):
    """Articles that are all labelled with their news."""

    articles: Articles
    news: Ints
    weight: float

    def candidates(self) -> Iterator[Overlap]:
        corpus = self.articles.corpus()
        return candidate_pairs(corpus, WordIndex(corpus, 0, len(corpus) - 1), np.arange(len(corpus)), NEWS_LIFE)

    def batches(self) -> Iterator[Batch]:
        for pairs in self.candidates():
            yield _batch(pairs, self.news[pairs.earlier.rows] == self.news[pairs.later.rows], self.weight)


def libraries_of(days: LabelledDays) -> list[Library]:
    """The days as they were, then without texts, and then dealt out to libraries of a few feeds."""
    articles, news = Articles.of(days.rows), np.array([days.news[row.number] for row in days.rows])
    dealt = [np.flatnonzero(articles.feeds % SMALL_LIBRARIES == library) for library in range(SMALL_LIBRARIES)]
    return [
        Library(articles, news, 1),
        Library(articles.without_texts(), news, WITHOUT_TEXTS),
        *(Library(articles.only(rows), news[rows], AMONG_FEW) for rows in dealt),
    ]


def batches_of_pairs(articles: Articles, pairs: Sequence[Pair]) -> Iterator[Batch]:
    """The pairs within their stream, and half of them again as if a library held nothing else."""
    yield from _among(articles, np.array(pairs), 1)
    yield from _among(*_alone(articles, np.array(pairs[::4])), AMONG_FEW)
    apart, renumbered = _alone(articles, np.array(pairs[2::4]))
    yield from _among(apart.without_texts(), renumbered, AMONG_FEW)


def _among(articles: Articles, pairs: Ints, weight: float) -> Iterator[Batch]:
    corpus = articles.corpus()
    for part in batches(len(pairs), MOST_PAIRS):
        later, earlier, is_same = pairs[part].T
        index = WordIndex(corpus, earlier.min(), later.max())
        yield _batch(Overlap(corpus, earlier, later, index), is_same > 0, weight)


def _alone(articles: Articles, pairs: Ints) -> tuple[Articles, Ints]:
    """The articles of these pairs, with weeks between one pair and the next, and the pairs by their new rows."""
    later, earlier, is_same = pairs.T
    starts = 40 * DAY * np.arange(len(pairs))
    times = np.column_stack([starts, starts + articles.times[later] - articles.times[earlier]]).ravel()
    firsts = 2 * np.arange(len(pairs))
    apart = articles.only(np.column_stack([earlier, later]).ravel())._replace(times=times)
    return apart, np.column_stack([firsts + 1, firsts, is_same])


def _batch(pairs: Overlap, is_same: Flags, weight: float) -> Batch:
    # Weights for names would only recall the news of the fitted days.
    is_ordinary, shape = background().is_ordinary, (len(pairs), len(Use) << STEM_BITS)
    words = sum(
        sparse.csr_array((is_ordinary[stems].astype(np.float32), (owners, len(Use) * stems + uses)), shape)
        for owners, stems, uses in word_uses(pairs)
    )
    return Batch(examine(pairs)[0], words, is_same, weight)
