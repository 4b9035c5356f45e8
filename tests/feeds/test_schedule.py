from email.utils import formatdate

import pytest

from reader.accounts.local import schedule
from reader.model.fetching import ParsedFeed, PollState
from reader.model.subscriptions import DAY, HOUR

NOW = 1_700_000_000


@pytest.mark.parametrize(
    ("headers", "ttl", "wait"),
    [
        ({}, 60, HOUR),
        ({}, 3 * HOUR, 3 * HOUR),
        ({}, 30 * DAY, DAY),
        ({"cache-control": "public, s-max-age=5, max-age=9000", "age": "1000"}, 0, 8000),
        ({"cache-control": "no-cache, max-age=9000"}, 0, HOUR),
        ({"expires": formatdate(NOW), "date": formatdate(NOW - 9000)}, 0, 9000),
        ({"expires": "-1"}, 0, HOUR),
    ],
)
def test_hints_lengthen_the_interval_up_to_a_day(headers, ttl, wait):
    state = schedule.after_body(PollState(), headers, NOW, b"hash", ParsedFeed("", "", "", (), ttl))
    assert schedule.next_due(state, HOUR) == NOW + wait


def test_a_failure_keeps_what_the_last_success_left():
    failed = schedule.after_failure(PollState(etag="e", body_hash=b"h", memo=b"m", failures=500), NOW)
    assert (failed.etag, failed.body_hash, failed.memo) == ("e", b"h", b"m")
    assert schedule.next_due(failed, HOUR) == NOW + 6 * HOUR


@pytest.mark.parametrize(
    ("status", "retry_after", "until"),
    [(429, "", NOW + 900), (503, "", 0), (500, "60", 0), (503, "9" * 30, NOW + DAY), (429, formatdate(NOW - 5), 0)],
)
def test_pauses(status, retry_after, until):
    assert schedule.end_of_pause(status, retry_after, NOW) == until
