"""Child processes that run one call at a time and end with their parent."""

import contextlib
import faulthandler
import gc
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from typing import IO, Any, TypeVar, cast

from reader.messages import Message, WinnowError

T = TypeVar("T")
_CANCEL = "cancel"
_YIELDING = 7  # nice levels


class WorkerLostError(WinnowError):
    """The process died, was closed or passed its deadline. The worker is of no further use."""


class Worker:
    """One process. Functions, arguments and results travel as pickles over its standard streams."""

    def __init__(self, yielding: bool = False) -> None:
        """A yielding worker, and those that it starts, leave the processor to its parent when that needs it."""
        # -P and the parent's own path: a folder named "reader" in the working directory must not shadow ours.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from reader.workers import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0)
            | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0) * yielding,
        )
        if yielding and sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self._process.pid, os.getpriority(os.PRIO_PROCESS, 0) + _YIELDING)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._sending = threading.Lock()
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
        try:
            self._send(pickle.dumps((function, arguments, deadline, on_progress is not None)))
            kind, value = pickle.load(self._replies)
            while on_progress and kind == "progress":
                on_progress(value)
                kind, value = pickle.load(self._replies)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.close()
            raise WorkerLostError(Message("A background process stopped before it had finished.")) from None
        if kind == "error":
            raise value
        return cast(T, value)

    def cancel(self) -> None:
        """Set the running call's `cancelled` event."""
        with contextlib.suppress(OSError, ValueError):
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
        with self._sending:
            pickle.dump(request, self._requests)
            self._requests.flush()


def collect_garbage_rarely() -> None:
    gc.set_threshold(100_000)  # rows and entries come by the ten thousand, and form no cycles


def serve() -> None:
    """The child's main loop."""
    collect_garbage_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)  # a stray print must not corrupt the replies
    calls: queue.SimpleQueue[tuple[bytes, threading.Event]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()

    def reply(kind: str, value: object) -> None:
        replies.write(pickle.dumps((kind, value)))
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


def _listen(calls: queue.SimpleQueue[tuple[bytes, threading.Event]]) -> None:
    cancelled = threading.Event()
    try:
        while True:
            request = pickle.load(sys.stdin.buffer)
            if request == _CANCEL:
                cancelled.set()
            else:
                cancelled = threading.Event()
                calls.put((request, cancelled))
    finally:
        os._exit(0)  # the pipe closes when the parent ends, however it ends
