"""What follows a refresh: the daily backup, retention, and deleting what can no longer be undone."""

from reader.library import passwords
from reader.library.service import Service
from reader.model.changes import NO_CHANGE, Change
from reader.model.stories import LONGEST, TERMS_NAME
from reader.model.subscriptions import DAY
from reader.storage import backups, catalog, features, purging, removal
from reader.storage.database import using
from reader.storage.locks import job_lock

# Nothing is deleted sooner than this after the action that allowed it.
UNDO_LASTS = 7 * DAY
# A clock that has moved further since the last upkeep may be wrong, so deleting waits as it does after an action.
DOUBTFUL_CLOCK_JUMP = 180 * DAY
# Purging commits this many articles at a time, so that other writers get their turn.
PURGE_BATCH = 10_000
# Purging a larger share of the library rebuilds its tables and search index from the rest, which is then quicker.
REBUILDS_ABOVE = 0.6

_LAST_UPKEEP = "last_upkeep"
_CLOCK_JUMPED = "clock_jumped"
_RETENTION_SHORTENED = "retention_shortened"


def note_retention(old_days: int, new_days: int, now: int) -> None:
    """Put off a shorter retention for a week, so that a slip loses nothing. Call it in the same transaction."""
    if new_days and (new_days < old_days or not old_days):
        catalog.store_value(_RETENTION_SHORTENED, now)


class Upkeep(Service):
    """The chores that end a refresh."""

    def back_up(self) -> None:
        """Make the day's backup, unless there is one."""
        with using(self._directory), job_lock(self._directory, "backup"):
            backups.make_daily(self._db.path, self._clock())

    def tidy(self) -> Change:
        """Make the day's backup, delete what is due, and give unused space back."""
        self.back_up()
        now = self._clock()
        before = now - UNDO_LASTS
        with self._db.reading():
            is_daily_round = _seconds_from(_LAST_UPKEEP, now) > DAY
            may_be_due = removal.any_removed_before(before) or purging.has_retention() or is_daily_round
        if not (may_be_due and self._trusts_clock(now)):
            return NO_CHANGE
        with self._db.writing():
            logins = removal.end_undo(before)
        passwords.forget(self._directory, map(passwords.Login._make, logins))
        with self._db.reading():
            feed_ids = removal.feeds_no_longer_kept(before)
        if feed_ids:
            self._restructure(lambda _: None, leaving=feed_ids)
        purged = self._purge(now)
        with self._db.writing():
            features.discard(TERMS_NAME, now - 2 * LONGEST)
            removal.delete_empty_feeds()
        purging.shrink(self._db.path)
        return Change() if feed_ids or purged else NO_CHANGE

    def _trusts_clock(self, now: int) -> bool:
        """Whether the clock has been steady for long enough to delete by it."""
        with self._db.writing():
            jump = _seconds_from(_LAST_UPKEEP, now)
            if DOUBTFUL_CLOCK_JUMP < jump != now:
                catalog.store_value(_CLOCK_JUMPED, now)
            if jump > DAY:  # no oftener, since an open window reads everything again after a write
                catalog.store_value(_LAST_UPKEEP, now)
            return not _is_recent(_CLOCK_JUMPED, now)

    def _purge(self, now: int) -> bool:
        """Delete the articles that are due. Returns whether any has gone."""
        has_purged = False
        with job_lock(self._directory, "judge"), purging.deleting_in_bulk(self._db):
            with self._db.reading():
                candidates = _purgeable(now).candidates()
                are_most = bool(candidates) and len(candidates) >= REBUILDS_ABOVE * purging.article_count()
            purge, batch = (purging.purge_most, len(candidates)) if are_most else (purging.purge, PURGE_BATCH)
            for start in range(0, len(candidates), batch):
                with self._db.writing():
                    if ids := _purgeable(now).with_their_copies(candidates[start : start + batch]):
                        purge(ids)
                        has_purged = True
            with self._db.writing():
                purging.repair_index()
        return has_purged


def _seconds_from(event: str, now: int) -> int:
    """In either direction, since a clock may have been set back."""
    return int(abs(now - catalog.stored_value(event, 0)))


def _is_recent(event: str, now: int) -> bool:
    return _seconds_from(event, now) <= UNDO_LASTS


def _purgeable(now: int) -> purging.Purgeable:
    return purging.Purgeable(now, now - UNDO_LASTS, applies_retention=not _is_recent(_RETENTION_SHORTENED, now))
