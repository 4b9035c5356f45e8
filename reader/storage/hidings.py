"""Reading why articles are hidden. `reader.storage.article_state` writes it."""

from collections.abc import Collection
from functools import lru_cache

from peewee import SQL, ColumnBase, Select

from reader.messages import Message
from reader.model.automation import BY_USER, Hiding
from reader.storage.models.articles import HIDDEN, ArticleRow
from reader.storage.models.automation import HiddenRow
from reader.storage.queries import among, tuples, unindexed

read_reason = lru_cache(1024)(Message.from_json)  # thousands of hidings share a few reasons

_FIELDS = [getattr(HiddenRow, name) for name in Hiding._fields]


def selected(query: Select) -> list[Hiding]:
    """The hidings that a query on HiddenRow finds."""
    return [
        Hiding(id, filter_id or BY_USER, original_id, read_reason(reason), at, matched_id, bool(is_anchor))
        for id, filter_id, original_id, reason, at, matched_id, is_anchor in tuples(query.select(*_FIELDS))
    ]


def of(ids: Collection[int]) -> list[Hiding]:
    return _where(among(HiddenRow.article_id, ids)) if ids else []


def behind(original_ids: Collection[int]) -> list[Hiding]:
    return _where(among(HiddenRow.original_id, original_ids)) if original_ids else []


def by_filters(filter_ids: Collection[int]) -> list[Hiding]:
    return _where(among(HiddenRow.filter_id, filter_ids)) if filter_ids else []


def anchors_between(start: int, end: int) -> list[Hiding]:
    return _where((HiddenRow.is_anchor == SQL("1")) & unindexed(HiddenRow.time).between(start, end))


def touching(feed_ids: Collection[int]) -> list[Hiding]:
    """The hidings whose article, original or partner is in one of these feeds."""
    return _where(_touches(feed_ids)) if feed_ids else []


def exist(filter_ids: Collection[int], feed_ids: Collection[int]) -> bool:
    """Whether `by_filters` or `touching` would find any."""
    conditions = among(HiddenRow.filter_id, filter_ids), _touches(feed_ids)
    return any(HiddenRow.select().where(condition).exists() for condition in conditions)


def _touches(feed_ids: Collection[int]) -> ColumnBase:
    theirs = ArticleRow.select(ArticleRow.id).where(among(ArticleRow.feed_id, feed_ids))
    hidden = theirs.where(HIDDEN)
    return HiddenRow.article_id.in_(hidden) | HiddenRow.original_id.in_(theirs) | HiddenRow.matched_id.in_(hidden)


def _where(condition: ColumnBase) -> list[Hiding]:
    return selected(HiddenRow.select().where(condition))
