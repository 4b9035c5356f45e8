"""Opening the library at launch: progress while it is upgraded, and its backups if it is damaged or missing."""

import os
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from reader.library import Library
from reader.messages import WinnowError, tr
from reader.model.failures import DamagedLibraryError
from ui.cli.output import complain
from ui.dialogs.backups import BackupsDialog
from ui.dialogs.prompts import Dialog, tell
from ui.state.tasks import Tasks
from ui.state.timers import every
from ui.style.widgets import heading, label, progress_bar

SECONDS_WITHOUT_DIALOG = 0.3


class OpeningDialog(Dialog):
    """Shown while opening takes long, which it does when the library's format is upgraded."""

    def __init__(self, opened: Future[Library], progress: list[float]) -> None:
        super().__init__(None, "Winnow")
        self._opened, self._progress = opened, progress
        self.title = heading(tr("Opening your library…"), 1.15)
        self.bar = progress_bar(self.title.text())
        self.bar.setMaximumWidth(10_000)
        self.bar.setRange(0, 0)
        self.confirm.setText(tr("Quit"))
        self.confirm.setDefault(False)
        self.fill(self.title, self.bar, label(tr("You can quit at any moment; nothing is lost."), "muted", wrap=True))
        every(self, 50, self._follow).start()

    def submit(self) -> None:
        self.reject()

    def _follow(self) -> None:
        if self._opened.done():
            self.accept()
        elif self._progress:
            self.title.setText(tr("Upgrading your library…"))
            self.bar.setRange(0, 100)
            self.bar.setValue(round(100 * self._progress[-1]))


def _open_showing_progress(directory: Path) -> Library:
    progress: list[float] = []
    with ThreadPoolExecutor(1) as executor:
        opened = executor.submit(Library, directory, on_progress=progress.append)
        if not wait([opened], SECONDS_WITHOUT_DIALOG).done and not OpeningDialog(opened, progress).exec():
            os._exit(0)  # an upgrade is one transaction, which SQLite takes back
        return opened.result()


def open_library(directory: Path) -> Library | None:
    """The library, or None once the user has been told why it cannot be opened."""
    while True:
        try:
            return _open_showing_progress(directory)
        except WinnowError as error:
            complain(str(error))
            if not isinstance(error, DamagedLibraryError):
                tell(None, str(error)).exec()
                return None
            tasks = Tasks()
            restored = BackupsDialog(None, directory, tasks.writes, is_lost=True).exec()
            tasks.close()
            if not restored:
                return None
