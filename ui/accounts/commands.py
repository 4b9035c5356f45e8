"""What the user can do with accounts."""

from PySide6.QtCore import QObject

from reader.library.account_rules import why_not_give
from reader.messages import tr
from reader.model.accounts import Account
from reader.model.subscriptions import Source, SourceKind
from ui.accounts.sending import Sender
from ui.feed_tree.view import FeedTree
from ui.state.app_state import AppState
from ui.state.refreshing import Refresher
from ui.window.actions import Actions, command
from ui.window.menus import Group


class AccountCommands(QObject):
    def __init__(self, tree: FeedTree, state: AppState, actions: Actions, refresher: Refresher) -> None:
        super().__init__(tree)
        self._tree = tree
        self._state = state
        self._actions = actions
        self._refresher = refresher
        self._sender = Sender(state, refresher)
        actions.register(self)
        tree.itemSelectionChanged.connect(self._enable)
        state.catalog_changed.connect(self._enable)
        self._enable()

    def remove(self, account: Account) -> None:
        from ui.accounts.dialogs import RemoveAccountDialog

        RemoveAccountDialog(self._tree, self._state, account).open()

    @command("add_account", Group.FILE_ADD, lambda: tr("Add account…"))
    def _add_account(self) -> None:
        from ui.accounts.dialogs import AddAccountDialog

        AddAccountDialog(self._tree, self._state, self._sync).open()

    @command("move_to_account", Group.FEED_ARRANGE, lambda: tr("Move to account…"))
    def _move_to_account(self) -> None:
        from ui.accounts.dialogs import MoveToAccountDialog

        MoveToAccountDialog(self._tree, self._state, self._selected(), self._sync).open()

    def _sync(self, account_id: int) -> None:
        self._refresher.refresh([], account_ids=[account_id])

    def _selected(self) -> list[Source]:
        movable = (source for source in self._tree.selected() if source.kind in (SourceKind.FEED, SourceKind.FOLDER))
        return [source for source in movable if self._state.catalog.has(source)]

    def _enable(self) -> None:
        catalog, selected = self._state.catalog, self._selected()
        account = next(iter(catalog.accounts.values()), None)
        reason = why_not_give(catalog, selected, account) if account else tr("Add an account first.")
        self._actions.enable(bool(selected) and not reason, "move_to_account", reason=str(reason or ""))
