"""Refreshing from the window: by hand, on a timer and when the network returns, one at a time."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtNetwork import QNetworkInformation

from reader.messages import WinnowError
from reader.model.changes import Refreshed
from ui.state.app_state import AppState
from ui.state.timers import every

DUE_CHECK_MILLISECONDS = 60_000


class _Request(NamedTuple):
    feed_ids: Collection[int] | None
    due_only: bool
    account_ids: Collection[int]


def _network() -> QNetworkInformation | None:
    """The system's reports on the network, where Qt can get them."""
    QNetworkInformation.loadBackendByFeatures(QNetworkInformation.Feature.Reachability)
    return QNetworkInformation.instance()


class Refresher(QObject):
    progressed = Signal(object)  # Refreshed, so far
    finished = Signal(object)  # Refreshed

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._state = state
        self._waiting: list[_Request] = []
        self._running: _Request | None = None
        self._is_cancelled = False
        self._shown = 0  # new articles of the running refresh
        self._timer = every(self, DUE_CHECK_MILLISECONDS, self.refresh_due)

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def start(self) -> None:
        self._timer.start()
        self.refresh_due()
        if network := _network():
            network.reachabilityChanged.connect(self._reachability_changed, Qt.ConnectionType.UniqueConnection)

    def stop(self) -> None:
        self._timer.stop()

    def refresh(
        self,
        feed_ids: Collection[int] | None = None,
        due_only: bool = False,
        account_ids: Collection[int] = (),
    ) -> None:
        request = _Request(feed_ids, due_only, account_ids)
        if request != self._running and request not in self._waiting:
            self._waiting.append(request)
            self._next()

    def refresh_due(self) -> None:
        library = self._state.library
        self._state.reload()  # ages and "today" move on with the clock
        if not self.is_running:
            self._state.tasks.reads.run(
                lambda: library.fetching.has_work(library.catalog()),
                lambda due: self.refresh(due_only=True) if due else None,
            )

    def cancel(self) -> None:
        """What has already arrived is kept."""
        self._waiting.clear()
        self._is_cancelled = True
        self._state.tasks.refreshes.cancel()

    def _reachability_changed(self, reachability: QNetworkInformation.Reachability) -> None:
        if reachability == QNetworkInformation.Reachability.Online and self._timer.isActive():
            # In the lane of refreshes, so that it follows one that is still failing.
            retry = self._state.library.discovery.network_returned
            self._state.tasks.refreshes.run(retry, lambda _: self.refresh(due_only=True))

    def _next(self) -> None:
        if self._waiting and not self.is_running:
            self._running, self._is_cancelled = self._waiting.pop(0), False
            call = partial(self._state.library.fetching.refresh, **self._running._asdict())
            self._state.tasks.refreshes.run(call, self._finish, failed=self._fail, on_progress=self._progress)
            self.progressed.emit(Refreshed())

    def _progress(self, so_far: Refreshed) -> None:
        if self._is_cancelled:  # it may not have begun when the user first asked
            self._state.tasks.refreshes.cancel()
        # The first and the last batch are read at once. The others come with the polls, which leaves time to paint.
        if so_far.new > self._shown and (not self._shown or so_far.done == so_far.feeds):
            self._state.reload()
        self._shown = so_far.new
        self.progressed.emit(so_far)

    def _finish(self, result: Refreshed) -> None:
        self._end(result)
        if not self.is_running:
            self._state.tasks.refreshes.run(self._state.library.upkeep.tidy)

    def _fail(self, error: WinnowError) -> None:
        self._end(Refreshed())
        self._state.tasks.failed.emit(error)

    def _end(self, result: Refreshed) -> None:
        self._running = None
        self._state.reload()
        self.finished.emit(result)
        self._next()
