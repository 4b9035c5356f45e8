"""Small widgets in Winnow's look. Whatever text they are given stays text."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QWidget,
)

from ui.style import icons
from ui.style.layout import STRETCH, column, row
from ui.style.painting import paint_rounded, paint_text
from ui.style.theme import colours, font

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)
Slot = Callable[[], object]


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows this text."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def named(widget: W, name: str) -> W:
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def heading(text: str, scale: float = 1) -> QLabel:
    made = label(text)
    made.setFont(font(scale, QFont.Weight.DemiBold))
    return made


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the focused button, not the dialog's default one."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, on_click: Slot | None = None, role: str = "", icon: str = "") -> QPushButton:
    """Roles: "primary", "link" and "plain"."""
    made = _Button(f" {text}" if icon else text)
    made.setAccessibleName(text)
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        icons.set_icon(made, icon, {"primary": "white", "link": "accent"}.get(role, "muted"))
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def icon_button(icon: str, name: str, on_click: Slot | QMenu) -> QToolButton:
    made = QToolButton()
    made.setProperty("role", "icon")
    made.setIconSize(QSize(icons.SIZE, icons.SIZE))
    made.setToolTip(name)
    made.setAccessibleName(name)
    icons.set_icon(made, icon)
    if isinstance(on_click, QMenu):
        made.setMenu(on_click)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        made.clicked.connect(lambda: on_click())
    return made


def line_edit(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    made = named(QLineEdit(text), name)
    made.setPlaceholderText(placeholder)
    return made


def search_box(name: str) -> QLineEdit:
    made = line_edit(name, placeholder=name)
    made.setClearButtonEnabled(True)
    made.setMaxLength(490)
    action = made.addAction(icons.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    icons.set_icon(action, "search", "faint")
    return made


def check_box(text: str, checked: bool) -> QCheckBox:
    made = QCheckBox(text)
    made.setChecked(checked)
    return made


def progress_bar(name: str) -> QProgressBar:
    made = named(QProgressBar(), name)
    made.setTextVisible(False)
    made.setFixedWidth(140)
    return made


def frame(role: str) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    return made


def rule() -> QFrame:
    made = frame("rule")
    made.setFixedHeight(1)
    return made


def form(*fields: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(10)
    layout.setHorizontalSpacing(16)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        layout.addRow(name, field)
        if name:  # QFormLayout would keep the label near the top of a tall field
            layout.labelForField(field).setMinimumHeight(field.fontMetrics().height() + 12)
        if name and not field.accessibleName():
            field.setAccessibleName(name)
    return layout


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def table(name: str, headers: list[str], stretching: Iterable[int]) -> QTableWidget:
    made = named(QTableWidget(0, len(headers)), name)
    made.setHorizontalHeaderLabels(headers)
    made.setShowGrid(False)
    made.setWordWrap(False)
    made.setTabKeyNavigation(False)
    made.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    made.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    made.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    made.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    made.verticalHeader().hide()
    made.verticalHeader().setDefaultSectionSize(made.fontMetrics().height() + 26)
    header = made.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setHighlightSections(False)
    for index in stretching:
        header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
    return made


def fill_table(target: QTableWidget, rows: list[list[str]]) -> None:
    target.setRowCount(len(rows))
    for number, cells in enumerate(rows):
        for index, text in enumerate(cells):
            cell = QTableWidgetItem(text)
            cell.setToolTip(tooltip(text))
            target.setItem(number, index, cell)
    for index in range(target.columnCount()):
        if target.horizontalHeader().sectionResizeMode(index) != QHeaderView.ResizeMode.Stretch:
            target.resizeColumnToContents(index)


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


class Choice(QComboBox, Generic[T]):
    """A drop-down list of Python values."""

    def __init__(self, name: str, options: Mapping[T, str], current: T) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(16)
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

    def narrow(self) -> None:
        """For names of any length."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(16)


class Segments(QWidget, Generic[T]):
    """A few choices side by side."""

    changed = Signal()

    def __init__(self, options: Mapping[T, str], current: T) -> None:
        super().__init__()
        self.buttons = {value: button(text, role="segment") for value, text in options.items()}
        group = QButtonGroup(self)
        for each in self.buttons.values():
            each.setCheckable(True)
            group.addButton(each)
        self.choose(current)
        group.buttonClicked.connect(lambda _: self.changed.emit())
        self.setLayout(row(*self.buttons.values(), spacing=2))
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def choose(self, value: T) -> None:
        self.buttons[value].setChecked(True)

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


class EmptyState(QWidget):
    """What an empty pane says: what it is for, and what to do next."""

    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._icon = ""
        self._picture = QWidget()
        self._picture.setFixedHeight(52)
        self.title, self.hint = heading("", 1.15), label(role="muted", wrap=True)
        self.title.setWordWrap(True)
        for each in (self.title, self.hint):
            each.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        actions = row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, self._picture, self.title, self.hint, 8, actions, STRETCH, 30, margin=24))

    @classmethod
    def over(cls, view: QAbstractItemView) -> "EmptyState":
        """Shown whenever a list has no rows. The list stays, and so keeps the keyboard's focus."""
        empty, model = cls(), view.model()
        view.setLayout(column(empty))
        for signal in (model.modelReset, model.rowsInserted, model.rowsRemoved):
            signal.connect(lambda: empty.setVisible(not model.rowCount()))
        return empty

    def say(self, icon: str, title: str, hint: str) -> None:
        self._icon = icon
        self.title.setText(title)
        self.hint.setText(hint)
        self.update()

    def paintEvent(self, event: QEvent) -> None:
        if self._icon:
            with QPainter(self) as painter:
                place = QRect(self.width() // 2 - 20, self._picture.y(), 40, 40)
                icons.paint_icon(painter, place, self._icon, colours().faint)
