"""One article whole."""

import json
from collections.abc import Collection

from reader.model.articles import Article, ArticleDetail
from reader.model.fetching import Enclosure
from reader.storage import headlines
from reader.storage.database import Database


def by_ids(db: Database, ids: Collection[int]) -> dict[int, Article]:
    return headlines.by_ids(ids)


def in_order(db: Database, ids: list[int]) -> list[Article]:
    return headlines.in_order(ids)


def detail(db: Database, article_id: int) -> ArticleDetail | None:
    article = by_ids(db, [article_id]).get(article_id)
    if article is None:
        return None
    sql = "SELECT html, full_html, enclosures FROM body WHERE article_id = ?"
    [(html, full_html, enclosures)] = db.run(sql, article_id)
    copies = by_ids(db, db.column("SELECT article_id FROM hidden WHERE original_id = ?", article_id))
    attached = tuple(Enclosure(*fields) for fields in json.loads(enclosures))
    return ArticleDetail(
        article, html, full_html, attached, tuple(sorted(copies.values(), key=lambda copy: copy.place))
    )
