"""Reading articles whole, and storing the full text that was fetched for one."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from peewee import JOIN, Select

from reader.model.details import ArticleDetail, Content
from reader.model.fetching import Enclosure
from reader.storage import headlines, intake, search, stories
from reader.storage.models.articles import BodyRow, NewerVersionRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import Ids, among, prepared, tuples

_CONTENT = BodyRow.html, BodyRow.text, BodyRow.comments, BodyRow.enclosures


class Versions(NamedTuple):
    """A kept text, and the row of the newer one that was on offer beside it."""

    html: str
    text: str
    offer: dict[str, Any]


def detail(article_id: int) -> ArticleDetail | None:
    article = headlines.by_ids([article_id]).get(article_id)
    if article is None:
        return None
    [(full_html, original_id, newer_html, *content)] = _bodies([article_id])
    copies = headlines.by_ids(stories.copies_of([article_id]))
    return ArticleDetail(
        article=article,
        content=_content(*content),
        full_html=full_html,
        copies=tuple(sorted(copies.values(), key=lambda copy: copy.place)),
        original_id=original_id,
        newer_html=newer_html or "",
    )


@prepared
def _bodies(ids: Ids) -> Select:
    return (
        BodyRow.select(BodyRow.full_html, HiddenRow.original_id, NewerVersionRow.html, *_CONTENT)
        .join(HiddenRow, JOIN.LEFT_OUTER, on=HiddenRow.article_id == BodyRow.article_id)
        .join(NewerVersionRow, JOIN.LEFT_OUTER, on=NewerVersionRow.article_id == BodyRow.article_id)
        .where(among(BodyRow.article_id, ids))
    )


def contents(ids: Collection[int]) -> dict[int, Content]:
    bodies = BodyRow.select(BodyRow.article_id, *_CONTENT).where(among(BodyRow.article_id, ids))
    return {id: _content(*content) for id, *content in tuples(bodies)}


def user_agent(feed_url: str) -> str:
    """The User-Agent that a feed is fetched with, which its site may also demand for pictures and pages."""
    feeds = FeedRow.select(FeedRow.user_agent).where(FeedRow.url == feed_url)
    return feeds.order_by(FeedRow.removed.is_null(False)).scalar() or ""


def set_full_text(article_id: int, html: str, text: str) -> None:
    with search.changing([article_id]):
        BodyRow.update(full_html=html, full_text=text).where(BodyRow.article_id == article_id).execute()


def take_newer(article_id: int) -> Versions | None:
    """Accept an article's newer version. Returns what there was before, or None if none was on offer."""
    offer = NewerVersionRow.select().where(NewerVersionRow.article_id == article_id).dicts().first()
    if not offer:
        return None
    kept = BodyRow.get(BodyRow.article_id == article_id)
    intake.accept_newer_version(article_id)
    return Versions(kept.html, kept.text, offer)


def restore_versions(article_id: int, former: Versions) -> bool:
    """Take `take_newer` back. False if the article is gone."""
    if not BodyRow.select().where(BodyRow.article_id == article_id).exists():
        return False
    latest = NewerVersionRow.select().where(NewerVersionRow.article_id == article_id).dicts().first()
    NewerVersionRow.replace(former.offer | {"html": former.html, "text": former.text}).execute()
    intake.accept_newer_version(article_id)
    NewerVersionRow.replace(latest or former.offer).execute()
    return True


def _content(html: str, text: str, comments: str, enclosures: str) -> Content:
    return Content(html, text, comments, tuple(Enclosure(*fields) for fields in json.loads(enclosures)))
