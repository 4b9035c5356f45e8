"""The numbers beside the sources in the tree."""

from collections import Counter
from itertools import compress

from peewee import SQL, fn

from reader.model.articles import Query
from reader.model.catalog import Catalog
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from reader.storage import lists
from reader.storage.models.articles import UNREAD, ArticleRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import columns


def unread(catalog: Catalog, today: int) -> dict[Source, int]:
    """Unread articles in every source; for Starred, all of them."""
    in_feed = ArticleRow.select(fn.count(SQL("*"))).where((ArticleRow.feed_id == FeedRow.id) & UNREAD)
    feed_ids, in_newsfeed, numbers = columns(FeedRow.select(), FeedRow.id, FeedRow.in_newsfeed, in_feed)
    counts = Counter({NEWSFEED: sum(compress(numbers, in_newsfeed))})
    directly_in: Counter[int | None] = Counter()
    for feed_id, count in zip(feed_ids, numbers, strict=True):
        if feed := catalog.feeds.get(feed_id):
            counts[feed.source] = count
            directly_in[feed.folder_id] += count
    for folder_id, count in directly_in.items():
        for folder in catalog.lineage(folder_id):
            counts[folder.source] += count
    counts[Source(SourceKind.UNREAD)] = counts[NEWSFEED]
    for source in (
        Source(SourceKind.TODAY),
        Source(SourceKind.STARRED),
        *(Source(SourceKind.TAG, id) for id in catalog.tags),
        *(Source(SourceKind.MONITOR, id) for id in catalog.monitors),
    ):
        counts[source] = lists.count(Query(source, unread_only=source.kind is not SourceKind.STARRED), today)
    return dict(counts)
