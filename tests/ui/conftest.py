import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog

from reader.library import system_clock
from tests.support.user import User


@pytest.fixture
def clock():
    """The window shows ages by the real clock."""
    return system_clock


@pytest.fixture
def launch(qtbot, library):
    users = []

    def launch():
        users.append(User(qtbot, library))
        return users[-1]

    yield launch
    for user in users:
        user.leave()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()


@pytest.fixture
def opened_links(monkeypatch):
    links = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: links.append(url.toString()))
    return links


@pytest.fixture
def chosen_file(tmp_path, monkeypatch):
    """What the system's file dialogs answer."""
    path = tmp_path / "chosen"
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
    return path
