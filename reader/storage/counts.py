"""The numbers beside the sources in the tree."""

from collections import Counter

from peewee import SQL, fn

from reader.model.articles import Query
from reader.model.catalog import Catalog
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from reader.storage import lists
from reader.storage.models.articles import UNREAD, ArticleRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import tuples


def unread(catalog: Catalog, today: int) -> dict[Source, int]:
    """Unread articles in every source; for Starred, all of them."""
    in_feed = ArticleRow.select(fn.count(SQL("*"))).where((ArticleRow.feed_id == FeedRow.id) & UNREAD)
    counts = Counter({NEWSFEED: 0})
    for feed_id, in_newsfeed, count in tuples(FeedRow.select(FeedRow.id, FeedRow.in_newsfeed, in_feed)):
        counts[NEWSFEED] += count * in_newsfeed
        if feed_id in catalog.feeds:
            for source in catalog.enclosing(Source(SourceKind.FEED, feed_id))[1:]:
                counts[source] += count
    counts[Source(SourceKind.UNREAD)] = counts[NEWSFEED]
    for source in (
        Source(SourceKind.TODAY),
        Source(SourceKind.STARRED),
        *(Source(SourceKind.TAG, id) for id in catalog.tags),
        *(Source(SourceKind.MONITOR, id) for id in catalog.monitors),
    ):
        counts[source] = lists.count(Query(source, unread_only=source.kind is not SourceKind.STARRED), today)
    return dict(counts)
