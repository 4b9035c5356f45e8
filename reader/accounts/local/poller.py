"""Polling many feeds at once, few of them on any one host."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, Self

from reader.accounts.local.cross_check import CrossCheck
from reader.accounts.local.poll import Attempt, Polling
from reader.model.fetching import Polled, PollState
from reader.model.subscriptions import Feed
from reader.web.addresses import absolute, host_of
from reader.web.cancellation import Cancellation
from reader.web.client import Web

CONNECTIONS = 100
CONNECTIONS_PER_HOST = 4
LATE_SECONDS = 5.0  # a download that takes longer holds no other feed back
MOST_UNTAKEN = 64  # outcomes; downloads wait when the taker is this far behind


class _Download(NamedTuple):
    host: str
    started: float
    cancellation: Cancellation


class Poller:
    """Gives exactly one outcome for each feed. Leaving the context cancels what remains."""

    def __init__(
        self,
        web: Web,
        feeds: Sequence[tuple[Feed, PollState]],
        paused_hosts: Mapping[str, int],
        clock: Callable[[], int],
        followed: Iterable[Feed] = (),
    ) -> None:
        """`followed` has all subscriptions, polled now or not, since a feed may redirect to any of them."""
        self._polling = Polling(web, paused_hosts, clock)
        self._cross_check = CrossCheck([*(feed for feed, _ in feeds), *followed])
        self._queues: dict[str, deque[tuple[Feed, PollState]]] = {}
        for feed, state in feeds:
            self._queues.setdefault(absolute(feed.url) and host_of(feed.url), deque()).append((feed, state))
        # A host stands here once for each further connection that it may have now. All get one before any gets two.
        self._free_slots = deque(
            host for nth in range(CONNECTIONS_PER_HOST) for host, queue in self._queues.items() if len(queue) > nth
        )
        self._threads = ThreadPoolExecutor(CONNECTIONS, "poller")
        self._downloads: dict[int, _Download] = {}
        self._ready: list[Attempt] = []
        self._unfinished = {feed.id for feed, _ in feeds}
        self._untaken = set(self._unfinished)
        self._late: set[int] = set()
        self._cancelled = False
        self._lock = threading.RLock()
        self._has_room = threading.Condition(self._lock)
        self._has_outcome = threading.Condition(self._lock)

    def __enter__(self) -> Self:
        for _ in range(len(self._free_slots)):
            self._threads.submit(self._poll_next)
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._cancelled = True
            self._has_room.notify_all()
            for download in self._downloads.values():
                download.cancellation.cancel()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._polling.close()

    @property
    def done(self) -> bool:
        return not self._untaken

    def take(self, timeout: float) -> list[Polled]:
        """All outcomes that are ready, after waiting up to `timeout` seconds for the first."""
        with self._lock:
            self._has_outcome.wait_for(lambda: self._ready or not self._unfinished, timeout)
            attempts, self._ready = self._ready, []
            self._has_room.notify_all()
            only_late_remain = self._unfinished <= self._late_feeds()
        taken = [polled for attempt in attempts for polled in self._cross_check.add(attempt)]
        if only_late_remain:
            taken += self._cross_check.finish()
        self._untaken.difference_update(polled.feed_id for polled in taken)
        return taken

    def awaited(self) -> set[int]:
        """The feeds still worth waiting for."""
        with self._lock:
            return self._untaken - self._late_feeds()

    def _late_feeds(self) -> set[int]:
        """Those whose download is overdue or waits behind such ones. One that has been late once stays late."""
        overdue = {id: download.host for id, download in self._downloads.items() if _is_overdue(download)}
        self._late.update(overdue)
        blocked = [host for host, count in Counter(overdue.values()).items() if count == CONNECTIONS_PER_HOST]
        for host in self._queues if len(overdue) == CONNECTIONS else blocked:
            self._late.update(feed.id for feed, _ in self._queues[host])
        return self._late

    def _poll_next(self) -> None:
        with self._lock:
            self._has_room.wait_for(lambda: self._cancelled or len(self._ready) < MOST_UNTAKEN)
            if self._cancelled or not self._queues[host := self._free_slots.popleft()]:
                return
            feed, state = self._queues[host].popleft()
            download = self._downloads[feed.id] = _Download(host, time.monotonic(), Cancellation())
        attempt = self._polling.poll(feed, state, download.cancellation, partial(self._end_download, feed.id))
        with self._lock:
            self._end_download(feed.id)
            self._unfinished.remove(feed.id)
            self._ready.append(attempt)
            self._has_outcome.notify()

    def _end_download(self, feed_id: int) -> None:
        """Pass the connection on to the host's next feed, while this one is still being parsed."""
        with self._lock:
            if download := self._downloads.pop(feed_id, None):
                if _is_overdue(download):
                    self._late.add(feed_id)
                if self._queues[download.host] and not self._cancelled:
                    self._free_slots.appendleft(download.host)
                    self._threads.submit(self._poll_next)


def _is_overdue(download: _Download) -> bool:
    return time.monotonic() - download.started > LATE_SECONDS
