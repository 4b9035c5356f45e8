"""Opening the library in a data folder: creating it, migrating it, and keeping its files private."""

from collections.abc import Callable
from pathlib import Path

from reader.messages import Message, WinnowError
from reader.model.failures import DamagedLibraryError
from reader.storage import backups, private_files, schema
from reader.storage.database import Database, damaged, using
from reader.storage.locks import job_lock

FILE_NAME = "library.db"
# The folder itself may be one that the user shares, so only Winnow's own entries are restricted.
_OWN_ENTRIES = ("library.db*", "backups*", "backups/*", "cache", "window.ini", "winnow.log*")


def open_database(directory: Path, now: int, on_progress: Callable[[float], None]) -> Database:
    """Open a data folder's library, creating or migrating it if needed.

    `on_progress` hears the share that is done, if the library has an older format.
    """
    path = directory / FILE_NAME
    with using(directory):
        if directory.exists() and not directory.is_dir():
            raise WinnowError(Message("{path} is a file; name the folder that holds the library.", path=str(directory)))
        private_files.make_folder(directory)
        if schema.version_of(path) < schema.newest_format():
            with job_lock(directory, "judge"):
                _create_or_migrate(path, now, on_progress)
    keep_private(directory)
    return Database(path)


def keep_private(directory: Path) -> None:
    for pattern in _OWN_ENTRIES:
        for path in directory.glob(pattern):
            private_files.restrict(path)


def private_file(path: Path) -> Path:
    """Create a file of the data folder that only its owner can read, for code that would give it wider rights."""
    with using(path.parent):
        private_files.make_folder(path.parent)
        return private_files.make_file(path)


def _create_or_migrate(path: Path, now: int, on_progress: Callable[[float], None]) -> None:
    formats = schema.migrations()
    version = schema.version_of(path)  # another process may have migrated it meanwhile
    if version == 0:
        if backups.listed(path, now):  # the daily backups of a new library would push these out
            raise damaged(path) if path.exists() else _missing(path)
        schema.migrate(private_files.make_file(path), version, formats)
    elif version < len(formats):
        backing_up = backups.made_meanwhile(path, f"before-format-{len(formats)}", now)
        schema.migrate(path, version, formats, on_progress, backing_up)


def _missing(path: Path) -> DamagedLibraryError:
    return DamagedLibraryError(
        Message(
            "{path} is missing, but it has backups; “winnow restore” brings one back, or move {folder} away to start anew.",  # noqa: E501
            path=str(path),
            folder=str(backups.folder_of(path)),
        )
    )
