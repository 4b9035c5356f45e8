"""Polling many feeds at once, few of them on any one host."""

import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, Self

from reader.accounts.local.poll import Polling
from reader.model.fetching import Polled, PollState
from reader.model.subscriptions import Feed
from reader.web.addresses import absolute, host_of
from reader.web.client import Web
from reader.web.cutoff import Cutoff

CONNECTIONS = 40
CONNECTIONS_PER_HOST = 4
PATIENCE_SECONDS = 5.0
MOST_UNTAKEN = 64  # outcomes; downloads wait when the taker is this far behind


class _Download(NamedTuple):
    host: str
    started: float
    cutoff: Cutoff


class Poller:
    """Gives exactly one outcome for each feed. Leaving the context cancels what remains."""

    def __init__(
        self,
        web: Web,
        feeds: Sequence[tuple[Feed, PollState]],
        paused_hosts: Mapping[str, int],
        clock: Callable[[], int],
    ) -> None:
        self._polling = Polling(web, paused_hosts, clock)
        self._queues: dict[str, deque[tuple[Feed, PollState]]] = {}
        for feed, state in feeds:
            self._queues.setdefault(absolute(feed.url) and host_of(feed.url), deque()).append((feed, state))
        # A host stands here once for each further connection that it may be given now.
        self._openings = deque(
            host for turn in range(CONNECTIONS_PER_HOST) for host, queue in self._queues.items() if len(queue) > turn
        )
        self._threads = min(len(feeds), CONNECTIONS)
        self._downloads: dict[int, _Download] = {}
        self._ready: list[Polled] = []
        self._untaken = {feed.id for feed, _ in feeds}
        self._late: set[int] = set()
        self._cancelled = False
        self._lock = threading.RLock()
        self._has_work = threading.Condition(self._lock)
        self._has_outcome = threading.Condition(self._lock)

    def __enter__(self) -> Self:
        for _ in range(self._threads):
            # Daemons, because nothing can interrupt a name look-up.
            threading.Thread(target=self._work, name="poller", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._cancelled = True
            self._has_work.notify_all()
            for download in self._downloads.values():
                download.cutoff.cut()
        self._polling.close()

    @property
    def done(self) -> bool:
        return not self._untaken

    def take(self, timeout: float) -> list[Polled]:
        """All outcomes that are ready, after waiting up to `timeout` seconds for the first."""
        with self._lock:
            self._has_outcome.wait_for(lambda: self._ready or self.done, timeout)
            taken, self._ready = self._ready, []
            self._untaken.difference_update(polled.feed_id for polled in taken)
            if len(taken) >= MOST_UNTAKEN:
                self._has_work.notify_all()
            return taken

    def awaited(self) -> set[int]:
        """The feeds still worth waiting for. One that has been late once stays late."""
        with self._lock:
            overdue = {id: download.host for id, download in self._downloads.items() if _is_overdue(download)}
            self._late.update(overdue)
            blocked = [host for host, count in Counter(overdue.values()).items() if count == CONNECTIONS_PER_HOST]
            for host in self._queues if len(overdue) == CONNECTIONS else blocked:
                self._late.update(feed.id for feed, _ in self._queues[host])
            return self._untaken - self._late

    def _work(self) -> None:
        while job := self._next_job():
            feed, state, cutoff = job
            polled = self._polling.poll(feed, state, cutoff, partial(self._end_download, feed.id))
            with self._lock:
                self._end_download(feed.id)
                self._ready.append(polled)
                self._has_outcome.notify()

    def _next_job(self) -> tuple[Feed, PollState, Cutoff] | None:
        with self._lock:
            while not self._cancelled:
                if not self._openings or len(self._ready) >= MOST_UNTAKEN:
                    self._has_work.wait()
                elif self._queues[host := self._openings.popleft()]:
                    feed, state = self._queues[host].popleft()
                    download = self._downloads[feed.id] = _Download(host, time.monotonic(), Cutoff())
                    return feed, state, download.cutoff
        return None

    def _end_download(self, feed_id: int) -> None:
        with self._lock:
            if download := self._downloads.pop(feed_id, None):
                if _is_overdue(download):
                    self._late.add(feed_id)
                if self._queues[download.host]:
                    self._openings.append(download.host)
                    self._has_work.notify()


def _is_overdue(download: _Download) -> bool:
    return time.monotonic() - download.started > PATIENCE_SECONDS
