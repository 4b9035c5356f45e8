"""One poll of one feed: ask, skip what has not changed, parse the rest."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from tempfile import SpooledTemporaryFile
from typing import IO
from urllib.parse import urlsplit

from reader.accounts.local import schedule
from reader.accounts.local.parser_pool import Parsers
from reader.codes import feeds as codes
from reader.codes import web as web_codes
from reader.content.formats.errors import CutOffError, NotAFeedError
from reader.messages import WinnowError
from reader.model.fetching import Polled, PollState
from reader.model.subscriptions import Feed
from reader.web import limits, private
from reader.web.addresses import absolute, host_of, permitted_move
from reader.web.cancellation import Cancellation
from reader.web.client import Answer, Request, StatusError, UnreachableError, Web
from reader.web.credentials import get_password

_PORTAL_STATUS = 511
# What the login page of a hotel's network causes when it answers in place of every server.
_PORTAL_FAILURES = {code.name for code in (web_codes.BAD_CERTIFICATE, web_codes.PRIVATE_ADDRESS, web_codes.SILENT)}


@dataclass(frozen=True, slots=True)
class Attempt:
    """A poll's outcome as it seems alone, with what is needed to compare it with other polls."""

    feed: Feed
    before: PollState
    time: int
    polled: Polled
    answered: bool | None = None  # whether the feed's own server did; None if the poll does not show it
    redirect: str = ""  # the address that gave a feed, if it is not the one that was asked

    @property
    def is_local(self) -> bool:
        host = urlsplit(absolute(self.feed.url)).hostname or ""
        return self.polled.state.is_local or private.is_private_name(host)


class _HostPausedError(Exception):
    def __init__(self, host: str) -> None:
        self.host = host


class Polling:
    """What the polls of one refresh share. `poll` may run on many threads."""

    def __init__(self, web: Web, paused_hosts: Mapping[str, int], clock: Callable[[], int]) -> None:
        self._web = web
        self._paused_hosts = dict(paused_hosts)
        self._clock = clock
        self._parsers = Parsers()

    def close(self) -> None:
        self._parsers.close()

    def poll(
        self, feed: Feed, state: PollState, cancellation: Cancellation, on_downloaded: Callable[[], None]
    ) -> Attempt:
        """Never raises: a failure is an outcome too."""
        attempt = Attempt(feed, state, self._clock(), Polled(feed.id, state))
        try:
            # A large body waits for its parser on disk, so that many at once need little memory.
            with SpooledTemporaryFile(limits.MEGABYTE) as body:
                answer = self._web.download(self._request(feed, state), body, cancellation)
                on_downloaded()
                polled = self._read(attempt, answer, body)
            redirect = "" if answer.url == feed.url else answer.url
            return replace(attempt, polled=polled, answered=True, redirect=redirect)
        except _HostPausedError as pause:
            paused = replace(state, not_before=self._paused_hosts[pause.host])
            return replace(attempt, polled=Polled(feed.id, paused, error=web_codes.HOST_PAUSED(host=pause.host)))
        except StatusError as refusal:
            return replace(attempt, polled=self._refused(attempt, refusal), answered=refusal.status != _PORTAL_STATUS)
        except WinnowError as failure:
            return _failed(attempt, failure)
        except Exception as failure:
            if not cancellation.is_cancelled:
                logging.getLogger(__name__).info("Polling feed %d failed", feed.id, exc_info=True)
            cause = failure.strerror if isinstance(failure, OSError) else None
            return _failed(attempt, WinnowError(codes.UNREADABLE(cause=cause or type(failure).__name__)))

    def _request(self, feed: Feed, state: PollState) -> Request:
        password = get_password(feed.url, feed.username, feed.password_key) if feed.username else None
        return Request(
            feed.url,
            user_agent=feed.user_agent,
            username="" if password is None else feed.username,
            password=password or "",
            validators=schedule.validators(state, self._clock()),
            may_break_off=True,
            before_each_hop=self._respect_pause,
        )

    def _respect_pause(self, url: str) -> None:
        if self._paused_hosts.get(host_of(url), 0) > self._clock():
            raise _HostPausedError(host_of(url))

    def _read(self, attempt: Attempt, answer: Answer, body: IO[bytes]) -> Polled:
        feed, state = attempt.feed, attempt.before
        if answer.not_modified:
            state = schedule.after_not_modified(state, answer.headers, attempt.time)
            return Polled(feed.id, replace(state, is_local=answer.is_local, doubted_since=0))
        body.seek(0)
        digest = hashlib.sha256(answer.charset.encode())
        while chunk := body.read(limits.MEGABYTE):
            digest.update(chunk)
        unchanged = digest.digest() == state.body_hash
        parsed = None if unchanged else self._parsers.parse(body, answer.url, answer.charset, state.memo)
        state = schedule.after_body(state, answer.headers, attempt.time, digest.digest(), parsed)
        moved_to = permitted_move(feed.url, answer.moved_to, has_login=bool(feed.username))
        return Polled(feed.id, replace(state, is_local=answer.is_local), parsed, moved_to=moved_to)

    def _refused(self, attempt: Attempt, refusal: StatusError) -> Polled:
        gone = refusal.status == 410
        until = schedule.end_of_pause(refusal.status, refusal.retry_after, self._clock())
        if until:
            self._paused_hosts[refusal.host] = until
        return Polled(
            attempt.feed.id,
            schedule.after_failure(attempt.before, attempt.time, paused_until=until, gone=gone),
            error=codes.GONE() if gone else refusal.message,
            paused_host=(refusal.host, until) if until else None,
        )


def _failed(attempt: Attempt, failure: WinnowError) -> Attempt:
    feed, unreachable = attempt.feed, isinstance(failure, UnreachableError)
    state = schedule.after_failure(attempt.before, attempt.time, unreachable=unreachable)
    # Half an article must not replace a whole one, but a feed that was never whole has nothing to lose.
    remains = failure.remains if isinstance(failure, CutOffError) and not feed.last_success else None
    may_be_portal = isinstance(failure, NotAFeedError) or failure.message.code in _PORTAL_FAILURES
    answered = False if unreachable or may_be_portal else None
    return replace(attempt, polled=Polled(feed.id, state, remains, failure.message), answered=answered)
