"""The icons in resources/icons/lucide, drawn in the theme's colours at the screen's resolution."""

from functools import cache

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication

from ui.style.theme import colours, resource_path

SIZE = 18


@cache
def _pixmap(name: str, colour: str, size: int, ratio: float) -> QPixmap:
    name, filled, _ = name.partition("+fill")
    svg = resource_path("icons", "lucide", f"{name}.svg").read_text(encoding="utf-8")
    svg = svg.replace('stroke-width="2"', 'stroke-width="1.8"')
    if filled:
        svg = svg.replace('fill="none"', 'fill="currentColor"')
    drawn = QPixmap(round(size * ratio), round(size * ratio))
    drawn.fill(Qt.GlobalColor.transparent)
    with QPainter(drawn) as painter:
        QSvgRenderer(svg.replace("currentColor", colour).encode()).render(painter)
    drawn.setDevicePixelRatio(ratio)
    return drawn


def paint_icon(painter: QPainter, rect: QRect, name: str, colour: str) -> None:
    """`name` may end in "+fill"."""
    painter.drawPixmap(rect.topLeft(), _pixmap(name, colour, rect.width(), painter.device().devicePixelRatioF()))


def icon(name: str, role: str = "muted") -> QIcon:
    """`role` names one of the theme's colours, or is a colour."""
    made = QIcon()
    for ratio in {screen.devicePixelRatio() for screen in QApplication.screens()}:
        made.addPixmap(_pixmap(name, getattr(colours(), role, role), SIZE, ratio))
        made.addPixmap(_pixmap(name, colours().border, SIZE, ratio), QIcon.Mode.Disabled)
    return made


def set_icon(target: QAbstractButton | QAction, name: str, role: str = "muted") -> None:
    """An icon that follows changes of theme."""
    target.setProperty("themedIcon", f"{name} {role}")
    target.setIcon(icon(name, role))


def recolour_icons() -> None:
    for widget in QApplication.allWidgets():
        for target in (widget, *widget.actions()):
            if isinstance(target, QAbstractButton | QAction) and (themed := target.property("themedIcon")):
                set_icon(target, *themed.split())


def application_icon() -> QIcon:
    return QIcon(str(resource_path("icons", "winnow.svg")))
