"""Downloading many items, with their text cleaned in worker processes while the next ones arrive."""

import os
import threading
from collections import deque
from collections.abc import Collection, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from reader.accounts.greader import answers
from reader.accounts.greader.answers import RemoteItem
from reader.accounts.greader.api import Api, batches
from reader.workers import Priority, Worker

BATCH = 1000
MOST_WORKERS = 4
CLEANING_SECONDS = 300.0


def download(api: Api, ids: Sequence[str]) -> Generator[tuple[int, list[RemoteItem]], None, None]:
    """For each batch in turn, how many items were asked for, and those that the server still has."""
    width = min((os.cpu_count() or 1) + 1, MOST_WORKERS)
    workers: dict[int, Worker] = {}  # by thread

    def read(answer: bytes, with_text: Collection[str], restore_signs: bool) -> list[RemoteItem]:
        thread = threading.get_ident()
        if thread not in workers:
            workers[thread] = Worker(Priority.LOWER)  # storing is one thread's job, and must keep up
        items = workers[thread].call(_read, answer, with_text, restore_signs, deadline=CLEANING_SECONDS)
        if items is None:
            raise ValueError("not a list of items")
        return items

    def fetch(batch: Sequence[str]) -> tuple[int, list[RemoteItem]]:
        return len(batch), list(api.items(batch, set(batch), read).values())

    threads = ThreadPoolExecutor(width)
    ahead: deque[Future[tuple[int, list[RemoteItem]]]] = deque()
    try:
        for batch in batches(ids, BATCH):
            ahead.append(threads.submit(fetch, batch))
            if len(ahead) > width:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)
        for worker in workers.values():
            worker.close()


def _read(answer: bytes, with_text: Collection[str], restore_signs: bool) -> list[RemoteItem] | None:
    """Runs in a worker, which would take a ValueError for a fault of the program."""
    try:
        return answers.read_items(answer, with_text, restore_signs)
    except ValueError:
        return None
