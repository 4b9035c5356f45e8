"""Reading starred and tagged articles for an export, and finding those that an import may already have brought."""

import json
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from peewee import JOIN, fn

from reader.model.fetching import Enclosure, Item
from reader.model.kept import KeptArticle
from reader.model.subscriptions import Subscription
from reader.storage import catalog, headlines
from reader.storage.models.articles import KEPT, ArticleRow, BodyRow, HeadlineRow
from reader.storage.models.polling import ListingRow
from reader.storage.queries import among, insert_rows, tuples

_READ_AT_ONCE = 500


class Headline(NamedTuple):
    """What an imported article is recognised by."""

    url: str
    title: str
    time: int | None
    snippet: str


def articles() -> Iterator[KeptArticle]:
    """Every starred or tagged article, newest first."""
    feeds = catalog.feeds() | catalog.feeds(removed=True)
    ids = list(ArticleRow.select(ArticleRow.id).where(KEPT).order_by(-ArticleRow.time, -ArticleRow.id).scalars())
    for start in range(0, len(ids), _READ_AT_ONCE):
        batch = ids[start : start + _READ_AT_ONCE]
        listed = headlines.by_ids(batch)
        bodies = {body.article_id: body for body in BodyRow.select().where(among(BodyRow.article_id, batch))}
        for article in filter(None, map(listed.get, batch)):
            feed, body = feeds[article.feed_id], bodies[article.id]
            item = Item(
                title=article.own_title,
                url=article.url,
                published=article.time,
                author=article.author,
                html=body.html,
                categories=tuple(filter(None, body.categories.split("\n"))),
                enclosures=tuple(Enclosure(*fields) for fields in json.loads(body.enclosures)),
                comments=body.comments,
                image=article.image,
                duration=article.duration,
            )
            origin = Subscription(feed.url, feed.title, feed.site_url)
            yield KeptArticle(origin, item, article.starred, article.read, article.tags, full_html=body.full_html)


def resembling(feed_ids: Collection[int], items: Sequence[Item]) -> dict[int, dict[int, Headline]]:
    """For each feed, by their ids, its articles that have the title, link or time of one of these items."""
    resembles = (
        among(HeadlineRow.title, {item.title for item in items})
        | among(HeadlineRow.url, {item.url for item in items if item.url})
        | among(ArticleRow.time, {item.published for item in items if item.published})
    )
    fields = (HeadlineRow.url, HeadlineRow.title, ArticleRow.time, HeadlineRow.snippet)
    rows = ArticleRow.select(ArticleRow.feed_id, ArticleRow.id, *fields).join(HeadlineRow, JOIN.CROSS)
    theirs = among(ArticleRow.feed_id, feed_ids) & (HeadlineRow.article_id == ArticleRow.id)
    found: dict[int, dict[int, Headline]] = {}
    for feed_id, id, *values in tuples(rows.where(theirs & resembles)):
        found.setdefault(feed_id, {})[id] = Headline(*values)
    return found


def text_lengths(ids: Collection[int]) -> dict[int, int]:
    """How long the feed's text is, for those of these articles that have no full text."""
    lacking = among(BodyRow.article_id, ids) & (BodyRow.full_html == "")
    return dict(tuples(BodyRow.select(BodyRow.article_id, fn.length(BodyRow.text)).where(lacking)))


def expect_in_next_fetch(ids: Collection[int]) -> None:
    """Count articles among those that their feeds listed last, so that a fetch knows one even under another date."""
    listed: dict[int, list[int]] = {}
    for feed_id, id in tuples(ArticleRow.select(ArticleRow.feed_id, ArticleRow.id).where(among(ArticleRow.id, ids))):
        listed.setdefault(feed_id, []).append(id)
    memos = dict.fromkeys(listed, b"")
    for row in ListingRow.select().where(among(ListingRow.feed_id, listed)):
        listed[row.feed_id] += json.loads(row.article_ids)
        memos[row.feed_id] = row.memo
    rows = ((feed_id, json.dumps(listed[feed_id]), memo) for feed_id, memo in memos.items())
    insert_rows([ListingRow.feed_id, ListingRow.article_ids, ListingRow.memo], rows, "REPLACE")
