"""Work that leaves the GUI thread: queries on threads, and anything heavy in a process of its own.

Python threads share one interpreter lock, so fetching, parsing or judging on a thread would stall painting.
"""

import gc
import queue
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, Literal, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal

from reader.library import Library
from reader.library.calls import LibraryCall
from reader.memory import return_free_pages
from reader.messages import Message, WinnowError
from reader.workers import Priority, Worker, WorkerLostError
from ui.state.timers import every

T = TypeVar("T")
Outcome = Literal["progress", "result", "error"]

WORKER_IDLE_SECONDS = 4
GARBAGE_THRESHOLD = 20_000
IDLE_PROCESSOR_SECONDS = 0.02  # of the GUI thread, between two rounds of housekeeping


@dataclass
class _Task:
    """A call that has been asked for, and whom to tell about it."""

    lane: "Lane"
    owner: QObject | None
    then: Callable[[Any], object] | None
    failed: Callable[[WinnowError], object] | None
    on_progress: Callable[[Any], object] | None


class Lane:
    """A pool of threads for one kind of work. With one thread, calls run in the order asked."""

    def __init__(self, tasks: "Tasks", threads: int = 1) -> None:
        self._tasks = tasks
        self._executor = ThreadPoolExecutor(threads)
        self.running: set[int] = set()  # tickets
        tasks.lanes.append(self)

    def run(
        self,
        call: Callable[..., T],
        then: Callable[[T], object] | None = None,
        *,
        failed: Callable[[WinnowError], object] | None = None,
        on_progress: Callable[[Any], object] | None = None,
        owner: QObject | None = None,
        replacing: int = 0,
    ) -> int:
        """Queue a call, and return its ticket. With `on_progress`, the call gets a keyword of that name.

        Callbacks run on the GUI thread, unless their owner is gone or the ticket was dropped.
        """
        self.drop(replacing)
        if self._tasks.is_closed:
            return 0
        ticket = self._tasks.expect(_Task(self, owner, then, failed, on_progress))
        report = partial(self._tasks.report, ticket, "progress") if on_progress else None
        self._executor.submit(self._work, ticket, call, report)
        return ticket

    def drop(self, ticket: int) -> None:
        """Skip a call that has not begun, and ignore the result of one that has."""
        self._tasks.expected.pop(ticket, None)

    def close(self, wait: bool = True) -> None:
        self._executor.shutdown(wait)

    def _work(self, ticket: int, call: Callable[..., object], report: Callable[[object], None] | None) -> None:
        self.running.add(ticket)
        try:
            if ticket in self._tasks.expected:
                self._tasks.report(ticket, "result", self._call(ticket, call, report))
        except Exception as error:
            self._tasks.report(ticket, "error", error)
        finally:
            self.running.discard(ticket)

    def _call(self, ticket: int, call: Callable[..., object], report: Callable[[object], None] | None) -> object:
        return call(on_progress=report) if report else call()


class ProcessLane(Lane):
    """Runs calls in a worker process, which starts on demand and ends when idle to return its memory.

    A call and its arguments must pickle, apart from the library and its services. One that reports progress also
    gets the keyword `cancelled`, an Event.
    """

    def __init__(self, tasks: "Tasks", priority: Priority = Priority.LOWER) -> None:
        super().__init__(tasks)
        self._priority = priority
        self._worker: Worker | None = None
        self._last_used = 0.0

    def cancel(self) -> None:
        """Ask the running call to stop early."""
        if worker := self._worker:
            worker.cancel()

    def drop(self, ticket: int) -> None:
        super().drop(ticket)
        if ticket in self.running and (worker := self._worker):
            worker.kill()

    def end_idle_worker(self) -> None:
        if self._worker and not self.running and time.monotonic() - self._last_used > WORKER_IDLE_SECONDS:
            self._executor.submit(self._end_worker)

    def close(self, wait: bool = True) -> None:
        super().close()
        self._end_worker()

    def _call(self, ticket: int, call: Callable[..., object], report: Callable[[object], None] | None) -> object:
        if self._worker and self._worker.killed:
            self._end_worker()
        self._worker = self._worker or Worker(self._priority)
        if ticket not in self._tasks.expected:  # dropped while there was no worker to kill
            return None
        library = self._tasks.library
        try:
            return self._worker.call(LibraryCall.of(library, call).run if library else call, on_progress=report)
        except WorkerLostError:
            self._end_worker()
            raise
        finally:
            self._last_used = time.monotonic()

    def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.close()


class Tasks(QObject):
    """The window's lanes, and the delivery of their results to the GUI thread."""

    failed = Signal(object)  # a WinnowError that no caller handles
    commands_busy = Signal(bool)  # whether the worker process has changes to make
    _reported = Signal()

    def __init__(self, library: Library | None = None) -> None:
        super().__init__()
        self.library = library
        self.expected: dict[int, _Task] = {}  # by ticket
        self.lanes: list[Lane] = []
        self.is_closed = False
        self._tickets = count(1)
        self._reports: queue.SimpleQueue[tuple[int, Outcome, object]] = queue.SimpleQueue()
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.reads = Lane(self, threads=2)
        self.rereads = Lane(self)  # what follows a change; side by side, these would crowd painting off the cores
        self.writes = Lane(self)
        self.images = Lane(self, threads=8)
        self.commands = ProcessLane(self)
        self.refreshes = ProcessLane(self, Priority.LOWEST)
        self.previews = ProcessLane(self)
        self.web = ProcessLane(self)
        self.icons = ProcessLane(self)

        sys.setswitchinterval(0.0003)  # painting asks for the interpreter lock hundreds of times a frame
        gc.disable()  # a collection on another thread would destroy Qt objects there
        self._processor_time = time.thread_time()
        self._housekeeping = every(self, 1000, self._free_memory)
        self._housekeeping.start()

    @property
    def is_running(self) -> bool:
        """Whether any call is under way. After `close`, only downloads can be."""
        return any(lane.running for lane in self.lanes)

    def expect(self, task: _Task) -> int:
        ticket = next(self._tickets)
        self.expected[ticket] = task
        if task.lane is self.commands:
            self.commands_busy.emit(True)
        return ticket

    def report(self, ticket: int, outcome: Outcome, value: object) -> None:
        """Called on a lane's thread."""
        self._reports.put((ticket, outcome, value))
        if not self.is_closed:
            self._reported.emit()

    def close(self) -> list[WinnowError]:
        """Finish what the user changed, and stop the rest, which is safe at any moment.

        Returns the failures of changes that the user has not been told about.
        """
        self.is_closed = True
        self._housekeeping.stop()
        changes = (self.writes, self.commands)
        for ticket, task in list(self.expected.items()):
            if task.lane not in changes:
                task.lane.drop(ticket)
        for lane in self.lanes:
            lane.close(wait=lane in (*changes, self.reads, self.rereads))
        gc.enable()
        reports = [self._reports.get() for _ in range(self._reports.qsize())]
        return [
            _explained(value) for ticket, outcome, value in reports if outcome == "error" and ticket in self.expected
        ]

    def _free_memory(self) -> None:
        """A whole collection takes a frame or two, so it waits until the user pauses."""
        before, self._processor_time = self._processor_time, time.thread_time()
        new_objects, _, partial_collections = gc.get_count()
        if new_objects > GARBAGE_THRESHOLD:
            gc.collect(1)
        elif partial_collections and self._processor_time - before < IDLE_PROCESSOR_SECONDS:
            gc.collect()
            return_free_pages()
        for lane in self.lanes:
            if isinstance(lane, ProcessLane):
                lane.end_idle_worker()

    def _deliver(self) -> None:
        if self.is_closed:
            return
        ticket, outcome, value = self._reports.get()
        task = self.expected.get(ticket) if outcome == "progress" else self.expected.pop(ticket, None)
        if task and task.lane is self.commands:
            self.commands_busy.emit(any(each.lane is self.commands for each in self.expected.values()))
        if task is None or (task.owner is not None and not shiboken6.isValid(task.owner)):
            return
        if isinstance(value, WinnowError):
            (task.failed or self.failed.emit)(value)
        elif isinstance(value, Exception):
            if task.failed:  # so that nothing waits for ever
                task.failed(_explained(value))
            raise value
        elif callback := task.on_progress if outcome == "progress" else task.then:
            callback(value)


def _explained(error: object) -> WinnowError:
    return error if isinstance(error, WinnowError) else WinnowError(Message("Something unexpected went wrong."))
