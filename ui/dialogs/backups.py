"""Choosing a backup to go back to. It needs no open library, since that may be the damaged one."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget, QWidget

from reader.library import system_clock
from reader.library.upkeep import list_backups, restore_backup
from reader.messages import tr
from ui.dialogs.prompts import Dialog
from ui.state.tasks import Lane
from ui.style.widgets import label, named
from ui.text import dates


def _described(backup: Path) -> str:
    when = dates.long(int(backup.stat().st_mtime))
    if backup.stem.endswith("daily"):
        return when
    return (
        tr("{time}, before a restore", time=when)
        if backup.stem.endswith("restore")
        else tr("{time}, before an upgrade", time=when)
    )


class BackupsDialog(Dialog):
    begun = Signal()

    def __init__(self, parent: QWidget | None, directory: Path, problem: str, lane: Lane) -> None:
        super().__init__(parent, tr("Restore a backup"), tr("Restore"))
        self._directory, self._lane = directory, lane
        self._backups = list_backups(directory)
        self.list = named(QListWidget(), tr("Backups"))
        self.list.ensurePolished()  # or the rows are measured without their padding
        self.list.addItems([_described(backup) for backup in self._backups])
        self.list.setCurrentRow(0)
        self.confirm.setEnabled(bool(self._backups))
        explanation = tr("The library goes back to the chosen moment. What it holds now is kept among the backups.")
        hint = label(
            explanation if self._backups else tr("There is no backup yet. One is made daily, after a refresh."),
            wrap=True,
        )
        self.fill(*([label(problem, "error", wrap=True)] if problem else []), hint, self.list, width=500, height=320)

    def reject(self) -> None:
        """A restore that has begun cannot be called off, so the dialog stays until it ends."""
        if not self.is_busy:
            super().reject()

    def submit(self) -> None:
        self.show_busy()
        self.begun.emit()
        restore = partial(restore_backup, self._directory, self._backups[self.list.currentRow()], system_clock())
        self._lane.run(restore, lambda _: self.accept(), failed=self.show_error, owner=self)
