"""Finding words in the article."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from reader.messages import tr
from ui.style.layout import row
from ui.style.widgets import icon_button, label, search_box


class FindBar(QWidget):
    """The field and buttons of Find in article."""

    def __init__(self, browser: QTextBrowser, reveal: Callable[[str], None]) -> None:
        """`reveal` is asked to bring out words that are not on show."""
        super().__init__()
        self._browser = browser
        self._reveal = reveal
        self.text = search_box(tr("Find in article"))
        self.missing = label(tr("Nothing found"), "muted")
        self.missing.hide()
        buttons = (
            icon_button("chevron-up", tr("Previous match"), lambda: self._find(backward=True)),
            icon_button("chevron-down", tr("Next match"), self._find),
            icon_button("x", tr("Close"), self._leave),
        )
        self.setLayout(row(self.text, self.missing, *buttons, spacing=4, margin=(16, 0, 12, 8)))
        self.text.textChanged.connect(self._find_afresh)
        self.hide()

    def enter(self) -> None:
        self.show()
        self.text.setFocus()
        self.text.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._find(backward=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        else:
            super().keyPressEvent(event)

    def _leave(self) -> None:
        self._browser.setFocus()
        self.hide()

    def _find_afresh(self) -> None:
        cursor = self._browser.textCursor()
        cursor.setPosition(cursor.selectionStart())
        self._browser.setTextCursor(cursor)
        self._find()

    def _find(self, backward: bool = False) -> None:
        text = self.text.text()
        flags = QTextDocument.FindFlag.FindBackward if backward else QTextDocument.FindFlag(0)
        found = self._browser.find(text, flags)
        if text and not found:
            self._reveal(text)
            self._browser.moveCursor(QTextCursor.MoveOperation.End if backward else QTextCursor.MoveOperation.Start)
            found = self._browser.find(text, flags)
        self.missing.setVisible(bool(text) and not found)
