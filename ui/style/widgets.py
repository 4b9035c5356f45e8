"""Labels, buttons and fields in Winnow's look. Whatever text they are given stays text."""

import html
import sys
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QCheckBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QToolButton,
    QWidget,
)

from ui.style import icons
from ui.style.layout import STRETCH, column, row
from ui.style.theme import font, scaled

W = TypeVar("W", bound=QWidget)
Slot = Callable[[], object]

SECTION_TITLE_WIDTH = 120


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows this text."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def is_delete_key(event: QKeyEvent) -> bool:
    """The key that a Mac labels “delete” sends Backspace."""
    return event.key() == Qt.Key.Key_Delete or (sys.platform == "darwin" and event.key() == Qt.Key.Key_Backspace)


def named(widget: W, name: str) -> W:
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Roles: "muted", "small" (and muted), "error" and "mark" (highlighted)."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # or one long word would widen its window beyond the screen
    if role in ("small", "mark"):
        made.setFont(font(0.9))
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


def section(title: str, *fields: tuple[str, QWidget]) -> QHBoxLayout:
    """A form with its title to the left. `align_labels` lines several up."""
    name, lines = heading(title, 1.05), form(*fields)
    name.setFixedWidth(scaled(SECTION_TITLE_WIDTH))
    lines.setVerticalSpacing(7)
    return row(column(5, name, STRETCH, spacing=0), (lines, 1))


def align_labels(widget: QWidget) -> None:
    """Give all the forms in a widget one column of labels."""
    role = QFormLayout.ItemRole.LabelRole
    forms: list[QFormLayout] = list(widget.findChildren(QFormLayout))
    labels = [item.widget() for each in forms for n in range(each.rowCount()) if (item := each.itemAt(n, role))]
    widest = max(each.sizeHint().width() for each in labels if each)
    for each in filter(None, labels):
        each.setMinimumWidth(widest)


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def keep_scroll_bar(view: QAbstractScrollArea) -> None:
    """The vertical bar always takes its room, so that the content keeps its width. It is unseen while not needed."""
    view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = view.verticalScrollBar()
    bar.rangeChanged.connect(lambda _, maximum: bar.setEnabled(maximum > 0))
    bar.setEnabled(False)
