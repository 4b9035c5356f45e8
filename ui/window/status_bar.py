"""The foot of the window: a refresh's progress and result, and what can be undone."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStatusBar

from reader.library.log import LogQuery
from reader.messages import tr, trn
from reader.model.accounts import Account
from reader.model.changes import Refreshed
from ui.state.app_state import AppState
from ui.state.refreshing import Refresher
from ui.state.timers import after
from ui.style.controls import ElidedLabel
from ui.style.layout import boxed, row
from ui.style.painting import shortened
from ui.style.widgets import button, icon_button, label, progress_bar, tooltip, without_mnemonic
from ui.text.labels import refresh_summary
from ui.window.actions import Actions

MESSAGE_MILLISECONDS = 12_000
SLOW_COMMAND_MILLISECONDS = 1500


class StatusBar(QStatusBar):
    account_requested = Signal(object)  # the Source of an account that cannot sync

    def __init__(self, state: AppState, actions: Actions, refresher: Refresher) -> None:
        super().__init__()
        self._state = state
        self._actions = actions
        self.bar = progress_bar(tr("Refreshing…"))
        self.doing = label(role="muted")
        self.cancel = icon_button("x", tr("Cancel refresh"), refresher.cancel)
        self.progress = boxed(row(8, self.bar, self.doing, self.cancel))
        endless = progress_bar(tr("Working…"))
        endless.setRange(0, 0)
        self.working = boxed(row(8, endless, label(tr("Working…"), "muted")))
        self.summary = button("", lambda: state.log_requested.emit(LogQuery(today=True)), "link")
        self.summary.setToolTip(tr("View log"))
        self.message = ElidedLabel(colour="muted")
        self.undo = button(tr("Undo"), state.undo_stack.undo, "link", "undo-2")
        self.failing = button("", actions["health"].trigger, "plain", "triangle-alert")
        self.cannot_sync = button("", self._request_account, "plain", "cloud-off")
        failures = self.cannot_sync, self.failing
        parts = self.progress, self.summary, self.undo, (self.message, 1), self.working, *failures
        content = boxed(row(*parts, margin=(6, 0, 6, 0)))
        content.setFixedHeight(max(28, self.summary.sizeHint().height()))
        self.addWidget(content, 1)
        self.setSizeGripEnabled(False)
        for each in (self.progress, self.working, self.summary, self.undo, *failures):
            each.hide()
        self._fading = after(self, MESSAGE_MILLISECONDS, lambda: self._say("", False))
        self._slow_command = after(self, SLOW_COMMAND_MILLISECONDS, self.working.show)
        state.tasks.commands_busy.connect(self._follow_commands)
        refresher.progressed.connect(self._show_progress)
        refresher.finished.connect(self._show_result)
        state.announced.connect(self._say)
        state.catalog_changed.connect(self._count_failing)
        state.catalog_changed.connect(self._show_sync_failure)
        actions.enable(False, "cancel_refresh")

    def _show_progress(self, so_far: Refreshed) -> None:
        self.bar.setRange(0, max(1, so_far.feeds))
        self.bar.setValue(so_far.done)
        counted = tr("Refreshing {done} of {total}…", done=so_far.done, total=so_far.feeds)
        self.doing.setText(counted if so_far.feeds else tr("Refreshing…"))
        self._set_refreshing(True)

    def _show_result(self, result: Refreshed) -> None:
        self.summary.setText(refresh_summary(result))
        self.summary.setAccessibleName(self.summary.text())
        self._set_refreshing(False)

    def _set_refreshing(self, refreshing: bool) -> None:
        self.progress.setVisible(refreshing)
        self.summary.setVisible(not refreshing)
        self._actions.enable(refreshing, "cancel_refresh")

    def _follow_commands(self, is_busy: bool) -> None:
        """A change that takes long, such as deleting a filter in a large library, says that it is under way."""
        if is_busy:
            self._slow_command.start()
        else:
            self._slow_command.stop()
            self.working.hide()

    def _say(self, text: str, can_undo: bool) -> None:
        self.message.setText(text)
        self.undo.setVisible(can_undo)
        if text:
            self._fading.start()

    def _count_failing(self) -> None:
        failing = sum(bool(feed.error) and not feed.paused for feed in self._state.catalog.feeds.values())
        self.failing.setText(" " + trn("{n} feed is failing", "{n} feeds are failing", failing))
        self.failing.setAccessibleName(self.failing.text())
        self.failing.setVisible(failing > 0)

    def _failing_account(self) -> Account | None:
        return next((account for account in self._state.catalog.accounts.values() if account.error), None)

    def _show_sync_failure(self) -> None:
        if account := self._failing_account():
            name = shortened(account.name, self.font(), 160)
            text = tr("“{name}” cannot sync", name=name)
            self.cannot_sync.setText(" " + without_mnemonic(text))
            self.cannot_sync.setAccessibleName(text)
            self.cannot_sync.setToolTip(tooltip(str(account.error)))
        self.cannot_sync.setVisible(account is not None)

    def _request_account(self) -> None:
        if account := self._failing_account():
            self.account_requested.emit(account.source)
