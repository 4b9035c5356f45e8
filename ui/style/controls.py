"""Controls that Qt lacks, or has only for strings."""

from collections.abc import Mapping
from typing import Generic, TypeVar, cast

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QPaintEvent, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QSizePolicy,
    QWidget,
)

from ui.style.icons import paint_icon
from ui.style.layout import row
from ui.style.painting import paint_rounded, paint_text
from ui.style.theme import colours, font
from ui.style.widgets import button, tooltip

T = TypeVar("T")


class ElidedLabel(QLabel):
    """Shortens its text rather than widen the window."""

    def __init__(self, scale: float = 1, weight: QFont.Weight = QFont.Weight.Normal, colour: str = "text") -> None:
        super().__init__()
        self._colour = colour
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(font(scale, weight))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_text(painter, self.rect(), self.text(), self.font(), getattr(colours(), self._colour))


class IconLabel(QWidget):
    """An icon that is no button. `colour` names one of the theme's."""

    def __init__(self, name: str, colour: str, size: int) -> None:
        super().__init__()
        self._name, self._colour = name, colour
        self.setFixedSize(size, size)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self.rect(), self._name, getattr(colours(), self._colour))


class Choice(QComboBox, Generic[T]):
    """A drop-down list of Python values."""

    def __init__(self, name: str, options: Mapping[T, str], current: T) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_options(options, current)

    def set_options(self, options: Mapping[T, str], current: T) -> None:
        blocked = self.blockSignals(True)
        self._values = list(options)
        self.clear()
        self.addItems(list(options.values()))
        self.choose(current)
        self.blockSignals(blocked)

    def choose(self, value: T) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else 0)

    def value(self) -> T:
        return self._values[self.currentIndex()]

    def disable(self, value: T, reason: str) -> None:
        item = cast(QStandardItemModel, self.model()).item(self._values.index(value))
        item.setEnabled(False)
        item.setToolTip(tooltip(reason))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a form must not change the settings that pass under the pointer."""
        event.ignore()

    def narrow(self) -> None:
        """For names of any length."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(16)


class Segments(QFrame, Generic[T]):
    """A few choices side by side."""

    changed = Signal()

    def __init__(self, options: Mapping[T, str], current: T | None) -> None:
        super().__init__()
        self.buttons = {value: button(text, role="segment") for value, text in options.items()}
        group = QButtonGroup(self)
        for each in self.buttons.values():
            each.setCheckable(True)
            group.addButton(each)
        if current is not None:
            self.choose(current)
        group.buttonClicked.connect(lambda _: self.changed.emit())
        self.setProperty("role", "segments")
        self.setLayout(row(*self.buttons.values(), spacing=0, margin=2))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def choose(self, value: T) -> None:
        self.buttons[value].setChecked(True)

    @property
    def has_value(self) -> bool:
        return any(each.isChecked() for each in self.buttons.values())

    def value(self) -> T:
        return next(value for value, each in self.buttons.items() if each.isChecked())


class Switch(QCheckBox):
    def __init__(self, name: str, on: bool) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setChecked(on)
        self.setFixedSize(38, 22)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colours()
        with QPainter(self) as painter:
            track = theme.fill if self.isChecked() else theme.border
            paint_rounded(painter, self.rect(), track, 11, theme.text if self.hasFocus() else "")
            paint_rounded(painter, QRect(18 if self.isChecked() else 2, 2, 18, 18), "white", 9)
