"""The labelled pairs that Same story's model learns from, each as it looks in libraries of several kinds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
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
from tests.benchmarks.streams import Row
from tools.story_model.articles import Articles
from tools.story_model.days import LabelledDays, deal
from tools.story_model.pairs import Pair
from tools.story_model.streams import LabelledStream

UNLABELLED = -1
# The feature of pairs that were picked for their titles and labelled alone, which is more lenient than a whole day.
LABELLED_ALONE = "labelled alone"

# How much a pair that was labelled alone counts.
_IN_STREAM, _IN_EMPTY_LIBRARY = 0.6, 0.2
# Articles hide behind the first report of their news, so pairs with it count for more than the others.
_WITH_FIRST_REPORT, _WITH_REPEAT = 1.2, 0.6
_DEALS = 2
_USUAL_FEEDS = 25


class Kind(NamedTuple):
    """A kind of library in which labelled days are shown to the model, and how much a pair counts there."""

    name: str
    weight: float


_AS_LABELLED = Kind("as labelled", 0.6)
_WITH_HISTORY = Kind("with history", 0.4)
_WITHOUT_TEXTS = Kind("without texts", 0.15)
_FEW_FEEDS = Kind("few feeds", 0.2)
_FEW_ARTICLES = Kind("few articles", 0.5)
_OF_STREAM = Kind("stream", 0.6)
_PART_OF_STREAM = Kind("some feeds of a stream", 0.6)


class Batch(NamedTuple):
    """Some pairs of one library."""

    names: list[str]
    features: NDArray[np.float32]  # a row for each pair, and a column for each name
    words: sparse.csr_array | None  # a column for each Use of each stem
    labels: Floats  # 1 for the same news, 0 for other news, and a half in doubt
    weights: Floats

    @classmethod
    def of(cls, features: dict[str, Floats], words: sparse.csr_array | None, labels: Floats, weights: Floats) -> Self:
        return cls(list(features), np.array(list(features.values()), np.float32).T, words, labels, weights)


class Library(NamedTuple):
    """Articles with the labels of their news. Only the oldest may be UNLABELLED."""

    articles: Articles
    news: Ints
    is_doubtful: Flags  # whether it belongs to its news
    language: str
    kind: Kind

    def only(self, rows: Ints, kind: Kind) -> Self:
        return type(self)(self.articles.only(rows), self.news[rows], self.is_doubtful[rows], self.language, kind)

    def labels(self, earlier: Ints, later: Ints) -> Floats:
        is_doubtful = self.is_doubtful[earlier] | self.is_doubtful[later]
        return np.asarray((self.news[earlier] == self.news[later]) * np.where(is_doubtful, 0.5, 1))

    def candidates(self) -> Iterator[Overlap]:
        corpus = self.articles.corpus()
        return candidate_pairs(corpus, WordIndex(corpus, 0, len(corpus) - 1), np.arange(len(corpus)), NEWS_LIFE)

    def batches(self) -> Iterator[Batch]:
        first_reports = np.unique(self.news, return_index=True)[1]
        for pairs in self.candidates():
            earlier, later = (
                rows[self.news[pairs.earlier.rows] != UNLABELLED] for rows in (pairs.earlier.rows, pairs.later.rows)
            )
            if len(earlier):
                weights = self.kind.weight * np.where(np.isin(earlier, first_reports), _WITH_FIRST_REPORT, _WITH_REPEAT)
                labelled = Overlap(pairs.corpus, earlier, later, pairs.index)
                yield _batch(labelled, self.labels(earlier, later), weights, is_labelled_alone=False)


def libraries_of(days: LabelledDays, history: Sequence[Row]) -> list[Library]:
    """The days alone, after the rows of their history, without texts, and dealt out to smaller libraries."""
    articles, news = Articles.of(days.rows), np.array([days.news[row.number] for row in days.rows])
    rng, padded_news = np.random.default_rng(0), np.append(np.full(len(history), UNLABELLED), news)
    whole = Library(articles, news, np.zeros_like(news, np.bool_), days.language, _AS_LABELLED)
    with_history = Articles.of([*history, *days.rows])
    libraries = [
        whole,
        Library(with_history, padded_news, np.zeros_like(padded_news, np.bool_), days.language, _WITH_HISTORY),
        whole._replace(articles=articles.without_texts(), kind=_WITHOUT_TEXTS),
    ]
    for _ in range(_DEALS):
        libraries += [whole.only(rows, _FEW_FEEDS) for rows in deal(articles.feeds, 3, rng)]
        libraries += [whole.only(rows, _FEW_ARTICLES) for rows in deal(np.arange(len(news)), 12, rng)]
    return libraries


def library_of_stream(stream: LabelledStream, articles: Articles, rows: Ints) -> Library:
    """Some rows of a stream, given all its articles."""
    return Library(articles, stream.news, stream.is_doubtful, stream.language, _OF_STREAM).only(rows, _OF_STREAM)


def parts_of(whole: Library) -> list[Library]:
    """A stream dealt out to libraries of a usual size, the last of them without texts."""
    count = max(len(np.unique(whole.articles.feeds)) // _USUAL_FEEDS, 3)
    *parts, last = (
        whole.only(rows, _PART_OF_STREAM) for rows in deal(whole.articles.feeds, count, np.random.default_rng(0))
    )
    return [*parts, last._replace(articles=last.articles.without_texts())]


def batches_of_pairs(articles: Articles, pairs: Sequence[Pair]) -> Iterator[Batch]:
    """The pairs within their stream, and half of them again as if a library held nothing else."""
    yield from _among(articles, np.array(pairs), _IN_STREAM)
    yield from _among(*_alone(articles, np.array(pairs[::4])), _IN_EMPTY_LIBRARY)
    apart, renumbered = _alone(articles, np.array(pairs[2::4]))
    yield from _among(apart.without_texts(), renumbered, _IN_EMPTY_LIBRARY)


def _among(articles: Articles, pairs: Ints, weight: float) -> Iterator[Batch]:
    corpus = articles.corpus()
    for part in batches(len(pairs), MOST_PAIRS):
        later, earlier, is_same = pairs[part].T
        index = WordIndex(corpus, earlier.min(), later.max())
        yield _batch(
            Overlap(corpus, earlier, later, index), is_same * 1.0, np.full(len(later), weight), is_labelled_alone=True
        )


def _alone(articles: Articles, pairs: Ints) -> tuple[Articles, Ints]:
    """The articles of these pairs, with weeks between one pair and the next, and the pairs by their new rows."""
    later, earlier, is_same = pairs.T
    starts = 40 * DAY * np.arange(len(pairs))
    times = np.column_stack([starts, starts + articles.times[later] - articles.times[earlier]]).ravel()
    firsts = 2 * np.arange(len(pairs))
    apart = articles.only(np.column_stack([earlier, later]).ravel())._replace(times=times)
    return apart, np.column_stack([firsts + 1, firsts, is_same])


def _batch(pairs: Overlap, labels: Floats, weights: Floats, is_labelled_alone: bool) -> Batch:
    # Weights for names would only recall the news of the fitted days.
    is_ordinary, shape = background().is_ordinary, (len(pairs), len(Use) << STEM_BITS)
    words = sum(
        sparse.csr_array((is_ordinary[stems].astype(np.float32), (owners, len(Use) * stems + uses)), shape)
        for owners, stems, uses in word_uses(pairs)
    )
    features, is_copy, _ = examine(pairs)
    features[LABELLED_ALONE] = np.full(len(pairs), float(is_labelled_alone))
    # A stream's plain copies were labelled only where they stood among other pairs.
    return Batch.of(features, words, labels, weights * ~(is_copy & (labels == 0)))
