"""Pointing at things in the article pane."""

from PySide6.QtGui import QTextCursor


def point_at(browser, cursor):
    """The middle of the character before a cursor, scrolled into view."""
    after = QTextCursor(cursor)
    after.setPosition(cursor.selectionEnd())
    before = QTextCursor(after)
    before.setPosition(after.position() - 1)
    if not browser.viewport().rect().contains(browser.cursorRect(after)):
        bar = browser.verticalScrollBar()
        bar.setValue(bar.value() + browser.cursorRect(after).top() - 100)
    return browser.cursorRect(before).united(browser.cursorRect(after)).center()


def click_words(user, words):
    browser = user.window.article.reader.browser
    found = browser.document().find(words)
    assert not found.isNull(), f"{words!r} is not in {browser.toPlainText()!r}"
    user.click(browser.viewport(), point_at(browser, found))
    user.settle()


def is_in_view(browser, words):
    return browser.viewport().rect().intersects(browser.cursorRect(browser.document().find(words)))
