"""Choosing a backup to go back to. It needs no open library, since that may be the damaged one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QWidget

from reader.library import Library, system_clock
from reader.library.backups import BEFORE_RESTORE, DAILY, Backup, list_backups, restore_backup, start_anew
from reader.library.data_folder import FILE_NAME
from reader.messages import tr
from ui.dialogs.prompts import Dialog
from ui.state.tasks import Lane
from ui.style.empty_state import EmptyState
from ui.style.widgets import button, heading, label, named
from ui.text import dates


def _described(backup: Backup) -> str:
    when = dates.long(backup.time)
    if backup.kind == DAILY:
        return when
    if backup.kind == BEFORE_RESTORE:
        return tr("{time}, before a restore", time=when)
    return tr("{time}, before an upgrade", time=when)


def _cause(file: Path) -> tuple[QWidget, QWidget]:
    title = tr("Your library is damaged") if file.exists() else tr("Your library is missing")
    return heading(title, 1.15), label(str(file), "muted", wrap=True)


class BackupsDialog(Dialog):
    begun = Signal()

    def __init__(self, parent: QWidget | None, library: Library | Path, lane: Lane, is_lost: bool = False) -> None:
        """`library` is the open one, for which `lane` must be a thread of this process, or else its folder.

        `is_lost` says that it is damaged or missing.
        """
        super().__init__(parent, tr("Restore a backup"), tr("Restore"))
        self._lane = lane
        self._restore: Callable[[Path], Path]
        ways_out = []
        if isinstance(library, Library):
            self._backups, self._restore = list_backups(library.directory, library.clock()), library.backups.restore
        else:
            self._backups = list_backups(library, system_clock())
            self._restore = partial(restore_backup, library, now=system_clock())
            self.anew = button(
                tr("Start a new library"), lambda: self._run(partial(start_anew, library, system_clock()))
            )
            self.anew.setToolTip(tr("The old library and its backups stay in the data folder."))
            ways_out.append(self.anew)
        self.list = named(QListWidget(), tr("Backups"))
        self.list.ensurePolished()  # or the rows are measured without their padding
        self.list.addItems([_described(backup) for backup in self._backups])
        self.list.setCurrentRow(0)
        self.confirm.setEnabled(bool(self._backups))
        hint = tr("The library goes back to the chosen moment. What it holds now is kept among the backups.")
        none = EmptyState()
        none.say("history", "", tr("There is no backup yet. One is made daily, after a refresh."))
        directory = library.directory if isinstance(library, Library) else library
        cause = _cause(directory / FILE_NAME) if is_lost else ()
        choice = (label(hint, wrap=True), self.list) if self._backups else (none,)
        self.fill(*cause, *choice, beside_buttons=ways_out, width=560, height=380 if self._backups else 280)

    def reject(self) -> None:
        """A restore that has begun cannot be called off, so the dialog stays until it ends."""
        if not self.is_busy:
            super().reject()

    def submit(self) -> None:
        self._run(partial(self._restore, self._backups[self.list.currentRow()].path))

    def _run(self, job: Callable[[], Path]) -> None:
        if not self.is_busy:
            self.show_busy()
            self.begun.emit()
            self._lane.run(job, lambda _: self.accept(), failed=self.show_error, owner=self)
