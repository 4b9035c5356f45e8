"""Decoding pictures from the web, within limits. Safe on any thread."""

import re

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

MAX_PIXELS = 40_000_000
MAX_SVG_BYTES = 500_000
_FORMATS = (b"png", b"jpeg", b"gif", b"webp", b"bmp", b"ico")
# Qt would read the local files that an SVG's image elements name; entities or another encoding could hide those.
_UNSAFE_SVG = re.compile(rb"<([\w.-]+:)?(fe)?image|<!entity|\0|encoding\s*=\s*.(?!utf-8)", re.IGNORECASE)


def _reader(buffer: QBuffer, kind: bytes) -> QImageReader:
    """For this format only: left to guess, Qt would also try SVG, and parse it to find out."""
    buffer.seek(0)
    reader = QImageReader(buffer, kind)
    reader.setAutoDetectImageFormat(False)
    return reader


def _format_of(data: bytes, buffer: QBuffer) -> bytes | None:
    if data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return b"svg" if len(data) <= MAX_SVG_BYTES and not _UNSAFE_SVG.search(data) else None
    return next((kind for kind in _FORMATS if _reader(buffer, kind).canRead()), None)


def decode(data: bytes, width: int, ratio: float) -> QImage:
    """No wider than `width` on a screen of this pixel ratio. A null image if it is unreadable or too large."""
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    buffer.open(QBuffer.OpenModeFlag.ReadOnly)
    kind = _format_of(data, buffer)
    if kind is None:
        return QImage()
    reader = _reader(buffer, kind)
    reader.setAutoTransform(True)
    size = reader.size()
    if size.isEmpty() or size.width() * size.height() > MAX_PIXELS:
        return QImage()
    if kind == b"svg":
        reader.setScaledSize(
            size.scaled(QSize(min(size.width(), width), 8 * width), Qt.AspectRatioMode.KeepAspectRatio) * ratio
        )
        image = reader.read()
    else:
        image = reader.read()
        if not image.isNull():
            wanted = round(min(image.width(), width) * ratio)
            image = image.scaledToWidth(wanted, Qt.TransformationMode.SmoothTransformation)
    image.setDevicePixelRatio(ratio)
    return image
