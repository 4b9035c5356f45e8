"""Reading articles whole, and storing the full text that was fetched for one."""

import json
from collections.abc import Collection

from reader.model.details import ArticleDetail, Content
from reader.model.fetching import Enclosure
from reader.storage import headlines, search
from reader.storage.models.articles import BodyRow, NewerVersionRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import among, column


def detail(article_id: int) -> ArticleDetail | None:
    article = headlines.by_ids([article_id]).get(article_id)
    if article is None:
        return None
    body = BodyRow.get(BodyRow.article_id == article_id)
    hiding = HiddenRow.get_or_none(HiddenRow.article_id == article_id)
    newer = NewerVersionRow.get_or_none(NewerVersionRow.article_id == article_id)
    copies = headlines.by_ids(
        column(HiddenRow.select().where(HiddenRow.original_id == article_id), HiddenRow.article_id)
    )
    return ArticleDetail(
        article=article,
        content=_content(body, body.comments),
        full_html=body.full_html,
        copies=tuple(sorted(copies.values(), key=lambda copy: copy.place)),
        original_id=hiding.original_id if hiding else None,
        newer=_content(newer, body.comments) if newer else None,
        newer_title=newer.title if newer else "",
    )


def contents(ids: Collection[int]) -> dict[int, Content]:
    fields = (BodyRow.article_id, BodyRow.html, BodyRow.text, BodyRow.comments, BodyRow.enclosures)
    bodies = BodyRow.select(*fields).where(among(BodyRow.article_id, ids))
    return {body.article_id: _content(body, body.comments) for body in bodies.iterator()}


def user_agent(feed_url: str) -> str:
    """The User-Agent that a feed is fetched with, which its site may also demand for pictures and pages."""
    feeds = FeedRow.select(FeedRow.user_agent).where(FeedRow.url == feed_url)
    return feeds.order_by(FeedRow.removed.is_null(False)).scalar() or ""


def set_full_text(article_id: int, html: str, text: str) -> None:
    with search.changing([article_id]):
        BodyRow.update(full_html=html, full_text=text).where(BodyRow.article_id == article_id).execute()


def _content(row: BodyRow | NewerVersionRow, comments: str) -> Content:
    return Content(row.html, row.text, comments, tuple(Enclosure(*fields) for fields in json.loads(row.enclosures)))
