"""An account as a refresh sees it. The sync's own modules load only when it starts, since that takes a while."""

from collections.abc import Callable, Collection
from threading import Event
from typing import TYPE_CHECKING

from reader.accounts.protocol import Ingest
from reader.model.accounts import Account
from reader.storage.database import Database

if TYPE_CHECKING:
    from reader.pipeline.sync.account import AccountSync


class SyncBackend:
    def __init__(self, db: Database, account: Account, feed_ids: Collection[int], clock: Callable[[], int]) -> None:
        self._db = db
        self._account = account
        self._clock = clock
        self._sync: AccountSync | None = None
        self.feed_ids = feed_ids

    def pull(self, ingest: Ingest, cancelled: Event) -> None:
        from reader.pipeline.sync.account import AccountSync

        self._sync = AccountSync(self._db, self._account, self._clock, ingest)
        self._sync.pull(cancelled)

    def push(self, cancelled: Event) -> None:
        if self._sync:
            self._sync.push(cancelled)
