"""Handing what one feed holds over to its twin: the same feed, followed a second time."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from reader.model.automation import DuplicateFilter
from reader.model.catalog import Catalog
from reader.model.causes import Cause
from reader.model.fetching import Fingerprint
from reader.model.subscriptions import Source
from reader.storage import article_state, catalog, headlines, tags
from reader.storage.models.articles import KEPT, ArticleRow
from reader.storage.models.polling import FingerprintRow
from reader.storage.queries import among, column, tuples


def fingerprints(feed_id: int) -> dict[int, Fingerprint]:
    """Of a feed's articles, without tombstones."""
    hashes = (getattr(FingerprintRow, name) for name in Fingerprint._fields)
    rows = FingerprintRow.select(FingerprintRow.article_id, *hashes).where(FingerprintRow.feed_id == feed_id)
    rows = rows.join(ArticleRow, on=ArticleRow.id == FingerprintRow.article_id)
    return {id: Fingerprint(*values) for id, *values in tuples(rows)}


def kept_among(ids: Collection[int]) -> list[int]:
    return column(ArticleRow.select().where(among(ArticleRow.id, ids) & KEPT), ArticleRow.id)


def move_marks(successors: Mapping[int, int], now: int) -> None:
    """Move each article's read mark, star and tags to the one that replaces it. No server hears of the loss."""
    read = successors.keys() - article_state.unread_among(successors)
    article_state.set_read([successors[id] for id in read], True, Cause.USER, now)
    for id, article in headlines.by_ids(kept_among(successors)).items():
        if article_state.set_starred([id], False, Cause.SERVER, now):
            article_state.set_starred([successors[id]], True, Cause.USER, now)
        for name in article.tags:
            tags.remove([id], name, now)
            tags.add([successors[id]], name)


def move_articles(ids: Collection[int], old_feed_id: int, new_feed_id: int) -> None:
    ArticleRow.update(feed_id=new_feed_id).where(among(ArticleRow.id, ids)).execute()
    theirs = (FingerprintRow.feed_id == old_feed_id) & among(FingerprintRow.article_id, ids)
    FingerprintRow.update(feed_id=new_feed_id).where(theirs).execute()


def move_automation(known: Catalog, old: Source, new: Source) -> None:
    """Let the filters and rules that name one feed name the other."""
    for rule in known.rules.values():
        if rule.source == old:
            catalog.save_rule(replace(rule, source=new))
    for filter in known.filters.values():
        if filter.source == old:
            catalog.save_filter(replace(filter, source=new))
        elif isinstance(filter, DuplicateFilter) and old.id in filter.except_feeds:
            catalog.save_filter(replace(filter, except_feeds=filter.except_feeds - {old.id} | {new.id}))
