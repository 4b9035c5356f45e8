"""One refresh: every account pulls on its own thread, while the calling thread judges what they have stored."""

import math
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple

from reader.accounts.protocol import Backend
from reader.model.catalog import Catalog
from reader.model.changes import Refreshed
from reader.pipeline.indexing import Chore, index_waiting, indexing_meanwhile
from reader.storage import catalog, folding, intake
from reader.storage.database import Database

LATE_SECONDS = 5.0  # after which an account that has reported nothing holds no other back
# While feeds keep arriving, judging pauses this many times as long as it last took: large batches cost far less.
PAUSE_FACTOR = 8
QUIET_SECONDS = 0.1  # the pause ends when an account reports that nothing has arrived for this long
UNFOLDED_SECONDS = 5.0  # after which an import that is shown is folded, although more of it keeps arriving
_CHECK_SECONDS = 0.02


class _Stored(NamedTuple):
    """An account's word that these feeds have pending articles, and which feeds it still waits for."""

    feed_ids: set[int]
    awaited: set[int]


class _Pull:
    """One account's pull, and its `Ingest`. What it says waits here for the judging thread."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.messages: SimpleQueue[_Stored | Refreshed] = SimpleQueue()
        self.awaited = set(backend.feed_ids)
        self.awaited_until = time.monotonic() + LATE_SECONDS

    def still_awaited(self) -> set[int]:
        return self.awaited if time.monotonic() < self.awaited_until else set()

    def stored(self, feed_ids: Collection[int], awaited: Collection[int] = ()) -> None:
        self.messages.put(_Stored(set(feed_ids), set(awaited)))

    def report(self, progress: Refreshed) -> None:
        self.messages.put(progress)


class Refresh:
    """Runs the accounts' pulls, and judges their articles as they come in."""

    def __init__(
        self,
        db: Database,
        clock: Callable[[], int],
        on_progress: Callable[[Refreshed], None],
        imported: Collection[int] = (),
        chore: Chore = lambda: None,
    ) -> None:
        """`imported` has the feeds that are polled for the first time."""
        self._db = db
        self._chore = chore
        self._imported = imported
        self._clock = clock
        self._on_progress = on_progress
        self._so_far = Refreshed()
        self._unjudged: set[int] = set()  # feeds
        self._catalog = Catalog()
        self._compared: set[int] = set()
        self._paused_until = self._last_arrival = 0.0
        self._fold_at = math.inf

    def run(self, backends: Sequence[Backend], cancelled: Event) -> Refreshed:
        """Pull, judge and push. Also finishes whatever an interrupted refresh left."""
        self._correct_future_times()
        pulls = [_Pull(backend) for backend in backends]
        if pulls:
            with self._db.reading():  # left by an interruption, and perhaps older than copies that arrive now
                self._unjudged = intake.feeds_with_pending()
            self._pull_all(pulls, cancelled)
        self._finish(None, cancelled)
        for pull in pulls:
            pull.backend.push(cancelled)
            self._take_messages(pull)
        index_waiting(self._db, cancelled)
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
                    if running:
                        self._judge_ready({id for pull in pulls for id in pull.still_awaited()}, cancelled)
                        if time.monotonic() >= self._fold_at:
                            self._fold_shown()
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
                if message.feed_ids:
                    self._last_arrival = time.monotonic()
                elif time.monotonic() - self._last_arrival > QUIET_SECONDS:
                    self._paused_until = 0.0
                pull.awaited, pull.awaited_until = message.awaited, math.inf

    def _judge_ready(self, awaited: set[int], cancelled: Event) -> None:
        started = time.monotonic()
        if (awaited and started < self._paused_until) or not (ready := self._ready(awaited)):
            return
        if awaited:
            self._judge(ready)
        else:
            self._finish(ready, cancelled)
        self._unjudged -= ready
        self._paused_until = time.monotonic() + min(PAUSE_FACTOR * (time.monotonic() - started), LATE_SECONDS)

    def _finish(self, feed_ids: set[int] | None, cancelled: Event) -> None:
        """Judge, fold and index what has come, now that nothing more is awaited."""
        with indexing_meanwhile(self._db, cancelled) as afterwards:
            self._judge(feed_ids)
            afterwards(self._chore)
            self._fold_shown()

    def _ready(self, awaited: set[int]) -> set[int]:
        """The feeds to judge now. Those under a duplicate filter go together, whichever download ended first."""
        if not self._unjudged <= self._catalog.feeds.keys():  # an account may add feeds as it pulls
            with self._db.reading():
                self._catalog = catalog.load()
            self._compared = _under_duplicate_filters(self._catalog)
            self._unjudged &= self._catalog.feeds.keys()
        return set(self._unjudged) if awaited.isdisjoint(self._compared) else self._unjudged - self._compared

    def _judge(self, feed_ids: set[int] | None) -> None:
        with self._db.reading():
            has_work = intake.awaits_judge()
        if has_work:
            from reader.pipeline.arrivals import judge_arrivals  # NumPy takes as long to load as an idle refresh runs

            self._add(judge_arrivals(self._db, feed_ids, self._clock(), self._imported))
            self._fold_at = min(self._fold_at, time.monotonic() + UNFOLDED_SECONDS)

    def _fold_shown(self) -> None:
        """Fold what an import has shown, in this refresh or in one that was killed."""
        self._fold_at = math.inf
        with self._db.reading():
            through_id = folding.last_shown_unfolded()
        if through_id:
            from reader.pipeline.stories import fold_arrivals

            fold_arrivals(self._db, self._clock(), through_id)

    def _add(self, progress: Refreshed) -> None:
        self._so_far += progress
        self._on_progress(self._so_far)


def _still_running(pulls: set[Future[None]]) -> set[Future[None]]:
    """The pulls that still run after a moment's wait. Raises what a finished one has raised."""
    finished, running = wait(pulls, _CHECK_SECONDS)
    for pull in finished:
        pull.result()
    return running


def _under_duplicate_filters(known: Catalog) -> set[int]:
    return {
        feed.id
        for filter in known.duplicate_filters()
        for feed in known.feeds_in(filter.source)
        if feed.id not in filter.except_feeds
    }
