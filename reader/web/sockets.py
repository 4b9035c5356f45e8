"""Opening connections for the HTTP library.

The library's own sockets cannot be cancelled, try a host's addresses strictly in turn, and leave no way to refuse an
address between the look-up and the connection.
"""

import contextlib
import errno
import os
import selectors
import socket
import threading
import time
from concurrent.futures import Future
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import httpcore2

from reader.web import private
from reader.web.streams import Exchange, PrivateAddressError, TcpStream, current_exchange, reported_as

HEAD_START_SECONDS = 0.2  # before the next address of a host is tried as well, as in RFC 8305
_CANCEL_CHECK_SECONDS = 0.25
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)  # these need no file descriptor of their own
_CONNECTING = (0, errno.EINPROGRESS, errno.EWOULDBLOCK)


class _Address(NamedTuple):
    family: int
    place: tuple[Any, ...]  # the IP address first


class Sockets(httpcore2.NetworkBackend):
    """Opens connections: one look-up, the private-address guard on its answer, then a race between the addresses."""

    def connect_tcp(self, host: str, port: int, *_: object, **__: object) -> httpcore2.NetworkStream:
        exchange = current_exchange.get()
        exchange.is_new_connection = True
        with reported_as(httpcore2.ConnectTimeout, httpcore2.ConnectError):
            addresses = _look_up(host, port, exchange)
            if exchange.public_only:
                addresses = [address for address in addresses if not private.is_private_address(address.place[0])]
                if not addresses:
                    raise PrivateAddressError(host)
            return TcpStream(_first_to_connect(addresses, exchange))


def _look_up(host: str, port: int, exchange: Exchange) -> list[_Address]:
    """The host's addresses, with IPv6 and IPv4 taking turns."""
    answer: Future[list[Any]] = Future()

    def ask() -> None:
        try:
            answer.set_result(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        except Exception as error:
            answer.set_exception(error)

    # Nothing can interrupt a look-up, so it runs on a thread that neither a cancelled download nor exit waits for.
    ended = threading.Event()
    answer.add_done_callback(lambda _: ended.set())
    with exchange.cancellation.interrupting(ended.set):
        threading.Thread(target=ask, name="look-up", daemon=True).start()
        ended.wait(exchange.timeout())
    by_family: dict[int, list[_Address]] = {}
    for family, *_, place in answer.result(timeout=0):
        by_family.setdefault(family, []).append(_Address(family, place))
    return list(filter(None, chain.from_iterable(zip_longest(*by_family.values()))))


def _first_to_connect(addresses: list[_Address], exchange: Exchange) -> socket.socket:
    untried, failure = addresses[::-1], OSError("the host has no address")
    give_up = time.monotonic() + exchange.timeout()
    with _Selector() as attempts, contextlib.ExitStack() as opened:
        while (untried or attempts.get_map()) and not exchange.cancellation.is_cancelled:
            if time.monotonic() > give_up:
                raise TimeoutError
            if untried:
                family, place = untried.pop()
                try:
                    attempt = opened.enter_context(socket.socket(family, socket.SOCK_STREAM))
                    attempt.setblocking(False)
                    if (code := attempt.connect_ex(place)) not in _CONNECTING:
                        raise OSError(code, os.strerror(code))
                except OSError as error:
                    failure = error
                    continue
                attempts.register(attempt, selectors.EVENT_WRITE, attempt)
            for ready, _ in attempts.select(HEAD_START_SECONDS if untried else _CANCEL_CHECK_SECONDS):
                attempt = attempts.unregister(ready.fileobj).data
                if not (code := attempt.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)):
                    return socket.socket(fileno=attempt.detach())
                failure = OSError(code, os.strerror(code))
    raise failure
