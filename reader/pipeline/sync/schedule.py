"""When an account is synced."""

from reader.accounts.local.schedule import Due
from reader.model.accounts import Account
from reader.model.subscriptions import DAY

INTERVAL = 10 * 60  # a sync is a few requests, so it runs more often than feeds are polled
NEARLY = 60  # a job that runs every ten minutes starts a little less than ten minutes after its last sync did


def is_due(account: Account, now: int, when: Due) -> bool:
    if when is Due.ANY:
        return True
    is_recent = 0 <= now - account.last_attempt < INTERVAL - NEARLY * (when is Due.SOON)
    return not is_recent and not is_paused(account, now)


def is_paused(account: Account, now: int) -> bool:
    """Whether the server's request to be left alone still holds."""
    return now < account.paused_until <= now + DAY  # further off, the clock has been set back
