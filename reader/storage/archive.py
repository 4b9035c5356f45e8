"""The stored articles as the judge reads them, within one transaction."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from peewee import JOIN, SQL, Case, ColumnBase, Select, fn

from reader.model.automation import (
    Choices,
    DuplicateFilter,
    Field,
    Filter,
    Hiding,
    Key,
    Member,
    Pool,
    Rule,
    Span,
    TextBatch,
)
from reader.model.catalog import Catalog
from reader.model.features import Feature, PairFeature
from reader.model.subscriptions import Rank, SourceKind
from reader.storage import hidings, remote_items, search
from reader.storage.feature_values import Features
from reader.storage.features import OWN_URL
from reader.storage.models.articles import (
    KEPT,
    LEFT_WITH_FEED,
    STARRED,
    VISIBLE,
    ArticleRow,
    BodyRow,
    HeadlineRow,
    State,
    TaggingRow,
)
from reader.storage.models.catalog import FeedRow
from reader.storage.packing import numbers_in, packed_texts
from reader.storage.queries import DENSE, among, column, columns, in_batches, tuples, unindexed

_Ints = NDArray[np.int64]

_KEYS = {Key.URL: OWN_URL, Key.TITLE: HeadlineRow.title}
_TEXTS = {
    Field.TITLE: HeadlineRow.title,
    Field.AUTHOR: HeadlineRow.author,
    Field.URL: HeadlineRow.url,
    Field.CONTENT: BodyRow.text,
    Field.CATEGORY: BodyRow.categories,
    Field.ATTACHMENT: Case(None, [(BodyRow.enclosures == "[]", "")], "yes"),
}
_IN_HEADLINE = {Field.TITLE, Field.AUTHOR, Field.URL}
_BODIES_AT_ONCE, _HEADLINES_AT_ONCE = 1000, 8000
_HAS_HEADLINE = HeadlineRow.article_id == ArticleRow.id


class StoredArchive:
    """An `Archive`. It shows the library as it will be once a change to the catalog is committed.

    Sources are read from `catalog`, whatever is stored, and the articles of feeds that are `leaving` or `returning`
    count as having done so.
    """

    def __init__(self, catalog: Catalog, leaving: Collection[int] = (), returning: Collection[int] = ()) -> None:
        self._catalog = catalog
        self._is_present: ColumnBase = ~LEFT_WITH_FEED
        self._is_visible = VISIBLE
        if returning:
            returns = among(unindexed(ArticleRow.feed_id), returning)
            self._is_present |= returns
            self._is_visible |= returns & (ArticleRow.state == State.LEFT_WITH_FEED)
        if leaving:
            leaves = among(unindexed(ArticleRow.feed_id), leaving)
            stays = ~leaves | among(unindexed(ArticleRow.id), _those(_kept_ids(), leaves))
            self._is_present &= stays
            self._is_visible &= stays
        self._assumed: Mapping[int, Choices] = {}
        self.features = Features()

    def assume(self, choices: Mapping[int, Choices]) -> None:
        """Let `protected` go by choices that are about to be stored."""
        self._assumed = choices

    def times(self, ids: Collection[int]) -> dict[int, int]:
        return dict(zip(*columns(_articles(ids), ArticleRow.id, ArticleRow.time), strict=True))

    def members(self, ids: Collection[int]) -> dict[int, Member]:
        ranks = {feed.id: feed.rank for feed in self._catalog.feeds.values()}
        outside = self.feeds_outside_newsfeed()
        wanted = (ArticleRow.id, ArticleRow.time, ArticleRow.feed_id, ArticleRow.read, ArticleRow.chosen)
        copies = remote_items.server_copies(ids) if self._catalog.accounts else {}
        return {
            id: Member(
                time, feed, ranks.get(feed, Rank.NORMAL), feed not in outside, bool(read), bool(chosen), copies.get(id)
            )
            for id, time, feed, read, chosen in tuples(_articles(ids).select(*wanted))
        }

    def texts(self, ids: Collection[int], fields: Collection[Field]) -> Iterator[TextBatch]:
        wanted = [_TEXTS[field] for field in fields]
        rows = HeadlineRow.select(fn.group_concat(HeadlineRow.article_id), *map(packed_texts, wanted))
        at_once = _HEADLINES_AT_ONCE
        if not _IN_HEADLINE.issuperset(fields):
            at_once = _BODIES_AT_ONCE
            rows = rows.join(BodyRow, on=BodyRow.article_id == HeadlineRow.article_id)
        for which in in_batches(HeadlineRow.article_id, ids, at_once):
            found, *texts = tuples(rows.where(which)).fetchone()
            yield TextBatch(numbers_in(found), dict(zip(fields, texts, strict=True)))

    def protected(self, as_duplicates: bool) -> set[int]:
        exempt = ArticleRow.not_duplicate if as_duplicates else ArticleRow.restored
        assumed = {id for id, c in self._assumed.items() if (c.not_duplicate if as_duplicates else c.restored)}
        released = set(_ids(exempt == SQL("1"))).difference(self._assumed) | assumed
        return released | _kept_ids()

    def kept(self, ids: Collection[int]) -> set[int]:
        return _those(ids, KEPT)

    def present(self, ids: Collection[int]) -> set[int]:
        return _those(ids, self._is_present)

    def visible(self, ids: Collection[int]) -> set[int]:
        return _those(ids, self._is_visible)

    def covered(self, by: Filter | Rule, ids: Collection[int]) -> set[int]:
        if not ids:
            return set()
        lowest, highest = min(ids), max(ids)
        covered = self._covers(by, (lowest, highest)) & self._is_present
        if by.source.kind in (SourceKind.FEED, SourceKind.FOLDER):  # far fewer rows than each id for each filter
            return set(_ids(covered & unindexed(ArticleRow.id).between(lowest, highest))).intersection(ids)
        if len(ids) > (highest - lowest) * DENSE:
            return set(_ids(covered & ArticleRow.id.between(lowest, highest))).intersection(ids)
        return _those(ids, covered)

    def visible_since(self, by: Filter | Rule, time: int | None) -> list[int]:
        visible = self._covers(by) & self._is_visible
        return _ids(visible if time is None else visible & (ArticleRow.time >= time))

    def feeds_outside_newsfeed(self) -> set[int]:
        return self._outside_newsfeed

    def times_between(self, filter: DuplicateFilter, spans: Sequence[Span]) -> tuple[_Ints, _Ints]:
        wanted = map(fn.group_concat, (ArticleRow.id, ArticleRow.time))
        ids, times = map(numbers_in, tuples(self._during(filter, spans).select(*wanted)).fetchone())
        order = np.argsort(ids, kind="stable")
        return ids[order], times[order]

    def pool_between(self, filter: DuplicateFilter, spans: Sequence[Span], key: Key | Feature) -> Pool:
        return self._pool(self._during(filter, spans), key)

    def pool_of(self, ids: Collection[int], key: Key | Feature) -> Pool:
        return self._pool(_articles(ids), key)

    def pair_values(self, feature: PairFeature, pairs: Sequence[tuple[int, int]], since: int) -> list[float]:
        return self.features.of_pairs(feature, pairs, since)

    def hidden_by(self, filter_id: int) -> list[Hiding]:
        return hidings.by_filters([filter_id])

    def hidden_behind(self, ids: Collection[int]) -> list[Hiding]:
        return hidings.behind(ids)

    def hidings_of(self, ids: Collection[int]) -> list[Hiding]:
        return hidings.of(ids)

    def anchors_between(self, start: int, end: int) -> list[Hiding]:
        return hidings.anchors_between(start, end)

    @cached_property
    def _outside_newsfeed(self) -> set[int]:
        """Removed feeds count too, since their starred articles stay."""
        stored = set(column(FeedRow.select().where(~FeedRow.in_newsfeed), FeedRow.id)) - self._catalog.feeds.keys()
        return stored | {feed.id for feed in self._catalog.feeds.values() if not feed.in_newsfeed}

    def _covers(self, by: Filter | Rule, ids: search.IdRange | None = None) -> ColumnBase:
        covers: ColumnBase = SQL("1")
        if by.source.kind in (SourceKind.FEED, SourceKind.FOLDER):
            covers = among(ArticleRow.feed_id, (feed.id for feed in self._catalog.feeds_in(by.source)))
        elif by.source.kind is SourceKind.MONITOR:
            covers = unindexed(ArticleRow.id).in_(search.matches(self._catalog.monitors[by.source.id].query, ids))
        if isinstance(by, DuplicateFilter) and by.except_feeds:
            covers &= ~among(ArticleRow.feed_id, by.except_feeds)
        return covers

    def _during(self, filter: DuplicateFilter, spans: Sequence[Span]) -> Select:
        span = SQL("json_each(?) AS span", [json.dumps(spans)])
        start, end = (fn.json_extract(SQL("span.value"), path) for path in ("$[0]", "$[1]"))
        during = Select([span]).join(ArticleRow, JOIN.CROSS).where(ArticleRow.time.between(start, end))
        return during.where(self._covers(filter) & self._is_present)

    def _pool(self, articles: Select, key: Key | Feature) -> Pool:
        wanted = (ArticleRow.id, ArticleRow.time, ArticleRow.feed_id, self._is_visible)
        if isinstance(key, Key):
            articles = articles.join(HeadlineRow, JOIN.CROSS).where(_HAS_HEADLINE)
        texts = packed_texts(_KEYS[key]) if isinstance(key, Key) else SQL("NULL")
        *listed, keys = tuples(articles.select(*map(fn.group_concat, wanted), texts)).fetchone()
        ids, times, feeds, visible = map(numbers_in, listed)
        return Pool(ids, times, feeds, visible, keys if isinstance(key, Key) else self.features.get(key, ids))


def _articles(ids: Collection[int]) -> Select:
    return ArticleRow.select().where(among(ArticleRow.id, ids))


def _ids(condition: ColumnBase) -> list[int]:
    return column(ArticleRow.select().where(condition), ArticleRow.id)


def _kept_ids() -> set[int]:
    return {*_ids(STARRED), *column(TaggingRow.select(), TaggingRow.article_id)}


def _those(ids: Collection[int], condition: ColumnBase) -> set[int]:
    return set(_ids(among(ArticleRow.id, ids) & condition)) if ids else set()
