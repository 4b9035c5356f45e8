"""Files that only their owner can read, whatever the folder around them allows."""

import stat
from contextlib import suppress
from pathlib import Path


def make_folder(path: Path) -> Path:
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def make_file(path: Path) -> Path:
    """Create an empty file, unless it exists. SQLite gives a database's log the mode of the database."""
    if not path.exists():
        path.touch(mode=0o600)
    return path


def restrict(path: Path) -> None:
    """Take from others all rights to a file or folder, if it exists and its file system has such rights."""
    with suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & 0o077:
            path.chmod(mode & ~0o077)
