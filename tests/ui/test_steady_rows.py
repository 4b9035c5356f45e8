"""However the library regroups articles, the rows that the user has keep their order and their articles."""

import random

import pytest

from reader.model.articles import Article, Horizon
from reader.model.stories import Story
from ui.article_list.steady import ids_in, keep_rows, with_new

HELD = 40


def grouped(articles, rng):
    groups = {}
    for article in sorted(articles, key=lambda article: article.place, reverse=True):
        groups.setdefault(rng.randrange(25), []).append(article)
    return [Story(id, each[0].place, rng.choice(each), tuple(each), len(each), 1) for id, each in groups.items()]


@pytest.mark.parametrize("seed", range(30))
def test_rows_keep_their_order_lead_and_articles_and_lose_nothing(seed):
    rng = random.Random(seed)
    articles = [
        Article(id, 1, "", "", str(id), "", rng.randrange(100), "", "", False, False, False, 0, ())
        for id in range(1, 61)
    ]
    old = grouped(articles[:HELD], rng)
    kept, new = keep_rows(old, grouped(articles, rng), {}, (), 0)
    rows = with_new(kept, new, Horizon(HELD), oldest_first=False)
    assert sorted(article for story in rows for article in story.articles) == articles
    for before, after in zip(old, rows[len(new) :], strict=True):
        assert (after.lead, {id for id in ids_in([after]) if id <= HELD}) == (before.lead, ids_in([before]))
