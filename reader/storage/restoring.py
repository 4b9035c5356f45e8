"""Going back to a backup. It is prepared beside the library, which it then replaces in one step."""

import os
from pathlib import Path

from reader.messages import Message, WinnowError
from reader.model.failures import DamagedLibraryError
from reader.storage import backups, catalog, outbox, schema
from reader.storage.database import Database


def restore(library: Path, backup: Path, now: int) -> None:
    """Replace a library with a backup. What the backup replaces is kept among the backups."""
    version = _checked_version(library, backup)
    try:
        is_sound = schema.version_of(library, thorough=True) > 0
    except DamagedLibraryError:
        is_sound = False
    prepared = library.with_name("restoring.db")
    try:
        backups.discard(prepared)
        backups.copy(backup, prepared, keep_log=True)
        schema.migrate(prepared, version, schema.migrations())
        _begin_generation(prepared)
        if is_sound:
            backups.make(library, backups.BEFORE_RESTORE, now)
            backups.copy(prepared, library, keep_log=True)  # SQLite tells other programs' connections
        else:
            _set_aside(library, now)
            prepared.replace(library)
    finally:
        backups.discard(prepared)


def move_away(library: Path, now: int) -> Path:
    """Move a library and its backups to a folder of their own, where a new library's backups do not push them out."""
    _set_aside(library, now)
    folder = backups.folder_of(library)
    return folder.rename(folder.with_name(f"{folder.name}-until-{backups.stamp(now)}"))


def _checked_version(library: Path, backup: Path) -> int:
    name = str(backup)
    if backup.is_dir():
        raise WinnowError(Message("{path} is a folder; name one backup file.", path=name))
    try:
        backup.open("rb").close()
    except OSError as error:
        raise WinnowError(Message("{path} cannot be read: {cause}.", path=name, cause=error.strerror or "")) from error
    if library.exists() and backup.samefile(library):
        raise WinnowError(Message("{path} is the library itself, not a backup of it.", path=name))
    try:
        version = schema.version_of(backup, thorough=True)
    except DamagedLibraryError as error:
        raise WinnowError(Message("{path} is damaged or is no backup, so nothing was restored.", path=name)) from error
    if not version:
        raise WinnowError(Message("{path} is not a Winnow library.", path=name))
    return version


def _begin_generation(path: Path) -> None:
    """Tell whoever holds ids from before the restore that they no longer apply."""
    db = Database(path)
    try:
        with db.writing():
            catalog.store_value(catalog.GENERATION, int.from_bytes(os.urandom(6)))
            outbox.forget_all()  # marks that waited to be sent then would undo later ones on the server
    finally:
        db.close()


def _set_aside(library: Path, now: int) -> None:
    aside = backups.free_name(library, "damaged", now, ".bad")
    for path, target in zip(backups.files_of(library), backups.files_of(aside), strict=True):
        if path.exists():
            path.replace(target)
