"""Someone at the window, with a mouse and a keyboard."""

import time

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from tests.support.server import item
from ui.state.app_state import AppState
from ui.state.preferences import Preferences
from ui.window.main_window import MainWindow

PATIENCE = 30_000


def post(title, minutes_ago=10, text="", link=None, extra=""):
    return item(title, link, f"{title} {text}", int(time.time()) - 60 * minutes_ago, text, extra)


class User:
    def __init__(self, qtbot, library):
        self.qtbot = qtbot
        self.state = AppState(library, Preferences(library.directory))
        self.window = MainWindow(self.state)
        self.list = self.window.middle.list
        self.window.resize(1280, 780)
        self.window.show()
        self.come_back()
        self.settle()

    def leave(self):
        if self.window.isVisible():
            while dialog := QApplication.activeModalWidget():
                dialog.reject()
            self.window.close()
            self.state.close()

    def come_back(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        """Until the window shows what the library holds."""
        self.wait(lambda: not self.state.tasks.expected)
        self.state.reload()
        self.wait(lambda: not self.state.tasks.expected)

    def click(self, widget, position=None, modifier=Qt.KeyboardModifier.NoModifier):
        assert widget.isVisible() and widget.isEnabled()
        position = position or QPoint(min(10, widget.width() // 2), widget.height() // 2)
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, modifier, position)

    def click_row(self, view, number, modifier=Qt.KeyboardModifier.NoModifier):
        self.click(view.viewport(), view.visualRect(view.model().index(number, 0)).center(), modifier)

    def click_source(self, source, modifier=Qt.KeyboardModifier.NoModifier):
        tree = self.window.tree
        self.click(tree.viewport(), tree.visualItemRect(tree.item_of(source)).center(), modifier)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.come_back()
            QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(key))
            self.settle()

    def type(self, edit, text):
        edit.selectAll()
        self.qtbot.keyClicks(edit, text)

    def choose(self, menu: QMenu, text):
        """Click an item of a menu."""
        if not menu.isVisible():
            menu.popup(self.window.geometry().center())
        action = next(action for action in menu.actions() if action.text() == text)
        self.click(menu, menu.actionGeometry(action).center())

    def menu(self, title, text):
        self.choose(
            next(m for m in self.window.menuBar().findChildren(QMenu) if m.title().replace("&", "") == title), text
        )

    def dialog(self):
        self.wait(QApplication.activeModalWidget)
        return QApplication.activeModalWidget()

    def confirm(self, dialog):
        self.click(dialog.confirm)
        self.wait(lambda: QApplication.activeModalWidget() is not dialog)
        self.settle()

    def titles(self):
        return [article.title for article in self.list.articles.rows]

    def unread(self):
        return [article.title for article in self.list.articles.rows if not article.read]

    def reading(self):
        return self.window.article.detail and self.window.article.detail.article.title

    def page(self):
        return self.window.article.reader.browser.toPlainText()
