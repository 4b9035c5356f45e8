"""A new library's first few articles fold alike, in whatever order and batches their feeds answer."""

import random

import numpy as np

from reader.automation.stories.arrivals import Articles, fold
from reader.automation.stories.terms import terms_of
from reader.model.features import Content
from tests.stories.news import CHIP, FERRY, LONE, name


def stories_after(batches):
    """The names in each story of several articles."""
    names, terms, stories = [], [], []
    for batch in batches:
        first_new = len(names) + 1
        for title, text in batch:
            address = f"https://{name(title)}.example/"
            names.append(name(title))
            terms += terms_of([Content(title, address, address, text)])
            stories.append(len(names))
        ids = np.arange(1, len(names) + 1)
        for id, story, _ in fold(Articles(ids, ids * 0, ids, np.array(stories)), terms, first_new, {}, ()).members:
            stories[id - 1] = story
    members = [sorted(np.array(names)[np.array(stories) == story]) for story in set(stories)]
    return sorted(" ".join(some) for some in members if len(some) > 1)


def test_a_shared_place_name_never_joins_two_events():
    rng, articles = random.Random(0), FERRY + CHIP + LONE
    for _ in range(100):
        rng.shuffle(articles)
        cut = rng.randrange(1, len(articles))
        assert stories_after([articles[:cut], articles[cut:]]) == ["Chipmaker Claims", "Ferry Fog Frightened Fuel"]
