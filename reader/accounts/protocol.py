"""What a refresh asks of every kind of account, and what it offers in return."""

from collections.abc import Collection
from threading import Event
from typing import Protocol

from reader.model.changes import Refreshed


class Ingest(Protocol):
    """The pipeline, as one account sees it. Neither call waits."""

    def stored(self, feed_ids: Collection[int], awaited: Collection[int] = ()) -> None:
        """Say that these feeds have pending articles, and which of the account's feeds are still worth waiting for.

        Feeds under a duplicate filter are judged together, once no account awaits one of them. Others show at once.
        """

    def report(self, progress: Refreshed) -> None:
        """Add to the refresh's totals."""


class Backend(Protocol):
    """One account during one refresh. The local feeds count as an account too."""

    @property
    def feed_ids(self) -> Collection[int]:
        """The feeds that it is about to fetch. They are awaited for a few seconds, or until it says otherwise."""

    def pull(self, ingest: Ingest, cancelled: Event) -> None:
        """Fetch, and store new articles as pending. It runs on a thread of its own, and reports a server's failures."""

    def push(self, cancelled: Event) -> None:
        """Send what filters and rules have marked, once all is pulled and judged. It may still report to `ingest`."""
