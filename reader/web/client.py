"""The one way out to the web: a request with limits and guards, whose failures are sentences."""

import base64
import contextlib
import io
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import IO, NamedTuple, Self
from urllib.parse import urlsplit

import httpx2

from reader import __version__
from reader.codes import web as codes
from reader.messages import Message, WinnowError
from reader.web import limits, private
from reader.web.addresses import absolute, host_of, origin_of, split_credentials
from reader.web.cancellation import Cancellation
from reader.web.compression import unpacked
from reader.web.connections import Connections
from reader.web.demo_site import DemoSite
from reader.web.failures import (
    TRANSFER_ERRORS,
    LoginRequiredError,
    StatusError,
    UnreachableError,
    status_error,
    transfer_error,
)
from reader.web.streams import Exchange

__all__ = ["PAGE_TYPES", "Answer", "LoginRequiredError", "Request", "StatusError", "UnreachableError", "Web"]

USER_AGENT = f"Winnow/{__version__} (desktop feed reader)"
FEED_TYPES = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
PAGE_TYPES = "text/html, application/xhtml+xml, */*;q=0.8"

_PERMANENT = (301, 308)
_KEEPING_THE_METHOD = (307, 308)
_SHORT_BODY_BYTES = 4096  # as much as is read of a redirect or a refusal
_SHORT_BODY_SECONDS = 1.0


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    accept: str = FEED_TYPES
    max_bytes: int = limits.FEED_BYTES
    named_by: str = ""  # the feed or page that gave this address, if it was not the user
    user_agent: str = ""
    method: str = "GET"  # any other is never repeated
    validators: Mapping[str, str] = field(default_factory=dict)
    # These four go only to the origin of `url`.
    username: str = ""
    password: str = field(default="", repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    body: bytes = field(default=b"", repr=False)
    same_origin: bool = False  # refuse a redirect to another scheme, host or port
    follow_redirects: bool = True  # else a redirect is a StatusError, with "location" among its headers
    max_seconds: float | None = None  # for the whole download, instead of the usual limit
    is_file: bool = False  # to be saved as it is, even if it is an archive
    may_break_off: bool = False  # return what came before a break, for a caller that can tell whether it is whole
    before_each_hop: Callable[[str], None] | None = None  # may refuse an address by raising
    on_progress: Callable[[int, int], None] | None = None  # bytes so far, and in all or 0


class Answer(NamedTuple):
    url: str  # after all redirects
    moved_to: str  # after the permanent ones with which the chain began, if any
    not_modified: bool
    charset: str
    headers: Mapping[str, str]
    is_local: bool = False  # the address that the user gave is on this computer or its network
    broke_off: Message | None = None  # only with `may_break_off`


class Web:
    """Makes requests, and keeps their connections for the next until it is closed. Safe to share between threads."""

    def __init__(self, demo_started: int = 0, is_local_feed: Callable[[str], bool] = lambda _: False) -> None:
        """`is_local_feed` tells whether a feed was last read from a private address, and so may point to others."""
        self._site = DemoSite(demo_started) if demo_started else Connections()
        self._is_local_feed = is_local_feed

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._site.close()

    def get(self, request: Request, cancellation: Cancellation | None = None) -> tuple[Answer, bytes]:
        body = io.BytesIO()
        return self.download(request, body, cancellation or Cancellation()), body.getvalue()

    def download(self, request: Request, body: IO[bytes], cancellation: Cancellation) -> Answer:
        """Follow the redirects, and write the answer's body to a file."""
        url, moved_to, permanent = absolute(request.url), "", True
        if not url:
            raise WinnowError(codes.NOT_WEB())
        seconds = request.max_seconds or limits.DOWNLOAD_SECONDS
        deadline = time.monotonic() + seconds
        cookies = httpx2.Cookies()
        is_local = self._is_local(request.named_by) if request.named_by else None  # None until the first connection
        for _ in range(limits.REDIRECTS + 1):
            if request.before_each_hop:
                request.before_each_hop(url)
            exchange = Exchange(cancellation, deadline, public_only=is_local is False)
            # A new home must show a whole feed before it is believed, so it gets no validators.
            hop = replace(request, validators={}) if moved_to == url else request
            with (
                _explained(url, exchange, seconds),
                self._site.send(_outgoing(hop, url, cookies), exchange) as (response, chunks),
            ):
                is_local = exchange.reached_private if is_local is None else is_local
                if not (response.has_redirect_location and request.follow_redirects):
                    answer = _read(hop, response, chunks, body, exchange)
                    return answer._replace(url=url, moved_to=moved_to, is_local=is_local)
                _short_body(chunks, exchange)  # so that the connection can be used again
            url = _redirect_target(request, url, response)
            response.headers.encoding = "latin-1"  # so that cookies go back byte for byte
            cookies.extract_cookies(response)
            if response.status_code not in _KEEPING_THE_METHOD:
                request = replace(request, method="GET", body=b"")
            permanent = permanent and response.status_code in _PERMANENT
            moved_to = url if permanent else moved_to
        raise WinnowError(codes.TOO_MANY_REDIRECTS(count=limits.REDIRECTS))

    def _is_local(self, source: str) -> bool:
        host = urlsplit(absolute(source)).hostname
        return bool(host and private.is_private_name(host)) or self._is_local_feed(source)


def _outgoing(request: Request, url: str, cookies: httpx2.Cookies) -> httpx2.Request:
    headers = {
        "User-Agent": " ".join(request.user_agent.split()) or USER_AGENT,
        "Accept": request.accept,
        "Accept-Encoding": "identity" if request.is_file else "gzip, deflate",
        **request.validators,
    }
    if origin_of(url) == origin_of(request.url):
        if request.username:
            login = base64.b64encode(f"{request.username}:{request.password}".encode()).decode()
            headers["Authorization"] = f"Basic {login}"
        headers |= request.headers
    encoded = {name.encode(): value.encode("latin-1", "replace") for name, value in headers.items()}
    outgoing = httpx2.Request(request.method, url, headers=encoded, content=request.body or None)
    if cookies:
        outgoing.headers.encoding = "latin-1"
        cookies.set_cookie_header(outgoing)
    return outgoing


def _redirect_target(request: Request, url: str, response: httpx2.Response) -> str:
    target = split_credentials(absolute(response.headers["location"], url))[0]
    if not target:
        raise WinnowError(codes.BAD_REDIRECT())
    if (request.same_origin or request.method != "GET") and origin_of(target) != origin_of(request.url):
        raise WinnowError(codes.OTHER_ORIGIN(host=host_of(url), address=origin_of(target)))
    return target


def _read(
    request: Request, response: httpx2.Response, chunks: Iterator[bytes], body: IO[bytes], exchange: Exchange
) -> Answer:
    response.headers.encoding = "latin-1"  # so that validators go back byte for byte
    compression = response.headers.get("content-encoding", "").lower()
    # Some servers compress a file that is compressed already.
    chunks = unpacked(chunks, compression, layers=int(compression not in ("", "identity")) if request.is_file else 2)
    not_modified = response.status_code == 304 and bool(request.validators)
    if not (response.is_success or not_modified):
        raise status_error(response, _short_body(chunks, exchange))
    answer = Answer("", "", not_modified, response.charset_encoding or "", response.headers)
    length = response.headers.get("content-length", "")
    total, done = int(length) if length.isdecimal() and not compression else 0, 0
    try:
        for chunk in chunks:
            done += len(chunk)
            if max(done, total) > request.max_bytes:
                raise WinnowError(codes.TOO_LARGE(size=request.max_bytes // limits.MEGABYTE))
            body.write(chunk)
            if request.on_progress:
                request.on_progress(done, total)
    except TRANSFER_ERRORS as error:
        if not (request.may_break_off and done) or exchange.is_over:
            raise
        return answer._replace(broke_off=transfer_error(error, host_of(str(response.url))).message)
    return answer


def _short_body(chunks: Iterator[bytes], exchange: Exchange) -> bytes:
    """The beginning of a body that is not worth waiting for."""
    exchange.deadline = min(exchange.deadline, time.monotonic() + _SHORT_BODY_SECONDS)
    beginning = b""
    with contextlib.suppress(*TRANSFER_ERRORS):
        while len(beginning) <= _SHORT_BODY_BYTES and (chunk := next(chunks, None)) is not None:
            beginning += chunk
    return beginning[:_SHORT_BODY_BYTES]


@contextlib.contextmanager
def _explained(url: str, exchange: Exchange, seconds: float) -> Iterator[None]:
    try:
        yield
    except TRANSFER_ERRORS as error:
        if exchange.cancellation.is_cancelled:
            raise WinnowError(codes.CANCELLED()) from error
        if exchange.is_over:
            raise WinnowError(codes.TOO_SLOW(host=host_of(url), seconds=int(seconds))) from error
        raise transfer_error(error, host_of(url)) from error
    if exchange.cancellation.is_cancelled:  # the end of the connection may have passed for the end of the body
        raise WinnowError(codes.CANCELLED())
