"""Cancelling a download from another thread, whatever it is waiting for."""

import contextlib
import threading
from collections.abc import Callable, Iterator


class Cancellation:
    """Ends one download at once: give it to `Web.download`, and call `cancel`."""

    def __init__(self) -> None:
        self.is_cancelled = False
        self._lock = threading.Lock()
        self._interrupt: Callable[[], object] | None = None

    def cancel(self) -> None:
        with self._lock:
            self.is_cancelled = True
            if self._interrupt:
                with contextlib.suppress(OSError):
                    self._interrupt()

    @contextlib.contextmanager
    def interrupting(self, interrupt: Callable[[], object]) -> Iterator[None]:
        """Wraps one blocking call, which `interrupt` ends. Between calls a connection may serve other downloads."""
        with self._lock:
            if self.is_cancelled:
                raise ConnectionAbortedError("the download was cancelled")
            self._interrupt = interrupt
        try:
            yield
        finally:
            with self._lock:
                self._interrupt = None
