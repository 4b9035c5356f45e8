"""Drawing MathML as a picture that sits on a line of text. Safe on any thread."""

import math
import re
import threading
import warnings
from functools import cache
from html import unescape
from types import ModuleType

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from reader.text import UNSPACED

MAX_LENGTH = 50_000
_MAX_HEIGHT = 3000
_SCALE = 1.12  # a mathematical font looks smaller than a screen font of the same size
_one_formula = threading.Lock()  # ziamath reads its font file through one shared position


def draw(mathml: str, font: QFont, colour: str, width: int, ratio: float) -> QImage:
    """A formula at most this wide, to be aligned with the middle of text in this font. Null on failure."""
    text = unescape(mathml)
    if len(mathml) > MAX_LENGTH or UNSPACED.search(text):  # the font has no such letters
        return QImage()
    try:
        with _one_formula:
            svg = _ziamath().Math(_for_ziamath(mathml), size=font.pixelSize() * _SCALE).svg()
    except Exception:  # it raises whatever a malformed formula happens to cause
        return QImage()
    drawing = QSvgRenderer(QByteArray(svg.replace('"black"', f'"{colour}"').encode()))
    box = drawing.viewBoxF()  # the baseline is at 0
    if not drawing.isValid() or box.isEmpty() or box.height() > _MAX_HEIGHT:
        return QImage()
    scale = min(1, (width - 1) / box.width())
    middle = QFontMetricsF(font).xHeight() / 4  # Qt puts a picture's middle this far above the baseline
    half = math.ceil(max(-box.top() * scale - middle, box.bottom() * scale + middle))
    pixels = math.ceil(box.width() * scale * ratio), math.ceil(2 * half * ratio)
    image = QImage(*pixels, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        top = half + middle + box.top() * scale
        drawing.render(painter, QRectF(0, top, box.width() * scale, box.height() * scale))
    return image


def _for_ziamath(mathml: str) -> str:
    """The same formula, clear of what ziamath misreads."""
    if ' display="block"' not in mathml:
        mathml = mathml.replace("<math", '<math display="inline"', 1)
    # Its search for a hyphen deletes all from the first operator to the last hyphen.
    mathml = re.sub(r"(?<=>)\s*-", "−", mathml.replace("&nbsp;", "\xa0"))
    # It takes mstyle tags out, so that their children would count as a parent's own, and needs an attribute in each.
    return mathml.replace("<mstyle", '<mrow><mstyle class=""').replace("</mstyle>", "</mstyle></mrow>")


@cache
def _ziamath() -> ModuleType:
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="zia(math|font)")  # on finding its fonts
    import ziamath
    from ziamath.config import config

    config.svg2 = False  # Qt does not read the symbol element
    module: ModuleType = ziamath
    return module
