"""The type of the list, and breaking text into lines. Both are cached, since every frame asks again."""

import unicodedata
from functools import cache, lru_cache

from PySide6.QtGui import QFont, QFontMetrics, QTextLayout, QTextOption

from ui.style.painting import LONGEST_LINE, shortened, without_stacked_accents
from ui.style.theme import font

Weight = QFont.Weight
SERIF_FAMILIES = ["Georgia", "Noto Serif", "PT Serif", "Liberation Serif", "DejaVu Serif"]
ELLIPSIS = "…"
_MOST_LETTERS_PER_LINE_HEIGHT = 5  # in a stretch as wide as a line is high


class Style:
    """A font with the height of its lines."""

    def __init__(self, scale: float, weight: Weight, leading: float, is_serif: bool = False) -> None:
        self.font = font(scale, weight)
        if is_serif:
            self.font.setFamilies(SERIF_FAMILIES)
            self.font.setStyleHint(QFont.StyleHint.Serif)
        self.metrics = QFontMetrics(self.font)
        # Serif faces differ widely in the height that they claim, so theirs follows from the size.
        self.line = round(
            (self.font.pointSizeF() * self.metrics.fontDpi() / 72 if is_serif else self.metrics.height()) * leading
        )


@cache
def style(scale: float = 1, weight: Weight = Weight.Normal, leading: float = 1.1) -> Style:
    return Style(scale, weight, leading)


@cache
def serif(scale: float, weight: Weight = Weight.Bold) -> Style:
    """For the front page's headlines. Larger type is set tighter."""
    return Style(scale, weight, 1.2 if scale > 1.9 else 1.3, is_serif=True)


def is_right_to_left(text: str) -> bool:
    """By its first letter."""
    if text.isascii():
        return False
    directions = map(unicodedata.bidirectional, text[:LONGEST_LINE])
    return next((each != "L" for each in directions if each in ("L", "R", "AL")), False)


def isolated(text: str) -> str:
    """Text whose direction does not reach what stands beside it on a line."""
    return text if text.isascii() else f"\u2068{text}\u2069"


@lru_cache(maxsize=4096)
def width_of(text: str, style: Style) -> int:
    return style.metrics.horizontalAdvance(text[:LONGEST_LINE])


@lru_cache(maxsize=1024)
def wrapped(text: str, style: Style, width: int, most: int) -> tuple[str, ...]:
    """At most so many lines, the last shortened if the text goes on."""
    text = " ".join(without_stacked_accents(text[: most * LONGEST_LINE]).split())
    if not text or most < 1:
        return ()
    if text.isascii():  # shaping what cannot fit would be most of the work
        text = text[: (most * width + 2 * style.line) * _MOST_LETTERS_PER_LINE_HEIGHT // style.line]
    units = text.encode("utf-16-le", "replace")  # Qt counts in UTF-16
    layout, option = QTextLayout(text, style.font), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.beginLayout()
    lines: list[str] = []
    start = 0
    while len(lines) < most - 1 and (line := layout.createLine()).isValid():
        line.setLineWidth(width - 1)
        end = start + 2 * line.textLength()
        lines.append(units[start:end].decode("utf-16-le").strip())
        start = end
    layout.endLayout()
    rest = units[start:].decode("utf-16-le")
    return (*lines, _after_a_word(shortened(rest, style.font, width), rest)) if rest else tuple(lines)


@lru_cache(maxsize=256)
def balanced(text: str, style: Style, width: int, most: int) -> tuple[str, ...]:
    """As `wrapped`, but a last line of a word or two takes some more from the lines above it."""
    lines = wrapped(text, style, width, most)
    for narrower in range(width * 9 // 10, width // 2, -max(1, width // 10)):
        if len(lines) < 2 or width_of(lines[-1], style) > width // 3:
            break
        tried = wrapped(text, style, narrower, len(lines))
        if "".join(tried).replace(" ", "") != "".join(lines).replace(" ", ""):
            break
        lines = tried
    return lines


def _after_a_word(short: str, text: str) -> str:
    """Move an ellipsis back to the end of a word, unless that leaves much of the line empty."""
    if short == text or not text[len(short) - 1 : len(short)].isalnum():
        return short
    words = short.rpartition(" ")[0]
    return words.rstrip(" ,;:.–—-") + ELLIPSIS if len(words) > 0.7 * len(short) else short


def line_count(text: str, style: Style, width: int, most: int) -> int:
    """As `wrapped` would give, but without shaping a text that is plainly too long."""
    if len(text) * style.metrics.averageCharWidth() > 1.25 * width * most:
        return most
    return len(wrapped(text, style, width, most))
