"""Child processes that run one call at a time and end with their parent."""

import contextlib
import faulthandler
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from enum import IntEnum
from typing import IO, Any, NoReturn, TypeVar, cast

from reader import program
from reader.messages import Message, WinnowError

if sys.platform == "win32":
    import msvcrt

A = TypeVar("A")
T = TypeVar("T")
_WORKER_OPTION = "--worker"
_CANCEL = "cancel"
_MOST_QUEUED = 2
_PIPE_BYTES = 1 << 20


class Priority(IntEnum):
    """How far a worker, and those that it starts, leave the processor to its parent, as added niceness."""

    SAME = 0
    LOWER = 3
    LOWEST = 6  # for one with many threads, each of which gets a share; more would starve it on a busy computer


class WorkerLostError(WinnowError):
    """The process died, was closed or passed its deadline. The worker is of no further use."""


class NotBegunError(WorkerLostError):
    """The worker was lost before it came to this call."""


class Worker:
    """One process, which answers the calls of any threads in order.

    Functions, arguments and results travel as pickles over two pipes of its own. They are not its standard streams:
    on Windows, loading NumPy hangs while another thread reads standard input.
    """

    def __init__(self, priority: Priority = Priority.SAME) -> None:
        their_requests, requests = os.pipe()
        replies, their_replies = os.pipe()
        _enlarge(requests, replies)
        self._requests, self._replies = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            self._process = _start((their_requests, their_replies), priority)
        finally:
            os.close(their_requests)
            os.close(their_replies)
        self._sending = threading.RLock()
        self._last_answered = threading.Event()
        self._last_answered.set()
        self.killed = False

    def call(
        self,
        function: Callable[..., T],
        *arguments: object,
        deadline: float | None = None,
        on_progress: Callable[[Any], None] | None = None,
    ) -> T:
        """Run function(*arguments) there, for at most `deadline` seconds.

        With `on_progress`, the function also gets the keywords `on_progress` and `cancelled` (an Event).
        """
        request = pickle.dumps((function, arguments, deadline, on_progress is not None))
        with self._sending:
            turn, answered = self._last_answered, threading.Event()
            self._last_answered = answered
            self._send(request)
        try:
            turn.wait()
            if self.killed:
                raise NotBegunError(_stopped())
            kind, value = pickle.load(self._replies)
            while on_progress and kind == "progress":
                on_progress(value)
                kind, value = pickle.load(self._replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            self.close()
            raise WorkerLostError(_stopped()) from error
        finally:
            answered.set()
        if kind == "error":
            raise value
        return cast(T, value)

    def cancel(self) -> None:
        """Set the running call's `cancelled` event."""
        self._send(_CANCEL)

    def kill(self) -> None:
        """End the process from any thread. A running call raises WorkerLostError."""
        self.killed = True
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for stream in (self._requests, self._replies):
            with contextlib.suppress(OSError):
                stream.close()

    def _send(self, request: bytes | str) -> None:
        """A failure shows when the answer is read."""
        with self._sending, contextlib.suppress(OSError, ValueError):
            pickle.dump(request, self._requests)
            self._requests.flush()


def _stopped() -> Message:
    return Message("A background process stopped before it had finished.")


def _enlarge(*pipes: int) -> None:
    """Let a whole feed fit, so that neither side has to wait for the other to be woken after every 64 KB."""
    if sys.platform == "linux":
        import fcntl

        for pipe in pipes:
            with contextlib.suppress(OSError):  # the user's allowance is spent
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def map_on_two_cores(function: Callable[[A], T], arguments: Iterable[A]) -> list[T]:
    """The results in order. A worker takes each next call while it has room, and this process makes the others."""
    results: list[Future[T]] = []
    with ThreadPoolExecutor(1) as thread, contextlib.closing(Worker()) as worker:
        for argument in arguments:
            if sum(not result.done() for result in results) < _MOST_QUEUED:
                results.append(thread.submit(worker.call, function, argument))
            else:
                results.append(Future())
                results[-1].set_result(function(argument))
        return [result.result() for result in results]


def _start(pipes: tuple[int, int], priority: Priority) -> "subprocess.Popen[bytes]":
    """Start a worker that inherits the two pipe ends and nothing else."""
    options: dict[str, Any]
    if sys.platform == "win32":
        handles = [msvcrt.get_osfhandle(pipe) for pipe in pipes]
        for handle in handles:
            os.set_handle_inheritable(handle, True)
        options = {
            "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS * bool(priority),
        }
    else:
        handles, options = list(pipes), {"pass_fds": pipes}
    process = subprocess.Popen(
        program.command("reader.workers", _WORKER_OPTION, *map(str, handles)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        env=program.worker_environment() | {"OPENBLAS_NUM_THREADS": "1"},
        **options,
    )
    if priority and sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + priority)
    return process


def _inherited(handle: str, mode: str) -> IO[bytes]:
    if sys.platform == "win32":
        pipe = msvcrt.open_osfhandle(int(handle), 0)
    else:
        pipe = int(handle)
    os.set_inheritable(pipe, False)
    return os.fdopen(pipe, mode)


def serve_if_worker() -> None:
    """If this process was started as a worker, answer calls until the parent ends. An entry point calls this first."""
    match sys.argv[1:]:
        case [option, requests, replies] if option == _WORKER_OPTION:
            _serve(_inherited(requests, "rb"), _inherited(replies, "wb"))


def _serve(requests: IO[bytes], replies: IO[bytes]) -> NoReturn:
    program.collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    replying = threading.Lock()
    calls: queue.SimpleQueue[tuple[bytes, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()

    def reply(kind: str, value: object) -> None:
        with replying:
            pickle.dump((kind, value), replies)
            replies.flush()

    def answer(request: bytes, cancelled: threading.Event) -> object:
        function, arguments, deadline, reports = pickle.loads(request)
        if deadline is not None:
            # This watchdog needs no interpreter lock, so it also ends a hang inside C code.
            faulthandler.dump_traceback_later(deadline, exit=True, file=nowhere)
        keywords = {"on_progress": lambda value: reply("progress", value), "cancelled": cancelled} if reports else {}
        return function(*arguments, **keywords)

    while True:
        try:
            reply("result", answer(*calls.get()))
        except BrokenPipeError:
            os._exit(0)
        except WinnowError as error:
            reply("error", error)
        except Exception:
            reply("error", RuntimeError(traceback.format_exc()))
        faulthandler.cancel_dump_traceback_later()


def _listen(requests: IO[bytes], calls: queue.SimpleQueue[tuple[bytes, threading.Event]]) -> None:
    cancelled = threading.Event()
    try:
        while True:
            request = pickle.load(requests)
            if request == _CANCEL:
                cancelled.set()
            else:
                cancelled = threading.Event()
                calls.put((request, cancelled))
    finally:
        os._exit(0)  # the pipe closes when the parent ends, however it ends


if __name__ == "__main__":
    serve_if_worker()
