"""Articles as lists show them: everything but their bodies."""

from collections.abc import Collection, Sequence

from peewee import SQL, Select, fn

from reader.model.articles import Article
from reader.storage.models.articles import HIDDEN, VISIBLE, ArticleRow, HeadlineRow, TaggingRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.catalog import FeedRow, TagRow
from reader.storage.queries import Ids, among, prepared

_TAGS = (
    TaggingRow.select(fn.group_concat(TagRow.name, "\n"))
    .join(TagRow, on=TagRow.id == TaggingRow.tag_id)
    .where(TaggingRow.article_id == ArticleRow.id)
)
_COLUMNS = {  # in the order of Article's fields
    "id": ArticleRow.id,
    "feed_id": ArticleRow.feed_id,
    "feed_title": fn.coalesce(fn.nullif(FeedRow.custom_title, ""), fn.nullif(FeedRow.own_title, ""), FeedRow.url),
    "feed_url": FeedRow.url,
    "own_title": HeadlineRow.title,
    "url": HeadlineRow.url,
    "time": ArticleRow.time,
    "author": HeadlineRow.author,
    "snippet": HeadlineRow.snippet,
    "read": ArticleRow.read,
    "starred": ArticleRow.starred,
    "hidden": HIDDEN,
    "copies": HiddenRow.select(fn.count(SQL("*"))).where(HiddenRow.original_id == ArticleRow.id),
    "tags": _TAGS,
    "image": HeadlineRow.image,
    "duration": HeadlineRow.duration,
}


@prepared
def _rows(ids: Ids) -> Select:
    return (
        ArticleRow.select(*_COLUMNS.values())
        .join(HeadlineRow, on=HeadlineRow.article_id == ArticleRow.id)
        .join_from(ArticleRow, FeedRow, on=FeedRow.id == ArticleRow.feed_id)
        .where(among(ArticleRow.id, ids) & (VISIBLE | HIDDEN))
    )


def by_ids(ids: Collection[int]) -> dict[int, Article]:
    """These articles as lists show them, whether visible or hidden."""
    if not ids:
        return {}
    found = {}
    for *texts, read, starred, hidden, copies, tags, image, duration in _rows(ids):
        tags = tuple(sorted(tags.split("\n"))) if tags else ()
        article = Article._make(
            (*texts, bool(read), bool(starred), bool(hidden), copies, tags, image, duration, None, None)
        )
        found[article.id] = article
    return found


def in_order(ids: Sequence[int]) -> list[Article]:
    articles = by_ids(ids)
    return [articles[id] for id in ids]
