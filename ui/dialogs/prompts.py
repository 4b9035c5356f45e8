"""The frame that every dialog shares, and the small questions."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QPlainTextEdit, QWidget
from shiboken6 import isValid

from reader.library.account_rules import why_not_move
from reader.messages import WinnowError, tr
from reader.model.catalog import Catalog
from reader.model.changes import Change
from reader.model.subscriptions import Monitor, Source
from ui.state.app_state import AppState
from ui.style.controls import Choice
from ui.style.layout import STRETCH, Member, column, row
from ui.style.theme import scaled
from ui.style.widgets import button, form, label, line_edit, named, progress_bar

LINES_SHOWN_PLAINLY = 3


class Dialog(QDialog):
    """Content above a row of buttons. A failure is said in the dialog, which stays open with what was typed."""

    def __init__(self, parent: QWidget | None, title: str, verb: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        self.confirm = button(verb or tr("Close"), self.submit, "primary" if verb else "")
        self.confirm.setDefault(True)
        self._busy = progress_bar(title)
        self._busy.setRange(0, 0)
        self._busy.hide()
        self._buttons = QDialogButtonBox()
        self._buttons.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        if verb:
            self._buttons.addButton(button(tr("Cancel"), self.reject), QDialogButtonBox.ButtonRole.RejectRole)

    def fill(self, *content: Member, beside_buttons: Sequence[QWidget] = (), width: int = 440, height: int = 0) -> None:
        foot = row(*beside_buttons, STRETCH, self._busy, self._buttons)
        self.setLayout(column(*content, self.error, 4, foot, spacing=12, margin=18))
        room = self.screen().availableSize()
        width, height = min(scaled(width), room.width()), scaled(height)
        self.resize(width, min(height or self.heightForWidth(width), room.height() - 40))
        self.setMinimumWidth(0 if height else width)

    def submit(self) -> None:
        self.accept()

    @property
    def is_busy(self) -> bool:
        return not self._busy.isHidden()

    def show_busy(self) -> None:
        self.show_error("")
        self.confirm.setEnabled(False)
        self._busy.show()

    def show_error(self, error: WinnowError | str) -> None:
        self.error.setText(str(error))
        self.error.setVisible(bool(str(error)))
        self.confirm.setEnabled(True)
        self._busy.hide()
        self._make_room()

    def _make_room(self) -> None:
        """Grow until wrapped sentences fit."""
        if layout := self.layout():
            layout.activate()
            needed = max(self.minimumSizeHint().height(), layout.minimumHeightForWidth(self.width()))
            self.resize(self.width(), max(self.height(), needed))

    def carry_out(
        self,
        state: AppState,
        call: Callable[[], Change],
        then: Callable[[Change], object] | None = None,
        undo: str = "",
    ) -> None:
        """Run a command, and close once it has succeeded."""

        def done(change: Change) -> None:
            if isValid(self):
                self.accept()
            if then:
                then(change)

        self.show_busy()
        state.command(
            call, done, undo, failed=lambda e: (self.show_error if isValid(self) else state.tasks.failed.emit)(e)
        )


def tell(parent: QWidget | None, sentence: str, details: Sequence[str] = ()) -> Dialog:
    dialog = Dialog(parent, "Winnow")
    headline = label(sentence, wrap=True)
    headline.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if len(details) > LINES_SHOWN_PLAINLY:
        listing = named(QPlainTextEdit(), sentence)
        listing.setReadOnly(True)
        listing.setPlainText("\n".join(details))
        dialog.fill(headline, listing, width=640, height=380)
    else:
        dialog.fill(headline, *(label(line, "muted", wrap=True) for line in details))
    dialog.open()
    return dialog


def _ask(parent: QWidget, title: str, verb: str, fields: QLayout, then: Callable[[], object]) -> Dialog:
    dialog = Dialog(parent, title, verb)
    dialog.fill(fields)
    dialog.accepted.connect(then)
    dialog.open()
    return dialog


def ask_name(parent: QWidget, title: str, current: str, then: Callable[[str], object]) -> None:
    name = line_edit(tr("Name"), current)
    name.selectAll()
    dialog = _ask(parent, title, tr("Save"), form((tr("Name"), name)), lambda: then(name.text().strip()))
    dialog.confirm.setEnabled(bool(current))
    name.textChanged.connect(lambda text: dialog.confirm.setEnabled(bool(text.strip())))
    name.setFocus()


def folder_choice(catalog: Catalog, current: int | None, moving: Sequence[Source] = ()) -> Choice[int | None]:
    """Folders that these sources cannot move to are disabled, with the reason."""
    paths = sorted((catalog.path(id), id) for id in catalog.folders)
    options: dict[int | None, str] = {None: tr("No folder")}
    options |= {id: " / ".join(path) for path, id in paths}
    choice = Choice(tr("Folder"), options, current)
    choice.narrow()
    for folder_id in options:
        if folder_id and set(moving).intersection(catalog.enclosing(catalog.folders[folder_id].source)):
            choice.disable(folder_id, tr("A folder cannot be moved into itself."))
        elif catalog.accounts and (reason := why_not_move(catalog, moving, folder_id)):
            choice.disable(folder_id, str(reason))
    return choice


def ask_folder(
    parent: QWidget, catalog: Catalog, moving: Sequence[Source], then: Callable[[int | None], object]
) -> None:
    folder = folder_choice(catalog, catalog.enclosing(moving[0])[-2].id or None, moving)
    _ask(parent, tr("Move to folder"), tr("Move"), form((tr("Folder"), folder)), lambda: then(folder.value()))
    folder.setFocus()


class MonitorDialog(Dialog):
    def __init__(self, parent: QWidget, state: AppState, monitor: Monitor, then: Callable[[int], object]) -> None:
        super().__init__(parent, tr("Monitoring feed"), tr("Save"))
        self._state, self._id, self._then = state, monitor.id, then
        self.name, self.query = line_edit(tr("Name"), monitor.name), line_edit(tr("Search for"), monitor.query)
        syntax = label(search_syntax(), "muted", wrap=True)
        self.fill(form((tr("Name"), self.name), (tr("Search for"), self.query)), syntax, width=480)
        self.name.setFocus()

    def submit(self) -> None:
        monitor = Monitor(self._id, self.name.text() or self.query.text(), self.query.text())
        self.carry_out(self._state, partial(self._state.library.monitors.save, monitor), lambda c: self._then(c.id))


def search_syntax() -> str:
    return tr('Use words, "exact phrases", OR, -excluded, prefix* and title:word.')
