"""Feed health: the feeds that fail or have gone quiet, and what to do about each."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QWidget

from reader.library.account_rules import why_not_edit_address
from reader.messages import tr, trn
from reader.model.subscriptions import Feed
from ui.dialogs.feed_settings import FeedSettings
from ui.dialogs.prompts import Dialog
from ui.dialogs.properties import PropertiesDialog
from ui.state.app_state import AppState
from ui.style.empty_state import EmptyState
from ui.style.tables import fill_table, table
from ui.style.widgets import button, tooltip
from ui.text import dates


def _trouble(feed: Feed) -> str:
    if feed.error:
        cause = str(feed.error)
    elif feed.last_article:
        cause = tr("No new article since {day}.", day=dates.day(feed.last_article))
    else:
        cause = tr("This feed has never had an article.")
    return f"{tr('Paused.')} {cause}" if feed.paused else cause


class HealthDialog(Dialog):
    def __init__(self, parent: QWidget, state: AppState, refresh: Callable[[list[int]], object]) -> None:
        super().__init__(parent, tr("Feed health"))
        self._state, self._refresh = state, refresh
        self._feeds: list[Feed] = []
        self.table = table(tr("Feed health"), [tr("Feed"), tr("Problem"), tr("Last success")], [1])
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        self.table.horizontalHeader().setMaximumSectionSize(520)
        self.table.setWordWrap(True)
        self.empty = EmptyState.over(self.table)
        self.empty.say("heart-pulse", tr("All feeds are healthy"), tr("Failing and long-silent feeds appear here."))
        self.retry = button(tr("Retry"), lambda: refresh([feed.id for feed in self._selected()]), icon="refresh-cw")
        self.edit = button(tr("Edit address…"), self._edit, icon="pencil")
        self.pause = button(tr("Pause"), self._pause, icon="pause")
        self.remove = button(tr("Remove"), self._remove, icon="trash-2")
        self.fill(self.table, beside_buttons=[self.retry, self.edit, self.pause, self.remove], width=900, height=480)
        self.table.itemSelectionChanged.connect(self._enable)
        state.catalog_changed.connect(self._list)
        self._list()

    def _selected(self) -> list[Feed]:
        return [self._feeds[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _list(self) -> None:
        now, chosen = self._state.library.clock(), {feed.id for feed in self._selected()}
        troubled = (feed for feed in self._state.catalog.feeds.values() if feed.error or feed.is_silent(now))
        self.table.clearSelection()
        self._feeds = sorted(troubled, key=lambda feed: (not feed.error, feed.id))
        last = [dates.short(feed.last_success) if feed.last_success else tr("Never") for feed in self._feeds]
        fill_table(
            self.table, [[feed.title, _trouble(feed), when] for feed, when in zip(self._feeds, last, strict=True)]
        )
        self.table.setColumnWidth(0, min(220, self.table.columnWidth(0)))
        self.table.selectRow(next((number for number, feed in enumerate(self._feeds) if feed.id in chosen), 0))
        self.table.horizontalHeader().setVisible(bool(self._feeds))
        self._enable()

    def _enable(self) -> None:
        selected = self._selected()
        for each in (self.retry, self.remove):
            each.setEnabled(bool(selected))
        refusal = next(filter(None, (why_not_edit_address(self._state.catalog, feed.id) for feed in selected)), "")
        self.pause.setEnabled(bool(selected) and not refusal)
        self.edit.setEnabled(len(selected) == 1 and not refusal)
        for each in (self.pause, self.edit):
            each.setToolTip(tooltip(str(refusal)))
        self.pause.setText(" " + (tr("Resume") if selected and all(feed.paused for feed in selected) else tr("Pause")))

    def _edit(self) -> None:
        dialog = PropertiesDialog(self, self._state, [self._selected()[0].source], self._refresh)
        dialog.open()
        if isinstance(dialog.settings, FeedSettings):
            dialog.settings.address.setFocus()

    def _pause(self) -> None:
        feeds = self._selected()
        values = {"paused": not all(feed.paused for feed in feeds)}
        self._state.write(partial(self._state.library.subscriptions.configure, [feed.id for feed in feeds], values))

    def _remove(self) -> None:
        sources = [feed.source for feed in self._selected()]
        done = trn("Removed {n} item", "Removed {n} items", len(sources))
        self._state.command(partial(self._state.library.removal.remove, sources), undo=done)
