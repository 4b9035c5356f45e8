"""Reading articles: lists a page at a time, one article whole, and unread counts."""

import json
from collections.abc import Collection
from typing import Any

from reader.model.articles import Article, ArticleDetail, Place, Query
from reader.model.catalog import Catalog
from reader.model.fetching import Enclosure
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from reader.storage import scope, search
from reader.storage.database import Database
from reader.storage.scope import UNREAD, VISIBLE, Clause

# A common word fills a page from this many articles, without the index listing all its matches.
_SEARCHED_FIRST = 4000

_ARTICLES = f"""
    SELECT a.id, a.feed_id, coalesce(nullif(custom_title, ''), nullif(own_title, ''), feed.url), feed.url,
        a.title, a.url, a.time, a.author, a.snippet, a.read, a.starred, {scope.HIDDEN},
        (SELECT count(*) FROM hidden WHERE original_id = a.id),
        (SELECT group_concat(name, char(10)) FROM tagging JOIN tag ON tag.id = tag_id WHERE article_id = a.id)
    FROM article AS a JOIN feed ON feed.id = a.feed_id"""
_NEWSFEED_VIEWS = (SourceKind.NEWSFEED, SourceKind.TODAY, SourceKind.UNREAD)


def _article(row: tuple[Any, ...]) -> Article:
    tags = tuple(sorted(row[13].split("\n"))) if row[13] else ()
    return Article._make((*row[:9], bool(row[9]), bool(row[10]), bool(row[11]), row[12], tags))


def by_ids(db: Database, ids: Collection[int]) -> dict[int, Article]:
    """Visible or hidden."""
    clause = scope.among(ids) & Clause(f"({VISIBLE} OR {scope.HIDDEN})")
    return {row[0]: _article(row) for row in db.run(f"{_ARTICLES} WHERE {clause.sql}", *clause.parameters)}


def in_order(db: Database, ids: list[int]) -> list[Article]:
    articles = by_ids(db, ids)
    return [articles[id] for id in ids]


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


def _without_search(db: Database, query: Query, today: int) -> tuple[Clause, list[str]]:
    """A list's conditions, and apart from them the searches that it must match."""
    source = query.source
    kind = source.kind if source else None
    unread = query.unread_only or kind is SourceKind.UNREAD
    clause = Clause(UNREAD if unread else VISIBLE)
    searches = [query.search] if query.search.strip() else []
    if source and kind is SourceKind.MONITOR:
        searches.append(scope.monitor_query(db, source))
    elif source:
        clause &= scope.in_source(db, source)
    if kind in _NEWSFEED_VIEWS:
        # Unread articles are indexed by feed alone; the plus sends the full list to the index by time.
        clause &= Clause(f"{'' if unread else '+'}a.feed_id IN (SELECT id FROM feed WHERE in_newsfeed)")
    if kind is SourceKind.TODAY:
        clause &= Clause("a.time >= ?", (today,))
    return clause, searches


def _with_searches(clause: Clause, searches: list[str]) -> Clause:
    for query_text in searches:
        clause &= scope.matching(query_text)
    return clause


def listed(db: Database, query: Query, today: int) -> Clause:
    return _with_searches(*_without_search(db, query, today))


def beyond(place: Place, query: Query) -> Clause:
    return Clause(f"(a.time, a.id) {'>' if query.oldest_first else '<'} (?, ?)", place)


def page(
    db: Database, query: Query, today: int, after: Place | None, limit: int | None, until: Place | None
) -> list[Article]:
    clause, searches = _without_search(db, query, today)
    if after:
        clause &= beyond(after, query)
    if until:
        clause &= Clause(f"(a.time, a.id) {'<=' if query.oldest_first else '>='} (?, ?)", until)
    direction = "ASC" if query.oldest_first else "DESC"

    def first(clause: Clause, limit: int | None) -> list[int]:
        sql = f"SELECT a.id FROM article AS a WHERE {clause.sql} ORDER BY a.time {direction}, a.id {direction} LIMIT ?"
        return db.column(sql, *clause.parameters, -1 if limit is None else limit)

    ids = None
    if searches and limit and (nearest := first(clause, _SEARCHED_FIRST)):
        ids = nearest
        for query_text in searches:
            ids = search.among(db, query_text, ids)
        ids = ids[:limit]
        if len(ids) < limit and len(nearest) == _SEARCHED_FIRST:
            ids = None
    if ids is None:
        ids = first(_with_searches(clause, searches), limit)
    return in_order(db, ids)


def _count(db: Database, clause: Clause) -> int:
    return int(db.value(f"SELECT count(*) FROM article AS a WHERE {clause.sql}", *clause.parameters))


def counts(db: Database, catalog: Catalog, today: int) -> dict[Source, int]:
    """Unread articles in every source; for Starred, all of them."""
    sql = (
        f"SELECT id, in_newsfeed, (SELECT count(*) FROM article AS a WHERE a.feed_id = feed.id AND {UNREAD}) FROM feed"
    )
    found = {NEWSFEED: 0}
    for feed_id, in_newsfeed, unread in db.run(sql).fetchall():
        found[NEWSFEED] += unread * in_newsfeed
        if feed_id in catalog.feeds:
            for source in catalog.enclosing(Source(SourceKind.FEED, feed_id))[1:]:
                found[source] = found.get(source, 0) + unread
    found[Source(SourceKind.UNREAD)] = found[NEWSFEED]
    others = [Source(SourceKind.TODAY), Source(SourceKind.STARRED)]
    others += [Source(SourceKind.TAG, id) for id in catalog.tags]
    for source in others:
        query = Query(source, unread_only=source.kind is not SourceKind.STARRED)
        found[source] = _count(db, listed(db, query, today))
    for id, monitor in catalog.monitors.items():  # from the matches, which are usually far fewer than the unread
        found[Source(SourceKind.MONITOR, id)] = _count(
            db, Clause(UNREAD) & scope.matching(monitor.query, column="a.id")
        )
    return found
