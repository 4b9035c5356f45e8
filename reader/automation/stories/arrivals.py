"""Folds new articles into the stories around them, in the library's own ids."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.stories.corpus import Corpus
from reader.automation.stories.folding import Folding, Standing
from reader.automation.stories.leads import lead_scores
from reader.automation.stories.model import fitted_model
from reader.model.stories import REACH


class Articles(NamedTuple):
    """Columns with a value for each article."""

    ids: Ints
    times: Ints
    feed_ids: Ints
    story_ids: Ints

    def where(self, wanted: Flags | Ints) -> "Articles":
        return Articles._make(column[wanted] for column in self)


class Folded(NamedTuple):
    renamed: dict[int, int]  # older stories that have joined another
    members: list[tuple[int, int, int]]  # (article, story, lead score) for the stories that have grown


def with_neighbourhood(new: Sequence[Sequence[int]], earlier: Sequence[Sequence[int]]) -> Articles:
    """The new articles and those of the earlier ones that are within reach of any, oldest first."""
    arrived, before = (Articles._make(np.array(column, np.int64) for column in each) for each in (new, earlier))
    times = np.sort(arrived.times)
    is_near = np.searchsorted(times, before.times - REACH) < np.searchsorted(times, before.times + REACH, "right")
    both = Articles._make(map(np.concatenate, zip(before.where(is_near), arrived, strict=True)))
    return both.where(np.lexsort((both.ids, both.times)))


def fold(
    articles: Articles, terms: Sequence[bytes], first_new_id: int, began: Mapping[int, int], closed: Collection[int]
) -> Folded:
    """`began` holds when stories began, and `closed` those that the user has had a word on."""
    story_ids, first_rows, numbers = np.unique(articles.story_ids, return_index=True, return_inverse=True)
    is_new, is_closed = articles.ids >= first_new_id, np.isin(story_ids, list(closed))
    beginnings = np.array(
        [began.get(id, time) for id, time in zip(story_ids.tolist(), articles.times[first_rows].tolist(), strict=True)]
    )
    corpus = Corpus(terms, articles.times, articles.feed_ids)
    standing = Standing(first_rows[numbers], is_new, is_closed[numbers], beginnings[numbers])
    stories = Folding(corpus, standing, fitted_model()).run()

    # Of stories that join, the closed one keeps its id, or else the one that was stored first.
    joined = stories[first_rows]
    by_claim = np.lexsort((story_ids, ~is_closed))
    outcomes, winners = np.unique(joined[by_claim], return_index=True)
    id_of = np.zeros(len(corpus), np.int64)
    id_of[outcomes] = story_ids[by_claim[winners]]
    has_moved = id_of[joined] != story_ids
    if not has_moved.any():
        return Folded({}, [])
    rows, scores = lead_scores(corpus, stories, np.unique(joined[has_moved]))
    is_renamed = has_moved & np.isin(story_ids, list(began))
    return Folded(
        renamed=dict(zip(story_ids[is_renamed].tolist(), id_of[joined[is_renamed]].tolist(), strict=True)),
        members=list(zip(articles.ids[rows].tolist(), id_of[stories[rows]].tolist(), scores.tolist(), strict=True)),
    )
