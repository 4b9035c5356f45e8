"""Turns that processes take at long jobs. The system frees a lock when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

from reader.messages import Message, WinnowError


@contextmanager
def turn(directory: Path, job: str, cancelled: Event | None = None) -> Iterator[bool]:
    """Wait for the turn. Yields False if the wait was cancelled."""
    from filelock import FileLock, Timeout

    lock = FileLock(directory / f"{job}.lock")
    try:
        lock.acquire(poll_interval=0.02, cancel_check=cancelled.is_set if cancelled else None)
    except Timeout:
        pass
    except OSError as error:
        message = Message("{path} cannot be used: {cause}.", path=str(directory), cause=error.strerror or "")
        raise WinnowError(message) from None
    try:
        yield lock.is_locked
    finally:
        lock.release()
