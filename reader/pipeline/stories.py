"""The step that folds stored articles into stories. It runs before they are shown, so no row changes once seen."""

import math
from collections import Counter
from itertools import compress

from reader.automation.stories.arrivals import Folded, fold, with_neighbourhood
from reader.automation.stories.terms import TERMS
from reader.model.causes import Cause
from reader.model.stories import REACH
from reader.storage import article_state, folding, stories
from reader.storage.database import Database
from reader.storage.features import Features

# These bound the time and memory of one step, however large the library or the refresh is.
MOST_NEW = 16_000
MOST_EARLIER = 20_000
MOST_OF_A_FEED = 2000  # among either; a feed that brings more at once is an archive, and is folded in more steps


def fold_arrivals(db: Database, now: int, through_id: float = math.inf) -> None:
    """Fold the articles that have not been folded. If stories change meanwhile, the step is taken again.

    It stops once it has passed `through_id`, so that it does not chase a refresh that is still storing more.
    """
    while True:
        features = Features()
        with db.reading():
            progress = folding.progress()
            if progress.folded_through >= through_id:
                return
            new = _within_feed_limit(folding.following(progress.folded_through, MOST_NEW))
            if not new.ids:
                return
            folded = _folded(new, features)
        with db.writing():
            features.save()
            if folding.progress() == progress:
                folding.save(folded.renamed, folded.members, max(new.ids))
                muted = folding.in_muted_stories(min(new.ids), max(new.ids))
                stories.log_muted(article_state.set_read(muted, True, Cause.MUTED_STORY, now), now)


def _within_feed_limit(new: folding.Placed) -> folding.Placed:
    """The articles that were stored before any feed passed its limit."""
    end = min(_beyond_feed_limit(new, latest_first=False), default=None)
    return new if end is None else _where(new, [id < end for id in new.ids])


def _latest_of_each_feed(earlier: folding.Placed) -> folding.Placed:
    left_out = _beyond_feed_limit(earlier, latest_first=True)
    return _where(earlier, [id not in left_out for id in earlier.ids]) if left_out else earlier


def _beyond_feed_limit(articles: folding.Placed, latest_first: bool) -> set[int]:
    beyond = set()
    for large in [feed_id for feed_id, count in Counter(articles.feed_ids).items() if count > MOST_OF_A_FEED]:
        ids = (id for id, feed_id in zip(articles.ids, articles.feed_ids, strict=True) if feed_id == large)
        beyond.update(sorted(ids, reverse=latest_first)[MOST_OF_A_FEED:])
    return beyond


def _where(articles: folding.Placed, wanted: list[bool]) -> folding.Placed:
    return folding.Placed._make(list(compress(column, wanted)) for column in articles)


def _earlier(new: folding.Placed) -> folding.Placed:
    """The articles stored last, and the current ones that an import of old articles has pushed out of those."""
    first_id, latest = min(new.ids), max(new.times)
    last = folding.between(first_id - MOST_EARLIER, first_id - 1, min(new.times) - REACH, latest + REACH)
    room = MOST_EARLIER - sum(time >= latest - REACH for time in last.times)
    current = folding.latest_before(first_id - MOST_EARLIER, latest - REACH, latest + REACH, room)
    return folding.Placed._make(map(list.__add__, current, last))


def _folded(new: folding.Placed, features: Features) -> Folded:
    first_id = min(new.ids)
    articles = with_neighbourhood(new, _latest_of_each_feed(_earlier(new)))
    story_ids = set(articles.story_ids.tolist())
    terms = features.get(TERMS, articles.ids.tolist())
    return fold(articles, terms, first_id, folding.beginnings(story_ids), stories.choices(story_ids))
