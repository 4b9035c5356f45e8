"""Files that the user names."""

import os
from pathlib import Path

from reader.messages import Message, WinnowError

MAX_BYTES = 64 << 20


def read_file(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise WinnowError(
            Message("{path} cannot be read: {cause}.", path=str(path), cause=error.strerror or "")
        ) from error
    if len(data) > limit:
        raise WinnowError(Message("The file is larger than the limit of {size} MB.", size=limit >> 20))
    return data


def write_file(path: Path, data: bytes) -> None:
    """A write that fails leaves the file that was there, or none."""
    try:
        if path.exists() and not path.is_file():  # a device or a pipe
            path.write_bytes(data)
            return
        target = Path(os.path.realpath(path))  # `resolve` raises no OSError for a loop of links
        if target.suffix == ".db" and target.exists():
            raise WinnowError(Message("{path} is a database, so it was not overwritten.", path=str(path)))
        unfinished = target.with_name(f".{target.name[:50]}.unfinished")
        try:
            unfinished.touch(target.stat().st_mode if target.exists() else 0o666)
            unfinished.write_bytes(data)
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        message = Message("{path} cannot be written: {cause}.", path=str(path), cause=error.strerror or "")
        raise WinnowError(message) from error
