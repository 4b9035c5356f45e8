"""Deleting articles for good, and giving their space back to the disk."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import reduce
from operator import or_
from pathlib import Path

from peewee import SQL, Column, ColumnBase, Select, Table, Tuple, fn

from reader.model.subscriptions import DAY
from reader.storage import catalog, search
from reader.storage.connections import BUSY_SECONDS
from reader.storage.database import Database, explained
from reader.storage.models.articles import HIDDEN, KEPT, LEFT_WITH_FEED, VISIBLE, ArticleRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.base import current_database
from reader.storage.models.catalog import PAST_UNDO, FeedRow
from reader.storage.models.polling import FingerprintRow
from reader.storage.models.reading import OpenedRow
from reader.storage.queries import Ids, among, column, columns, execute, prepared, tuples, unindexed

_UNUSED_SHARE_KEPT = 0.2
_REFERENCES_TO_ARTICLES = """SELECT name, "from" FROM sqlite_master, pragma_foreign_key_list(name)
    WHERE type = 'table' AND "table" = 'article' AND on_delete = 'CASCADE'"""
# Until the search index is optimized, removing an entry only makes it larger.
_COMPACT = """PRAGMA fullfsync = 1; PRAGMA secure_delete = fast;
    INSERT INTO search (search) VALUES ('optimize'); VACUUM; PRAGMA wal_checkpoint"""
_INDEX_HAS_PURGED = "index_has_purged"


class Purgeable:
    """Which articles may go. Ask again in the transaction that deletes them, since the user may have marked one."""

    def __init__(self, now: int, untouched_since: int, applies_retention: bool) -> None:
        last_opened = OpenedRow.select(OpenedRow.article_id).order_by(OpenedRow.id.desc()).limit(1)
        is_free = ~KEPT & (ArticleRow.purgeable_since < untouched_since) & ArticleRow.id.not_in(last_opened)
        is_old = _past_retention(now) if applies_retention else []
        left_feeds = FeedRow.select(FeedRow.id).where(FeedRow.removed == PAST_UNDO)
        self._reasons = [(feeds, age & ArticleRow.read & (VISIBLE | HIDDEN) & is_free) for feeds, age in is_old]
        self._reasons.append((column(left_feeds, FeedRow.id), LEFT_WITH_FEED & is_free))
        self._copy_reasons = [(feeds, age & is_free) for feeds, age in is_old]

    def candidates(self) -> list[int]:
        """The articles that may go, in the order of their ids, so that neighbours on disk go together."""
        found = (_ids(among(ArticleRow.feed_id, feeds) & condition) for feeds, condition in self._reasons)
        return sorted(id for ids in found for id in ids)

    def with_their_copies(self, candidates: Collection[int]) -> list[int]:
        """The candidates that still may go, and the duplicates hidden behind them: a group goes whole or stays."""
        is_copy = HiddenRow.select().where((HiddenRow.article_id == ArticleRow.id) & (HiddenRow.original_id > 0))
        shown = set(_ids(among(ArticleRow.id, candidates) & _any_of(self._reasons) & ~fn.EXISTS(is_copy)))
        hidden = HiddenRow.select().where(among(HiddenRow.original_id, shown))
        original_of = dict(zip(*columns(hidden, HiddenRow.article_id, HiddenRow.original_id), strict=True))
        staying = original_of.keys() - _ids(among(ArticleRow.id, original_of) & _any_of(self._copy_reasons))
        shown -= {original_of[id] for id in staying}
        return sorted([*shown, *(id for id, original in original_of.items() if original in shown)])


def has_retention() -> bool:
    """Whether any article can grow too old to keep."""
    return bool(catalog.settings().retention_days or _feed_with_retention(()).fetchone())


@prepared
def _feed_with_retention(_: Ids) -> Select:
    return FeedRow.select(FeedRow.id).where(FeedRow.retention_days > 0).limit(1)


def _past_retention(now: int) -> list[tuple[list[int], ColumnBase]]:
    """For each retention in use, the feeds that have it and the condition for an article to be older."""
    default = catalog.settings().retention_days
    feeds: dict[int, list[int]] = {}
    for id, days in tuples(FeedRow.select(FeedRow.id, fn.coalesce(FeedRow.retention_days, default))):
        feeds.setdefault(days, []).append(id)
    return [(ids, ArticleRow.time < now - days * DAY) for days, ids in feeds.items() if days]


def _any_of(reasons: Iterable[tuple[list[int], ColumnBase]]) -> ColumnBase:
    return reduce(or_, (among(unindexed(ArticleRow.feed_id), feeds) & rest for feeds, rest in reasons), SQL("0"))


def _ids(which: ColumnBase) -> list[int]:
    return column(ArticleRow.select().where(which), ArticleRow.id)


def article_count() -> int:
    return int(ArticleRow.select().count())


def purge(ids: Collection[int]) -> None:
    """Delete articles. Fingerprints stay as tombstones, except in a feed that was left."""
    search.remove(ids)
    _forget_left(ids)
    for table, name in execute(_REFERENCES_TO_ARTICLES).fetchall():
        rows = Table(table).bind(current_database.get())
        rows.delete().where(among(Column(rows, name), ids)).execute()
    ArticleRow.delete().where(among(ArticleRow.id, ids)).execute()


def purge_most(ids: Collection[int]) -> None:
    """`purge` for most of the library. Call `repair_index` afterwards.

    Deleting rows writes every page that held one, but emptying a table writes none. So the rows that stay are set aside
    and put back.
    """
    catalog.store_value(_INDEX_HAS_PURGED, True)
    _forget_left(ids)
    staying = json.dumps(sorted(set(_ids(SQL("1"))).difference(ids)))
    for table, name in execute(_REFERENCES_TO_ARTICLES).fetchall():
        theirs = f'SELECT * FROM "{table}" WHERE "{name}" IN (SELECT value FROM json_each(?))'
        execute(f"CREATE TABLE staying AS {theirs}", [staying])
        execute(f'DELETE FROM "{table}"')
        execute(f'INSERT INTO "{table}" SELECT * FROM staying')
        execute("DROP TABLE staying")
    ArticleRow.delete().where(among(ArticleRow.id, ids)).execute()


def _forget_left(ids: Collection[int]) -> None:
    left = ArticleRow.select(ArticleRow.feed_id, ArticleRow.id).where(among(ArticleRow.id, ids) & LEFT_WITH_FEED)
    FingerprintRow.delete().where(Tuple(FingerprintRow.feed_id, FingerprintRow.article_id).in_(left)).execute()


def repair_index() -> None:
    """Rebuild the search index if it still lists purged articles, which costs space but never gives a wrong result."""
    if catalog.stored_value(_INDEX_HAS_PURGED, False):
        search.rebuild()
        catalog.store_value(_INDEX_HAS_PURGED, False)


def shrink(library: Path) -> None:
    """Give unused pages back to the disk, if they are more than the next articles will soon fill."""
    with explained(library), closing(sqlite3.connect(library, timeout=BUSY_SECONDS)) as connection:
        [(unused, pages)] = connection.execute("SELECT * FROM pragma_freelist_count, pragma_page_count")
        if unused > pages * _UNUSED_SHARE_KEPT:
            with suppress(sqlite3.OperationalError):  # there may be no room for the copy that it makes
                connection.executescript(_COMPACT)


@contextmanager
def deleting_in_bulk(db: Database) -> Iterator[None]:
    """Make the transactions inside it, which purge, several times as fast.

    SQLite cascades a deletion row by row, so `purge` does that itself, table by table. Some builds also fill each freed
    page with zeros, which would write all that is deleted twice more.
    """
    quicker = {"foreign_keys": 0, "secure_delete": "fast", "cache_size": -64_000}
    with db.reading():
        pragma = current_database.get().pragma  # `foreign_keys` can be set only outside a transaction
        usual = {name: pragma(name) for name in quicker}
    try:
        for name, value in quicker.items():
            pragma(name, value)
        yield
    finally:
        for name, value in usual.items():
            pragma(name, value)
