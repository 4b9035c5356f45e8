"""Feeds' icons, read from the cache as they are first painted."""

import zlib
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QRect, Signal
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from ui.state.app_state import AppState
from ui.style.painting import CENTRE, paint_rounded, paint_text
from ui.style.pictures import decode
from ui.style.theme import font

SIZE = 16


def _load(path: Path, ratio: float) -> QImage:
    return decode(path.read_bytes(), SIZE, ratio) if path.exists() else QImage()


class Favicons(QObject):
    changed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._state = state
        self._images: dict[tuple[int, float], QImage] = {}
        self._letter = font(weight=QFont.Weight.DemiBold)
        self._letter.setPixelSize(10)
        self._fetching = 0
        state.restored.connect(self._forget_all)

    def fetch_missing(self) -> None:
        if self._state.preferences.remote_images and self._fetching not in self._state.tasks.expected:
            fetch = self._state.library.media.fetch_icons
            self._fetching = self._state.tasks.icons.run(fetch, on_progress=self._forget)

    def paint(self, painter: QPainter, rect: QRect, feed_id: int, title: str) -> None:
        """A feed without an icon gets its initial, on a colour of its own."""
        key = feed_id, painter.device().devicePixelRatioF()
        if key not in self._images:
            self._images[key] = QImage()
            path = self._state.library.media.icon_path(feed_id)
            self._state.tasks.reads.run(partial(_load, path, key[1]), partial(self._take, key))
        if self._images[key].isNull():
            paint_rounded(painter, rect, QColor.fromHsl(zlib.crc32(title.encode()) % 360, 80, 120).name(), 4)
            initial = next((c for c in title.split("://")[-1] if c.isalnum()), "").upper()
            paint_text(painter, rect, initial, self._letter, "white", CENTRE)
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(rect, self._images[key])

    def _take(self, key: tuple[int, float], image: QImage) -> None:
        if not image.isNull():
            self._images[key] = image
            self.changed.emit()

    def _forget_all(self) -> None:
        self._images = {}

    def _forget(self, feed_id: int) -> None:
        self._images = {key: image for key, image in self._images.items() if key[0] != feed_id}
        self.changed.emit()
