"""Properties of a feed, several feeds, a folder, a monitoring feed or the Newsfeed."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from reader.library import in_sequence
from reader.messages import tr, trn
from reader.model.changes import Change
from reader.model.subscriptions import Monitor, Source, SourceKind
from ui.automation.tab import AutomationTab
from ui.dialogs.feed_settings import FeedSettings
from ui.dialogs.prompts import Dialog, search_syntax
from ui.state.app_state import AppState
from ui.style.layout import STRETCH, boxed, column
from ui.style.widgets import form, label, line_edit, scrolling
from ui.text.labels import source_label


class PropertiesDialog(Dialog):
    def __init__(
        self, parent: QWidget, state: AppState, sources: Sequence[Source], refresh: Callable[[list[int]], object]
    ) -> None:
        super().__init__(parent, "", tr("Save"))
        self._state, self._source, self._refresh = state, sources[0], refresh
        catalog, source = state.catalog, sources[0]
        self.tabs = QTabWidget()
        self.settings: FeedSettings | None = None
        self.automation = AutomationTab(state, source) if len(sources) == 1 else None
        self.name = line_edit(tr("Name"), source_label(catalog, source))
        self.query = line_edit(tr("Search for"))
        feeds = list({feed.id: feed for each in sources for feed in catalog.feeds_in(each)}.values())
        if (source.kind is SourceKind.FEED or len(sources) > 1) and feeds:
            self.settings = FeedSettings(state, feeds)
            self.tabs.addTab(scrolling(self.settings), tr("General"))
        elif source.id:
            fields = form((tr("Name"), self.name))
            if source.kind is SourceKind.MONITOR:
                self.query.setText(catalog.monitors[source.id].query)
                fields.addRow(tr("Search for"), self.query)
                fields.addRow("", label(search_syntax(), "muted"))
            self.tabs.addTab(boxed(column(fields, STRETCH, margin=(0, 16, 0, 0))), tr("General"))
        if self.automation:
            self.tabs.addTab(scrolling(self.automation), tr("Automation"))
            if source.kind is not SourceKind.FEED:
                self.tabs.setCurrentIndex(self.tabs.count() - 1)
            title = tr("Feed Properties") if source.kind is SourceKind.FEED else tr("Properties")
            self.setWindowTitle(f"{title} – {self.name.text()}")
            self.fill(self.tabs, width=1000, height=700)
        else:
            self.setWindowTitle(trn("Properties of {n} feed", "Properties of {n} feeds", len(feeds)))
            self.fill(self.tabs, width=820, height=440)

    def submit(self) -> None:
        library, source = self._state.library, self._source
        commands: list[Callable[[], Change]] = []
        if self.settings:
            commands += self.settings.commands()
        elif source.kind is SourceKind.FOLDER and self.name.text() != source_label(self._state.catalog, source):
            commands.append(partial(library.tree.rename_folder, source.id, self.name.text()))
        elif source.kind is SourceKind.MONITOR:
            commands.append(partial(library.monitors.save, Monitor(source.id, self.name.text(), self.query.text())))
        if self.automation:
            commands += self.automation.commands()
        retry = bool(self.settings and self.settings.has_new_address)

        def saved(change: Change) -> None:
            self._state.announce_effect(change)
            if retry:
                self._refresh([source.id])

        self.carry_out(self._state, partial(in_sequence, commands), saved, undo=tr("Moved"))
