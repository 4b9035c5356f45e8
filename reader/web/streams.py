"""Reading and writing a connection, within the deadline of the request that is using it."""

import contextlib
import socket
import ssl
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import httpcore2

from reader.web import limits, private
from reader.web.cancellation import Cancellation
from reader.web.response_heads import is_partial_head, with_mended_head

T = TypeVar("T")

_READ_BYTES = 2**16


class PrivateAddressError(Exception):
    """A request that must stay on the internet would have left it. Nothing was sent."""


@dataclass(slots=True)
class Exchange:
    """What the sockets must know about one request, and what they found out."""

    cancellation: Cancellation
    deadline: float  # on the monotonic clock
    public_only: bool
    is_new_connection: bool = False
    reached_private: bool = False

    @property
    def is_over(self) -> bool:
        return self.cancellation.is_cancelled or time.monotonic() >= self.deadline

    def timeout(self) -> float:
        """For how long the next step may block."""
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return min(left, limits.SILENCE_SECONDS)


# Connections outlive requests, and the HTTP library passes nothing from a request down to its socket.
current_exchange: ContextVar[Exchange] = ContextVar("current_exchange")


@contextlib.contextmanager
def reported_as(timed_out: type[Exception], failed: type[Exception]) -> Iterator[None]:
    try:
        yield
    except TimeoutError as error:
        raise timed_out(str(error)) from error
    except OSError as error:
        raise failed(str(error)) from error


class _Stream(httpcore2.NetworkStream):
    """Gives the HTTP library what `receive` and `send` bring, with the headers and failures that it expects."""

    _awaits_response = False

    def receive(self, max_bytes: int) -> bytes:
        raise NotImplementedError

    def send(self, data: bytes) -> None:
        raise NotImplementedError

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        with reported_as(httpcore2.ReadTimeout, httpcore2.ReadError):
            received = self.receive(max_bytes)
            if not self._awaits_response:
                return received
            self._awaits_response = False
            while is_partial_head(received) and (more := self.receive(max_bytes)):
                received += more
            return with_mended_head(received)

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if buffer:
            self._awaits_response = True
            with reported_as(httpcore2.WriteTimeout, httpcore2.WriteError):
                self.send(buffer)

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        with reported_as(httpcore2.ConnectTimeout, httpcore2.ConnectError), contextlib.ExitStack() as on_failure:
            on_failure.callback(self.close)
            secured = _TlsStream(self, ssl_context, server_hostname)
            on_failure.pop_all()
        return secured


class TcpStream(_Stream):
    def __init__(self, connected: socket.socket) -> None:
        self._socket = connected
        try:
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._is_private = private.is_private_address(connected.getpeername()[0])
        except OSError:
            connected.close()
            raise

    def receive(self, max_bytes: int) -> bytes:
        return self._blocking(partial(self._socket.recv, max_bytes))

    def send(self, data: bytes) -> None:
        exchange = current_exchange.get()
        if self._is_private and exchange.public_only:  # a connection kept from a request that was allowed
            raise PrivateAddressError
        exchange.reached_private = self._is_private
        self._blocking(partial(self._socket.sendall, data))

    def _blocking(self, call: Callable[[], T]) -> T:
        exchange = current_exchange.get()
        self._socket.settimeout(exchange.timeout())
        with exchange.cancellation.interrupting(partial(self._socket.shutdown, socket.SHUT_RDWR)):
            return call()

    def close(self) -> None:
        self._socket.close()

    def get_extra_info(self, info: str) -> Any:
        if info != "is_readable":  # which for an idle connection means that the server has closed it
            return None
        try:
            self._socket.setblocking(False)
            self._socket.recv(1, socket.MSG_PEEK)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
        return True


class _TlsStream(_Stream):
    """TLS through memory buffers, so that no handshake waits for the network inside the TLS context.

    On Windows and macOS the context is truststore's, which holds one lock for all connections while it is called.
    """

    def __init__(self, inner: _Stream, context: ssl.SSLContext, hostname: str | None) -> None:
        self._inner = inner
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=hostname)
        self._complete(self._tls.do_handshake)

    def receive(self, max_bytes: int) -> bytes:
        try:
            return self._complete(partial(self._tls.read, max_bytes))
        except ssl.SSLEOFError:  # many servers just hang up, and HTTP knows whether the answer was whole
            return b""

    def send(self, data: bytes) -> None:
        self._complete(partial(self._tls.write, data))

    def _complete(self, step: Callable[[], T]) -> T:
        while True:
            try:
                result = step()
            except ssl.SSLWantReadError:
                self._flush()
                if received := self._inner.receive(_READ_BYTES):
                    self._incoming.write(received)
                else:
                    self._incoming.write_eof()
            else:
                self._flush()
                return result

    def _flush(self) -> None:
        if self._outgoing.pending:
            self._inner.send(self._outgoing.read())

    def close(self) -> None:
        self._inner.close()

    def get_extra_info(self, info: str) -> Any:
        return self._inner.get_extra_info(info)
