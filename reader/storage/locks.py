"""Locks that let one process at a time do a long job. The system frees a lock when its holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event

from reader.storage.database import using


@contextmanager
def job_lock(directory: Path, job: str, cancelled: Event | None = None) -> Iterator[bool]:
    """Wait for the lock. Yields False if the wait was cancelled."""
    from filelock import FileLock, Timeout

    lock = FileLock(directory / f"{job}.lock")
    with using(directory), suppress(Timeout):
        lock.acquire(poll_interval=0.02, cancel_check=cancelled.is_set if cancelled else None)
    try:
        yield lock.is_locked
    finally:
        lock.release()
