"""Strokes that the delegates share."""

import re
from functools import lru_cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from ui.style.theme import Colours

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
ONE_LINE = int(Qt.AlignmentFlag.AlignAbsolute) | int(Qt.TextFlag.TextSingleLine)  # combining Qt's flags is slow
LONGEST_LINE = 400  # characters; a feed can send a title of any length
_STACKED_ACCENTS = re.compile("([\u0300-\u036f]{2})[\u0300-\u036f]+")  # more would be drawn over other rows
_BY_KEYBOARD = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange


def paint_rounded(painter: QPainter, rect: QRect, colour: str, radius: int = 6, outline: str = "") -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(outline or Qt.GlobalColor.transparent))
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def row_rect(option: QStyleOptionViewItem) -> QRect:
    rect: QRect = option.rect  # type: ignore[attr-defined,unused-ignore]
    return rect


def paint_row(
    painter: QPainter, option: QStyleOptionViewItem, colours: Colours, hover: str, top: int = 0, bottom: int = 0
) -> QRect:
    """Paint a row's selection, hover and keyboard focus. Returns the row within its margins."""
    state = option.state  # type: ignore[attr-defined,unused-ignore]
    rect = row_rect(option).adjusted(8, 1 + top, -8, -1 - bottom)
    if state & QStyle.StateFlag.State_Selected:
        paint_rounded(painter, rect, colours.selection, outline=colours.accent if _BY_KEYBOARD in state else "")
    elif state & QStyle.StateFlag.State_MouseOver:
        paint_rounded(painter, rect, hover)
    return rect


def without_stacked_accents(text: str) -> str:
    return text if text.isascii() else _STACKED_ACCENTS.sub(r"\1", text)


@lru_cache(maxsize=2048)  # every frame asks again
def shortened(text: str, font: QFont, width: int) -> str:
    """As much as fits on one line, with an ellipsis if that is not all."""
    drawable = without_stacked_accents(text[:LONGEST_LINE])
    return QFontMetrics(font).elidedText(drawable, Qt.TextElideMode.ElideRight, width)


def paint_text(
    painter: QPainter, rect: QRect, text: str, font: QFont, colour: str, align: Qt.AlignmentFlag = LEFT
) -> int:
    """One line, shortened to fit. Returns its width."""
    if not text:
        return 0
    painter.setFont(font)
    painter.setPen(QColor(colour))
    fitted = shortened(text, font, rect.width())
    return painter.drawText(rect, int(align) | ONE_LINE, fitted).width()


def square(left: int, row: QRect, size: int) -> QRect:
    """Centred on a row's height."""
    return QRect(left, row.top() + (row.height() - size) // 2, size, size)
