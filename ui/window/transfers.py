"""Importing and exporting files from the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from reader.messages import tr
from reader.model.changes import Imported
from ui.desktop.files import read_file, write_file
from ui.dialogs.prompts import tell
from ui.state.app_state import AppState
from ui.text.labels import import_summary


def _take_in(importer: Callable[[bytes], Imported], path: Path) -> Imported:
    return importer(read_file(path))


def _give_out(exporter: Callable[[], bytes], path: Path) -> None:
    write_file(path, exporter())


def import_file(
    parent: QWidget, state: AppState, kinds: str, importer: Callable[[bytes], Imported], then: Callable[[], object]
) -> None:
    def imported(result: Imported) -> None:
        state.reload()
        state.announced.emit(import_summary(result), False)
        if result.skipped:
            tell(parent, import_summary(result), [str(message) for message in result.skipped])
        if result.added:
            then()

    name, _ = QFileDialog.getOpenFileName(parent, tr("Import"), str(Path.home()), f"{kinds};;{tr('All files')} (*)")
    if name:
        state.tasks.commands.run(partial(_take_in, importer, Path(name)), imported)


def export_file(parent: QWidget, state: AppState, suggested: str, exporter: Callable[[], bytes]) -> None:
    name, _ = QFileDialog.getSaveFileName(parent, tr("Export"), str(Path.home() / suggested))
    if name:
        saved = tr("Saved {path}", path=name)
        state.tasks.reads.run(partial(_give_out, exporter, Path(name)), lambda _: state.announced.emit(saved, False))
