"""One poll of one feed: ask, skip what has not changed, parse the rest."""

import hashlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from tempfile import SpooledTemporaryFile
from typing import IO

from reader.accounts.local import schedule
from reader.accounts.local.parser_pool import Parsers
from reader.codes import feeds as codes
from reader.content.formats.errors import CutOffError
from reader.messages import WinnowError
from reader.model.fetching import Polled, PollState
from reader.model.subscriptions import Feed
from reader.web import limits
from reader.web.addresses import host_of
from reader.web.client import Answer, Request, StatusError, Web
from reader.web.credentials import get_password
from reader.web.cutoff import Cutoff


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

    def poll(self, feed: Feed, state: PollState, cutoff: Cutoff, on_downloaded: Callable[[], None]) -> Polled:
        """Never raises: a failure is an outcome too."""
        try:
            # A large body waits for its parser on disk, so that many at once need little memory.
            with SpooledTemporaryFile(limits.MEGABYTE) as body:
                answer = self._web.download(self._request(feed, state), body, cutoff)
                on_downloaded()
                return self._answered(feed, state, answer, body)
        except _HostPausedError as pause:
            until = self._paused_hosts[pause.host]
            error = schedule.host_is_paused(pause.host)
            return Polled(feed.id, replace(state, not_before=until), error=error)
        except StatusError as refusal:
            return self._refused(feed, state, refusal)
        except CutOffError as failure:
            # Half an article must not replace a whole one, but a feed that was never whole has nothing to lose.
            remains = None if feed.last_success else failure.remains
            return Polled(feed.id, schedule.after_failure(state, self._clock()), remains, failure.message)
        except WinnowError as failure:
            error = failure.message
        except Exception as failure:
            if not cutoff.is_cut:
                logging.getLogger(__name__).info("Polling feed %d failed", feed.id, exc_info=True)
            cause = failure.strerror if isinstance(failure, OSError) else None
            error = codes.UNREADABLE(cause=cause or type(failure).__name__)
        return Polled(feed.id, schedule.after_failure(state, self._clock()), error=error)

    def _request(self, feed: Feed, state: PollState) -> Request:
        password = get_password(feed.url, feed.username, feed.password_key) if feed.username else None
        return Request(
            feed.url,
            user_agent=feed.user_agent,
            username="" if password is None else feed.username,
            password=password or "",
            validators=schedule.validators(state, self._clock()),
            before_each_hop=self._respect_pause,
        )

    def _respect_pause(self, url: str) -> None:
        if self._paused_hosts.get(host_of(url), 0) > self._clock():
            raise _HostPausedError(host_of(url))

    def _answered(self, feed: Feed, state: PollState, answer: Answer, body: IO[bytes]) -> Polled:
        if answer.not_modified:
            return Polled(feed.id, schedule.after_not_modified(state, answer.headers, self._clock()))
        body.seek(0)
        digest = hashlib.sha256(answer.charset.encode())
        while chunk := body.read(limits.MEGABYTE):
            digest.update(chunk)
        unchanged = digest.digest() == state.body_hash
        parsed = None if unchanged else self._parsers.parse(body, answer.url, answer.charset, state.memo)
        state = schedule.after_body(state, answer.headers, self._clock(), digest.digest(), parsed)
        return Polled(feed.id, state, parsed, moved_to="" if answer.moved_to == feed.url else answer.moved_to)

    def _refused(self, feed: Feed, state: PollState, refusal: StatusError) -> Polled:
        now, gone = self._clock(), refusal.status == 410
        until = schedule.end_of_pause(refusal.status, refusal.retry_after, now)
        if until:
            self._paused_hosts[refusal.host] = until
        stopped = codes.GONE()
        return Polled(
            feed.id,
            schedule.after_failure(state, now, paused_until=until, gone=gone),
            error=stopped if gone else refusal.message,
            paused_host=(refusal.host, until) if until else None,
        )
