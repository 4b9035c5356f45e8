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
from reader.workers import Priority, Worker, WorkerLostError

MOST_WORKERS = 4
LARGE_BODY_BYTES = 8 * limits.MEGABYTE  # a worker is ended after one, since it would not return the memory

_opening = io.BytesIO()  # in a worker: what it has been sent of a long body


class Parsers:
    """One worker a core, each started when a feed finds the others busy."""

    def __init__(self) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._free_cores = threading.Semaphore(min(cores, MOST_WORKERS))
        self._lock = threading.Lock()
        self._workers: list[Worker] = []
        self._idle: list[Worker] = []
        self._closed = False

    def parse(self, body: IO[bytes], url: str, charset: str, memo: bytes) -> ParsedFeed:
        with self._free_cores:
            worker = self._borrow()
            try:
                body.seek(0)
                # In pieces, since each argument is copied several times on its way.
                while len(piece := body.read(limits.MEGABYTE)) == limits.MEGABYTE:
                    worker.call(_receive, piece)
                return worker.call(_parse, parse_feed, piece, url, charset, memo, deadline=limits.PARSE_SECONDS)
            except WorkerLostError:
                raise _too_costly() from None
            finally:
                self._give_back(worker, is_spent=worker.killed or body.tell() > LARGE_BODY_BYTES)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = list(self._workers)
        for worker in workers:
            worker.close()

    def _borrow(self) -> Worker:
        with self._lock:
            if self._closed:
                raise WinnowError(codes.CANCELLED())
            if self._idle:
                return self._idle.pop()
            self._workers.append(Worker(Priority.LOWER))  # storing is one thread's job, and must keep up
            return self._workers[-1]

    def _give_back(self, worker: Worker, is_spent: bool) -> None:
        if is_spent:
            worker.close()
        with self._lock:
            if is_spent:
                self._workers.remove(worker)
            else:
                self._idle.append(worker)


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
