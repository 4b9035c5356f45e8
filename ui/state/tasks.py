"""Work that leaves the GUI thread: queries on threads, and anything heavy in a process of its own.

Python threads share one interpreter lock, so fetching, parsing or judging on a thread would stall painting.
"""

import gc
import queue
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from reader.messages import Message, WinnowError
from reader.workers import Worker, WorkerLostError
from ui.state.timers import every

T = TypeVar("T")

WORKER_IDLE_SECONDS = 4
GARBAGE_THRESHOLD = 20_000


@dataclass
class _Callbacks:
    owner: QObject | None
    then: Callable[[Any], object] | None
    failed: Callable[[WinnowError], object] | None
    on_progress: Callable[[Any], object] | None


class Lane:
    """A queue of calls and the threads that work through it."""

    def __init__(self, tasks: "Tasks", threads: int = 1) -> None:
        self._tasks = tasks
        self._queue: queue.SimpleQueue[tuple[int, Callable[[], object]] | None] = queue.SimpleQueue()
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(threads)]
        self._running = 0
        for thread in self._threads:
            thread.start()

    def run(
        self,
        call: Callable[[], T],
        then: Callable[[T], object] | None = None,
        *,
        failed: Callable[[WinnowError], object] | None = None,
        on_progress: Callable[[Any], object] | None = None,
        owner: QObject | None = None,
        replacing: int = 0,
    ) -> int:
        """Callbacks run on the GUI thread, unless their owner is gone or the returned ticket was dropped."""
        self.drop(replacing)
        ticket = self._tasks.expect(_Callbacks(owner, then, failed, on_progress))
        self._queue.put((ticket, call))
        return ticket

    def drop(self, ticket: int) -> None:
        """Skip a call that has not begun, and ignore the result of one that has."""
        self._tasks.expected.pop(ticket, None)

    def close(self, patience: float | None = None) -> None:
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join(patience)

    def _next(self) -> tuple[int, Callable[[], object]] | None:
        return self._queue.get()

    def _call(self, ticket: int, call: Callable[[], object]) -> object:
        return call()

    def _work(self) -> None:
        while job := self._next():
            self._running = job[0]
            if job[0] in self._tasks.expected:
                try:
                    self._tasks.report(job[0], "result", self._call(*job))
                except Exception as error:
                    self._tasks.report(job[0], "error", error)
            self._running = 0
        self._tasks.on_thread_end()


class ProcessLane(Lane):
    """Calls must pickle. The process starts on demand and ends when idle, which returns its memory."""

    _worker: Worker | None = None

    def cancel(self) -> None:
        """Ask the running call to stop early."""
        if worker := self._worker:
            worker.cancel()

    def drop(self, ticket: int) -> None:
        super().drop(ticket)
        if ticket and ticket == self._running and (worker := self._worker):
            worker.kill()

    def _next(self) -> tuple[int, Callable[[], object]] | None:
        try:
            job = self._queue.get(timeout=WORKER_IDLE_SECONDS)
        except queue.Empty:
            self._end_worker()
            return self._queue.get()
        if job is None:
            self._end_worker()
        return job

    def _call(self, ticket: int, call: Callable[[], object]) -> object:
        if self._worker and self._worker.killed:
            self._end_worker()
        self._worker = self._worker or Worker(yielding=True)
        callbacks = self._tasks.expected.get(ticket)
        if callbacks is None:
            return None
        on_progress = partial(self._tasks.report, ticket, "progress") if callbacks.on_progress else None
        del callbacks  # widgets must not be freed on this thread
        try:
            return self._worker.call(call, on_progress=on_progress)
        except WorkerLostError:
            self._end_worker()
            raise

    def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()


class Tasks(QObject):
    failed = Signal(object)  # a WinnowError that no caller handles
    _reported = Signal()

    def __init__(self, on_thread_end: Callable[[], None]) -> None:
        super().__init__()
        self.on_thread_end = on_thread_end
        self.expected: dict[int, _Callbacks] = {}
        self._tickets = count(1)
        self._reports: queue.SimpleQueue[tuple[int, str, object]] = queue.SimpleQueue()
        self._closed = False
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.reads = Lane(self, threads=3)
        self.writes = Lane(self)
        self.images = Lane(self, threads=8)
        self.commands = ProcessLane(self)
        self.refreshes = ProcessLane(self)
        self.previews = ProcessLane(self)
        self.web = ProcessLane(self)
        self.icons = ProcessLane(self)

        sys.setswitchinterval(0.0003)  # painting asks for the interpreter lock hundreds of times a frame
        # A collection on another thread would destroy Qt objects there.
        gc.disable()
        self._collector = every(self, 1000, lambda: gc.get_count()[0] > GARBAGE_THRESHOLD and gc.collect())
        self._collector.start()

    def expect(self, callbacks: _Callbacks) -> int:
        ticket = next(self._tickets)
        self.expected[ticket] = callbacks
        return ticket

    def report(self, ticket: int, kind: str, value: object) -> None:
        if not self._closed:
            self._reports.put((ticket, kind, value))
            self._reported.emit()

    def close(self) -> None:
        """What the user changed is finished first. Everything else is safe to stop at any moment."""
        self._closed = True
        self._collector.stop()
        self.writes.close()
        self.commands.close()
        disposable = (self.refreshes, self.previews, self.web, self.icons, self.reads)
        for ticket in list(self.expected):
            for lane in disposable:
                lane.drop(ticket)
        for lane in disposable:
            lane.close()
        self.images.close(patience=0.05)
        gc.enable()

    def _deliver(self) -> None:
        ticket, kind, value = self._reports.get()
        callbacks = self.expected.get(ticket) if kind == "progress" else self.expected.pop(ticket, None)
        if callbacks is None or (callbacks.owner is not None and not shiboken6.isValid(callbacks.owner)):
            return
        if isinstance(value, WinnowError):
            (callbacks.failed or self.failed.emit)(value)
        elif isinstance(value, Exception):
            if callbacks.failed:  # so that nothing waits for ever
                callbacks.failed(WinnowError(Message("Something unexpected went wrong.")))
            raise value
        elif callback := callbacks.on_progress if kind == "progress" else callbacks.then:
            callback(value)
