"""The pictures of the rows in view: loaded off the GUI thread, and kept within a fixed amount of memory."""

from collections import OrderedDict
from functools import partial
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QImage, QPainter

from reader.library import Library
from reader.model.articles import Article
from ui.article_list.rows import Row
from ui.state.app_state import AppState
from ui.style.pictures import decode_cover, own_width

MEMORY_BYTES = 8_000_000
AT_ONCE = 4  # leaves threads for the pictures of the open article
RADIUS = 7
PICTURES_TRIED = 4  # of one story
SHARP_ENLARGEMENT, MOST_ENLARGEMENT = 1.5, 3


class _Wish(NamedTuple):
    url: str
    feed_url: str
    width: int
    height: int
    ratio: float

    @property
    def pixels(self) -> QSize:
        return QSize(round(self.width * self.ratio), round(self.height * self.ratio))


class _Loaded(NamedTuple):
    image: QImage
    own_width: int  # before it was scaled


def _load(library: Library, wish: _Wish) -> _Loaded | None:
    """With its corners already rounded, so that painting it is a plain copy."""
    data = library.media.image(wish.url, wish.feed_url)
    picture = decode_cover(data, wish.width, wish.height, wish.ratio)
    if picture.isNull():
        return None
    picture.setDevicePixelRatio(1)
    rounded = QImage(wish.pixels, QImage.Format.Format_ARGB32_Premultiplied)
    rounded.fill(Qt.GlobalColor.transparent)
    with QPainter(rounded) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QBrush(picture))
        painter.drawRoundedRect(QRectF(rounded.rect()), RADIUS * wish.ratio, RADIUS * wish.ratio)
    return _Loaded(rounded, own_width(data))


class Thumbnails(QObject):
    arrived = Signal()
    failed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._images: OrderedDict[str, _Loaded] = OrderedDict()  # the last used is last
        self._bytes = 0
        self._broken: set[str] = set()
        self._wishes: dict[str, _Wish] = {}
        self._loading: set[str] = set()
        self._painted: set[str] = set()
        self._in_use: set[str] = set()  # painted in this frame, or passed over as too small
        self.are_allowed = state.preferences.remote_images

    @property
    def are_loading(self) -> bool:
        return bool(self._loading)

    def choose(self, row: Row, width: int) -> Article | None:
        """Whose picture a row shows at this width: the first that is sharp or still unknown, or else the largest."""
        blurred = []
        for article in islice(row.pictured, PICTURES_TRIED if self.are_allowed else 0):
            loaded = self._images.get(article.image)
            if article.image in self._broken:
                continue
            if loaded is None or loaded.own_width * SHARP_ENLARGEMENT >= width:
                return article
            self._keep(article.image)
            if loaded.own_width * MOST_ENLARGEMENT >= width:
                blurred.append((loaded.own_width, article))
        return max(blurred, key=itemgetter(0))[1] if blurred else None

    def retry(self) -> None:
        self._broken.clear()

    def begin_frame(self) -> None:
        """Rows that have scrolled away no longer want their pictures."""
        self._wishes, self._painted, self._in_use = {}, set(), set()

    def image(self, article: Article, size: QSize, ratio: float) -> QImage | None:
        """The picture if it is here, though perhaps in another size. Asks for whatever is missing."""
        wish = _Wish(article.image, article.feed_url, size.width(), size.height(), ratio)
        image = loaded.image if (loaded := self._images.get(wish.url)) else None
        if wish.url not in self._painted and (image is None or image.size() != wish.pixels):
            self._wishes[wish.url] = wish
        self._painted.add(wish.url)
        self._keep(wish.url)
        return image

    def end_frame(self) -> None:
        waiting = [wish for url, wish in self._wishes.items() if url not in self._loading]
        for wish in waiting[: AT_ONCE - len(self._loading)]:
            self._loading.add(wish.url)
            take = partial(self._take, wish.url)
            load = partial(_load, self._state.library, wish)
            self._state.tasks.images.run(load, take, failed=partial(self._give_up, wish.url), owner=self)

    def _keep(self, url: str) -> None:
        if url in self._images:
            self._images.move_to_end(url)
            self._in_use.add(url)

    def _take(self, url: str, loaded: _Loaded | None) -> None:
        if loaded is None:
            self._give_up(url)
            return
        self._loading.discard(url)
        before = self._images.pop(url, None)
        self._bytes += loaded.image.sizeInBytes() - (before.image.sizeInBytes() if before else 0)
        self._images[url] = loaded
        self._keep(url)
        while self._bytes > MEMORY_BYTES and next(iter(self._images)) not in self._in_use:
            self._bytes -= self._images.popitem(last=False)[1].image.sizeInBytes()
        self.arrived.emit()

    def _give_up(self, url: str, _: object = None) -> None:
        self._loading.discard(url)
        self._broken.add(url)
        self.failed.emit()
