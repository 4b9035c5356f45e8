"""An unexpected error goes to a log file and shows a dialog; the window carries on."""

import logging
import sys
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QApplication

from reader.library.data_folder import private_file
from reader.messages import tr
from ui.dialogs.prompts import tell

LOG_BYTES = 1 << 20


class _PrivateLog(RotatingFileHandler):
    """A log may quote addresses and titles, so only its owner can read it."""

    def _open(self) -> TextIOWrapper:
        private_file(Path(self.baseFilename))
        return super()._open()


def report_errors(directory: Path) -> logging.Handler:
    path = directory / "winnow.log"
    handler = _PrivateLog(path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger().addHandler(handler)
    showing: list[object] = []

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.getLogger(__name__).error("Unexpected error", exc_info=(kind, error, trace))
        if not showing:  # an error in painting would otherwise open dialogs without end
            details = tr("Your library is safe. The details are in {path}.", path=path)
            showing.append(
                dialog := tell(QApplication.activeWindow(), tr("Something unexpected went wrong."), [details])
            )
            dialog.finished.connect(showing.clear)

    sys.excepthook = report
    return handler
