"""Which article here is which item on an account's server, and the state that the server last showed for it."""

from collections.abc import Collection, Iterable
from itertools import compress
from operator import not_
from typing import NamedTuple

from peewee import JOIN, Select, fn

from reader.model.accounts import ItemIds, Mark
from reader.model.automation import ServerCopy
from reader.model.fetching import Fingerprint
from reader.storage.models.accounts import OutboxRow, RemoteFeedRow, RemoteItemRow
from reader.storage.models.articles import HIDDEN, ArticleRow
from reader.storage.models.polling import FingerprintRow
from reader.storage.queries import among, column, columns, insert_rows, tuples, unindexed


class KnownItem(NamedTuple):
    id: int
    remote_id: str
    remote_feed_id: int
    article_id: int
    read: bool  # on the server, as last known
    starred: bool
    is_purged: bool  # retention has deleted its article
    is_hidden: bool
    read_is_queued: bool
    star_is_queued: bool


class NewItem(NamedTuple):
    remote_feed_id: int
    remote_id: str
    article_id: int
    read: bool
    starred: bool
    newest_when_read: str


class HeldArticle(NamedTuple):
    """An article of a feed, or its tombstone."""

    feed_id: int
    article_id: int
    remote_id: str | None  # unless no server has it
    is_purged: bool
    read: bool
    starred: bool
    fingerprint: Fingerprint


def _of_account(account_id: int) -> Select:
    feeds = RemoteFeedRow.select(RemoteFeedRow.id).where(RemoteFeedRow.account_id == account_id)
    return RemoteItemRow.select().where(unindexed(RemoteItemRow.remote_feed_id).in_(feeds))


def last_seen(account_id: int) -> tuple[ItemIds, set[str]]:
    """What the server held at the last sync, and the items that it had stopped listing."""
    items = _of_account(account_id)
    wanted = (RemoteItemRow.remote_id, RemoteItemRow.read, RemoteItemRow.starred)
    ids, read, starred = columns(items.where(~RemoteItemRow.gone), *wanted)
    unlisted = column(items.where(RemoteItemRow.gone), RemoteItemRow.remote_id)
    return ItemIds(set(ids), set(compress(ids, map(not_, read))), set(compress(ids, starred))), set(unlisted)


def known(account_id: int, remote_ids: Collection[str]) -> list[KnownItem]:
    def is_queued(mark: Mark) -> object:
        return fn.EXISTS(OutboxRow.select().where((OutboxRow.item_id == RemoteItemRow.id) & (OutboxRow.mark == mark)))

    if not remote_ids:
        return []
    rows = (
        _of_account(account_id)
        .select(
            RemoteItemRow.id,
            RemoteItemRow.remote_id,
            RemoteItemRow.remote_feed_id,
            RemoteItemRow.article_id,
            RemoteItemRow.read,
            RemoteItemRow.starred,
            ArticleRow.id.is_null(),
            HIDDEN,
            is_queued(Mark.READ),
            is_queued(Mark.STARRED),
        )
        .join(ArticleRow, JOIN.LEFT_OUTER, on=ArticleRow.id == RemoteItemRow.article_id)
        .where(among(RemoteItemRow.remote_id, remote_ids))
    )
    return list(map(KnownItem._make, tuples(rows)))


def among_known(account_id: int, remote_ids: Collection[str]) -> set[str]:
    return set(
        column(_of_account(account_id).where(among(RemoteItemRow.remote_id, remote_ids)), RemoteItemRow.remote_id)
    )


def server_copies(article_ids: Collection[int]) -> dict[int, ServerCopy]:
    """Those of the articles that a server has."""
    wanted = (RemoteFeedRow.account_id, RemoteItemRow.remote_id, RemoteItemRow.read, RemoteItemRow.newest_when_read)
    rows = (
        RemoteItemRow.select(RemoteItemRow.article_id, *wanted)
        .join(RemoteFeedRow, on=RemoteFeedRow.id == RemoteItemRow.remote_feed_id)
        .where(among(RemoteItemRow.article_id, article_ids) & ~RemoteItemRow.gone)
    )
    return {id: ServerCopy._make(copy) for id, *copy in tuples(rows)}


def unstarred_of(link_ids: Collection[int]) -> set[str]:
    """These feeds' items, less those that a server may keep after an unsubscription."""
    items = RemoteItemRow.select().where(among(RemoteItemRow.remote_feed_id, link_ids) & ~RemoteItemRow.starred)
    return set(column(items, RemoteItemRow.remote_id))


def update(items: Iterable[KnownItem], **values: object) -> None:
    if ids := [item.id for item in items]:
        RemoteItemRow.update(**values).where(among(RemoteItemRow.id, ids)).execute()


def add(items: Iterable[NewItem]) -> None:
    """An item replaces the one that its article had before."""
    insert_rows([getattr(RemoteItemRow, name) for name in NewItem._fields], items, on_conflict="REPLACE")


def forget(items: Iterable[KnownItem]) -> None:
    """Forget items whose articles were purged, so that they are downloaded again."""
    for item in items:
        feed_id = RemoteFeedRow.select(RemoteFeedRow.feed_id).where(RemoteFeedRow.id == item.remote_feed_id)
        tombstone = (FingerprintRow.feed_id == feed_id) & (FingerprintRow.article_id == item.article_id)
        FingerprintRow.delete().where(tombstone).execute()
        RemoteItemRow.delete().where(RemoteItemRow.id == item.id).execute()


def held_like(feed_ids: Collection[int], like: Collection[Fingerprint]) -> list[HeldArticle]:
    """These feeds' articles and tombstones that share a link or title with one of `like`."""
    links, titles = {each.link for each in like} - {0}, {each.title for each in like} - {0}
    on_server = (RemoteItemRow.article_id == FingerprintRow.article_id) & ~RemoteItemRow.gone
    rows = (
        FingerprintRow.select(
            FingerprintRow.feed_id,
            FingerprintRow.article_id,
            RemoteItemRow.remote_id,
            ArticleRow.id.is_null(),
            ArticleRow.read,
            ArticleRow.starred,
            *(getattr(FingerprintRow, name) for name in Fingerprint._fields),
        )
        .join(RemoteItemRow, JOIN.LEFT_OUTER, on=on_server)
        .join(ArticleRow, JOIN.LEFT_OUTER, on=ArticleRow.id == FingerprintRow.article_id)
        .where(among(FingerprintRow.feed_id, feed_ids))
        .where(among(FingerprintRow.link, links) | among(FingerprintRow.title, titles))
    )
    first_hash = HeldArticle._fields.index("fingerprint")
    return [HeldArticle._make((*row[:first_hash], Fingerprint._make(row[first_hash:]))) for row in tuples(rows)]
