"""Replays articles as a user meets them: served on loopback, and fetched by a real library with default settings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from reader.library import Library
from reader.model.automation import Filter
from reader.model.subscriptions import HOUR
from tests.benchmarks.streams import Row, served
from tests.support.library import Clock


@contextmanager
def replayed(rows: Sequence[Row], filters: Sequence[Filter] = (), interval: int | None = HOUR) -> Iterator[Library]:
    """A library that had these filters while the rows, oldest first, were published.

    It refreshed after each `interval` of seconds, or once at the end. An article's author is its row's number.
    """

    def fetched_at(row: Row) -> int:
        return (row.time // interval + 1) * interval if interval else rows[-1].time

    clock = Clock(rows[0].time)
    with TemporaryDirectory() as folder, Library(Path(folder), clock) as library, served(rows) as (publish, outline):
        for filter in filters:
            library.automation.save_filter(filter)
        library.subscriptions.import_outline(outline)
        for clock.now, published in groupby(rows, fetched_at):
            publish(list(published))
            if failures := library.fetching.refresh().failures:
                raise RuntimeError(f"Feeds failed during the replay: {failures}")
        yield library
