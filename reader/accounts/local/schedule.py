"""When a feed is polled, and what each poll leaves for the next. Pure: the time is passed in."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from enum import Enum, auto

from reader.content.dates import read_date
from reader.model.fetching import ParsedFeed, PollState
from reader.model.subscriptions import DAY, HOUR, Feed
from reader.web.addresses import host_of

LONGEST_WAIT = DAY  # whatever a server asks for
FIRST_BACK_OFF = HOUR // 4
LONGEST_BACK_OFF = 6 * HOUR
LONGEST_BACK_OFF_UNREACHED = HOUR  # an attempt that reaches no server burdens none
OFFLINE_RETRY = 5 * 60
MOST_EARLY = 5 * 60
VALIDATORS_LAST = 7 * DAY  # some servers say "not modified" for ever

_MAX_AGE = re.compile(r'(?<![\w-])max-age="?([0-9]{1,12})', re.I)
_SECONDS = re.compile("[0-9]{1,100}")


class Due(Enum):
    """Which feeds a refresh takes."""

    ANY = auto()
    NOW = auto()
    SOON = auto()  # also the nearly due: an hourly job starts a little less than an hour after its last polls ended


def due_feeds(
    feeds: Iterable[Feed],
    states: Mapping[int, PollState],
    usual_interval: int,
    paused_hosts: Container[str],
    now: int,
    when: Due,
) -> list[int]:
    """The feeds to poll, which are never those that are paused or gone."""

    def is_due(feed: Feed) -> bool:
        state = states[feed.id]
        due = next_due(state, feed.interval or usual_interval)
        if due is None or when is Due.ANY:
            return due is not None
        if paused_hosts and host_of(feed.url) in paused_hosts:
            return False
        if state.last_poll > now or state.not_before > now + LONGEST_WAIT:  # the clock was ahead at the last poll
            return True
        early = min((due - state.last_poll) // 10, MOST_EARLY) if when is Due.SOON else 0
        return due - early <= now

    return [feed.id for feed in feeds if not feed.paused and is_due(feed)]


def next_due(state: PollState, interval: int) -> int | None:
    if state.gone:
        return None
    is_offline = state.unreachable and not state.failures
    return state.not_before if is_offline else max(state.last_poll + interval, state.not_before)


def validators(state: PollState, now: int) -> dict[str, str]:
    """The headers of a conditional request."""
    if not 0 <= now - state.last_full_fetch < VALIDATORS_LAST:
        return {}
    headers = {"If-None-Match": state.etag, "If-Modified-Since": state.last_modified}
    return {name: value for name, value in headers.items() if value}


def after_answer(state: PollState, now: int) -> PollState:
    """The server is well, but nothing is kept of what it sent."""
    return replace(state, last_poll=now, not_before=now, failures=0, gone=False, unreachable=False)


def after_not_modified(state: PollState, headers: Mapping[str, str], now: int) -> PollState:
    return replace(
        after_answer(state, now),
        etag=headers.get("etag", state.etag),
        last_modified=headers.get("last-modified", state.last_modified),
        not_before=now + min(max(state.ttl, _freshness(headers, now)), LONGEST_WAIT),
    )


def after_body(
    state: PollState, headers: Mapping[str, str], now: int, body_hash: bytes, parsed: ParsedFeed | None
) -> PollState:
    """`parsed` is None for the same body as last time."""
    memo, ttl = (parsed.memo, parsed.ttl) if parsed else (state.memo, state.ttl)
    return after_not_modified(PollState(last_full_fetch=now, body_hash=body_hash, memo=memo, ttl=ttl), headers, now)


def after_failure(
    state: PollState, now: int, *, paused_until: int = 0, gone: bool = False, unreachable: bool = False
) -> PollState:
    longest = LONGEST_BACK_OFF_UNREACHED if unreachable else LONGEST_BACK_OFF
    not_before = paused_until or now + min(FIRST_BACK_OFF << min(state.failures, 16), longest)
    return replace(
        state, last_poll=now, not_before=not_before, failures=state.failures + 1, gone=gone, unreachable=unreachable
    )


def while_offline(state: PollState, now: int) -> PollState:
    """The network failed, not the server, so a healthy feed is tried again soon, whatever its interval."""
    return replace(state, last_poll=now, not_before=now + OFFLINE_RETRY, unreachable=True)


def end_of_pause(status: int, retry_after: str, now: int) -> int:
    """Until when an answer asks us to leave its host alone, or 0."""
    if status not in (429, 503):
        return 0
    until = now + int(retry_after) if _SECONDS.fullmatch(retry_after) else read_date(retry_after)
    if until is None:
        return now + FIRST_BACK_OFF if status == 429 else 0
    return min(until, now + LONGEST_WAIT) if until > now else 0


def _freshness(headers: Mapping[str, str], now: int) -> int:
    """For how many more seconds the server calls its answer current."""
    control = headers.get("cache-control", "").lower()
    if "no-cache" in control or "no-store" in control:
        return 0
    if max_age := _MAX_AGE.search(control):
        age = headers.get("age", "")
        return int(max_age[1]) - (int(age) if _SECONDS.fullmatch(age) else 0)
    expires = read_date(headers.get("expires", ""))
    return expires - (read_date(headers.get("date", "")) or now) if expires else 0
