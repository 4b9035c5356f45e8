"""Which articles a source or a search holds, hidden or not, as conditions on ArticleRow."""

from peewee import SQL, ColumnBase, Node, Select, Value

from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.subscriptions import Source, SourceKind
from reader.storage.models.articles import STARRED, ArticleRow, TaggingRow
from reader.storage.models.catalog import FeedRow, FolderRow, MonitorRow
from reader.storage.models.reading import OpenedRow
from reader.storage.queries import among, unindexed
from reader.storage.search import match_expression

IdRange = tuple[int, int]  # the lowest and the highest
EVERY_ARTICLE: ColumnBase = SQL("1")


def matches(query: str, ids: IdRange | None = None) -> Node:
    """The ids that a search finds, as a subquery. A known range of ids spares the index from listing every match."""
    between = " AND rowid BETWEEN ? AND ?" if ids else ""
    return SQL(f"(SELECT rowid FROM search WHERE search MATCH ?{between})", [match_expression(query), *(ids or ())])


def matching(query: str, ids: IdRange | None = None) -> ColumnBase:
    """Tests articles that other conditions have chosen; `ArticleRow.id.in_(matches(query))` starts from the index."""
    return unindexed(ArticleRow.id).in_(matches(query, ids))


def monitor_query(source: Source) -> str:
    return MonitorRow.select(MonitorRow.query).where(MonitorRow.id == source.id).scalar() or ""


def in_source(source: Source, ids: IdRange | None = None) -> ColumnBase:
    """Today, Unread and Top stories are the Newsfeed seen through a list's own conditions, so they hold everything."""
    match source.kind:
        case SourceKind.FEED:
            return ArticleRow.feed_id == source.id
        case SourceKind.FOLDER:
            inside = FeedRow.removed.is_null() & FeedRow.folder_id.in_(_folder_and_subfolders(source.id))
            return ArticleRow.feed_id.in_(FeedRow.select(FeedRow.id).where(inside))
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


def covered_by(automation: Filter | Rule, ids: IdRange | None = None) -> ColumnBase:
    """The articles that a filter or rule works on."""
    condition = in_source(automation.source, ids)
    if isinstance(automation, DuplicateFilter) and automation.except_feeds:
        return condition & ~among(ArticleRow.feed_id, automation.except_feeds)
    return condition


def _folder_and_subfolders(folder_id: int) -> Select:
    inside = Select(columns=[Value(folder_id)]).cte("inside", recursive=True, columns=["id"])
    inside = inside.union(FolderRow.select(FolderRow.id).join(inside, on=FolderRow.parent_id == inside.c.id))
    return inside.select_from(inside.c.id)
