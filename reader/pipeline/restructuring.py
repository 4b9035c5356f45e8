"""Changing the tree, a filter's source or a feed's rank, together with all that this hides and releases.

The judge must see the catalog as it will be, yet no write transaction may wait for the judge. So the change is first
rehearsed and rolled back, which gives that catalog. It is then made again, in one commit with the verdicts.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Generic, TypeVar

from reader.model.automation import Decided, Filter
from reader.model.catalog import Catalog
from reader.model.changes import Change
from reader.model.subscriptions import Feed, SourceKind
from reader.storage import article_state, catalog, hidings
from reader.storage.database import Database
from reader.storage.locks import job_lock

Former = Decided  # how the articles that a change touched were before it
Result = TypeVar("Result")


@dataclass(frozen=True)
class Restructured(Generic[Result]):
    """What an edit of the catalog did."""

    result: Result  # of the edit
    change: Change
    former: Former  # to pass as `restore` with the edit that takes this one back


def restructure(
    db: Database,
    now: int,
    edit: Callable[[Catalog], Result],
    *,
    restore: Former | None = None,
    leaving: Collection[int] = (),
    check_new_filters: bool = False,
) -> Restructured[Result]:
    """Run `edit`, which is given the catalog, changes its rows and may run twice. Articles follow their feeds.

    `leaving` names feeds that were removed earlier, whose articles leave now unless they are still starred or tagged.
    With `check_new_filters`, a filter that the edit adds checks its source, as on saving.
    """
    with job_lock(db.path.parent, "judge"):
        with db.writing():
            before = catalog.load()
            result = edit(before)
            difference = _Difference(before, catalog.load(), leaving)
            new_filters = difference.new_filters if check_new_filters else []
            if not (restore or new_filters or hidings.exist(difference.filter_ids, difference.feed_ids)):
                article_state.return_with_feeds(difference.returning)
                article_state.leave_with_feeds(difference.leaving, now)
                return Restructured(result, Change(), {})
            db.discard_changes()

        from reader.pipeline.judging import Judging  # most changes need no judge, and so no NumPy

        with db.reading():
            judging = Judging(difference.after, now, difference.leaving, difference.returning)
            if restore:
                judging.judge.restore(restore)
            affected = [*hidings.by_filters(difference.filter_ids), *hidings.touching(difference.feed_ids)]
            judging.judge.review({hiding.article_id: hiding for hiding in affected}.values())
            for filter in new_filters:
                judging.judge.save(filter)
            outcome = judging.outcome()
        with db.writing():
            result = edit(catalog.load())
            article_state.return_with_feeds(difference.returning)
            judging.commit()
            article_state.leave_with_feeds(difference.leaving, now)
    return Restructured(result, outcome.change() + Change(), outcome.former)


class _Difference:
    """What an edit of the catalog means for articles."""

    def __init__(self, before: Catalog, after: Catalog, also_leaving: Collection[int]) -> None:
        self.after = after
        self.leaving = (before.feeds.keys() | also_leaving) - after.feeds.keys()
        self.returning = after.feeds.keys() - before.feeds.keys()
        self.new_filters = [filter for id, filter in after.filters.items() if id not in before.filters]
        # The filters and feeds whose hidings may hold no longer.
        self.filter_ids = [
            id for id, f in before.filters.items() if _scope(before, f) != _scope(after, after.filters.get(id))
        ]
        changed = {
            id for id, feed in after.feeds.items() if _standing(before, before.feeds.get(id)) != _standing(after, feed)
        }
        self.feed_ids = self.leaving | changed


def _scope(known: Catalog, filter: Filter | None) -> tuple[Filter, str] | None:
    """A filter with its monitoring feed's search, if it works on one."""
    if filter is None:
        return None
    return filter, known.monitors[filter.source.id].query if filter.source.kind is SourceKind.MONITOR else ""


def _standing(known: Catalog, feed: Feed | None) -> tuple[object, ...] | None:
    """All that the judge knows of a feed."""
    if feed is None:
        return None
    return feed.rank, feed.in_newsfeed, [folder.id for folder in known.lineage(feed.folder_id)]
