"""The processes that parse downloaded feeds."""

import contextlib
import io
import os
import sys
import threading
from collections.abc import Callable
from typing import IO

from reader.codes import feeds as codes
from reader.content.parse import parse_feed
from reader.messages import WinnowError
from reader.model.fetching import ParsedFeed
from reader.web import limits
from reader.workers import NotBegunError, Priority, Worker, WorkerLostError

MOST_WORKERS = 4
# A worker holds its next feed while it parses one, so that it never waits for this process. A long body takes both.
PLACES = 2
LARGE_BODY_BYTES = 8 * limits.MEGABYTE  # a worker is ended after one, since it would not return the memory

_opening = io.BytesIO()  # in a worker: what it has been sent of a long body


class Parsers:
    """One worker a core, each started when a feed finds the others busy."""

    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._most_workers = min(cores, MOST_WORKERS)
        self._admitted = threading.Semaphore(self._most_workers * PLACES)  # so that few threads wait for `_changed`
        self._changed = threading.Condition()
        self._free_places: dict[Worker, int] = {}
        self._closed = False

    def parse(self, body: IO[bytes], url: str, charset: str, memo: bytes) -> ParsedFeed:
        size = body.seek(0, os.SEEK_END)
        places = 1 if size < limits.MEGABYTE else PLACES
        with self._admitted:
            while True:
                worker = self._borrow(places)
                try:
                    return _parse_in(worker, body, url, charset, memo)
                except NotBegunError:  # the feed before it was at fault
                    continue
                except WorkerLostError:
                    raise _too_costly() from None
                finally:
                    self._give_back(worker, places, is_spent=worker.killed or size > LARGE_BODY_BYTES)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            workers = list(self._free_places)
            self._changed.notify_all()
        for worker in workers:
            worker.close()

    def _borrow(self, places: int) -> Worker:
        free = self._free_places
        with self._changed:
            while not self._closed:
                if len(free) < self._most_workers and PLACES not in free.values():
                    free[Worker(Priority.LOWER)] = PLACES  # storing is one thread's job, and must keep up
                worker = max(free, key=free.__getitem__)
                if free[worker] >= places:
                    free[worker] -= places
                    return worker
                self._changed.wait()
        raise WinnowError(codes.CANCELLED())

    def _give_back(self, worker: Worker, places: int, is_spent: bool) -> None:
        if is_spent:
            worker.close()
        with self._changed:
            if is_spent:
                self._free_places.pop(worker, None)
            elif worker in self._free_places:
                self._free_places[worker] += places
            self._changed.notify_all()


def _parse_in(worker: Worker, body: IO[bytes], url: str, charset: str, memo: bytes) -> ParsedFeed:
    body.seek(0)
    # In pieces, since each argument is copied several times on its way.
    while len(piece := body.read(limits.MEGABYTE)) == limits.MEGABYTE:
        worker.call(_receive, piece)
    return worker.call(_parse, parse_feed, piece, url, charset, memo, deadline=limits.PARSE_SECONDS)


def _too_costly() -> WinnowError:
    return WinnowError(codes.TOO_COSTLY())


def _receive(piece: bytes) -> None:
    _opening.write(piece)


def _parse(parse: Callable[..., ParsedFeed], last_piece: bytes, url: str, charset: str, memo: bytes) -> ParsedFeed:
    """Runs in the worker, with its memory capped: a little HTML can be written so that it parses into a huge tree."""
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # a lower cap is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (limits.PARSE_MEMORY, limits.PARSE_MEMORY))
    try:
        return parse(_whole_body(last_piece), url, charset, memo)
    except MemoryError:
        raise _too_costly() from None


def _whole_body(last_piece: bytes) -> bytes:
    try:
        _receive(last_piece)
        return _opening.getvalue()
    finally:
        _opening.seek(0)
        _opening.truncate()
