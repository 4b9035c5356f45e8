"""The window's commands that import and export files."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from reader.library import Library
from reader.library.imports import ImportedFile, import_export
from reader.messages import Message, tr
from reader.model.changes import Imported
from reader.model.kept import EXPORT_BYTES
from ui.desktop.files import read_file, write_file
from ui.dialogs.prompts import tell
from ui.state.app_state import AppState
from ui.text.imports import file_summary
from ui.text.labels import import_summary
from ui.window.actions import command
from ui.window.menus import Group


def _import_export(library: Library, path: Path) -> ImportedFile:
    return import_export(library, read_file(path, EXPORT_BYTES))


def _import_automation(library: Library, path: Path) -> Imported:
    return library.exchange.import_file(read_file(path))


def _write(exporter: Callable[[], bytes], path: Path) -> None:
    write_file(path, exporter())


def export_file(parent: QWidget, state: AppState, suggested: str, exporter: Callable[[], bytes]) -> None:
    """Ask where to save, and write there what `exporter` makes in a worker process."""
    name, _ = QFileDialog.getSaveFileName(parent, tr("Export"), str(Path.home() / suggested))
    if name:
        saved = tr("Saved {path}", path=name)
        state.tasks.commands.run(partial(_write, exporter, Path(name)), lambda _: state.announced.emit(saved, False))


class Transfers:
    """The menu commands that import and export feeds, kept articles, filters and rules."""

    def __init__(
        self,
        window: QWidget,
        state: AppState,
        after_subscribing: Callable[[], object],
        after_automation: Callable[[], object],
    ) -> None:
        self._window = window
        self._state = state
        self._after_subscribing = after_subscribing
        self._after_automation = after_automation

    @command("import_opml", Group.FILE_TRANSFER, lambda: tr("Import feeds or starred articles…"))
    def _choose_export(self) -> None:
        if path := self._chosen_file(tr("OPML, JSON or ZIP") + " (*.opml *.xml *.json *.zip)"):
            self._state.announced.emit(tr("Importing {name}…", name=path.name), False)
            self._state.tasks.commands.run(partial(_import_export, self._state.library, path), self._export_imported)

    @command("export_opml", Group.FILE_TRANSFER, lambda: tr("Export OPML…"))
    def _export_opml(self) -> None:
        export_file(self._window, self._state, "subscriptions.opml", self._state.library.subscriptions.export_opml)

    @command("export_kept", Group.FILE_TRANSFER, lambda: tr("Export starred and tagged articles…"))
    def _export_kept(self) -> None:
        export_file(self._window, self._state, "starred.json", self._state.library.kept.export)

    @command("import_automation", Group.AUTOMATE_TRANSFER, lambda: tr("Import filters and rules…"))
    def _choose_automation(self) -> None:
        if path := self._chosen_file("JSON (*.json)"):
            job = partial(_import_automation, self._state.library, path)
            self._state.tasks.commands.run(job, self._automation_imported)

    @command("export_automation", Group.AUTOMATE_TRANSFER, lambda: tr("Export filters and rules…"))
    def _export_automation(self) -> None:
        export_file(self._window, self._state, "winnow-automation.json", self._state.library.exchange.export_file)

    def _chosen_file(self, kinds: str) -> Path | None:
        kinds += f";;{tr('All files')} (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, tr("Import"), str(Path.home()), kinds)
        return Path(name) if name else None

    def _export_imported(self, result: ImportedFile) -> None:
        self._report(file_summary(result), result.skipped)
        if result.feeds and result.feeds.added:
            self._after_subscribing()

    def _automation_imported(self, result: Imported) -> None:
        self._report(import_summary(result), result.skipped)
        if result.added:
            self._after_automation()

    def _report(self, summary: str, skipped: Sequence[Message]) -> None:
        self._state.reload()
        self._state.announced.emit(summary, False)
        if skipped:
            tell(self._window, summary, [str(message) for message in skipped])
