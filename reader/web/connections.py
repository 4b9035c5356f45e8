"""Sending one request over a kept or a new connection, directly or through the system's proxy."""

import contextlib
import ssl
import threading
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import httpcore2
import httpx2

from reader.web import private
from reader.web.proxies import Proxies, parse_proxy
from reader.web.sockets import Sockets
from reader.web.streams import Exchange, PrivateAddressError, current_exchange

MOST_IDLE_ORIGINS = 24
MOST_IDLE_PER_ORIGIN = 4
IDLE_SECONDS = 30.0

Reply = tuple[httpx2.Response, Iterator[bytes]]  # the status and headers, and the body as it is sent
_Route = tuple[str, str, bytes]  # the proxy, the scheme, and the host with its port


class Connections:
    """The connections of one client. Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        # One for each origin, since a pool inspects all its connections at every request. The last used is the last.
        self._pools: dict[_Route, httpcore2.ConnectionPool] = {}
        self._users: Counter[_Route] = Counter()

    def close(self) -> None:
        with self._lock:
            for pool in self._pools.values():
                pool.close()

    @contextlib.contextmanager
    def send(self, request: httpx2.Request, exchange: Exchange) -> Iterator[Reply]:
        proxy = self._proxies.choose(request.url)
        looks_private = bool(proxy) and private.is_private_name(request.url.raw_host.decode())
        if proxy:
            if exchange.public_only and looks_private:
                raise PrivateAddressError(request.url.host)
            exchange.public_only = False  # the proxy itself may well be on the local network
        token = current_exchange.set(exchange)
        try:
            with (
                self._pool((proxy, request.url.scheme, request.url.netloc)) as pool,
                contextlib.closing(_response(pool, request, exchange)) as response,
            ):
                if proxy:
                    exchange.reached_private = looks_private
                yield (
                    httpx2.Response(response.status, headers=response.headers, request=request),
                    response.iter_stream(),
                )
        finally:
            current_exchange.reset(token)

    @cached_property
    def _proxies(self) -> Proxies:
        return Proxies()

    @cached_property
    def _tls_context(self) -> ssl.SSLContext:
        return httpcore2.default_ssl_context()

    @contextlib.contextmanager
    def _pool(self, route: _Route) -> Iterator[httpcore2.ConnectionPool]:
        with self._lock:
            pool = self._pools[route] = self._pools.pop(route) if route in self._pools else self._new_pool(*route[:2])
            self._users[route] += 1
        try:
            yield pool
        finally:
            with self._lock:
                self._users[route] -= 1
                self._pools[route] = self._pools.pop(route)
                if not self._users[route]:
                    del self._users[route]
                if len(self._pools) - len(self._users) > MOST_IDLE_ORIGINS:
                    self._pools.pop(next(idle for idle in self._pools if idle not in self._users)).close()

    def _new_pool(self, proxy: str, scheme: str) -> httpcore2.ConnectionPool:
        return httpcore2.ConnectionPool(
            ssl_context=self._tls_context if scheme == "https" else None,  # certificates take long to load
            proxy=parse_proxy(proxy) if proxy else None,
            max_connections=None,
            max_keepalive_connections=MOST_IDLE_PER_ORIGIN,
            keepalive_expiry=IDLE_SECONDS,
            network_backend=Sockets(),
        )


def _response(pool: httpcore2.ConnectionPool, request: httpx2.Request, exchange: Exchange) -> httpcore2.Response:
    url = request.url
    target = httpcore2.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
    while True:
        try:
            return pool.handle_request(
                httpcore2.Request(request.method, target, headers=request.headers.raw, content=request.content)
            )
        except (httpcore2.ReadError, httpcore2.RemoteProtocolError):
            # A server may close a kept connection just as it is used. Only a GET is safe to repeat.
            if exchange.is_new_connection or exchange.cancellation.is_cancelled or request.method != "GET":
                raise
