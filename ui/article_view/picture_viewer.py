"""One picture of an article on its own: enlarged in a window, copied or saved."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QKeySequence, QMouseEvent, QPixmap, QResizeEvent, QShortcut
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QScrollArea, QWidget

from reader.messages import Message, WinnowError, tr
from ui.article_view.animation import Player
from ui.article_view.document import Appearance, Slot
from ui.article_view.picture_files import Picture, PictureFiles
from ui.article_view.saving import ask_where, name_in
from ui.desktop.files import write_file
from ui.state.app_state import AppState
from ui.style.controls import ElidedLabel
from ui.style.layout import column, row
from ui.style.pictures import decode, file_extension
from ui.style.widgets import button, named, rule

WIDEST = 8000  # pixels that a picture is enlarged or copied at


class PictureActions:
    """What can be done with one picture. Each reads its file again, so as to have all its pixels."""

    def __init__(
        self, parent: QWidget, state: AppState, files: PictureFiles, appearance: Appearance, slot: Slot
    ) -> None:
        self._parent = parent
        self._state = state
        self._files = files
        self._appearance = Appearance(appearance.font, appearance.colours, 1)
        self._name, self._alt = slot.name, slot.alt
        self._larger = slot.link if slot.links_to_picture else ""

    def enlarge(self) -> None:
        def show(picture: Picture) -> None:
            PictureViewer(self._parent, self._state, picture, self._alt, self).open()

        self._state.tasks.images.run(self._whole, show, owner=self._parent)

    def copy(self) -> None:
        def put(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._state.announced.emit(tr("Copied the picture"), False)

        self._state.tasks.images.run(lambda: _checked(decode(self._files.read(self._best()), WIDEST, 1)), put)

    def save(self) -> None:
        self._state.tasks.images.run(self._file, lambda file: self._save(*file), owner=self._parent)

    def _best(self) -> str:
        """The name of the largest version: the picture that this one links to, if there is one."""
        with suppress(WinnowError):
            if self._larger and self._files.read(self._larger):
                return self._larger
        return self._name

    def _whole(self) -> Picture:
        picture = self._files.load(self._best(), WIDEST, self._appearance)
        _checked(picture.image)
        return picture

    def _file(self) -> tuple[bytes, str]:
        data = self._files.read(self._best())
        return data, file_extension(data)

    def _save(self, data: bytes, extension: str) -> None:
        stem = Path(name_in(self._name)).stem if self._files.is_remote(self._name) else self._alt
        parent = QApplication.activeModalWidget() or self._parent
        if path := ask_where(parent, tr("Save picture"), stem or tr("Picture"), extension):
            saved = tr("Saved {path}", path=str(path))
            write = partial(write_file, path, data)
            self._state.tasks.reads.run(write, lambda _: self._state.announced.emit(saved, False))


def _checked(image: QImage) -> QImage:
    if image.isNull():
        raise WinnowError(Message("The picture cannot be read."))
    return image


class PictureViewer(QDialog):
    """A window with one picture, fitted to it. A click switches to the picture's own size and back."""

    def __init__(self, parent: QWidget, state: AppState, picture: Picture, alt: str, actions: PictureActions) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Picture"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._image = picture.image
        self._is_fitted = True
        self.picture = named(QLabel(), alt or tr("Picture"))
        self._area = QScrollArea()
        self._area.setWidget(self.picture)
        self._area.setAlignment(Qt.AlignmentFlag.AlignCenter)
        caption = ElidedLabel(colour="muted")
        caption.setText(" · ".join(filter(None, [f"{self._image.width()} × {self._image.height()}", alt])))
        self.size_switch = button(tr("Actual size"), self._switch_size, icon="zoom-in")
        self.copy = button(tr("Copy"), actions.copy, icon="copy")
        self.save = button(tr("Save…"), actions.save, icon="download")
        tools = row((caption, 1), self.size_switch, self.copy, self.save, button(tr("Close"), self.reject), margin=12)
        self.setLayout(column((self._area, 1), rule(), tools, spacing=0))
        QShortcut(QKeySequence.StandardKey.Copy, self).activated.connect(actions.copy)
        QShortcut(QKeySequence.StandardKey.Save, self).activated.connect(actions.save)
        wanted = (self._image.size() + QSize(0, tools.sizeHint().height() + 1)).expandedTo(QSize(640, 420))
        self.resize(wanted.boundedTo(self.screen().availableSize() * 0.92))
        if picture.animation:
            Player(self, state.tasks.images, picture, self._show_frame, self.isVisible)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_frame(self._image)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.childAt(event.position().toPoint()) is self.picture:
            self.size_switch.click()

    def _switch_size(self) -> None:
        self._is_fitted = not self._is_fitted
        self.size_switch.setText(" " + (tr("Actual size") if self._is_fitted else tr("Fit to window")))
        self._show_frame(self._image)
        self._area.ensureVisible(self.picture.width() // 2, 0, self._area.width() // 2, 0)

    def _show_frame(self, image: QImage) -> None:
        self._image, room, ratio = image, self._area.size(), self.devicePixelRatioF()
        fits = image.size().boundedTo(room) == image.size()
        self.size_switch.setEnabled(not fits)
        if self._is_fitted and not fits:
            image = image.scaled(
                room * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            )
            image.setDevicePixelRatio(ratio)
        self.picture.setPixmap(QPixmap.fromImage(image))
        self.picture.resize(image.deviceIndependentSize().toSize())
