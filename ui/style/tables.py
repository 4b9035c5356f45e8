"""Tables of plain text, and tables that look like lists."""

from collections.abc import Iterable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableView,
    QTableWidget,
    QTableWidgetItem,
)

from ui.style.widgets import named, tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class _Table(QTableWidget):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # it opens the row, and must not also press the dialog's button


def table(name: str, headers: list[str], stretching: Iterable[int]) -> QTableWidget:
    made = named(_Table(0, len(headers)), name)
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


def as_plain_list(view: QTableView) -> None:
    """A table with one column and fixed rows lays out far faster than a QListView."""
    view.horizontalHeader().hide()
    view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    view.verticalHeader().hide()
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.setShowGrid(False)
    view.setMouseTracking(True)
    view.setTabKeyNavigation(False)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
