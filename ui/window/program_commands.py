"""The commands that concern the program as a whole, and the dialogs that report its failures."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from reader import __version__
from reader.messages import WinnowError, tr
from reader.model.failures import DamagedLibraryError
from ui.desktop import launcher
from ui.dialogs.backups import BackupsDialog
from ui.dialogs.prompts import tell
from ui.state.app_state import AppState
from ui.state.refreshing import Refresher
from ui.state.timers import after
from ui.window.actions import Actions, Standard, command
from ui.window.menus import Group

DECLINED_MILLISECONDS = 60_000  # backups are not offered again sooner, so that the user can reach the window


class ProgramCommands(QObject):
    def __init__(self, window: QWidget, state: AppState, actions: Actions, refresher: Refresher) -> None:
        super().__init__(window)
        self._window = window
        self._state = state
        self._actions = actions
        self._refresher = refresher
        self._reported: set[str] = set()
        self._declined = after(self, DECLINED_MILLISECONDS, lambda: None)
        actions.register(self)
        actions["add_launcher"].setVisible(launcher.IS_SUPPORTED)
        actions.enable(False, "undo")
        state.undo_stack.changed.connect(lambda: actions.enable(state.can_undo, "undo"))
        state.tasks.failed.connect(self._report)

    @command("restore", Group.FILE_UPKEEP, lambda: tr("Restore a backup…"))
    def _offer_backups(self, is_lost: bool = False) -> None:
        dialog = BackupsDialog(self._window, self._state.library, self._state.tasks.writes, is_lost)
        dialog.begun.connect(self._refresher.cancel)
        dialog.accepted.connect(self._state.undo_stack.clear)
        dialog.accepted.connect(self._state.reload)
        if is_lost:
            dialog.rejected.connect(self._declined.start)
        dialog.open()

    @command("add_launcher", Group.FILE_UPKEEP, lambda: tr("Add to the applications menu"))
    def _add_launcher(self) -> None:
        self._state.tasks.reads.run(launcher.install, lambda done: self._state.announced.emit(done, False))

    @command("quit", Group.FILE_QUIT, lambda: tr("Quit"), "Ctrl+Q")
    def _quit(self) -> None:
        self._window.close()

    @command("undo", Group.EDIT_UNDO, lambda: tr("Undo"), Standard.Undo)
    def _undo(self) -> None:
        self._state.undo_stack.undo()

    @command("preferences", Group.EDIT_PREFERENCES, lambda: tr("Preferences…"), "Ctrl+,")
    def _show_preferences(self, on_keys: bool = False) -> None:
        from ui.dialogs.preferences import PreferencesDialog

        PreferencesDialog(self._window, self._state, list(self._actions.declared.values()), on_keys).open()

    @command("health", Group.FEED_DETAILS, lambda: tr("Feed health…"))
    def _show_health(self) -> None:
        from ui.dialogs.health import HealthDialog

        HealthDialog(self._window, self._state, self._refresher.refresh).open()

    @command("keys", Group.HELP, lambda: tr("Keyboard shortcuts"), "?")
    def _show_keys(self) -> None:
        self._show_preferences(on_keys=True)

    @command("about", Group.HELP, lambda: tr("About Winnow"))
    def _show_about(self) -> None:
        tell(self._window, f"Winnow {__version__}", [tr("A feed reader that shows each story once.")])

    def _report(self, error: WinnowError) -> None:
        """A failure that keeps coming back shows one dialog at a time."""
        text = str(error)
        if isinstance(error, DamagedLibraryError):
            if self._declined.isActive():
                self._state.announced.emit(text, False)
            elif not self._window.findChild(BackupsDialog):
                self._offer_backups(is_lost=True)
        elif text not in self._reported:
            self._reported.add(text)
            tell(self._window, text).finished.connect(lambda: self._reported.discard(text))
