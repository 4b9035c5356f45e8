"""Lists of articles: what a Query holds as a condition on ArticleRow, and reading it a page at a time.

A search that matches a hidden duplicate lists the shown article of its group.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from peewee import JOIN, OP, ColumnBase, Expression, Select, Tuple, fn

from reader.model.articles import Article, Horizon, OtherCopy, Place, Portion, Query
from reader.model.subscriptions import SourceKind
from reader.storage import headlines, opened, search, sources, stories
from reader.storage.models.articles import HIDDEN, PENDING, UNREAD, VISIBLE, ArticleRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import Ids, among, column, columns, prepared, tuples, unindexed

# A common word fills a page from this many articles, without the index listing all its matches.
_SEARCHED_FIRST = 4000
_SAMPLED_PER_ROW = 2  # for a short prefix, which is slow in the index but in most articles
_NEWSFEED_VIEWS = (SourceKind.NEWSFEED, SourceKind.TODAY, SourceKind.UNREAD, SourceKind.TOP)
_PLACE = Tuple(ArticleRow.time, ArticleRow.id)


class _Conditions(NamedTuple):
    state: ColumnBase  # of the article that is listed
    source: ColumnBase  # of the article that is found, which may be a copy of the listed one
    searches: list[str]


class _Page(NamedTuple):
    ids: list[int]
    matching: Collection[int] = ()  # known to match the search themselves, which spares running it again


def listed(query: Query, today: int) -> ColumnBase:
    """Everything that a list holds. `today` is local midnight."""
    return _meeting(query, _conditions(query, today))


def _meeting(query: Query, conditions: _Conditions) -> ColumnBase:
    if not conditions.searches:
        return conditions.state & conditions.source
    found = _found(conditions)
    if query.hidden:
        return conditions.state & ArticleRow.id.in_(found)
    or_its_shown = found.select(fn.coalesce(HiddenRow.original_id, ArticleRow.id)).join(
        HiddenRow, JOIN.LEFT_OUTER, on=HiddenRow.article_id == ArticleRow.id
    )
    return conditions.state & ArticleRow.id.in_(or_its_shown)


def listed_among(ids: Collection[int], query: Query, today: int, known: Collection[int]) -> set[int]:
    """Those of these articles that a list holds. It asks only about those that are not `known` to be listed."""
    unsure = set(ids).difference(known)
    if not unsure:
        return set(ids)
    state, source, searches = _conditions(query, today)
    if searches:
        shown_of = {} if query.hidden else stories.copies_of(unsure)
        matching = _matching_all(searches, _those([*unsure, *shown_of], source))
        found = _those({shown_of.get(id, id) for id in matching}, state)
    else:
        found = _those(unsure, state & source)
    return set(ids).intersection(known).union(found)


def _those(ids: Ids, condition: ColumnBase) -> list[int]:
    return [id for (id,) in tuples(ArticleRow.select(ArticleRow.id).where(among(ArticleRow.id, ids) & condition))]


def beyond(place: Place, query: Query) -> ColumnBase:
    """What follows a place in the list's order."""
    return Expression(_PLACE, OP.GT if query.oldest_first else OP.LT, Tuple(*place))


def unread_in(portion: Portion, spared: Collection[int], today: int) -> ColumnBase:
    query, place, horizon = portion
    condition = listed(replace(query, unread_only=True), today)
    if place:
        condition &= beyond(place, query)
    if horizon:
        condition &= unindexed(ArticleRow.id) <= horizon.last_id
    left_out = {*spared, *(horizon.pending if horizon else ())}
    return condition & ~among(ArticleRow.id, left_out) if left_out else condition


def horizon() -> Horizon:
    last_id, pending = _horizon(()).fetchone()
    return Horizon(last_id or 0, frozenset(json.loads(pending)))


@prepared
def _horizon(_: Ids) -> Select:
    pending = ArticleRow.select(fn.json_group_array(ArticleRow.id)).where(PENDING)
    return ArticleRow.select(fn.max(ArticleRow.id), pending)


def arrived_since(horizon: Horizon, query: Query, today: int) -> list[int]:
    later = column(ArticleRow.select().where(ArticleRow.id > horizon.last_id), ArticleRow.id)
    arrived = among(ArticleRow.id, [*later, *horizon.pending]) & listed(replace(query, unread_only=True), today)
    return column(ArticleRow.select().where(arrived), ArticleRow.id)


def count(query: Query, today: int) -> int:
    is_small = query.source is not None and query.source.kind in (SourceKind.FEED, SourceKind.STARRED, SourceKind.TAG)
    if query.hidden and (query.search or not is_small):  # far fewer rows than the source has
        state, source, searches = _conditions(query, today)
        rows = HiddenRow.select().join(ArticleRow, JOIN.CROSS).where(ArticleRow.id == HiddenRow.article_id)
        return int(rows.where(state, source, *map(sources.matching, searches)).count())
    return int(ArticleRow.select().where(listed(query, today)).count())


def page_ids(query: Query, today: int, after: Place | None, limit: int | None, until: Place | None) -> list[int]:
    """What follows one place, up to a number of articles or through another place. Recently read comes whole."""
    return _page(query, today, after, limit, until).ids


def _page(query: Query, today: int, after: Place | None, limit: int | None, until: Place | None) -> _Page:
    if query.source and query.source.kind is SourceKind.RECENT:
        return _Page([] if after else opened.latest_first(listed(query, today)))
    stretch = sources.EVERY_ARTICLE
    if after:
        stretch &= beyond(after, query)
    if until:
        stretch &= _through(until, query)
    conditions = _conditions(query, today)
    if conditions.searches and limit:
        is_slow = any(map(search.has_short_prefix, conditions.searches))
        for nearby in (limit * _SAMPLED_PER_ROW, _SEARCHED_FIRST) if is_slow else (_SEARCHED_FIRST,):
            if found := _found_nearby(query, conditions, stretch, limit, nearby):
                return found
    return _Page(_first(query, _meeting(query, conditions) & stretch, limit))


def page(query: Query, today: int, after: Place | None, limit: int | None, until: Place | None) -> list[Article]:
    return articles_of(query, *_page(query, today, after, limit, until))


def articles_of(query: Query, ids: Sequence[int], matching: Collection[int] = ()) -> list[Article]:
    """These articles of a list in this order, each with the copy that it is listed for if it did not match itself."""
    articles = headlines.in_order(ids)
    if query.hidden:
        return _with_shown_copies(articles)
    searches = _searches(query)
    with_copies = (
        [article.id for article in articles if article.copies and article.id not in matching] if searches else []
    )
    if not with_copies:
        return articles
    groups = HiddenRow.select(HiddenRow.article_id, HiddenRow.original_id).order_by(HiddenRow.time.desc())
    shown_of = dict(tuples(groups.where(among(HiddenRow.original_id, with_copies))))
    matched = _matching_all(searches, [*with_copies, *shown_of])
    oldest = {shown: copy for copy, shown in shown_of.items() if copy in matched and shown not in matched}
    copies = _copies(oldest.values())
    return [a._replace(matched_copy=copies.get(oldest[a.id])) if a.id in oldest else a for a in articles]


def _with_shown_copies(hidden: list[Article]) -> list[Article]:
    groups = HiddenRow.select(HiddenRow.article_id, HiddenRow.original_id).where(HiddenRow.original_id.is_null(False))
    shown_of = dict(tuples(groups.where(among(HiddenRow.article_id, [article.id for article in hidden]))))
    copies = _copies(shown_of.values())
    return [article._replace(shown_copy=copies.get(shown_of.get(article.id, 0))) for article in hidden]


def _copies(ids: Collection[int]) -> dict[int, OtherCopy]:
    return {id: OtherCopy(id, copy.title, copy.feed_title) for id, copy in headlines.by_ids(ids).items()}


def _searches(query: Query) -> list[str]:
    searches = [query.search] if query.search.strip() else []
    if query.source and query.source.kind is SourceKind.MONITOR:
        searches.append(sources.monitor_query(query.source))
    return searches


def _conditions(query: Query, today: int) -> _Conditions:
    kind = query.source.kind if query.source else None
    unread = (query.unread_only or kind is SourceKind.UNREAD) and not query.hidden
    source = sources.EVERY_ARTICLE
    if kind in _NEWSFEED_VIEWS:
        # Unread articles are indexed by feed alone; any other list is better served by the index by time.
        feed_id = ArticleRow.feed_id if unread and not _searches(query) else unindexed(ArticleRow.feed_id)
        source = feed_id.in_(FeedRow.select(FeedRow.id).where(FeedRow.in_newsfeed))
    elif query.source and kind is not SourceKind.MONITOR:
        source = sources.in_source(query.source)
    if kind is SourceKind.TODAY:
        source &= ArticleRow.time >= today
    if query.since:
        source &= ArticleRow.time >= query.since
    return _Conditions(HIDDEN if query.hidden else UNREAD if unread else VISIBLE, source, _searches(query))


def _found(conditions: _Conditions) -> Select:
    """The articles of a source, in any state, that match every search."""
    first, *others = conditions.searches
    found = ArticleRow.select(ArticleRow.id).where(conditions.source & ArticleRow.id.in_(search.matches(first)))
    return found.where(*map(sources.matching, others)) if others else found


def _first(query: Query, condition: ColumnBase, limit: int | None) -> list[int]:
    order = [ArticleRow.time, ArticleRow.id] if query.oldest_first else [ArticleRow.time.desc(), ArticleRow.id.desc()]
    return [id for (id,) in tuples(ArticleRow.select(ArticleRow.id).where(condition).order_by(*order).limit(limit))]


def _matching_all(searches: list[str], ids: list[int]) -> set[int]:
    found = ids
    for each in searches:
        if found and (few := search.matches_among_few(each, found)) is not None:
            found = few
        elif found:
            matching = among(ArticleRow.id, found) & sources.matching(each, (min(found), max(found)))
            found = column(ArticleRow.select().where(matching), ArticleRow.id)
    return set(found)


def _found_nearby(query: Query, conditions: _Conditions, stretch: ColumnBase, limit: int, nearby: int) -> _Page | None:
    """A page of a search from the articles that come next by date, or None if they are not enough to fill it."""
    shown = conditions.state & stretch
    nearest = _first(query, shown & conditions.source, nearby)
    is_rest = len(nearest) < nearby
    if not is_rest:
        last = ArticleRow.get_by_id(nearest[-1])
        shown &= _through(Place(last.time, last.id), query)
    is_narrow = is_rest and query.source is not None and query.source.kind not in (*_NEWSFEED_VIEWS, SourceKind.MONITOR)
    shown_of = {} if query.hidden else _copies_in(conditions.source, None if is_narrow else shown)
    matched = _matching_all(conditions.searches, [*nearest, *shown_of])
    ids = _first(query, among(ArticleRow.id, {shown_of.get(id, id) for id in matched}) & shown, limit)
    return _Page(ids, matched) if is_rest or len(ids) == limit else None


def _copies_in(source: ColumnBase, shown: ColumnBase | None) -> dict[int, int]:
    """The hidden duplicates in a source, each with its shown article; if given, only of those that meet `shown`."""
    groups = ArticleRow.select().join(HiddenRow, JOIN.CROSS)
    if shown is not None:
        ids = column(groups.where(shown & (HiddenRow.original_id == ArticleRow.id)), HiddenRow.article_id)
        source &= among(ArticleRow.id, ids)
    copies = groups.where(
        source & HIDDEN & (HiddenRow.article_id == ArticleRow.id) & HiddenRow.original_id.is_null(False)
    )
    return dict(zip(*columns(copies, HiddenRow.article_id, HiddenRow.original_id), strict=True))


def _through(place: Place, query: Query) -> ColumnBase:
    return Expression(_PLACE, OP.LTE if query.oldest_first else OP.GTE, Tuple(*place))
