"""One sync of an account: its tree, the server's marks and its articles come in, and then the outbox goes out."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from threading import Event

from reader.accounts.greader.api import Api
from reader.accounts.protocol import Ingest
from reader.messages import Message, WinnowError
from reader.model.accounts import Account
from reader.model.changes import Refreshed
from reader.pipeline.sync.connection import Connection
from reader.pipeline.sync.duplicate_marks import DuplicateMarks
from reader.pipeline.sync.mark_sending import send_marks
from reader.pipeline.sync.pull import Pull
from reader.pipeline.sync.tree_sending import TreeSender
from reader.storage import accounts, catalog, hidden_marks, hidings, remote_feeds
from reader.storage.database import Database
from reader.storage.locks import job_lock

FRESH_SECONDS = 10  # for how long a comparison stands for the server's state


class AccountSync:
    """A failure is reported to the refresh and kept on the account."""

    def __init__(self, db: Database, account: Account, clock: Callable[[], int], ingest: Ingest) -> None:
        self._db = db
        self._account = account
        self._clock = clock
        self._ingest = ingest
        self._connection = Connection(db, account, clock)
        self._compared_at: float | None = None  # set once the pull has succeeded
        self._refusals: list[Message] = []

    def pull(self, cancelled: Event) -> None:
        with self._db.writing():
            accounts.record_attempt(self._account.id, self._clock())
        try:
            self._run(self._pull, cancelled)
        finally:
            if self._compared_at is None:
                self._connection.close()

    def push(self, cancelled: Event) -> None:
        """Send the outbox, with what filters and rules have made of the new articles."""
        if self._compared_at is not None:
            with closing(self._connection):
                self._run(partial(self._push, self._compared_at), cancelled)

    def _run(self, work: Callable[[Api, Account], None], cancelled: Event) -> None:
        if failure := self._connection.run(work, cancelled):
            self._ingest.report(Refreshed(failures=((self._account.name, failure),)))

    def _pull(self, api: Api, account: Account) -> None:
        sender = TreeSender(self._db, api, account, self._clock, self._ingest.report)
        feeds = sender.send()
        self._compared_at = Pull(self._db, api, account, self._clock, self._ingest, feeds).run()
        self._refusals = sender.refusals

    def _push(self, compared_at: float, api: Api, account: Account) -> None:
        self._show_what_others_show(account)
        with self._db.writing():
            hidden_marks.queue_released(account)
            hidden_marks.queue_filtered(account)
        checked = DuplicateMarks(self._db, api, account).queue()
        send_marks(self._db, api, account, time.monotonic() - compared_at < FRESH_SECONDS, checked)
        with self._db.writing():
            accounts.record_sync(account.id, self._clock())
            remote_feeds.record_success(account.id, self._clock())
        if self._refusals:
            raise WinnowError(self._refusals[0])

    def _show_what_others_show(self, account: Account) -> None:
        """Judge again the groups that show another copy than the account's other libraries would."""
        with job_lock(self._db.path.parent, "judge"):
            with self._db.reading():
                if not (hidden := hidden_marks.hidden_only_here(account)):
                    return
                from reader.pipeline.judging import Judging

                judging = Judging(catalog.load(), self._clock())
                judging.judge.review(hidings.of(hidden))
            with self._db.writing():
                judging.commit()
