"""Removing feeds, folders, monitoring feeds, filters and rules: first so that Undo can bring them back, then for good.

A removed feed whose articles stay keeps its row, as their label.
"""

from collections.abc import Collection
from functools import reduce
from operator import add

from peewee import SQL, BaseQuery, ColumnBase, fn

from reader.model.changes import Removal
from reader.storage import article_state
from reader.storage.models.articles import KEPT, LEFT_WITH_FEED, ArticleRow
from reader.storage.models.catalog import PAST_UNDO, FeedRow, FilterRow, FolderRow, MonitorRow, RuleRow
from reader.storage.models.polling import FingerprintRow, ListingRow, PollRow
from reader.storage.queries import Ids, among, column, prepared, tuples

Removable = type[FeedRow | FolderRow | MonitorRow | FilterRow | RuleRow]


def _by_model(removal: Removal) -> dict[Removable, tuple[int, ...]]:
    return {
        FeedRow: removal.feeds,
        FolderRow: removal.folders,
        MonitorRow: removal.monitors,
        FilterRow: removal.filters,
        RuleRow: removal.rules,
    }


def remove(removal: Removal, now: int) -> None:
    for model, ids in _by_model(removal).items():
        model.update(removed=now).where(among(model.id, ids)).execute()


def remove_keeping_articles(feed_ids: Collection[int], now: int) -> None:
    """Take feeds out of the tree and leave their articles to retention, as when a server drops them."""
    FeedRow.update(removed=now, keeps_articles=True).where(among(FeedRow.id, feed_ids)).execute()


def can_bring_back(removal: Removal, article_ids: Collection[int]) -> bool:
    """Whether all of this is still there to be brought back, and these articles too."""
    return ArticleRow.select().where(among(ArticleRow.id, article_ids)).count() == len(article_ids) and all(
        model.select().where(among(model.id, ids) & (model.removed > PAST_UNDO)).count() == len(ids)
        for model, ids in _by_model(removal).items()
    )


def bring_back(removal: Removal) -> None:
    for model, ids in _by_model(removal).items():
        model.update(removed=None).where(among(model.id, ids)).execute()
    FeedRow.update(keeps_articles=False).where(among(FeedRow.id, removal.feeds)).execute()


def follow_again(feed_id: int) -> None:
    """Subscribe to a removed feed. The articles that left with it wait for the judge, like new ones."""
    bring_back(Removal(feeds=(feed_id,)))
    article_state.return_with_feeds([feed_id], as_new=True)


def any_removed_before(time: int) -> bool:
    return any(earliest is not None and earliest < time for (earliest,) in _earliest_removals(()))


@prepared
def _earliest_removals(_: Ids) -> BaseQuery:
    return reduce(add, (model.select(fn.min(model.removed)) for model in _by_model(Removal())))  # `+` is UNION ALL


def feeds_no_longer_kept(before: int) -> list[int]:
    """Removed feeds with articles that stayed for a star or tag, the last of which they lost before a time."""
    stayed = ArticleRow.select(fn.max(ArticleRow.purgeable_since)).where(
        (ArticleRow.feed_id == FeedRow.id) & ~LEFT_WITH_FEED & ~KEPT
    )
    feeds = FeedRow.select().where((FeedRow.removed == PAST_UNDO) & ~FeedRow.keeps_articles)
    return column(feeds.where(fn.coalesce(stayed, before) < before), FeedRow.id)


def end_undo(before: int) -> list[tuple[str, str, str]]:
    """Make final what was removed before a time. Returns the logins (address, user, key) that are no longer needed."""
    is_due = (FeedRow.removed > PAST_UNDO) & (FeedRow.removed < before)
    feeds = FeedRow.select(FeedRow.id).where(is_due)
    logins = tuples(feeds.select(FeedRow.url, FeedRow.username, FeedRow.password_key)).fetchall()
    PollRow.delete().where(PollRow.feed_id.in_(feeds)).execute()
    ListingRow.delete().where(ListingRow.feed_id.in_(feeds)).execute()
    is_tombstone = ~_has_article(ArticleRow.id == FingerprintRow.article_id)
    FingerprintRow.delete().where(FingerprintRow.feed_id.in_(feeds) & is_tombstone).execute()
    FeedRow.update(removed=PAST_UNDO, username="", password_key="").where(is_due).execute()
    for model in (FolderRow, MonitorRow, FilterRow, RuleRow):
        model.delete().where(model.removed < before).execute()
    return logins


def delete_empty_feeds() -> None:
    FeedRow.delete().where((FeedRow.removed == PAST_UNDO) & ~_has_article(ArticleRow.feed_id == FeedRow.id)).execute()


def _has_article(condition: ColumnBase) -> ColumnBase:
    return fn.EXISTS(ArticleRow.select(SQL("1")).where(condition))
