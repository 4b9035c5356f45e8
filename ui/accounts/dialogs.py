"""Add account, Move to account and Remove account."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from reader.messages import tr, trn
from reader.model.accounts import Account
from reader.model.subscriptions import Source
from ui.accounts.login import LoginFields
from ui.accounts.settings import hidden_switch
from ui.dialogs.prompts import Dialog
from ui.state.app_state import AppState
from ui.style.controls import Choice
from ui.style.widgets import form, label, line_edit


class AddAccountDialog(Dialog):
    def __init__(self, parent: QWidget, state: AppState, added: Callable[[int], object]) -> None:
        super().__init__(parent, tr("Add account"), tr("Add"))
        self._state = state
        self._added = added
        self.name = line_edit(tr("Name"), placeholder=tr("Optional"))
        self.login = LoginFields(None, (tr("Name"), self.name))
        self.marks_hidden_read, switch = hidden_switch(True)
        intro = tr("Read the same articles here and on your phone, through a server that has the Google Reader API.")
        self.fill(label(intro, wrap=True), self.login.form, 2, switch, width=540)
        self.login.address.setFocus()

    def submit(self) -> None:
        values = self.name.text(), self.login.value(), self.marks_hidden_read.isChecked()
        add = partial(self._state.library.accounts.add, *values)
        self.carry_out(self._state, add, lambda change: self._added(change.id))


class MoveToAccountDialog(Dialog):
    def __init__(
        self, parent: QWidget, state: AppState, sources: Sequence[Source], moved: Callable[[int], object]
    ) -> None:
        super().__init__(parent, tr("Move to account"), tr("Move"))
        self._state = state
        self._sources = sources
        self._moved = moved
        catalog = state.catalog
        self.account = Choice(tr("Account"), {id: account.name for id, account in catalog.accounts.items()}, 0)
        self.account.narrow()
        feeds = len({feed.id for source in sources for feed in catalog.feeds_in(source)})
        what = trn(
            "The server will fetch {n} feed from now on, and takes over what you have read and starred.",
            "The server will fetch {n} feeds from now on, and takes over what you have read and starred.",
            feeds,
        )
        self.fill(form((tr("Account"), self.account)), label(what, "muted", wrap=True))
        self.account.setFocus()

    def submit(self) -> None:
        account_id = self.account.value()
        move = partial(self._state.library.accounts.move_feeds, self._sources, account_id)
        self.carry_out(self._state, move, lambda _: self._moved(account_id))


class RemoveAccountDialog(Dialog):
    def __init__(self, parent: QWidget, state: AppState, account: Account) -> None:
        super().__init__(parent, tr("Remove account"), tr("Remove"))
        self._state = state
        self._account = account
        question = label(tr("Remove “{name}” and its feeds from Winnow?", name=account.name), wrap=True)
        effect = tr("Nothing changes on the server, and your starred and tagged articles stay here.")
        self.unsent = label(role="error", wrap=True)
        self.fill(question, label(effect, "muted", wrap=True), self.unsent)
        self.unsent.hide()
        unsent = partial(state.library.accounts.unsent, state.catalog)
        state.tasks.reads.run(unsent, lambda found: self._warn(found[account.id].marks), owner=self)

    def submit(self) -> None:
        self.carry_out(self._state, partial(self._state.library.accounts.remove, self._account.id))

    def _warn(self, marks: int) -> None:
        if marks:
            self.unsent.setText(
                trn("{n} mark has not reached the server.", "{n} marks have not reached the server.", marks)
            )
            self.unsent.show()
            self.adjustSize()
