"""Timers that end with their owner."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def every(owner: QObject, milliseconds: int, call: Callable[[], object]) -> QTimer:
    """Not yet started."""
    timer = QTimer(owner)
    timer.setInterval(milliseconds)
    timer.timeout.connect(call)
    return timer


def after(owner: QObject, milliseconds: int, call: Callable[[], object]) -> QTimer:
    """Fires once after each start; starting it again begins the wait anew."""
    timer = every(owner, milliseconds, call)
    timer.setSingleShot(True)
    return timer
