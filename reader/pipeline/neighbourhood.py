"""Which articles one step of folding takes: the next new ones, and the earlier ones to compare them with."""

from collections import Counter
from itertools import compress

from reader.model.stories import REACH
from reader.storage import folding
from reader.storage.folding import Placed

# These bound the time and memory of one step, however large the library or the refresh is.
MOST_NEW = 16_000
MOST_EARLIER = 20_000
MOST_OF_A_FEED = 2000  # among either; a feed that brings more at once is an archive, and is folded in more steps


def next_new(folded_through: int) -> Placed:
    """The articles that were stored next, until any feed passes its limit."""
    new = folding.following(folded_through, MOST_NEW)
    end = min(_beyond_feed_limit(new, latest_first=False), default=None)
    return new if end is None else _where(new, [id < end for id in new.ids])


def earlier_than(new: Placed) -> Placed:
    """The articles stored last, and the current ones that an import of old articles has pushed out of those."""
    first_id, latest = min(new.ids), max(new.times)
    last = folding.between(first_id - MOST_EARLIER, first_id - 1, min(new.times) - REACH, latest + REACH)
    room = MOST_EARLIER - sum(time >= latest - REACH for time in last.times)
    current = folding.latest_before(first_id - MOST_EARLIER, latest - REACH, latest + REACH, room)
    return _latest_of_each_feed(Placed._make(map(list.__add__, current, last)))


def _latest_of_each_feed(earlier: Placed) -> Placed:
    left_out = _beyond_feed_limit(earlier, latest_first=True)
    return _where(earlier, [id not in left_out for id in earlier.ids]) if left_out else earlier


def _beyond_feed_limit(articles: Placed, latest_first: bool) -> set[int]:
    beyond = set()
    for large in [feed_id for feed_id, count in Counter(articles.feed_ids).items() if count > MOST_OF_A_FEED]:
        ids = (id for id, feed_id in zip(articles.ids, articles.feed_ids, strict=True) if feed_id == large)
        beyond.update(sorted(ids, reverse=latest_first)[MOST_OF_A_FEED:])
    return beyond


def _where(articles: Placed, wanted: list[bool]) -> Placed:
    return Placed._make(list(compress(column, wanted)) for column in articles)
