"""The fields of a login on a sync server."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout, QWidget

from reader.library.accounts import ServerLogin
from reader.messages import tr
from reader.model.accounts import Account
from ui.dialogs.add_feed import password_edit
from ui.style.controls import Segments
from ui.style.layout import boxed, row
from ui.style.widgets import button, form, line_edit


class LoginFields:
    """The rows of a form: the address, the user name, and a password for the keyring or a file that holds it."""

    def __init__(self, account: Account | None, *below: tuple[str, QWidget]) -> None:
        example = tr("Any page of your Miniflux or FreshRSS")
        self.address = line_edit(tr("Address"), account.url if account else "", example)
        self.username = line_edit(tr("User name"), account.username if account else "")
        self.password = password_edit(tr("Unchanged") if account and not account.password_file else "")
        self.file = line_edit(tr("Password file"), account.password_file if account else "")
        self.uses_file = Segments({False: tr("System keyring"), True: tr("A file")}, bool(self.file.text()))
        self._file_row = boxed(row(self.file, button(tr("Choose…"), self._choose_file)))
        self.form: QFormLayout = form(
            (tr("Address"), self.address),
            (tr("User name"), self.username),
            (tr("API password"), self.password),
            (tr("Password file"), self._file_row),
            (tr("Password kept in"), self.uses_file),
            *below,
        )
        self.uses_file.changed.connect(self._show_password_row)
        self._show_password_row()

    def value(self) -> ServerLogin:
        address, username, path = (edit.text().strip() for edit in (self.address, self.username, self.file))
        if self.uses_file.value():
            return ServerLogin(address, username, password_file=Path(path) if path else None)
        return ServerLogin(address, username, self.password.text())

    def _show_password_row(self) -> None:
        self.form.setRowVisible(self.password, not self.uses_file.value())
        self.form.setRowVisible(self._file_row, self.uses_file.value())

    def _choose_file(self) -> None:
        if path := QFileDialog.getOpenFileName(self.file, tr("Password file"))[0]:
            self.file.setText(path)
