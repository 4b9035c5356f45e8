"""Opening the library file, retention, and backups."""

from collections.abc import Sequence
from pathlib import Path

from reader.library import passwords
from reader.library.service import Service
from reader.messages import Message, WinnowError
from reader.model.changes import Change, Undo
from reader.model.subscriptions import DAY
from reader.storage import backups, catalog, removal, schema
from reader.storage.database import Database, damaged, using
from reader.storage.judge_queries import JudgeQueries
from reader.storage.locks import job_lock

FILE_NAME = "library.db"
UNDO_LASTS = 7 * DAY
# Purging commits this many groups at a time, so that other writers get their turn.
PURGE_BATCH = 1000


def open_database(directory: Path, now: int) -> Database:
    path, scripts = directory / FILE_NAME, schema.migrations()
    with using(directory):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        if schema.version_of(path, len(scripts)) < len(scripts):
            with job_lock(directory, "judge"):
                version = schema.version_of(path, len(scripts))  # another process may have migrated it meanwhile
                if not version and path.exists() and backups.listed(path):  # emptied, and not to be started anew
                    raise damaged(path)
                if 0 < version < len(scripts):
                    backups.make(path, f"before-format-{len(scripts)}", now)
                schema.migrate(path, version, scripts)
    return Database(path)


def list_backups(directory: Path) -> list[Path]:
    """Newest first."""
    return backups.listed(directory / FILE_NAME)


def restore_backup(directory: Path, backup: Path | None, now: int) -> Path:
    """Works on a library too damaged to open. Without a file, takes the newest daily backup."""
    backup = backup or next(iter(backups.listed(directory / FILE_NAME, "daily")), None)
    if backup is None:
        raise WinnowError(Message("There is no backup in {path}.", path=str(directory)))
    with using(directory):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with job_lock(directory, "refresh"), job_lock(directory, "judge"):
            backups.restore(directory / FILE_NAME, backup, now)
    open_database(directory, now)  # an older format is migrated
    return backup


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
