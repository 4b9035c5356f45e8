"""Which articles a source or a search holds, hidden or not, as conditions on ArticleRow."""

from peewee import SQL, ColumnBase, Select

from reader.model.subscriptions import Source, SourceKind
from reader.storage.models.articles import STARRED, ArticleRow, TaggingRow
from reader.storage.models.catalog import FeedRow, FolderRow, MonitorRow
from reader.storage.models.reading import OpenedRow
from reader.storage.queries import Ids, among, prepared, unindexed
from reader.storage.search import IdRange, matches

EVERY_ARTICLE: ColumnBase = SQL("1")


def matching(query: str, ids: IdRange | None = None) -> ColumnBase:
    """The condition that an article matches a search.

    Tests articles that other conditions have chosen; `ArticleRow.id.in_(matches(query))` starts from the index.
    """
    return unindexed(ArticleRow.id).in_(matches(query, ids))


def monitor_query(source: Source) -> str:
    return MonitorRow.select(MonitorRow.query).where(MonitorRow.id == source.id).scalar() or ""


def in_source(source: Source, ids: IdRange | None = None) -> ColumnBase:
    """The condition that an article is in a source.

    Today, Unread and Top stories are the Newsfeed seen through a list's own conditions, so they hold everything.
    """
    match source.kind:
        case SourceKind.FEED:
            return ArticleRow.feed_id == source.id
        case SourceKind.FOLDER:
            return among(ArticleRow.feed_id, [id for (id,) in _feeds_within([source.id])])
        case SourceKind.MONITOR:
            return matching(monitor_query(source), ids)
        case SourceKind.STARRED:
            return STARRED
        case SourceKind.TAG:
            return ArticleRow.id.in_(TaggingRow.select(TaggingRow.article_id).where(TaggingRow.tag_id == source.id))
        case SourceKind.RECENT:
            return ArticleRow.id.in_(OpenedRow.select(OpenedRow.article_id))
        case _:
            return EVERY_ARTICLE


@prepared
def _feeds_within(folder_ids: Ids) -> Select:
    """In these folders and their subfolders."""
    inside = FolderRow.select(FolderRow.id).where(among(FolderRow.id, folder_ids)).cte("inside", recursive=True)
    inside = inside.union(FolderRow.select(FolderRow.id).join(inside, on=FolderRow.parent_id == inside.c.id))
    return FeedRow.select(FeedRow.id).where(
        FeedRow.removed.is_null() & FeedRow.folder_id.in_(inside.select_from(inside.c.id))
    )
