"""Which feed and folder here is which on an account's server."""

from collections.abc import Collection
from typing import NamedTuple

from peewee import ColumnBase, fn

from reader.storage.models.accounts import RemoteFeedRow, RemoteFolderRow, RemoteItemRow
from reader.storage.models.articles import ArticleRow
from reader.storage.models.catalog import FeedRow
from reader.storage.queries import among, tuples


class FeedLink(NamedTuple):
    id: int
    remote_id: str
    feed_id: int
    folder_id: int  # where the server has it


def links(account_id: int) -> dict[str, FeedLink]:
    """By the feeds' ids on the server."""
    return _links(RemoteFeedRow.account_id == account_id)


def followed_links(account_id: int) -> dict[str, FeedLink]:
    """Those whose feeds the user has not unsubscribed from."""
    followed = FeedRow.select(FeedRow.id).where(FeedRow.removed.is_null())
    return _links((RemoteFeedRow.account_id == account_id) & RemoteFeedRow.feed_id.in_(followed))


def links_without_items(account_id: int) -> dict[str, FeedLink]:
    items = RemoteItemRow.select().where(RemoteItemRow.remote_feed_id == RemoteFeedRow.id)
    return _links((RemoteFeedRow.account_id == account_id) & ~fn.EXISTS(items))


def _links(which: ColumnBase) -> dict[str, FeedLink]:
    rows = RemoteFeedRow.select(*(getattr(RemoteFeedRow, name) for name in FeedLink._fields)).where(which)
    return {link.remote_id: link for link in map(FeedLink._make, tuples(rows))}


def linked_feeds() -> set[int]:
    """The feeds that any account's server is known to have."""
    return {row.feed_id for row in RemoteFeedRow.select(RemoteFeedRow.feed_id)}


def link(account_id: int, remote_id: str, feed_id: int, folder_id: int) -> None:
    RemoteFeedRow.create(account_id=account_id, remote_id=remote_id, feed_id=feed_id, folder_id=folder_id)


def update_link(link_id: int, **values: int) -> None:
    RemoteFeedRow.update(**values).where(RemoteFeedRow.id == link_id).execute()


def unlink(link_ids: Collection[int]) -> None:
    """Forget subscriptions, with their items and those items' queued marks."""
    RemoteFeedRow.delete().where(among(RemoteFeedRow.id, link_ids)).execute()


def folder_names(account_id: int) -> dict[int, str]:
    """The server's name for each folder that it is known to have."""
    rows = RemoteFolderRow.select().where(RemoteFolderRow.account_id == account_id)
    return {row.folder_id: row.name for row in rows}


def set_folder_name(account_id: int, folder_id: int, name: str | None) -> None:
    """None says that the server has no such folder."""
    its_row = (RemoteFolderRow.account_id == account_id) & (RemoteFolderRow.folder_id == folder_id)
    RemoteFolderRow.delete().where(its_row).execute()
    if name is not None:
        RemoteFolderRow.create(account_id=account_id, folder_id=folder_id, name=name)


def clear_custom_title(feed_id: int, title: str) -> None:
    """The server has taken the user's name for a feed, so it is now the feed's own, unless renamed again since."""
    FeedRow.update(own_title=title).where(FeedRow.id == feed_id).execute()
    FeedRow.update(custom_title="").where((FeedRow.id == feed_id) & (FeedRow.custom_title == title)).execute()


def record_success(account_id: int, now: int) -> None:
    """Note on each of an account's feeds that it is up to date, as a poll would."""
    feed_ids = RemoteFeedRow.select(RemoteFeedRow.feed_id).where(RemoteFeedRow.account_id == account_id)
    latest = ArticleRow.select(fn.max(ArticleRow.time)).where(ArticleRow.feed_id == FeedRow.id)
    values = {"last_success": now, "last_article": fn.coalesce(latest, FeedRow.last_article)}
    FeedRow.update(**values).where(FeedRow.id.in_(feed_ids)).execute()
