"""The General tab of an account's Properties."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from reader.library.accounts import ServerLogin
from reader.messages import tr, trn
from reader.model.accounts import Account
from reader.model.changes import Change
from ui.accounts.login import LoginFields
from ui.state.app_state import AppState
from ui.style.layout import STRETCH, column
from ui.style.widgets import check_box, label, line_edit, rule
from ui.text import dates


def hidden_switch(on: bool) -> tuple[QCheckBox, QVBoxLayout]:
    """The check box, and its layout with the explanation."""
    switch = check_box(tr("Mark hidden articles read on the server"), on)
    why = tr("Your phone then skips what your filters hide. They turn unread again if they are released.")
    return switch, column(switch, label(why, "muted", wrap=True), spacing=4)


class AccountSettings(QWidget):
    def __init__(self, state: AppState, account: Account) -> None:
        super().__init__()
        self._library = state.library
        self._account = account
        self.name = line_edit(tr("Name"), account.name)
        self.login = LoginFields(account, (tr("Name"), self.name))
        self.marks_hidden_read, switch = hidden_switch(account.marks_hidden_read)
        synced = account.last_sync and tr("Last synced {time}.", time=dates.long(account.last_sync))
        self.status = label(synced or tr("Not synced yet."), "muted", wrap=True)
        self.failure = label(str(account.error or ""), "error", wrap=True)
        status = column(self.failure, self.status, spacing=4)
        self.setLayout(column(self.login.form, 4, switch, rule(), status, STRETCH, spacing=12, margin=(0, 16, 0, 0)))
        self.failure.setVisible(account.error is not None)
        unsent = partial(state.library.accounts.unsent, state.catalog)
        state.tasks.reads.run(unsent, lambda found: self._show_queued(found[account.id].marks), owner=self)

    def commands(self) -> list[Callable[[], Change]]:
        account, library = self._account, self._library
        file = Path(account.password_file) if account.password_file else None
        commands: list[Callable[[], Change]] = []
        if self.login.value() != ServerLogin(account.url, account.username, password_file=file):
            commands.append(partial(library.accounts.set_login, account.id, self.login.value()))
        if self.name.text() != account.name:
            commands.append(partial(library.tree.rename_folder, account.folder_id, self.name.text()))
        if (marks := self.marks_hidden_read.isChecked()) != account.marks_hidden_read:
            commands.append(partial(library.accounts.set_marks_hidden_read, account.id, marks))
        return commands

    def _show_queued(self, marks: int) -> None:
        if marks:
            waiting = trn("{n} mark waits to be sent.", "{n} marks wait to be sent.", marks)
            self.status.setText(f"{self.status.text()} {waiting}")
