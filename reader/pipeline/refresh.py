"""One refresh: every account pulls on its own thread, while the calling thread judges what they have stored."""

import math
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple

from reader.accounts.protocol import Backend
from reader.model.automation import DuplicateFilter
from reader.model.catalog import Catalog
from reader.model.changes import Refreshed
from reader.storage import catalog, intake, search
from reader.storage.database import Database

PATIENCE_SECONDS = 5.0  # for an account that has not said a word yet
_CHECK_SECONDS = 0.02


class _Stored(NamedTuple):
    feed_ids: set[int]
    awaited: set[int]


class _Pull:
    """One account's pull, and its `Ingest`. What it says waits here for the judging thread."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.messages: SimpleQueue[_Stored | Refreshed] = SimpleQueue()
        self.awaited = set(backend.feed_ids)
        self.awaited_until = time.monotonic() + PATIENCE_SECONDS

    def stored(self, feed_ids: Collection[int], awaited: Collection[int] = ()) -> None:
        self.messages.put(_Stored(set(feed_ids), set(awaited)))

    def report(self, progress: Refreshed) -> None:
        self.messages.put(progress)


class Refresh:
    def __init__(self, db: Database, clock: Callable[[], int], on_progress: Callable[[Refreshed], None]) -> None:
        self._db = db
        self._clock = clock
        self._on_progress = on_progress
        self._so_far = Refreshed()
        self._unjudged: set[int] = set()  # feeds
        self._catalog = Catalog()
        self._compared: set[int] = set()

    def run(self, backends: Sequence[Backend], cancelled: Event) -> Refreshed:
        """Also finishes whatever an interrupted refresh left."""
        self._correct_future_times()
        pulls = [_Pull(backend) for backend in backends]
        if pulls:
            self._pull_all(pulls, cancelled)
        self._judge(None)
        for pull in pulls:
            pull.backend.push(cancelled)
            self._take_messages(pull)
        self._index(cancelled)
        return self._so_far

    def _correct_future_times(self) -> None:
        with self._db.reading():
            ids = intake.dated_by_a_fast_clock(self._clock())
        if ids:
            with self._db.writing():
                intake.set_time(ids, self._clock())

    def _pull_all(self, pulls: Sequence[_Pull], cancelled: Event) -> None:
        stop = Event()
        with ThreadPoolExecutor(len(pulls), "account") as threads:
            try:
                running = {threads.submit(self._pull, pull, stop) for pull in pulls}
                while running:
                    if cancelled.is_set():
                        stop.set()
                    running = _still_running(running)
                    for pull in pulls:
                        self._take_messages(pull)
                    if running and (ready := self._ready(pulls)):
                        self._judge(ready)
                        self._unjudged -= ready
            finally:
                stop.set()

    def _pull(self, pull: _Pull, stop: Event) -> None:
        try:
            pull.backend.pull(pull, stop)
        finally:
            pull.stored(())
            self._db.close()

    def _take_messages(self, pull: _Pull) -> None:
        while not pull.messages.empty():
            message = pull.messages.get()
            if isinstance(message, Refreshed):
                self._add(message)
            else:
                self._unjudged |= message.feed_ids
                pull.awaited, pull.awaited_until = message.awaited, math.inf

    def _ready(self, pulls: Sequence[_Pull]) -> set[int]:
        """The feeds to judge now. Those under a duplicate filter go together, whichever download ended first."""
        if not self._unjudged <= self._catalog.feeds.keys():  # an account may add feeds as it pulls
            with self._db.reading():
                self._catalog = catalog.load()
            self._compared = _under_duplicate_filters(self._catalog)
            self._unjudged &= self._catalog.feeds.keys()
        awaited = (pull.awaited for pull in pulls if time.monotonic() < pull.awaited_until)
        must_wait = any(not feed_ids.isdisjoint(self._compared) for feed_ids in awaited)
        return self._unjudged - self._compared if must_wait else set(self._unjudged)

    def _judge(self, feed_ids: set[int] | None) -> None:
        with self._db.reading():
            has_work = intake.awaits_judge()
        if has_work:
            from reader.pipeline.arrivals import judge_arrivals  # NumPy takes as long to load as an idle refresh runs

            self._add(judge_arrivals(self._db, feed_ids, self._clock()))

    def _index(self, cancelled: Event) -> None:
        """Indexing follows the showing. A search finds the articles meanwhile, only more slowly."""
        with self._db.reading():
            is_behind = search.is_behind()
        while is_behind and not cancelled.is_set():
            with self._db.writing():
                is_behind = search.catch_up()

    def _add(self, progress: Refreshed) -> None:
        self._so_far += progress
        self._on_progress(self._so_far)


def _still_running(pulls: set[Future[None]]) -> set[Future[None]]:
    """Waits a moment, and raises what a finished pull has raised."""
    finished, running = wait(pulls, _CHECK_SECONDS)
    for pull in finished:
        pull.result()
    return running


def _under_duplicate_filters(known: Catalog) -> set[int]:
    return {
        feed.id
        for filter in known.filters.values()
        if isinstance(filter, DuplicateFilter) and filter.enabled
        for feed in known.feeds_in(filter.source)
        if feed.id not in filter.except_feeds
    }
