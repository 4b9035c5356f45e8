"""Ending a download from another thread, whatever it is waiting for."""

import contextlib
import socket
import threading
from collections.abc import Iterator
from typing import Any


class Cutoff:
    """Holds a download's connection. A read time-out alone never ends an answer that drips."""

    def __init__(self) -> None:
        self.is_cut = False
        self._lock = threading.Lock()
        self._connection: socket.socket | None = None

    def cut(self) -> None:
        with self._lock:
            self.is_cut = True
            if self._connection:
                with contextlib.suppress(OSError):
                    self._connection.shutdown(socket.SHUT_RDWR)

    @contextlib.contextmanager
    def after(self, seconds: float) -> Iterator[None]:
        timer = threading.Timer(seconds, self.cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            self._hold(None)

    def trace(self, event: str, details: dict[str, Any]) -> None:
        """For httpx2's "trace" extension."""
        if event.endswith(".connect_tcp.complete"):
            # A duplicate, because TLS takes over the original object.
            self._hold(details["return_value"].get_extra_info("socket").dup())
            if self.is_cut:
                self.cut()

    def _hold(self, connection: socket.socket | None) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = connection
