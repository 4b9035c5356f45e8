"""Which accounts a refresh takes, and with which of their feeds."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from reader.accounts.local.schedule import Due
from reader.accounts.protocol import Backend
from reader.model.catalog import Catalog
from reader.pipeline.polling import PollingBackend, feeds_to_poll, local_feeds
from reader.pipeline.sync.backend import SyncBackend
from reader.pipeline.sync.schedule import is_due
from reader.storage.database import Database


class Wanted(NamedTuple):
    """What a refresh is to fetch. Feeds and accounts that are named are taken even if they are paused or not due."""

    when: Due = Due.ANY
    feed_ids: Collection[int] | None = None  # None for all that `when` allows, unless accounts are named
    account_ids: Collection[int] = ()


def backends(db: Database, catalog: Catalog, clock: Callable[[], int], wanted: Wanted) -> list[Backend]:
    """The backends that have something to do. Making one does nothing yet."""
    its_feeds = {id: {feed.id for feed in catalog.feeds_in(each.source)} for id, each in catalog.accounts.items()}
    if wanted.feed_ids is None and not wanted.account_ids:
        with db.reading():
            polled = feeds_to_poll(catalog, clock(), wanted.when)
        synced = [id for id, account in catalog.accounts.items() if is_due(account, clock(), wanted.when)]
    else:
        named = set(wanted.feed_ids or ())
        polled = [feed.id for feed in local_feeds(catalog) if feed.id in named]
        synced = [id for id in catalog.accounts if id in wanted.account_ids or named & its_feeds[id]]
    syncs: list[Backend] = [SyncBackend(db, catalog.accounts[id], its_feeds[id], clock) for id in synced]
    return [PollingBackend(db, catalog, polled, clock), *syncs] if polled else syncs
