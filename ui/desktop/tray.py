"""The optional tray icon, and rules' notifications."""

import sys
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QIcon, QPainter
from PySide6.QtWidgets import QMenu, QSystemTrayIcon, QWidget

from reader.messages import tr, trn
from reader.model.articles import Article
from reader.model.subscriptions import NEWSFEED
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.icons import application_icon
from ui.style.painting import CENTRE, paint_rounded, paint_text
from ui.style.theme import LIGHT, font
from ui.window.actions import Actions

TITLES_NAMED = 4
NOTICE_MILLISECONDS = 10_000


def come_forward(window: QWidget) -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.show()
    window.raise_()
    window.activateWindow()


def _with_count(unread: int) -> QIcon:
    picture = application_icon().pixmap(QSize(64, 64), 1)
    if unread:
        digits = font(weight=QFont.Weight.Bold)
        digits.setPixelSize(30 if unread < 100 else 24)
        with QPainter(picture) as painter:
            paint_rounded(painter, QRect(2, 26, 60, 36), LIGHT.text, 12)
            paint_text(painter, QRect(2, 26, 60, 36), str(unread) if unread < 1000 else "1k+", digits, "white", CENTRE)
    return QIcon(picture)


class Tray(QSystemTrayIcon):
    def __init__(self, window: QWidget, state: AppState, actions: Actions) -> None:
        super().__init__(window)
        self._state = state
        self.notice_timer = after(self, NOTICE_MILLISECONDS, self._follow)
        menu = QMenu(window)
        menu.addAction(tr("Show Winnow"), partial(come_forward, window))
        self.setContextMenu(actions.fill(menu, "refresh_all", "", "quit"))
        self.activated.connect(lambda reason: come_forward(window) if reason == self.ActivationReason.Trigger else None)
        self.messageClicked.connect(partial(come_forward, window))
        state.counts_changed.connect(self._follow)
        state.preferences.changed.connect(self._follow)

    def announce(self, article_ids: Sequence[int]) -> None:
        """One notification for a whole refresh."""
        ids = sorted(article_ids, reverse=True)
        title = trn("{n} article matches your rules", "{n} articles match your rules", len(ids))

        def show(articles: dict[int, Article]) -> None:
            self.notify(
                title, "\n".join([*(a.title for a in articles.values()), *(["…"] if len(ids) > len(articles) else [])])
            )

        if ids:
            self._state.tasks.reads.run(partial(self._state.library.articles.by_ids, ids[:TITLES_NAMED]), show)

    def notify(self, title: str, body: str) -> None:
        if sys.platform == "linux":
            from ui.desktop.notifications import send

            self._state.tasks.images.run(partial(send, title, body))
        else:  # only a visible tray icon can notify there
            self._draw()
            self.show()
            self.notice_timer.start()
            self.showMessage(title, body, application_icon(), NOTICE_MILLISECONDS)

    def _follow(self) -> None:
        if self._state.preferences.tray:
            self._draw()
        self.setVisible(self._state.preferences.tray or self.notice_timer.isActive())  # hiding it withdraws a notice

    def _draw(self) -> None:
        unread = self._state.counts.get(NEWSFEED, 0)
        self.setIcon(_with_count(unread))
        self.setToolTip("Winnow: " + trn("{n} unread", "{n} unread", unread))
