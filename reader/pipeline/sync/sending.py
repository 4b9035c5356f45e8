"""Sending the user's changes to an account's server between syncs."""

from collections.abc import Callable
from contextlib import closing
from threading import Event

from reader.accounts.greader.api import Api
from reader.codes import sync as codes
from reader.model.accounts import Account
from reader.pipeline.sync.connection import Connection
from reader.pipeline.sync.mark_sending import send_marks
from reader.pipeline.sync.tree_changes import tree_changes
from reader.pipeline.sync.tree_sending import TreeSender
from reader.storage import accounts, catalog, hidden_marks, outbox
from reader.storage.database import Database

_FOUND_BY_SYNCS = (codes.CHANGE_REFUSED.name, codes.HALF_LISTING.name)  # sending marks does not disprove these


def send_changes(db: Database, account: Account, clock: Callable[[], int], with_tree: bool, cancelled: Event) -> None:
    """Send the outbox and, `with_tree`, changes to feeds and folders. A failure is kept on the account."""

    def send(api: Api, account: Account) -> None:
        with db.writing():
            hidden_marks.queue_released(account)
            has_marks = outbox.count(account.id) > 0
            has_tree_changes = with_tree and tree_changes(catalog.load(), account).is_waiting
        send_marks(db, api, account)
        if has_tree_changes:
            TreeSender(db, api, account, clock, lambda _: None).send()
        if has_marks and account.error and account.error.code not in _FOUND_BY_SYNCS:
            with db.writing():
                accounts.record_recovery(account.id)

    with closing(Connection(db, account, clock)) as connection:
        connection.run(send, cancelled)
