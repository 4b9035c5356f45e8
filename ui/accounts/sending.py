"""Getting the user's changes to their accounts' servers within seconds, and at quitting."""

import time
from functools import partial

from PySide6.QtCore import QObject

from reader.library.accounts import Unsent
from reader.model.accounts import Account
from reader.model.changes import Change, Changed
from ui.state.app_state import AppState
from ui.state.refreshing import Refresher
from ui.state.tasks import ProcessLane
from ui.state.timers import after, every

GATHER_MILLISECONDS = 1000  # marks made in this time share their requests
RETRY_MILLISECONDS = 15_000
UNDO_SECONDS = 10  # unsubscribing deletes a feed's history on the server, so it waits for a second thought


class Sender(QObject):
    def __init__(self, state: AppState, refresher: Refresher) -> None:
        super().__init__(state)
        self._state = state
        self._refresher = refresher
        self._lane = ProcessLane(state.tasks)
        self._is_sending = False
        self._look_again = False
        self._may_have_unsent = True
        self._last_change = 0.0
        self._soon = after(self, GATHER_MILLISECONDS, self._look)
        self._retry = every(self, RETRY_MILLISECONDS, self._look_if_needed)
        self._retry.start()
        state.changed.connect(self._follow_change)
        state.articles_changed.connect(self._follow_other_writers)
        state.closing.connect(self._send_before_quitting)

    def _follow_change(self, change: Change) -> None:
        if Changed.CATALOG in change.changed:
            self._last_change = time.monotonic()
        if not self._soon.isActive():
            self._soon.start()

    def _follow_other_writers(self) -> None:
        self._may_have_unsent = True

    def _look_if_needed(self) -> None:
        """Looking goes through all that filters have hidden in the accounts, so an idle window does not repeat it."""
        if self._may_have_unsent:
            self._look()

    def _look(self) -> None:
        library = self._state.library
        if self._is_sending:
            self._look_again = True
        elif self._state.catalog.accounts:
            self._may_have_unsent = False
            self._state.tasks.rereads.run(lambda: library.accounts.unsent(library.catalog()), self._send, owner=self)

    def _send(self, unsent: dict[int, Unsent]) -> None:
        accounts = [(account, unsent[id]) for id, account in self._state.catalog.accounts.items() if id in unsent]
        self._may_have_unsent |= any(any(waiting) or not account.last_attempt for account, waiting in accounts)
        if syncing := [account.id for account, waiting in accounts if self._needs_sync(account, waiting)]:
            self._refresher.refresh([], account_ids=syncing)
        marked = [account.id for account, waiting in accounts if waiting.marks and not account.needs_new_login]
        if marked and not self._is_sending:
            self._is_sending = True
            self._lane.run(partial(self._state.library.accounts.send_marks, marked), self._sent, failed=self._sent)

    def _needs_sync(self, account: Account, unsent: Unsent) -> bool:
        """What filters hide, and changes to the tree, go out with a sync. After a failure they wait for the next."""
        may_be_undone = unsent.has_unsubscriptions and time.monotonic() - self._last_change < UNDO_SECONDS
        is_wanted = unsent.has_hidings or unsent.has_tree_changes or not account.last_attempt
        return is_wanted and not (may_be_undone or account.error or self._refresher.is_running)

    def _sent(self, _: object) -> None:
        self._is_sending = False
        self._state.reload()  # for the account's error
        if self._look_again:
            self._look_again = False
            self._soon.start()

    def _send_before_quitting(self) -> None:
        self._soon.stop()
        self._retry.stop()
        if self._state.catalog.accounts:  # on the lane of writes, so that it comes after the last mark
            self._state.tasks.writes.run(self._state.library.accounts.send_before_quitting)
