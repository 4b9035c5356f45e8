"""The one way out to the web: a GET with limits, whose failures are sentences."""

import base64
import contextlib
import io
import ipaddress
import socket
import ssl
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from importlib.metadata import version
from typing import IO, NamedTuple, Self

import httpx2

from reader.codes import web as codes
from reader.messages import Message, WinnowError
from reader.web import limits
from reader.web.addresses import absolute, host_of, origin_of, split_credentials
from reader.web.cutoff import Cutoff

USER_AGENT = f"Winnow/{version('winnow-reader')} (desktop feed reader)"
FEED_TYPES = "application/atom+xml, application/rss+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8"
PAGE_TYPES = "text/html, application/xhtml+xml, */*;q=0.8"


class UnreachableError(WinnowError):
    """No server answered."""


class StatusError(WinnowError):
    """A server answered, but not with what was asked for."""

    def __init__(self, message: Message, status: int = 0, host: str = "", retry_after: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.host = host
        self.retry_after = retry_after


class LoginRequiredError(StatusError):
    """The address needs a user name and password, or other ones."""


@dataclass(frozen=True, slots=True)
class Request:
    url: str
    accept: str = FEED_TYPES
    max_bytes: int = limits.FEED_BYTES
    named_by: str = ""  # the feed that gave this address, if it was not the user
    user_agent: str = ""
    username: str = ""
    password: str = field(default="", repr=False)
    validators: Mapping[str, str] = field(default_factory=dict)
    before_each_hop: Callable[[str], None] | None = None  # may refuse an address by raising


class Answer(NamedTuple):
    url: str  # after all redirects
    moved_to: str  # after the permanent ones with which the chain began, if any
    not_modified: bool
    charset: str
    headers: Mapping[str, str]


class Web:
    """Safe to share between threads."""

    def __init__(self, demo_started: int = 0) -> None:
        self._demo_started = demo_started
        self._lock = threading.Lock()
        self._client: httpx2.Client | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if self._client:
                self._client.close()

    def get(self, request: Request) -> tuple[Answer, bytes]:
        body = io.BytesIO()
        return self.download(request, body, Cutoff()), body.getvalue()

    def download(self, request: Request, body: IO[bytes], cutoff: Cutoff) -> Answer:
        url, moved_to, permanent = absolute(request.url), "", True
        if not url:
            raise WinnowError(codes.NOT_WEB())
        with cutoff.after(limits.DOWNLOAD_SECONDS):
            for _ in range(limits.REDIRECTS + 1):
                with _explained(url, cutoff):
                    self._permit(request, url)
                    # A new home must show a whole feed before it is believed, so it gets no validators.
                    headers = _headers(request, url) | ({} if moved_to == url else dict(request.validators))
                    with contextlib.closing(self._send(url, headers, cutoff)) as response:
                        if not response.has_redirect_location:
                            return _read(request, response, body)._replace(url=url, moved_to=moved_to)
                url = split_credentials(absolute(response.headers["location"], url))[0]
                if not url:
                    raise WinnowError(codes.BAD_REDIRECT())
                permanent = permanent and response.status_code in (301, 308)
                moved_to = url if permanent else moved_to
        raise WinnowError(codes.TOO_MANY_REDIRECTS(count=limits.REDIRECTS))

    def _permit(self, request: Request, url: str) -> None:
        if request.before_each_hop:
            request.before_each_hop(url)
        source = request.named_by or request.url
        if not self._demo_started and host_of(url) != host_of(source) and is_private(url) and not is_private(source):
            raise WinnowError(codes.PRIVATE_ADDRESS(host=host_of(url)))

    def _send(self, url: str, headers: dict[str, str], cutoff: Cutoff) -> httpx2.Response:
        with self._lock:
            client = self._client = self._client or self._new_client()
        encoded = {name.encode(): value.encode("latin-1", "replace") for name, value in headers.items()}
        request = client.build_request("GET", url, headers=encoded, extensions={"trace": cutoff.trace})
        return client.send(request, stream=True)

    def _new_client(self) -> httpx2.Client:
        transport = None
        if self._demo_started:
            from reader.web.demo_site import DemoTransport

            transport = DemoTransport(self._demo_started)
        try:
            return httpx2.Client(
                transport=transport,
                cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
                timeout=limits.SILENCE_SECONDS,
                # Each download has a connection of its own, for its Cutoff to close.
                limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0),
            )
        except (ValueError, httpx2.InvalidURL):
            raise WinnowError(codes.BAD_PROXY()) from None


def is_private(url: str) -> bool:
    """Whether an address leads to this computer or its local network."""
    try:
        found = socket.getaddrinfo(httpx2.URL(url).raw_host, None, type=socket.SOCK_STREAM)
    except OSError:
        return False  # behind a proxy, public names may not resolve here
    addresses = (ipaddress.ip_address(place[4][0]) for place in found)
    return any(not (getattr(address, "ipv4_mapped", None) or address).is_global for address in addresses)


def _headers(request: Request, url: str) -> dict[str, str]:
    headers = {"User-Agent": " ".join(request.user_agent.split()) or USER_AGENT, "Accept": request.accept}
    if request.username and origin_of(url) == origin_of(request.url):
        headers["Authorization"] = (
            "Basic " + base64.b64encode(f"{request.username}:{request.password}".encode()).decode()
        )
    return headers


def _read(request: Request, response: httpx2.Response, body: IO[bytes]) -> Answer:
    response.headers.encoding = "latin-1"  # so that validators go back byte for byte
    not_modified = response.status_code == 304 and bool(request.validators)
    if not (response.is_success or not_modified):
        raise _refusal(response)
    for chunk in () if not_modified else response.iter_bytes():
        if body.tell() + len(chunk) > request.max_bytes:
            size = request.max_bytes // limits.MEGABYTE
            raise WinnowError(codes.TOO_LARGE(size=size))
        body.write(chunk)
    return Answer("", "", not_modified, response.charset_encoding or "", response.headers)


def _refusal(response: httpx2.Response) -> StatusError:
    status, host = response.status_code, host_of(str(response.url))
    if status == 401:
        if "authorization" in response.request.headers:
            return LoginRequiredError(codes.LOGIN_REFUSED(host=host), status)
        return LoginRequiredError(codes.LOGIN_NEEDED(host=host), status)
    if status == 403:
        message = codes.FORBIDDEN(host=host)
    elif status == 404:
        message = codes.NOT_FOUND(host=host)
    elif status == 410:
        message = codes.GONE(host=host)
    elif status == 429:
        message = codes.TOO_MANY_REQUESTS(host=host)
    elif status >= 500:
        message = codes.SERVER_ERROR(host=host, status=status)
    else:
        message = codes.UNEXPECTED_STATUS(host=host, status=status)
    return StatusError(message, status, host, response.headers.get("retry-after", ""))


@contextlib.contextmanager
def _explained(url: str, cutoff: Cutoff) -> Iterator[None]:
    host = host_of(url)
    try:
        yield
    except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
        if not cutoff.is_cut:
            raise _failure(error, host) from None
    if cutoff.is_cut:
        seconds = int(limits.DOWNLOAD_SECONDS)
        raise WinnowError(codes.TOO_SLOW(host=host, seconds=seconds))


def _failure(error: BaseException, host: str) -> WinnowError:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if caused_by(ssl.SSLCertVerificationError):
        return WinnowError(codes.BAD_CERTIFICATE(host=host))
    if caused_by(socket.gaierror):
        return UnreachableError(codes.HOST_NOT_FOUND(host=host))
    if caused_by(httpx2.ProxyError):
        return UnreachableError(codes.PROXY_REFUSED(host=host))
    if caused_by(httpx2.ConnectError, httpx2.ConnectTimeout):
        if caused_by(ssl.SSLError):
            return UnreachableError(codes.NO_SECURE_CONNECTION(host=host))
        return UnreachableError(codes.NO_CONNECTION(host=host))
    if caused_by(httpx2.TimeoutException):
        return WinnowError(codes.SILENT(host=host))
    if caused_by(httpx2.DecodingError):
        return WinnowError(codes.DAMAGED_COMPRESSION(host=host))
    if caused_by(httpx2.InvalidURL, httpx2.LocalProtocolError, UnicodeError):
        return WinnowError(codes.BAD_ADDRESS(host=host))
    return WinnowError(codes.BROKE_OFF(host=host))
