"""One refresh: fetch, parse, store as pending, judge."""

import time
from collections.abc import Callable, Sequence
from threading import Event

from reader.accounts.local.identity import identify
from reader.accounts.local.poller import Poller
from reader.model.automation import DuplicateFilter
from reader.model.catalog import Catalog
from reader.model.changes import Refreshed
from reader.model.fetching import ParsedFeed, Polled
from reader.model.subscriptions import Feed
from reader.storage import intake
from reader.storage.database import Database
from reader.web.client import Web

# Outcomes are gathered this long, since one commit for many feeds is far cheaper than one for each.
BATCH_SECONDS = 0.3
CANCEL_SECONDS = 0.05


class Refresh:
    def __init__(
        self, db: Database, catalog: Catalog, clock: Callable[[], int], on_progress: Callable[[Refreshed], None]
    ) -> None:
        self._db = db
        self._catalog = catalog
        self._clock = clock
        self._on_progress = on_progress
        self._so_far = Refreshed()
        self._compared = {
            feed.id
            for filter in catalog.filters.values()
            if isinstance(filter, DuplicateFilter) and filter.enabled
            for feed in catalog.feeds_in(filter.source)
            if feed.id not in filter.except_feeds
        }

    def run(self, feeds: Sequence[Feed], cancelled: Event) -> Refreshed:
        self._add(Refreshed(feeds=len(feeds)))
        if feeds:
            self._poll(feeds, cancelled)
        self._judge(set(self._catalog.feeds))  # with whatever an interrupted refresh left pending
        return self._so_far

    def _poll(self, feeds: Sequence[Feed], cancelled: Event) -> None:
        with self._db.reading():
            states = intake.poll_states(self._db, [feed.id for feed in feeds], with_memo=True)
            paused = intake.paused_hosts(self._db, self._clock())
        jobs = [(feed, states[feed.id]) for feed in feeds]
        waiting: set[int] = set()
        with Web(self._catalog.settings.demo_started) as web, Poller(web, jobs, paused, self._clock) as poller:
            while not poller.done and not cancelled.is_set():
                batch: list[Polled] = []
                until = time.monotonic() + BATCH_SECONDS
                while not poller.done and not cancelled.is_set() and time.monotonic() < until:
                    batch += poller.take(CANCEL_SECONDS)
                waiting |= self._store(batch)
                # Feeds under a duplicate filter are judged together, whichever download ended first.
                ready = waiting - self._compared if poller.awaited() & self._compared else set(waiting)
                if ready and not poller.done:
                    self._judge(ready)
                    waiting -= ready

    def _add(self, progress: Refreshed) -> None:
        self._so_far += progress
        self._on_progress(self._so_far)

    def _judge(self, feed_ids: set[int]) -> None:
        with self._db.reading():
            has_work = intake.awaits_judge(self._db)
        if has_work:
            from reader.pipeline.judging import judge_arrivals  # NumPy takes as long to load as an idle refresh runs

            self._add(judge_arrivals(self._db, feed_ids, self._clock()))

    def _store(self, batch: list[Polled]) -> set[int]:
        """Returns the feeds that sent something new."""
        if not batch:
            return set()
        now, feeds = self._clock(), self._catalog.feeds
        with self._db.writing():
            for polled in batch:
                if intake.is_subscribed(self._db, polled.feed_id, feeds[polled.feed_id].url):
                    intake.record_poll(self._db, polled, now)
                    if polled.parsed:
                        self._store_entries(polled, polled.parsed, now)
        failures = tuple((feeds[polled.feed_id].url, polled.error) for polled in batch if polled.error)
        self._add(Refreshed(done=len(batch), failures=failures))
        return {polled.feed_id for polled in batch if polled.parsed}

    def _store_entries(self, polled: Polled, parsed: ParsedFeed, now: int) -> None:
        entries = parsed.entries
        fetched = [entry.marks for entry in entries]
        held, listed = intake.held(self._db, polled.feed_id, fetched)
        new, known = identify(fetched, held, listed)
        changed = {id: fetched[position] for position, id in known.items() if fetched[position] != held[id]}
        intake.set_marks(self._db, polled.feed_id, changed)
        intake.update(self._db, {id: entries[position] for position, id in known.items()})
        added = intake.add(self._db, polled.feed_id, [entries[position] for position in sorted(new)], now)
        intake.record_listing(self._db, polled, parsed, [*known.values(), *added])
