"""The pictures of the rows in view: loaded off the GUI thread, and kept within a fixed amount of memory."""

from collections import OrderedDict
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QPainter

from reader.library import Library
from reader.model.articles import Article
from ui.state.app_state import AppState
from ui.style.pictures import decode_cover

MEMORY_BYTES = 24_000_000
AT_ONCE = 4  # leaves threads for the pictures of the open article
RADIUS = 7


class _Wish(NamedTuple):
    url: str
    feed_url: str
    width: int
    height: int
    ratio: float

    @property
    def pixels(self) -> QSize:
        return QSize(round(self.width * self.ratio), round(self.height * self.ratio))


def _load(library: Library, wish: _Wish) -> QImage:
    """With its corners already rounded, so that painting it is a plain copy."""
    picture = decode_cover(library.media.image(wish.url, wish.feed_url), wish.width, wish.height, wish.ratio)
    if picture.isNull():
        return picture
    picture.setDevicePixelRatio(1)
    rounded = QImage(wish.pixels, QImage.Format.Format_ARGB32_Premultiplied)
    rounded.fill(Qt.GlobalColor.transparent)
    with QPainter(rounded) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QBrush(picture))
        painter.drawRoundedRect(QRectF(rounded.rect()), RADIUS * wish.ratio, RADIUS * wish.ratio)
    return rounded


class Thumbnails(QObject):
    arrived = Signal()
    failed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._images: OrderedDict[str, QImage] = OrderedDict()  # the last used is last
        self._bytes = 0
        self._broken: set[str] = set()
        self._wishes: dict[str, _Wish] = {}
        self._loading: set[str] = set()
        self._painted: set[str] = set()
        self.are_allowed = state.preferences.remote_images

    @property
    def are_loading(self) -> bool:
        return bool(self._loading)

    def exists_for(self, article: Article | None) -> bool:
        """Whether a row should leave room for this article's picture."""
        return bool(self.are_allowed and article and article.image and article.image not in self._broken)

    def retry(self) -> None:
        self._broken.clear()

    def begin_frame(self) -> None:
        """Rows that have scrolled away no longer want their pictures."""
        self._wishes, self._painted = {}, set()

    def image(self, article: Article, size: QSize, ratio: float) -> QImage | None:
        """The picture if it is here, though perhaps in another size. Asks for whatever is missing."""
        wish = _Wish(article.image, article.feed_url, size.width(), size.height(), ratio)
        image = self._images.get(wish.url)
        if image is not None:
            self._images.move_to_end(wish.url)
        if wish.url not in self._painted and (image is None or image.size() != wish.pixels):
            self._wishes[wish.url] = wish
        self._painted.add(wish.url)
        return image

    def end_frame(self) -> None:
        waiting = [wish for url, wish in self._wishes.items() if url not in self._loading]
        for wish in waiting[: AT_ONCE - len(self._loading)]:
            self._loading.add(wish.url)
            take = partial(self._take, wish.url)
            load = partial(_load, self._state.library, wish)
            self._state.tasks.images.run(load, take, failed=partial(self._give_up, wish.url), owner=self)

    def _take(self, url: str, image: QImage) -> None:
        if image.isNull():
            self._give_up(url)
            return
        self._loading.discard(url)
        self._bytes += image.sizeInBytes() - self._images.pop(url, QImage()).sizeInBytes()
        self._images[url] = image
        while self._bytes > MEMORY_BYTES and next(iter(self._images)) not in self._painted:
            self._bytes -= self._images.popitem(last=False)[1].sizeInBytes()
        self.arrived.emit()

    def _give_up(self, url: str, _: object = None) -> None:
        self._loading.discard(url)
        self._broken.add(url)
        self.failed.emit()
