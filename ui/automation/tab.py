"""The Automation tab of a source's properties: what is hidden from it, its duplicate filter, and the other ones."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QFrame, QWidget

from reader.library.log import LogQuery
from reader.messages import tr, trn
from reader.model.articles import LogGroup
from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.catalog import Catalog
from reader.model.changes import Change
from reader.model.subscriptions import Source, SourceKind
from ui.automation.duplicate_editor import DuplicateEditor
from ui.automation.editors import edit, new_menu
from ui.automation.preview import Saving
from ui.automation.suggestion import suggested_filter
from ui.automation.table import AutomationTable
from ui.state.app_state import AppState
from ui.style.controls import ElidedLabel, IconLabel, Switch
from ui.style.layout import column, row
from ui.style.widgets import button, check_box, heading, rule
from ui.text.labels import name_of, source_label
from ui.text.language import grouped

OTHERS_IN_VIEW = 2
HIDDEN_LISTED = 50


class HiddenCount(QFrame):
    """How many of one source's articles are hidden, whichever filter hid them, and the way to their log."""

    loaded = Signal(list)  # the LogGroups of the latest

    def __init__(self, state: AppState, source: Source) -> None:
        super().__init__()
        self._state = state
        self._source = source
        self._query = LogQuery(source=source)
        self._loading = 0
        self.setProperty("role", "panel")
        self.total = ElidedLabel(1.05, QFont.Weight.DemiBold)
        self.today = ElidedLabel(0.9, colour="muted")
        self.view_log = button(tr("View log"), lambda: state.log_requested.emit(self._query), icon="scroll-text")
        counts = column(self.total, self.today, spacing=0)
        self.setLayout(row(IconLabel("funnel", "accent", 22), (counts, 1), self.view_log, spacing=12))
        self.setContentsMargins(14, 8, 12, 8)
        state.articles_changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        log, query = self._state.library.log, self._query

        def read() -> tuple[int, int, list[LogGroup]]:
            return log.count(query), log.count(replace(query, today=True)), log.groups(query, HIDDEN_LISTED)

        self._loading = self._state.tasks.reads.run(read, self._show, owner=self, replacing=self._loading)

    def _show(self, found: tuple[int, int, list[LogGroup]]) -> None:
        total, today, latest = found
        self.loaded.emit(latest)
        name = source_label(self._state.catalog, self._source)
        some = trn("{n} article is hidden from {source}", "{n} articles are hidden from {source}", total, source=name)
        self.total.setText(some if total else tr("Nothing is hidden from {source}", source=name))
        self.today.setText(tr("Removed today: {n}", n=grouped(today)))


def _scope_of(source: Source) -> str:
    match source.kind:
        case SourceKind.FEED:
            return tr("Compares this feed’s articles with each other.")
        case SourceKind.FOLDER:
            return tr("Compares the articles of all feeds in this folder.")
        case SourceKind.MONITOR:
            return tr("Compares the articles that this search finds.")
        case _:
            return tr("Compares the articles of all your feeds.")


class AutomationTab(QWidget):
    def __init__(self, state: AppState, source: Source) -> None:
        super().__init__()
        self._state = state
        self._source = source
        own = (f for f in state.catalog.filters.values() if isinstance(f, DuplicateFilter) and f.source == source)
        self._filter = next(own, replace(suggested_filter(source), enabled=False))
        self.hidden = HiddenCount(state, source)
        self.switch = Switch(tr("Remove duplicates"), self._filter.enabled)
        self.editor = DuplicateEditor(state, self._filter)
        self.across = button(tr("Compare all feeds instead…"), lambda: edit(self, state, suggested_filter()), "link")
        self.edit_covering = button(tr("Edit that filter…"), self._edit_covering, "link")
        self.delete = check_box(tr("Delete the filter and show what it hid"), False)
        self.scope = ElidedLabel(colour="muted")
        self.others = AutomationTable(state, self._others, tr("Does"), tr("Today"), source)
        self.no_others = ElidedLabel(colour="muted")
        self.new = button(tr("New"), role="link", icon="plus")
        self.new.setMenu(new_menu(self, state, source, with_rule=True))

        title = heading(tr("Remove duplicates"), 1.05)
        own_head = row(self.switch, 2, title, 4, (self.scope, 1), self.across, self.edit_covering, self.delete)
        own_head.addStrut(self.across.sizeHint().height())  # so that nothing moves as its links come and go
        others_head = row(heading(tr("Other filters and rules"), 1.05), 4, (self.no_others, 1), self.new)
        others = column(rule(), 4, others_head, self.others, spacing=0)
        self.setLayout(column(self.hidden, own_head, (self.editor, 1), others, spacing=12, margin=(0, 12, 0, 0)))

        self.switch.toggled.connect(self._follow_switch)
        self.delete.toggled.connect(self._follow_switch)
        self.hidden.loaded.connect(self.editor.preview.set_already_hidden)
        self.editor.edited.connect(self._switch_new_filter_on)
        state.catalog_changed.connect(self._follow_others)
        self._follow_others()
        self._follow_switch()

    @property
    def deleted_name(self) -> str:
        """The name of the filter, if saving deletes it."""
        is_deleted = self.delete.isChecked() and not self.switch.isChecked()
        return name_of(self._state.catalog, self._filter) if is_deleted else ""

    def commands(self) -> list[Callable[[], Change]]:
        """What saving must do."""
        if self.deleted_name:
            return [partial(self._state.library.removal.remove, filters=[self._filter.id])]
        filter, older = replace(self.editor.value(), enabled=self.switch.isChecked()), self.editor.older.isChecked()
        is_wanted = (filter.id or filter.enabled) and (filter != self._filter or older)
        return [partial(self._state.library.automation.save_filter, filter, older)] if is_wanted else []

    def _others(self, catalog: Catalog) -> list[Filter | Rule]:
        filters = [filter for filter in catalog.filters.values() if filter.id != self._filter.id]
        everything: list[Filter | Rule] = [*filters, *catalog.rules.values()]
        return [each for each in everything if catalog.has(self._source) and catalog.touches(each, self._source)]

    def _switch_new_filter_on(self) -> None:
        if not self._filter.id:
            self.switch.setChecked(True)

    def _follow_switch(self) -> None:
        is_on = self.switch.isChecked()
        self.delete.setVisible(bool(self._filter.id) and not is_on)
        self.editor.preview.set_saving(Saving.DELETES if self.deleted_name else Saving.ON if is_on else Saving.OFF)

    def _follow_others(self) -> None:
        self.others.fit_height(OTHERS_IN_VIEW)
        self.others.setVisible(bool(self.others.rows))
        self.no_others.setText("" if self.others.rows else tr("None works on these articles."))
        covering = None if self._filter.enabled else self._covering_filter()
        if covering:
            name = name_of(self._state.catalog, covering)
            self.scope.setText(tr("“{name}” already does this here. The switch adds a second filter.", name=name))
        else:
            self.scope.setText(_scope_of(self._source))
        self.edit_covering.setVisible(bool(covering))
        # Most copies come from other feeds, which a feed's own filter never sees.
        self.across.setVisible(self._source.kind is SourceKind.FEED and not self._covering_filter())

    def _covering_filter(self) -> DuplicateFilter | None:
        """Another duplicate filter that is on and sees every article of this source."""
        catalog = self._state.catalog
        around = catalog.enclosing(self._source) if catalog.has(self._source) else []
        filters = (each for each in self._others(catalog) if isinstance(each, DuplicateFilter))
        return next((each for each in filters if each.enabled and each.source in around), None)

    def _edit_covering(self) -> None:
        if covering := self._covering_filter():
            edit(self, self._state, covering)
