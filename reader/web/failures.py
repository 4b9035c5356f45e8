"""The ways in which a request fails, each with the sentence that names its cause."""

import socket
import ssl
import zlib
from collections.abc import Mapping

import httpcore2
import httpx2

from reader.codes import web as codes
from reader.messages import Message, WinnowError
from reader.web.addresses import host_of
from reader.web.streams import PrivateAddressError

# What sending a request and reading its answer can raise.
TRANSFER_ERRORS = (
    httpcore2.NetworkError,
    httpcore2.TimeoutException,
    httpcore2.ProtocolError,
    httpcore2.ProxyError,
    httpx2.InvalidURL,
    PrivateAddressError,
    UnicodeError,
    EOFError,
    zlib.error,
)


class UnreachableError(WinnowError):
    """No server answered."""


class StatusError(WinnowError):
    """A server answered, but not with what was asked for."""

    status = 0
    host = ""
    headers: Mapping[str, str] = {}
    body = b""  # its beginning

    @property
    def retry_after(self) -> str:
        return self.headers.get("retry-after", "")


class LoginRequiredError(StatusError):
    """The address needs a user name and password, or other ones."""


def status_error(response: httpx2.Response, body: bytes) -> StatusError:
    status, host = response.status_code, host_of(str(response.url))
    if status == 401:
        code = codes.LOGIN_REFUSED if "authorization" in response.request.headers else codes.LOGIN_NEEDED
        error: StatusError = LoginRequiredError(code(host=host))
    else:
        error = StatusError(_status_message(status, host))
    error.status, error.host, error.headers, error.body = status, host, dict(response.headers), body
    return error


def _status_message(status: int, host: str) -> Message:
    known = {403: codes.FORBIDDEN, 404: codes.NOT_FOUND, 410: codes.GONE, 429: codes.TOO_MANY_REQUESTS}
    if status in known:
        return known[status](host=host)
    return (codes.SERVER_ERROR if status >= 500 else codes.UNEXPECTED_STATUS)(host=host, status=status)


def transfer_error(error: BaseException, host: str) -> WinnowError:
    """The sentence for one of TRANSFER_ERRORS."""
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if isinstance(error, PrivateAddressError):
        return WinnowError(codes.PRIVATE_ADDRESS(host=host))
    if isinstance(error, httpcore2.ProxyError):
        return UnreachableError(codes.PROXY_REFUSED(host=host))
    if isinstance(error, httpcore2.ConnectError | httpcore2.ConnectTimeout):
        if caused_by(ssl.SSLCertVerificationError):
            return WinnowError(codes.BAD_CERTIFICATE(host=host))
        if caused_by(socket.gaierror):
            return UnreachableError(codes.HOST_NOT_FOUND(host=host))
        code = codes.NO_SECURE_CONNECTION if caused_by(ssl.SSLError) else codes.NO_CONNECTION
        return UnreachableError(code(host=host))
    if isinstance(error, httpcore2.TimeoutException):
        return WinnowError(codes.SILENT(host=host))
    if isinstance(error, zlib.error):
        return WinnowError(codes.DAMAGED_COMPRESSION(host=host))
    if isinstance(error, httpx2.InvalidURL | httpcore2.LocalProtocolError | UnicodeError):
        return WinnowError(codes.BAD_ADDRESS(host=host))
    return WinnowError(codes.BROKE_OFF(host=host))
