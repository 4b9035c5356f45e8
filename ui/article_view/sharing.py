"""Sending an article on: to a printer, to a PDF or Markdown file, or by email."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QFont, QPageLayout
from PySide6.QtWidgets import QWidget

from reader.messages import tr
from reader.model.details import ArticleDetail
from ui.article_view import printing
from ui.article_view.links import email_link
from ui.article_view.page import ViewOptions, printed_page
from ui.article_view.picture_files import PictureFiles
from ui.article_view.saving import ask_where
from ui.article_view.tables import without_layout_tables
from ui.desktop.files import write_file
from ui.state.app_state import AppState


class Sharing:
    """Prints, saves or emails one article, in the version that the pane shows."""

    def __init__(self, parent: QWidget, state: AppState, detail: ArticleDetail, view: ViewOptions, font: QFont) -> None:
        self._parent = parent
        self._state = state
        self._detail = detail
        self._view = view
        self._font = font
        self._title = detail.article.title

    def print(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # loads the system's printing library

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(self._title)
        printer.setPageMargins(printing.MARGINS, QPageLayout.Unit.Millimeter)
        dialog = QPrintDialog(printer, self._parent)
        if dialog.exec():
            job = partial(printing.print_on, printer, self._files(), self._font)
            self._state.tasks.images.run(job, lambda _: self._announce_printed(printer.printerState().name))
        dialog.deleteLater()

    def save_pdf(self) -> None:
        self._save(tr("Save as PDF"), ".pdf", partial(printing.as_pdf, self._title, self._files(), self._font))

    def save_markdown(self) -> None:
        html = without_layout_tables(self._view.html(self._detail))
        make = partial(self._state.library.details.as_markdown, self._detail, html)
        self._save(tr("Save as Markdown"), ".md", lambda: make().encode(errors="replace"))

    def email(self) -> None:
        email_link(self._detail.article)

    def _files(self) -> PictureFiles:
        remote = self._state.preferences.remote_images
        return PictureFiles(self._state.library, printed_page(self._detail, self._view, remote), remote)

    def _announce_printed(self, printer_state: str) -> None:
        has_failed = printer_state in ("Error", "Aborted")
        self._state.announced.emit(tr("Printing failed") if has_failed else tr("Sent to the printer"), False)

    def _save(self, caption: str, extension: str, make: Callable[[], bytes]) -> None:
        if path := ask_where(self._parent, caption, self._title, extension):
            state, saved = self._state, tr("Saved {path}", path=str(path))
            state.announced.emit(tr("Saving {path}…", path=str(path)), False)
            state.tasks.images.run(lambda: write_file(path, make()), lambda _: state.announced.emit(saved, False))
