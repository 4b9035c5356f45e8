"""What the user can do to the sources selected in the tree."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtWidgets import QMenu

from reader.library.account_rules import why_not_add_folder, why_not_move
from reader.messages import tr, trn
from reader.model.accounts import Account
from reader.model.subscriptions import NEWSFEED, Feed, Monitor, Rank, Source, SourceKind
from ui.dialogs.prompts import MonitorDialog, ask_folder, ask_name
from ui.feed_tree.view import MOVABLE, FeedTree
from ui.state.app_state import AppState
from ui.state.refreshing import Refresher
from ui.text.labels import source_label
from ui.window.actions import Actions, Standard, command
from ui.window.menus import Group

CONTEXT_MENU = (
    *("mark_all", "refresh", ""),
    *("add_feed", "add_folder", ""),
    *("rename", "move", "move_to_account", "remove", ""),
    *("prefer", "avoid", ""),
    *("remove_duplicates", "properties"),
)


class TreeCommands(QObject):
    account_removal_requested = Signal(object)  # an Account

    def __init__(self, tree: FeedTree, state: AppState, actions: Actions, refresher: Refresher) -> None:
        super().__init__(tree)
        self._tree = tree
        self._state = state
        self._library = state.library
        self._actions = actions
        self._refresher = refresher
        actions.register(self)
        tree.dropped.connect(self._move)
        tree.remove_requested.connect(actions["remove"].trigger)
        tree.customContextMenuRequested.connect(self._show_menu)
        tree.itemSelectionChanged.connect(self._enable)
        tree.chosen.connect(self._enable)
        state.catalog_changed.connect(self._enable)

    def edit_monitor(self, monitor: Monitor) -> None:
        MonitorDialog(
            self._tree, self._state, monitor, lambda id: self._tree.select(Source(SourceKind.MONITOR, id))
        ).open()

    def _movable(self) -> list[Source]:
        return [source for source in self._tree.selected() if source.kind in MOVABLE]

    def _outermost(self, sources: list[Source]) -> list[Source]:
        """What is inside a moved folder stays inside it."""
        return [s for s in sources if not set(self._state.catalog.enclosing(s)[:-1]).intersection(sources)]

    def _feeds(self) -> list[Feed]:
        """The selected ones, and those in the selected folders."""
        catalog = self._state.catalog
        return [feed for source in self._movable() if catalog.has(source) for feed in catalog.feeds_in(source)]

    def _accounts(self) -> list[Account]:
        selected = self._tree.selected()
        return [account for account in self._state.catalog.accounts.values() if account.source in selected]

    def _parent_of_new_folder(self) -> int | None:
        current = self._tree.current()
        return current.id if current.kind is SourceKind.FOLDER else None

    def _enable(self) -> None:
        selected, enable = self._tree.selected(), self._actions.enable
        own = [source for source in selected if source.id]
        enable(len(own) == 1, "rename")
        movable, accounts = self._movable(), self._accounts()
        enable(bool(movable), "move_up", "move_down")
        enable(any(s == NEWSFEED or (s.id and s.kind is not SourceKind.TAG) for s in selected), "properties")
        no_folder = why_not_add_folder(self._state.catalog, self._parent_of_new_folder())
        enable(not no_folder, "add_folder", reason=str(no_folder or ""))
        stays = tr("An account cannot be put into a folder.") if accounts else ""
        enable(bool(movable) and not stays, "move", reason=stays)
        not_alone = tr("Select the account alone to remove it.") if accounts and len(own) > 1 else ""
        enable(bool(own) and not not_alone, "remove", reason=not_alone)
        ranks = {feed.rank for feed in self._feeds()}
        self._actions.enable(bool(ranks), "prefer", "avoid")
        self._actions["prefer"].setChecked(ranks == {Rank.PREFER})
        self._actions["avoid"].setChecked(ranks == {Rank.AVOID})

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self._tree)
        menu.aboutToHide.connect(menu.deleteLater)
        names = [name for name in CONTEXT_MENU if name != "move_to_account" or self._state.catalog.accounts]
        if not any(source.id for source in self._tree.selected()):  # a built-in source, to which most do not apply
            names = [name for name in names if not name or self._actions[name].isEnabled()]
        self._actions.fill(menu, *names).popup(self._tree.viewport().mapToGlobal(position))

    def _current_folder(self) -> int | None:
        enclosing = self._state.catalog.enclosing(self._tree.current())
        return next((source.id for source in reversed(enclosing) if source.kind is SourceKind.FOLDER), None)

    @command("add_feed", Group.FILE_ADD, lambda: tr("Add feed…"), Standard.New)
    def _add_feed(self) -> None:
        from ui.dialogs.add_feed import AddFeedDialog

        def added(feed_id: int) -> None:
            self._tree.select(Source(SourceKind.FEED, feed_id))
            self._refresher.refresh([feed_id])

        AddFeedDialog(self._tree, self._state, self._current_folder(), added).open()

    @command("add_folder", Group.FILE_ADD, lambda: tr("New folder…"), "Ctrl+Shift+N")
    def _add_folder(self) -> None:
        add = partial(self._library.tree.add_folder, parent_id=self._parent_of_new_folder())
        ask_name(self._tree, tr("New folder"), "", lambda name: self._state.write(partial(add, name)))

    @command("add_monitor", Group.AUTOMATE_ADD, lambda: tr("New monitoring feed…"))
    def _add_monitor(self) -> None:
        self.edit_monitor(Monitor(0, "", ""))

    @command("next_source", Group.GO_SOURCE, lambda: tr("Next feed"), "Shift+J")
    def _next_source(self) -> None:
        self._tree.step(down=True)

    @command("previous_source", Group.GO_SOURCE, lambda: tr("Previous feed"), "Shift+K")
    def _previous_source(self) -> None:
        self._tree.step(down=False)

    @command("refresh_all", Group.FEED_REFRESH, lambda: tr("Refresh all"), "R")
    def _refresh_all(self) -> None:
        self._refresher.refresh()

    @command("refresh", Group.FEED_REFRESH, lambda: tr("Refresh selected"), "Shift+R")
    def _refresh(self) -> None:
        selected, catalog = self._tree.selected(), self._state.catalog
        feeds = [f for source in selected for f in catalog.feeds_in(source) if not f.paused or f.source in selected]
        feed_ids = [feed.id for feed in feeds] if self._movable() else None
        self._refresher.refresh(feed_ids, account_ids=[account.id for account in self._accounts()])

    @command("cancel_refresh", Group.FEED_REFRESH, lambda: tr("Cancel refresh"))
    def _cancel_refresh(self) -> None:
        self._refresher.cancel()

    @command("rename", Group.FEED_ARRANGE, lambda: tr("Rename…"), "F2")
    def _rename(self) -> None:
        source = next(source for source in self._tree.selected() if source.id)
        if source.kind is SourceKind.MONITOR:
            self.edit_monitor(self._state.catalog.monitors[source.id])
            return

        def rename(name: str) -> None:
            if source.kind is SourceKind.FEED:
                self._state.write(partial(self._library.subscriptions.configure, [source.id], {"custom_title": name}))
            elif source.kind is SourceKind.FOLDER:
                self._state.write(partial(self._library.tree.rename_folder, source.id, name))
            else:
                self._state.write(partial(self._library.articles.rename_tag, source.id, name))

        ask_name(self._tree, tr("Rename"), source_label(self._state.catalog, source), rename)

    @command("move", Group.FEED_ARRANGE, lambda: tr("Move to folder…"))
    def _move_to_folder(self) -> None:
        sources = self._outermost(self._movable())
        ask_folder(self._tree, self._state.catalog, sources, partial(self._move, sources))

    @command("move_up", Group.FEED_ARRANGE, lambda: tr("Move up"), "Alt+Up")
    def _move_up(self) -> None:
        self._shift(-1)

    @command("move_down", Group.FEED_ARRANGE, lambda: tr("Move down"), "Alt+Down")
    def _move_down(self) -> None:
        self._shift(1)

    @command("sort_by_name", Group.FEED_ARRANGE, lambda: tr("Sort all by name"))
    def _sort_by_name(self) -> None:
        self._state.command(self._library.tree.sort_by_name, undo=tr("Sorted by name"))

    def _move(self, sources: list[Source], folder_id: int | None, before: Source | None = None) -> None:
        sources = self._outermost(sources)
        if reason := why_not_move(self._state.catalog, sources, folder_id):
            self._state.announced.emit(str(reason), False)
        else:
            self._state.command(partial(self._library.tree.move, sources, folder_id, before), undo=tr("Moved"))

    def _shift(self, by: int) -> None:
        self._state.command(partial(self._library.tree.shift, self._movable()[0], by), undo=tr("Moved"))

    @command("remove", Group.FEED_ARRANGE, lambda: tr("Remove"))
    def _remove(self) -> None:
        if accounts := self._accounts():
            self.account_removal_requested.emit(accounts[0])
            return
        sources = [source for source in self._tree.selected() if source.id]
        if len(sources) == 1:
            done = tr("Removed “{name}”", name=source_label(self._state.catalog, sources[0]))
        else:
            done = trn("Removed {n} item", "Removed {n} items", len(sources))
        self._state.command(partial(self._library.removal.remove, sources), undo=done)

    @command("prefer", Group.FEED_RANK, lambda: tr("Prefer for the same news"), checkable=True)
    def _prefer(self, on: bool) -> None:
        self._rank(Rank.PREFER if on else Rank.NORMAL)

    @command("avoid", Group.FEED_RANK, lambda: tr("Avoid for the same news"), checkable=True)
    def _avoid(self, on: bool) -> None:
        self._rank(Rank.AVOID if on else Rank.NORMAL)

    def _rank(self, rank: Rank) -> None:
        ids = {feed.id for feed in self._feeds()}
        self._state.command(partial(self._library.subscriptions.configure, ids, {"rank": rank}))

    @command("remove_duplicates", Group.AUTOMATE_ADD, lambda: tr("Remove duplicates…"))
    def _remove_duplicates(self) -> None:
        """For the current source, or for the Newsfeed if that one cannot have a filter."""
        from ui.dialogs.properties import PropertiesDialog

        current = self._tree.current()
        source = current if current.kind in (*MOVABLE, SourceKind.MONITOR) else NEWSFEED
        dialog = PropertiesDialog(self._tree, self._state, [source], self._refresher.refresh)
        dialog.show_automation()
        dialog.open()

    @command("properties", Group.FEED_DETAILS, lambda: tr("Properties…"), "Ctrl+I")
    def _properties(self) -> None:
        from ui.dialogs.properties import PropertiesDialog

        sources = self._movable() if len(self._tree.selected()) > 1 else self._tree.selected()
        PropertiesDialog(self._tree, self._state, sources or [NEWSFEED], self._refresher.refresh).open()
