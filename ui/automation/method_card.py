"""One way of finding duplicates, as a card to choose: its name, what it compares and how many it hides."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QRadioButton, QSizePolicy

from reader.messages import tr
from reader.model.automation import Method
from ui.style.painting import RIGHT, paint_rounded, paint_text, square
from ui.style.theme import colours, font
from ui.text.labels import method_label
from ui.text.language import grouped

LEAST_PADDING, MOST_PADDING = 3, 10
TEXT_LEFT, DOT = 38, 16


def _explanation(method: Method) -> str:
    return {
        Method.STORY: tr("The same page or the same news, even reworded."),
        Method.SIMILAR: tr("The titles share most of their words."),
        Method.TITLE: tr("The title is identical, letter for letter."),
        Method.URL: tr("The address is identical."),
    }[method]


class MethodCard(QRadioButton):
    def __init__(self, method: Method) -> None:
        super().__init__(method_label(method))
        self._explanation = _explanation(method)
        self._strong, self._small = font(1, QFont.Weight.DemiBold), font(0.9)
        self.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Minimum)
        self.setMaximumHeight(self.sizeHint().height() + 2 * (MOST_PADDING - LEAST_PADDING))
        self.show_count(None)

    def show_count(self, hidden: int | None) -> None:
        """None while it is being worked out."""
        self.count = "…" if hidden is None else tr("hides {n}", n=grouped(hidden))
        self.setAccessibleDescription(f"{self._explanation} {self.count}")
        self.update()

    def sizeHint(self) -> QSize:
        name, explanation = QFontMetrics(self._strong), QFontMetrics(self._small)
        width = TEXT_LEFT + explanation.horizontalAdvance(self._explanation) + 14
        return QSize(width, name.height() + explanation.height() + 2 * LEAST_PADDING)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, is_chosen = colours(), self.isChecked()
        line = QFontMetrics(self._strong).height()
        name = QRect(TEXT_LEFT, self.height() // 2 - line, self.width() - TEXT_LEFT - 12, line)
        dot = square(12, self.rect(), DOT)
        with QPainter(self) as painter:
            if is_chosen:
                paint_rounded(painter, self.rect(), theme.selection, 8, theme.accent if self.hasFocus() else "")
                paint_rounded(painter, dot, theme.fill, DOT // 2)
                paint_rounded(painter, dot.adjusted(5, 5, -5, -5), "white", DOT // 2)
            else:
                paint_rounded(painter, self.rect(), theme.hover if self.underMouse() else theme.base, 8)
                paint_rounded(painter, dot, theme.field, DOT // 2, theme.faint)
            taken = paint_text(
                painter, name, self.count, self._small, theme.accent if is_chosen else theme.muted, RIGHT
            )
            paint_text(painter, name.adjusted(0, 0, -taken - 8, 0), self.text(), self._strong, theme.text)
            paint_text(painter, name.translated(0, line), self._explanation, self._small, theme.muted)
