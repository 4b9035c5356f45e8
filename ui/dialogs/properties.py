"""Properties of a feed, several feeds, a folder, a monitoring feed or the Newsfeed."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from reader.library import in_sequence
from reader.messages import tr, trn
from reader.model.changes import Change
from reader.model.subscriptions import Monitor, Source, SourceKind
from ui.accounts.settings import AccountSettings
from ui.automation.tab import AutomationTab
from ui.dialogs.feed_settings import FeedSettings
from ui.dialogs.prompts import Dialog, search_syntax
from ui.state.app_state import AppState
from ui.style.layout import STRETCH, column
from ui.style.widgets import form, label, line_edit, scrolling
from ui.text.labels import source_label


class NameSettings(QWidget):
    """The General tab of a folder or a monitoring feed."""

    def __init__(self, state: AppState, source: Source) -> None:
        super().__init__()
        self._library, self._source = state.library, source
        self._old_name = source_label(state.catalog, source)
        self.name, self.query = line_edit(tr("Name"), self._old_name), line_edit(tr("Search for"))
        fields = form((tr("Name"), self.name))
        if source.kind is SourceKind.MONITOR:
            self.query.setText(state.catalog.monitors[source.id].query)
            fields.addRow(tr("Search for"), self.query)
            fields.addRow("", label(search_syntax(), "muted"))
        self.setLayout(column(fields, STRETCH, margin=(0, 16, 0, 0)))

    def commands(self) -> list[Callable[[], Change]]:
        """What saving must do."""
        id, name = self._source.id, self.name.text()
        if self._source.kind is SourceKind.MONITOR:
            return [partial(self._library.monitors.save, Monitor(id, name, self.query.text()))]
        return [partial(self._library.tree.rename_folder, id, name)] if name != self._old_name else []


def _general_tab(state: AppState, sources: Sequence[Source]) -> FeedSettings | AccountSettings | NameSettings | None:
    catalog, source = state.catalog, sources[0]
    feeds = list({feed.id: feed for each in sources for feed in catalog.feeds_in(each)}.values())
    if feeds and (source.kind is SourceKind.FEED or len(sources) > 1):
        return FeedSettings(state, feeds)
    if account := next((each for each in catalog.accounts.values() if each.source == source), None):
        return AccountSettings(state, account)
    return NameSettings(state, source) if source.id else None


class PropertiesDialog(Dialog):
    def __init__(
        self, parent: QWidget, state: AppState, sources: Sequence[Source], refresh: Callable[[list[int]], object]
    ) -> None:
        super().__init__(parent, "", tr("Save"))
        self._state, self._source, self._refresh = state, sources[0], refresh
        self.tabs = QTabWidget()
        self.settings = _general_tab(state, sources)
        if self.settings:
            self.tabs.addTab(scrolling(self.settings), tr("General"))
        self.automation = None
        if len(sources) > 1 and isinstance(self.settings, FeedSettings):
            self.setWindowTitle(trn("Properties of {n} feed", "Properties of {n} feeds", len(self.settings.feeds)))
            self.fill(self.tabs, width=820, height=440)
            return
        self.automation = AutomationTab(state, self._source)
        self.tabs.addTab(scrolling(self.automation), tr("Automation"))
        if isinstance(self.settings, NameSettings):  # it has little else
            self.show_automation()
        title = tr("Feed Properties") if self._source.kind is SourceKind.FEED else tr("Properties")
        self.setWindowTitle(f"{title} – {source_label(state.catalog, self._source)}")
        self.fill(self.tabs, width=1100, height=720)

    def show_automation(self) -> None:
        self.tabs.setCurrentIndex(self.tabs.count() - 1)

    def submit(self) -> None:
        commands = [command for tab in (self.settings, self.automation) if tab for command in tab.commands()]
        feed = self.settings if isinstance(self.settings, FeedSettings) else None
        has_new_address, has_moved = (feed.has_new_address, feed.has_moved) if feed else (False, False)
        deleted = self.automation.deleted_name if self.automation else ""

        def saved(change: Change) -> None:
            if not deleted:  # the status bar offers Undo for that
                self._state.announce_effect(change)
            if has_new_address:
                self._refresh([self._source.id])

        undo = tr("Removed “{name}”", name=deleted) if deleted else tr("Moved") if has_moved else ""
        self.carry_out(self._state, partial(in_sequence, commands), saved, undo)
