"""Listing and restoring backups. Neither needs an open library, since that may be the damaged one."""

import shutil
from contextlib import nullcontext
from pathlib import Path

from reader.library.data_folder import FILE_NAME, keep_private
from reader.library.service import Service
from reader.messages import Message, WinnowError
from reader.storage import backups, private_files, restoring
from reader.storage.backups import BEFORE_RESTORE, DAILY, Backup
from reader.storage.database import Database, using
from reader.storage.locks import job_lock

__all__ = ["BEFORE_RESTORE", "DAILY", "Backup", "Backups", "list_backups", "restore_backup", "start_anew"]


def list_backups(directory: Path, now: int) -> list[Backup]:
    """The backups, newest first."""
    return backups.listed(directory / FILE_NAME, now)


def restore_backup(directory: Path, backup: Path | None, now: int, open_db: Database | None = None) -> Path:
    """Go back to a backup, by default the newest daily one. Returns the file that was used."""
    backup = backup or _default_backup(directory, now)
    with using(directory):
        private_files.make_folder(directory)
        with (
            job_lock(directory, "refresh"),
            job_lock(directory, "judge"),
            job_lock(directory, "backup"),
            open_db.closed() if open_db else nullcontext(),
        ):
            restoring.restore(directory / FILE_NAME, backup, now)
    shutil.rmtree(directory / "cache" / "icons", ignore_errors=True)  # they go by feed ids, which will be used again
    keep_private(directory)
    return backup


def start_anew(directory: Path, now: int) -> Path:
    """Make room for an empty library. Returns the folder to which the old one and its backups were moved."""
    with using(directory), job_lock(directory, "backup"):
        shutil.rmtree(directory / "cache" / "icons", ignore_errors=True)
        return restoring.move_away(directory / FILE_NAME, now)


def _default_backup(directory: Path, now: int) -> Path:
    found = list_backups(directory, now)
    if not found:
        raise WinnowError(Message("There is no backup in {path}.", path=str(directory)))
    return next((backup for backup in found if backup.kind == DAILY), found[0]).path


class Backups(Service):
    """Restoring a backup while the library is open."""

    def restore(self, backup: Path) -> Path:
        """Restore under the open library. Its connections close meanwhile, as Windows cannot move an open file."""
        return restore_backup(self._directory, backup, self._clock(), self._db)
