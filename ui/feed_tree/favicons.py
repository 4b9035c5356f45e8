"""Feeds' icons, read from the cache as they are first painted."""

import zlib
from functools import lru_cache, partial

from PySide6.QtCore import QObject, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from reader.library import Library
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.painting import CENTRE, paint_rounded, paint_text
from ui.style.pictures import decode
from ui.style.theme import font

SIZE = 16
_Key = tuple[int, float]  # a feed, and a screen's pixel ratio


def _load(library: Library, keys: list[_Key]) -> dict[_Key, QImage]:
    paths = {key: library.media.icon_path(key[0]) for key in keys}
    return {key: decode(path.read_bytes(), SIZE, key[1]) for key, path in paths.items() if path.exists()}


@lru_cache(maxsize=512)  # every frame asks again
def _initial(title: str, size: int, ratio: float) -> QImage:
    image = QImage(round(size * ratio), round(size * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    rect, letter = QRect(0, 0, size, size), font(weight=QFont.Weight.DemiBold)
    letter.setPixelSize(10)
    with QPainter(image) as painter:
        paint_rounded(painter, rect, QColor.fromHsl(zlib.crc32(title.encode()) % 360, 80, 120).name(), 4)
        initial = next((c for c in title.split("://")[-1] if c.isalnum()), "").upper()
        paint_text(painter, rect, initial, letter, "white", CENTRE)
    return image


class Favicons(QObject):
    changed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._state = state
        self._images: dict[_Key, QImage] = {}
        self._wanted: list[_Key] = []
        self._after_frame = after(self, 0, self._load_wanted)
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
            self._wanted.append(key)
            self._after_frame.start()
        if self._images[key].isNull():
            painter.drawImage(rect.topLeft(), _initial(title, rect.width(), key[1]))
        else:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(rect, self._images[key])

    def _load_wanted(self) -> None:
        """All that a frame lacked in one call, since each thread that wakes takes the interpreter from painting."""
        keys, self._wanted = self._wanted, []
        self._state.tasks.reads.run(partial(_load, self._state.library, keys), self._take)

    def _take(self, images: dict[_Key, QImage]) -> None:
        if images:
            self._images |= images
            self.changed.emit()

    def _forget_all(self) -> None:
        self._images = {}

    def _forget(self, feed_id: int) -> None:
        self._images = {key: image for key, image in self._images.items() if key[0] != feed_id}
        self.changed.emit()
