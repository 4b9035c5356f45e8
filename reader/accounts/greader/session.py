"""A login on a server: requests that carry its token, to that origin only."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from threading import Lock
from typing import TypeVar
from urllib.parse import urlencode, urlsplit

from reader.codes import sync as codes
from reader.codes.web import CANCELLED
from reader.messages import Message, WinnowError
from reader.model.accounts import Account, ServerKind
from reader.web import limits
from reader.web.addresses import host_of
from reader.web.cancellation import Cancellation
from reader.web.client import LoginRequiredError, Request, Web

T = TypeVar("T")
Fields = Sequence[tuple[str, str]]

ANSWER_BYTES = 256 * limits.MEGABYTE
ANSWER_SECONDS = 300.0

_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")
_AUTH_LINE = re.compile(rb"^Auth=([!-~]+)\s*$", re.M)
_TOKEN = re.compile(rb"[!-;=?-~]{1,1000}")


class Session:
    """Safe to share between threads. The token is kept in memory only, so that no file or backup holds one."""

    def __init__(self, web: Web, account: Account, password: str) -> None:
        self.account = account
        self.host = host_of(account.url)
        self._web = web
        self._password = password
        self._logging_in = Lock()
        self._token = ""
        self._edit_token = ""
        self._under_way: set[Cancellation] = set()
        self._is_cancelled = False

    def cancel(self) -> None:
        """From any thread: end the requests under way, and refuse further ones."""
        self._is_cancelled = True
        for cancellation in self._under_way.copy():
            cancellation.cancel()

    def get(self, path: str, query: Fields = ()) -> bytes:
        return self._call(path, query, None)

    def post(self, path: str, fields: Fields) -> bytes:
        return self._call(path, (), fields)

    def read(self, reader: Callable[[bytes], T], answer: bytes) -> T:
        """What a function of `answers` makes of an answer, or an error that says what came instead."""
        try:
            return reader(answer)
        except ValueError as error:
            raise self.unexpected(answer) from error

    def unexpected(self, answer: bytes) -> WinnowError:
        is_page = answer.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
        return WinnowError((codes.WEB_PAGE if is_page else codes.NOT_UNDERSTOOD)(host=self.host))

    def token(self, refused: str = "") -> str:
        """The token that the password is traded for: the one in hand, unless that is the one `refused`."""
        with self._logging_in:
            if self._token in ("", refused):
                self._token, self._edit_token = self._log_in(), ""
            return self._token

    def edit_token(self, token: str) -> str:
        """The second token, which each POST carries."""
        if self.account.kind is ServerKind.MINIFLUX:
            return token  # it would answer with the same one
        if not self._edit_token:
            answer = self._send_with(token, "token", (), None).strip()
            if not _TOKEN.fullmatch(answer):
                raise self.unexpected(answer)
            self._edit_token = answer.decode()
        return self._edit_token

    def _log_in(self) -> str:
        login = [("Email", self.account.username), ("Passwd", self._password)]
        try:
            answer = self._send(f"{self.account.url}/accounts/ClientLogin", {}, login)
        except LoginRequiredError as error:
            raise _reworded(error, codes.LOGIN_REFUSED(host=self.host)) from error
        if not (line := _AUTH_LINE.search(answer)):
            raise self.unexpected(answer)
        return line[1].decode()

    def _call(self, path: str, query: Fields, fields: Fields | None) -> bytes:
        """A request refused with 401 was not carried out, so it is safe to log in again and repeat it."""
        token = self.token()
        with suppress(LoginRequiredError):
            return self._send_with(token, path, query, fields)
        token = self.token(refused=token)
        try:
            return self._send_with(token, path, query, fields)
        except LoginRequiredError as error:
            raise _reworded(error, codes.TOKEN_REFUSED(host=self.host)) from error

    def _send_with(self, token: str, path: str, query: Fields, fields: Fields | None) -> bytes:
        url = f"{self.account.url}/reader/api/0/{path}?{urlencode([('output', 'json'), *query])}"
        if fields is not None:
            fields = [("T", self.edit_token(token)), *fields]  # FreshRSS ignores what follows 1,000 fields
        return self._send(url, {"Authorization": f"GoogleLogin auth={token}"}, fields)

    def _send(self, url: str, headers: dict[str, str], fields: Fields | None) -> bytes:
        if urlsplit(url).hostname in _THIS_COMPUTER:  # compressing is more than half of Miniflux's work
            headers = headers | {"Accept-Encoding": "identity"}
        if fields is not None:
            headers = headers | {"Content-Type": "application/x-www-form-urlencoded"}
        request = Request(
            url,
            accept="application/json, text/plain",
            max_bytes=ANSWER_BYTES,
            method="GET" if fields is None else "POST",
            body=urlencode(fields or ()).encode(),
            headers=headers,
            same_origin=True,
            max_seconds=ANSWER_SECONDS,
        )
        cancellation = Cancellation()
        self._under_way.add(cancellation)
        try:
            if self._is_cancelled:
                raise WinnowError(CANCELLED())
            return self._web.get(request, cancellation)[1]
        finally:
            self._under_way.remove(cancellation)


def _reworded(error: LoginRequiredError, message: Message) -> LoginRequiredError:
    reworded = LoginRequiredError(message)
    reworded.status = error.status
    return reworded
