"""The last step: new articles enter the search index. Until then a search finds them too, only more slowly."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import Event

from reader.messages import WinnowError
from reader.storage import search
from reader.storage.database import Database
from reader.workers import Worker

Chore = Callable[[], object]

FEWEST_FOR_A_WORKER = 2000  # articles; fewer are indexed in the time that a process takes to start
_CANCEL_SECONDS = 0.05


def index_waiting(db: Database, cancelled: Event) -> None:
    """Each batch is prepared outside the write transaction, so that other writers get their turn."""
    while not cancelled.is_set():
        with db.reading():
            batch = search.next_batch()
        if not batch.rows:
            return
        with db.writing():
            search.add_batch(batch)


@contextmanager
def indexing_meanwhile(db: Database, cancelled: Event) -> Iterator[Callable[[Chore], object]]:
    """If many articles wait, a worker indexes them on another core. The block's end waits for it.

    The block may offer that core a chore for afterwards, which is dropped if there is no worker, or if it fails.
    """
    with db.reading():
        is_worth_it = search.backlog() >= FEWEST_FOR_A_WORKER
    if not is_worth_it:
        yield lambda _: None
        return
    with ThreadPoolExecutor(1, "indexing") as thread, closing(Worker()) as worker:
        indexed = thread.submit(worker.call, _index_library, db.path)
        yield thread.submit
        while not (indexed.done() or cancelled.is_set()):
            wait([indexed], _CANCEL_SECONDS)
    with suppress(WinnowError):  # `index_waiting` does what is left, and reports a failure that lasts
        indexed.result()


def _index_library(path: Path) -> None:
    with closing(Database(path)) as db:
        index_waiting(db, Event())
