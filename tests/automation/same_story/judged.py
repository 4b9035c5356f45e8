"""Articles put before the Same story matcher, without a library."""

import random
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Timeline
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.cross_encoder import opinions
from reader.automation.matching.same_story.matcher import StoryMatcher
from reader.automation.matching.same_story.model import fitted_model
from reader.automation.matching.same_story.scoring import Scores
from reader.automation.matching.same_story.sketch import sketches
from reader.automation.originals import Comparison, find_duplicates
from reader.model.automation import DuplicateFilter, Method, Pool, Precision
from reader.model.features import Content, ContentPair
from reader.model.packed_values import PackedValues
from reader.model.subscriptions import DAY, HOUR


class Article(NamedTuple):
    """By default each article has its own feed and page, and comes half an hour after the one before."""

    title: str
    text: str = ""
    feed: int | None = None
    hours: float | None = None
    url: str | None = None


def made_up_word(rng):
    return "".join(rng.choice("bdfgklmprtvz") + rng.choice("aiou") for _ in range(3))


def columns(articles):
    """Their times, feeds and sketches, and the cross-encoder's opinions of pairs of them."""
    articles = [Article(article) if isinstance(article, str) else article for article in articles]
    feeds = [1000 + row if a.feed is None else a.feed for row, a in enumerate(articles)]
    times = [int(HOUR * (row / 2 if a.hours is None else a.hours)) for row, a in enumerate(articles)]
    urls = [f"https://site{feeds[row]}.example/{row}" if a.url is None else a.url for row, a in enumerate(articles)]
    contents = [Content(a.title, url, url, a.text) for a, url in zip(articles, urls, strict=True)]

    def of_pairs(earlier, later):
        rows = zip(earlier, later, strict=True)
        return opinions([ContentPair(contents[a], contents[b], times[b] - times[a]) for a, b in rows])

    return np.array(times), np.array(feeds), PackedValues.of(sketches(contents)), of_pairs


def hidden_in_a_large_library(articles, precision=Precision.MODERATE):
    """As `hidden`, after a day of 500 unrelated articles."""
    rng = random.Random(5)
    others = [Article(" ".join(made_up_word(rng) for _ in range(8)), hours=row / 25 - 24) for row in range(500)]
    articles = [Article(article) if isinstance(article, str) else article for article in articles]
    timed = [a._replace(hours=row / 2) if a.hours is None else a for row, a in enumerate(articles)]
    return {copy - 500: original - 500 for copy, original in hidden(others + timed, precision).items()}


def matcher(articles, precision=Precision.MODERATE, period=DAY):
    times, feeds, keys, of_pairs = columns(articles)
    return StoryMatcher.fitted(Timeline(times, period), keys, feeds, precision, of_pairs)


def score_of_last_with_first(articles):
    times, feeds, keys, _ = columns(articles)
    scores = Scores(Corpus(keys, times, feeds), DAY, fitted_model())
    return scores.of_pairs(np.array([len(times) - 1]), np.array([0])).scores[0]


def duplicates(articles, precision=Precision.MODERATE, period=DAY):
    times, feeds, keys, of_pairs = columns(articles)
    ids = np.arange(len(times))
    filter = DuplicateFilter(method=Method.STORY, precision=precision, period=period)
    return find_duplicates(
        [Comparison(filter, Pool(ids, times, feeds, [True] * len(ids), keys), of_pairs)], ids, ids[:0]
    )


def hidden(articles, precision=Precision.MODERATE, period=DAY):
    """The original of each hidden article, both by position."""
    return {found.article_id: found.original_id for found in duplicates(articles, precision, period)}


def reasons(articles, precision=Precision.MODERATE):
    return [str(found.reason) for found in duplicates(articles, precision)]
