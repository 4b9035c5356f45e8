"""The account of the local feeds, which polls each one at its own address."""

import time
from collections.abc import Callable, Collection, Sequence
from threading import Event
from typing import TYPE_CHECKING

from reader.accounts.local.schedule import Due, due_feeds
from reader.accounts.protocol import Ingest
from reader.model.catalog import Catalog
from reader.model.changes import Refreshed
from reader.model.fetching import Polled
from reader.model.subscriptions import Feed
from reader.pipeline.ingest import store_entries
from reader.storage import polling
from reader.storage.database import Database

if TYPE_CHECKING:
    from reader.accounts.local.poller import Poller

# While outcomes keep coming they are gathered this long: one commit for many feeds is far cheaper than one for each.
BATCH_SECONDS = 0.3
CANCEL_SECONDS = 0.05


def local_feeds(catalog: Catalog) -> list[Feed]:
    return [feed for feed in catalog.feeds.values() if not (catalog.accounts and catalog.account_of(feed.folder_id))]


def feeds_to_poll(catalog: Catalog, now: int, when: Due) -> list[int]:
    """The local feeds that a refresh takes, read in the open transaction."""
    feeds = local_feeds(catalog)
    states = polling.poll_states([feed.id for feed in feeds], with_memo=False)
    return due_feeds(feeds, states, catalog.settings.interval, polling.paused_hosts(now), now, when)


class PollingBackend:
    """The account of the feeds that Winnow polls itself."""

    def __init__(self, db: Database, catalog: Catalog, feed_ids: Collection[int], clock: Callable[[], int]) -> None:
        self._db = db
        self._catalog = catalog
        self._clock = clock
        self.feed_ids = sorted(feed_ids)

    def pull(self, ingest: Ingest, cancelled: Event) -> None:
        from reader.accounts.local.poller import Poller  # an idle refresh needs no HTTP client
        from reader.web.client import Web

        ingest.report(Refreshed(feeds=len(self.feed_ids)))
        with self._db.reading():
            states = polling.poll_states(self.feed_ids, with_memo=True)
            paused = polling.paused_hosts(self._clock())
        jobs = [(self._catalog.feeds[id], states[id]) for id in self.feed_ids]
        with (
            Web(self._catalog.settings.demo_started) as web,
            Poller(web, jobs, paused, self._clock, local_feeds(self._catalog)) as poller,
        ):
            while not poller.done and not cancelled.is_set():
                if batch := _next_batch(poller, cancelled):
                    self._store(batch)
                    failures = tuple((self._catalog.feeds[p.feed_id].url, p.error) for p in batch if p.error)
                    ingest.report(Refreshed(done=len(batch), failures=failures))
                ingest.stored([polled.feed_id for polled in batch if polled.parsed], poller.awaited())

    def push(self, cancelled: Event) -> None:
        """A feed takes no marks."""

    def _store(self, batch: Sequence[Polled]) -> None:
        now = self._clock()
        with self._db.writing():
            followed = polling.still_followed([self._catalog.feeds[polled.feed_id] for polled in batch])
            outcomes = [polled for polled in batch if polled.feed_id in followed]
            polling.record_polls(outcomes, now)
            store_entries({polled.feed_id: polled.parsed for polled in outcomes if polled.parsed}, now)


def _next_batch(poller: "Poller", cancelled: Event) -> list[Polled]:
    batch: list[Polled] = []
    until = time.monotonic() + BATCH_SECONDS
    while not poller.done and not cancelled.is_set() and time.monotonic() < until:
        batch += (taken := poller.take(CANCEL_SECONDS))
        if not taken:
            break
    return batch
