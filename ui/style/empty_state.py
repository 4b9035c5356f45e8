"""What an empty pane says: what it is for, and what to do next."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QWidget,
)

from ui.style import icons
from ui.style.layout import STRETCH, column, row
from ui.style.theme import colours
from ui.style.widgets import heading, label


class EmptyState(QWidget):
    def __init__(self, *buttons: QWidget) -> None:
        super().__init__()
        self._icon = ""
        self._said: tuple[str, str, str] | None = None
        self._picture = QWidget()
        self._picture.setFixedHeight(52)
        self.title, self.hint = heading("", 1.15), label(role="muted", wrap=True)
        self.title.setWordWrap(True)
        for each in (self.title, self.hint):
            each.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        actions = row(STRETCH, *buttons, STRETCH)
        self.setLayout(
            column(STRETCH, self._picture, self.title, self.hint, 8, actions, STRETCH, 30, margin=(24, 8, 24, 0))
        )

    @classmethod
    def over(cls, view: QAbstractItemView, is_loading: Callable[[], bool] = lambda: False) -> "EmptyState":
        """Shown whenever a list has no rows and expects none. The list stays, to keep the keyboard's focus."""
        empty, model = cls(), view.model()
        view.setLayout(column(empty))

        def follow_rows() -> None:
            if not is_loading():
                empty.setVisible(not model.rowCount())

        for signal in (model.modelReset, model.rowsInserted, model.rowsRemoved):
            signal.connect(follow_rows)
        return empty

    def say(self, icon: str, title: str, hint: str) -> None:
        if (icon, title, hint) == self._said:
            return
        self._icon, self._said = icon, (icon, title, hint)
        self._picture.setVisible(bool(icon))
        self.title.setVisible(bool(title))
        self.title.setText(title)
        self.hint.setText(hint)
        self.update()

    def paintEvent(self, event: QEvent) -> None:
        if self._icon:
            with QPainter(self) as painter:
                place = QRect(self.width() // 2 - 20, self._picture.y(), 40, 40)
                icons.paint_icon(painter, place, self._icon, colours().faint)
