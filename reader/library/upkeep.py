"""Opening the library file, retention, and backups."""

from collections.abc import Sequence

from reader.library import passwords
from reader.library.service import Service
from reader.model.changes import Change, Undo
from reader.model.subscriptions import DAY
from reader.storage import backups, catalog, removal
from reader.storage.database import using
from reader.storage.judge_queries import JudgeQueries
from reader.storage.locks import job_lock

UNDO_LASTS = 7 * DAY
# Purging commits this many groups at a time, so that other writers get their turn.
PURGE_BATCH = 1000


class Upkeep(Service):
    def tidy(self) -> Change:
        """Make the daily backup, apply retention, and delete for good what is past undo."""
        now = self._clock()
        with using(self._directory), job_lock(self._directory, "backup"):
            backups.make_daily(self._db.path, now)
        with job_lock(self._directory, "judge"):
            with self._db.writing():
                if feed_ids := removal.no_longer_kept(self._db):
                    removal.drop_articles(self._db, feed_ids)
                    self._reviewed(JudgeQueries(self._db).hidings_touching(feed_ids), Undo())
            with self._db.reading():
                expired = removal.expired_groups(self._db, catalog.settings().retention_days, now)
                abandoned = removal.abandoned_articles(self._db, now - UNDO_LASTS)
            self._purge([*expired, *([id] for id in abandoned)])
            with self._db.writing():
                logins = removal.forget(self._db, now - UNDO_LASTS)
        passwords.forget(self._directory, map(passwords.Login._make, logins))
        return Change()

    def _purge(self, groups: Sequence[list[int]]) -> None:
        for start in range(0, len(groups), PURGE_BATCH):
            with self._db.writing():
                removal.purge(self._db, removal.unchanged(self._db, groups[start : start + PURGE_BATCH]))
