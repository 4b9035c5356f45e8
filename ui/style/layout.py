"""Rows and columns in one expression."""

from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QSplitter, QVBoxLayout, QWidget

STRETCH = -1
Box = TypeVar("Box", bound=QBoxLayout)
# A number is a gap in pixels, and a pair is something with its share of the spare room.
Member = QWidget | QLayout | int | tuple[QWidget | QLayout, int]
Margin = int | tuple[int, int, int, int]


def _filled(box: Box, members: tuple[Member, ...], spacing: int, margin: Margin) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*((margin,) * 4 if isinstance(margin, int) else margin))
    for member in members:
        thing, share = member if isinstance(member, tuple) else (member, 0)
        if isinstance(thing, QWidget):
            box.addWidget(thing, share)
        elif isinstance(thing, QLayout):
            box.addLayout(thing, share)
        elif thing == STRETCH:
            box.addStretch(1)
        else:
            box.addSpacing(thing)
    return box


def row(*members: Member, spacing: int = 8, margin: Margin = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), members, spacing, margin)


def column(*members: Member, spacing: int = 8, margin: Margin = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), members, spacing, margin)


def splitter(fixed: QWidget, growing: QWidget, made: QSplitter | None = None) -> QSplitter:
    made = made or QSplitter()
    made.setChildrenCollapsible(False)
    made.setHandleWidth(1)
    made.addWidget(fixed)
    made.addWidget(growing)
    made.setStretchFactor(1, 1)
    return made


def boxed(layout: QLayout, widget: QWidget | None = None) -> QWidget:
    widget = widget or QWidget()
    widget.setLayout(layout)
    return widget
