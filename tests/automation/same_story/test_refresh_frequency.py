"""The same articles are hidden however often the library refreshes."""

import random

import pytest

from reader.model.automation import DuplicateFilter, Method, Precision
from reader.model.subscriptions import DAY, HOUR
from tests.automation.same_story.judged import made_up_word
from tests.benchmarks.streams import Row, hidden_rows
from tests.support.library import NOW
from tools.story_model.replay import replayed


def running_stories(days, each_day):
    """Stories that last two days or so and share some words, so that words change their weights as they go."""
    rng = random.Random(3)
    common = [made_up_word(rng) for _ in range(26)] + ["the", "after", "says", "over"]  # some are taken for English
    stories = [[made_up_word(rng) for _ in range(7)] + rng.sample(common, 4) for _ in range(2 * days + 4)]
    for number in range(days * each_day):
        words = stories[2 * number // each_day + rng.randrange(4)]
        title, feed = " ".join(rng.sample(words, rng.randint(5, 10))), f"site{rng.randrange(6)}"
        yield Row(number, title, f"https://{feed}.example/{number}", feed, NOW + number * DAY // each_day, "")


@pytest.mark.parametrize("period", [6 * HOUR, 3 * DAY])
def test_many_refreshes_hide_what_one_does(period):
    rows = list(running_stories(days=12, each_day=24))
    filter = DuplicateFilter(method=Method.STORY, precision=Precision.LOOSE, period=period)
    with replayed(rows, [filter], interval=None) as library:
        at_once = hidden_rows(library)
    with replayed(rows, [filter], interval=14 * HOUR) as library:
        assert hidden_rows(library) == at_once
    assert 20 < len(at_once) < len(rows) - 40
