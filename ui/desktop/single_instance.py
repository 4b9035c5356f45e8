"""One window for each library: a second launch raises the first."""

import hashlib
import time
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

# The first window may still be starting.
ATTEMPTS, PAUSE_SECONDS = 30, 0.1


class SingleInstance(QObject):
    called = Signal()

    def __init__(self, directory: Path) -> None:
        super().__init__()
        self._name = "winnow-" + hashlib.sha256(bytes(directory.resolve())).hexdigest()[:16]
        self._lock = QLockFile(str(directory / "window.lock"))
        self._lock.setStaleLockTime(0)  # stale only once its process is gone
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._answer)

    def claim(self) -> bool:
        """False if another window has the library; that one is asked to come forward."""
        for _ in range(ATTEMPTS):
            if self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError:
                QLocalServer.removeServer(self._name)
                self._server.listen(self._name)
                return True
            socket = QLocalSocket()
            socket.connectToServer(self._name)
            if socket.waitForConnected(1000):
                break
            time.sleep(PAUSE_SECONDS)
        return False

    def release(self) -> None:
        self._server.close()
        self._lock.unlock()

    def _answer(self) -> None:
        self._server.nextPendingConnection().deleteLater()
        self.called.emit()
