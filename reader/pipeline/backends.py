"""Which accounts a refresh takes, and with which of their feeds."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from reader.accounts.local.schedule import Due
from reader.accounts.protocol import Backend
from reader.model.catalog import Catalog
from reader.pipeline.polling import PollingBackend, feeds_to_poll, local_feeds
from reader.storage.database import Database


class Wanted(NamedTuple):
    """Feeds and accounts that are named are taken even if they are paused or not due."""

    when: Due = Due.ANY
    feed_ids: Collection[int] | None = None  # None for all that `when` allows, unless accounts are named
    account_ids: Collection[int] = ()


def backends(db: Database, catalog: Catalog, clock: Callable[[], int], wanted: Wanted) -> list[Backend]:
    """Those that have something to do. Making one does nothing yet."""
    if wanted.feed_ids is None and not wanted.account_ids:
        with db.reading():
            feed_ids = feeds_to_poll(catalog, clock(), wanted.when)
    else:
        feed_ids = list({feed.id for feed in local_feeds(catalog)}.intersection(wanted.feed_ids or ()))
    return [PollingBackend(db, catalog, feed_ids, clock)] if feed_ids else []
