"""When a feed is polled, and what each poll leaves for the next. Pure: the time is passed in."""

import re
from collections.abc import Mapping
from dataclasses import replace

from reader.codes import web as codes
from reader.content.dates import read_date
from reader.messages import Message
from reader.model.fetching import ParsedFeed, PollState
from reader.model.subscriptions import DAY, HOUR

LONGEST_WAIT = DAY  # whatever a server asks for
FIRST_BACK_OFF = HOUR // 4
LONGEST_BACK_OFF = 6 * HOUR
VALIDATORS_LAST = 7 * DAY  # some servers say "not modified" for ever

_MAX_AGE = re.compile(r'(?<![\w-])max-age="?([0-9]{1,12})', re.I)
_SECONDS = re.compile("[0-9]{1,100}")


def next_due(state: PollState, interval: int) -> int | None:
    return None if state.gone else max(state.last_poll + interval, state.not_before)


def validators(state: PollState, now: int) -> dict[str, str]:
    """The headers of a conditional request."""
    if now - state.last_full_fetch >= VALIDATORS_LAST:
        return {}
    headers = {"If-None-Match": state.etag, "If-Modified-Since": state.last_modified}
    return {name: value for name, value in headers.items() if value}


def after_not_modified(state: PollState, headers: Mapping[str, str], now: int) -> PollState:
    return replace(
        state,
        etag=headers.get("etag", state.etag),
        last_modified=headers.get("last-modified", state.last_modified),
        last_poll=now,
        not_before=now + min(max(state.ttl, _freshness(headers, now)), LONGEST_WAIT),
        failures=0,
        gone=False,
    )


def after_body(
    state: PollState, headers: Mapping[str, str], now: int, body_hash: bytes, parsed: ParsedFeed | None
) -> PollState:
    """`parsed` is None for the same body as last time."""
    memo, ttl = (parsed.memo, parsed.ttl) if parsed else (state.memo, state.ttl)
    return after_not_modified(PollState(last_full_fetch=now, body_hash=body_hash, memo=memo, ttl=ttl), headers, now)


def after_failure(state: PollState, now: int, *, paused_until: int = 0, gone: bool = False) -> PollState:
    back_off = min(FIRST_BACK_OFF << min(state.failures, 16), LONGEST_BACK_OFF)
    return replace(
        state, last_poll=now, not_before=paused_until or now + back_off, failures=state.failures + 1, gone=gone
    )


def end_of_pause(status: int, retry_after: str, now: int) -> int:
    """Until when an answer asks us to leave its host alone, or 0."""
    if status not in (429, 503):
        return 0
    until = now + int(retry_after) if _SECONDS.fullmatch(retry_after) else read_date(retry_after)
    if until is None:
        return now + FIRST_BACK_OFF if status == 429 else 0
    return min(until, now + LONGEST_WAIT) if until > now else 0


def host_is_paused(host: str) -> Message:
    return codes.HOST_PAUSED(host=host)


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
