"""Attached files on their way to disk: a line with progress for each, which stays while the user reads on."""

import mimetypes
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from reader.messages import WinnowError, tr
from reader.model.articles import Article
from reader.model.details import Progress
from reader.model.fetching import Enclosure
from ui.article_view.saving import ask_where, name_in
from ui.state.app_state import AppState
from ui.state.tasks import Lane
from ui.style.controls import ElidedLabel
from ui.style.layout import column, row
from ui.style.widgets import icon_button, label, progress_bar, rule

AT_ONCE = 3
_STEPS = 1000


def _size(count: int) -> str:
    return QLocale().formattedDataSize(min(count, 1 << 50), 1, QLocale.DataSizeFormat.DataSizeSIFormat)


class DownloadLine(QWidget):
    """One download's name, progress and Cancel button."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.cancelled = Event()
        name = ElidedLabel()
        name.setText(path.name)
        self.amount = label(role="muted")
        self.bar = progress_bar(path.name)
        self.bar.setFixedWidth(90)
        self.bar.setRange(0, 0)
        self.cancel = icon_button("x", tr("Cancel"), self._cancel)
        self.setLayout(
            column(rule(), row((name, 1), self.amount, self.bar, self.cancel, margin=(28, 4, 12, 4)), spacing=0)
        )

    def show_progress(self, progress: Progress) -> None:
        done, total = progress
        self.amount.setText(tr("{done} of {total}", done=_size(done), total=_size(total)) if total else _size(done))
        self.bar.setRange(0, _STEPS if total else 0)
        self.bar.setValue(min(done, total) * _STEPS // max(1, total))

    def _cancel(self) -> None:
        self.cancelled.set()
        self.hide()


class Downloads(QWidget):
    """Starts the downloads of a pane, and lists those that are running."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._lane = Lane(state.tasks, AT_ONCE)
        self._column = column(spacing=0)
        self.lines: list[DownloadLine] = []
        self.setLayout(self._column)
        # This widget may be gone by then, with the window of a log.
        state.closing.connect(partial(_cancel_all, self.lines, self._lane))

    def start(self, article: Article, enclosure: Enclosure) -> None:
        """Ask where to save an attached file, and fetch it."""
        named = Path(name_in(enclosure.url))
        is_recording = enclosure.type.startswith(("audio", "video"))  # their own names are seldom words
        stem = article.title if is_recording or not named.stem else named.stem
        extension = (not is_recording and named.suffix) or _extension(enclosure.type, named.suffix)
        path = ask_where(self, tr("Download"), stem, extension)
        if not path:
            return
        state, line = self._state, DownloadLine(path)
        self.lines.append(line)
        self._column.addWidget(line)

        def end(is_saved: bool) -> None:
            self.lines.remove(line)
            if isValid(line):
                line.deleteLater()
            if is_saved:
                state.announced.emit(tr("Saved {path}", path=str(path)), False)

        def fail(error: WinnowError) -> None:
            end(False)
            state.tasks.failed.emit(error)

        def report(progress: Progress) -> None:
            if isValid(line):
                line.show_progress(progress)

        fetch = partial(state.library.media.download, enclosure.url, article.feed_url, path, cancelled=line.cancelled)
        self._lane.run(fetch, end, failed=fail, on_progress=report)


def _extension(media_type: str, in_address: str) -> str:
    """The extension to save under: the address's, unless that is a script's, such as .php."""
    is_fitting = (mimetypes.guess_type(f"file{in_address}")[0] or "").startswith(("audio", "video"))
    return in_address if is_fitting else mimetypes.guess_extension(media_type) or in_address


def _cancel_all(lines: list[DownloadLine], lane: Lane) -> None:
    """Cancel every download, and wait while each deletes its unfinished file."""
    for line in lines:
        line.cancelled.set()
    lane.close()
