"""Decoding pictures from the web, within limits. Safe on any thread.

Pillow decodes every pixel format, since Qt's own formats differ between platforms. Qt draws SVG.
"""

import io
import re
import struct
import threading
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

if TYPE_CHECKING:
    from PIL.Image import Image

MAX_PIXELS = 40_000_000
MAX_SVG_BYTES = 500_000
LIGHT_BACKDROP, DARK_BACKDROP = 0xF1F2F3, 0x2A2D31
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "ICO")
# Qt would read the local files that an SVG's image elements name; entities or another encoding could hide those.
_UNSAFE_SVG = re.compile(rb"<([\w.-]+:)?(fe)?image|<!entity|\0|encoding\s*=\s*.(?!utf-8)", re.IGNORECASE)
_DAMAGED = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, IndexError, struct.error)
_EXIF_ORIENTATION, _SIDEWAYS = 0x0112, (5, 6, 7, 8)
_TALLEST_DRAWING = 8  # times its width
_LARGE_PIXELS = 2_000_000
_one_large_picture = threading.Lock()  # each takes four bytes a pixel until it is scaled down

# From a picture's own size to the size that is wanted, in device pixels.
Sizing = Callable[[QSize], QSize]


class Frame(NamedTuple):
    """One picture of an animation, and how long it is shown."""

    image: QImage
    milliseconds: int


def decode(data: bytes, width: int, ratio: float) -> QImage:
    """A picture no wider than `width` on a screen of this pixel ratio. Null if it is unreadable or too large."""
    return _decode(data, _fitting(width, ratio), ratio)


def decode_cover(data: bytes, width: int, height: int, ratio: float) -> QImage:
    """A thumbnail of exactly this size, cut from the middle of the picture. Null like `decode`."""
    box = QSize(width, height) * ratio
    image = _decode(data, lambda own: own.scaled(box, Qt.AspectRatioMode.KeepAspectRatioByExpanding), ratio, box)
    return with_backdrop(image) if is_dark_on_transparent(image) else image


def own_width(data: bytes) -> int:
    """A picture's width in pixels, from its header. 0 if it is unreadable; a drawing is sharp at any width."""
    if _is_svg(data):
        return MAX_PIXELS
    picture = _opened(data)
    return picture.width if picture else 0


def file_extension(data: bytes) -> str:
    """The extension under which these bytes should be saved."""
    if _is_svg(data):
        return ".svg"
    picture = _opened(data)
    return {"JPEG": ".jpg", "MPO": ".jpg"}.get(picture.format or "", f".{picture.format}".lower()) if picture else ""


def is_dark_on_transparent(image: QImage) -> bool:
    """Whether a picture counts on a light page behind it, as diagrams and formulas do."""
    pixels = _sample(image)
    # Only what borders on the page has to stand out from it.
    edges = [(brightness, alpha) for brightness, alpha in pixels if alpha < 250]
    dark = sum(alpha for brightness, alpha in edges if brightness < 100)
    is_transparent = sum(alpha for _, alpha in pixels) < 0.97 * 255 * len(pixels)
    return is_transparent and dark * 4 > sum(alpha for _, alpha in edges)


def is_white_on_transparent(image: QImage) -> bool:
    """Whether a picture would vanish on a light page."""
    pixels = _sample(image)
    ink = sum(alpha for _, alpha in pixels)
    white = sum(alpha for brightness, alpha in pixels if brightness > 220)
    return 0 < ink < 0.7 * 255 * len(pixels) and white > 0.95 * ink


def _sample(image: QImage) -> list[tuple[float, int]]:
    """The brightness and opacity, from 0 to 255, of points across a picture. None of an opaque one."""
    if not image.hasAlphaChannel():
        return []
    sample = image.scaled(48, 48, mode=Qt.TransformationMode.SmoothTransformation)
    sample.convertTo(QImage.Format.Format_RGBA8888)
    pixels = struct.iter_unpack("4B", bytes(sample.constBits()))
    return [(0.3 * red + 0.6 * green + 0.1 * blue, alpha) for red, green, blue, alpha in pixels]


def with_backdrop(image: QImage, colour: int = LIGHT_BACKDROP) -> QImage:
    """The picture on the page that it was made for."""
    backed = QImage(image.size(), QImage.Format.Format_RGB32)
    backed.setDevicePixelRatio(image.devicePixelRatio())
    backed.fill(colour)
    with QPainter(backed) as painter:
        painter.drawImage(0, 0, image)
    return backed


class Animation:
    """The frames of a moving picture, decoded one at a time so that its length costs no memory."""

    def __init__(self, picture: "Image", sizing: Sizing, ratio: float) -> None:
        self._picture = picture
        self._size = sizing(QSize(*picture.size))
        self._ratio = ratio
        self._number = -1

    @classmethod
    def of(cls, data: bytes, width: int, ratio: float) -> "Animation | None":
        """The animation in a file. None for a still picture."""
        picture = _opened(data)
        try:
            moves = picture and picture.format != "MPO" and getattr(picture, "is_animated", False)
        except _DAMAGED:
            return None
        is_small = picture and picture.width * picture.height <= _LARGE_PIXELS * 2
        return cls(picture, _fitting(width, ratio), ratio) if picture and moves and is_small else None

    def next_frame(self) -> Frame | None:
        """The next frame, and after the last the first. None if the file is damaged. For one thread at a time."""
        from PIL.Image import DecompressionBombError

        try:
            self._number += 1
            try:
                self._picture.seek(self._number)
            except EOFError:
                self._number = 0
                self._picture.seek(0)
            if self._picture.width * self._picture.height > MAX_PIXELS:  # a GIF's frame can enlarge its canvas
                return None
            image = _scaled(self._picture, self._size, self._size)
        except (*_DAMAGED, DecompressionBombError):
            return None
        image.setDevicePixelRatio(self._ratio)
        delay = int(self._picture.info.get("duration", 0))
        return Frame(image, delay if delay > 10 else 100)  # as browsers do


def _fitting(width: int, ratio: float) -> Sizing:
    def size(own: QSize) -> QSize:
        scale = min(1, width / own.width()) * ratio
        return QSize(max(1, round(own.width() * scale)), max(1, round(own.height() * scale)))

    return size


def _is_svg(data: bytes) -> bool:
    return data[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def _decode(data: bytes, sizing: Sizing, ratio: float, box: QSize | None = None) -> QImage:
    image = _draw_svg(data, sizing, box) if _is_svg(data) else _decode_pixels(data, sizing, box)
    image.setDevicePixelRatio(ratio)
    return image


def _draw_svg(data: bytes, sizing: Sizing, box: QSize | None) -> QImage:
    if len(data) > MAX_SVG_BYTES or _UNSAFE_SVG.search(data):
        return QImage()
    drawing = QSvgRenderer(QByteArray(data))
    if not drawing.isValid() or drawing.defaultSize().isEmpty():
        return QImage()
    size = sizing(drawing.defaultSize())
    if not box and size.height() > _TALLEST_DRAWING * max(size.width(), 500):
        size.scale(size.width(), _TALLEST_DRAWING * max(size.width(), 500), Qt.AspectRatioMode.KeepAspectRatio)
    canvas = box or size
    if canvas.isEmpty() or canvas.width() * canvas.height() > MAX_PIXELS:
        return QImage()
    image = QImage(canvas, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    place = image.rect().toRectF()
    place.setSize(size)
    place.moveCenter(image.rect().toRectF().center())
    with QPainter(image) as painter:
        drawing.render(painter, place)
    return image


def _opened(data: bytes) -> "Image | None":
    """The picture with only its header read."""
    from PIL import Image  # on first use, which is never on the GUI thread

    # Pillow refuses at twice its limit, which also covers the picture inside an icon file.
    Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
    warnings.filterwarnings("ignore", module=r"PIL\.")
    try:
        return Image.open(io.BytesIO(data), formats=_FORMATS)
    except (*_DAMAGED, Image.DecompressionBombError):
        return None


def _decode_pixels(data: bytes, sizing: Sizing, box: QSize | None) -> QImage:
    from PIL import ImageOps

    picture = _opened(data)
    if picture is None:
        return QImage()
    try:
        # Asking a PNG for its orientation would decode all of it.
        sideways = picture.format != "PNG" and picture.getexif().get(_EXIF_ORIENTATION) in _SIDEWAYS
        own = QSize(*picture.size)
        size = sizing(own.transposed() if sideways else own)
        stored = size.transposed() if sideways else size
        picture.draft(None, (stored.width(), stored.height()))  # a JPEG decodes straight to a half, quarter or eighth
        with _one_large_picture if picture.width * picture.height > _LARGE_PIXELS else nullcontext():
            if picture.format != "PNG":
                ImageOps.exif_transpose(picture, in_place=True)
            return _scaled(picture, size, box or size)
    except _DAMAGED:
        return QImage()
    finally:
        picture.close()


def _scaled(picture: "Image", size: QSize, box: QSize) -> QImage:
    """The middle `box` of the picture at this size."""
    from PIL.Image import Resampling

    if picture.mode.startswith("I"):  # 16-bit grey, which converting would clip to white
        picture = picture.point(lambda level: level / 256).convert("L")
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if picture.mode != mode:
        picture = picture.convert(mode)
    left = max(0, picture.width * (1 - box.width() / size.width()) / 2)
    top = max(0, picture.height * (1 - box.height() / size.height()) / 2)
    part = (left, top, picture.width - left, picture.height - top)
    picture = picture.resize((box.width(), box.height()), Resampling.BICUBIC, part, reducing_gap=2)
    pixels = picture.tobytes()
    formats = QImage.Format
    if mode == "RGBA":
        read, painted = formats.Format_RGBA8888, formats.Format_ARGB32_Premultiplied
    else:
        read, painted = formats.Format_RGB888, formats.Format_RGB32
    return QImage(pixels, picture.width, picture.height, len(mode) * picture.width, read).convertToFormat(painted)
