"""The Automation tab of a source's properties."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from reader.library.log import LogQuery
from reader.messages import tr
from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.catalog import Catalog
from reader.model.changes import Change
from reader.model.subscriptions import Source
from ui.automation.duplicate_editor import DuplicateEditor
from ui.automation.editors import new_menu
from ui.automation.table import AutomationTable
from ui.state.app_state import AppState
from ui.style.controls import Switch
from ui.style.icons import set_icon
from ui.style.layout import STRETCH, column, row
from ui.style.widgets import button, heading, icon_button, label, rule


class AutomationTab(QWidget):
    expanded = Signal()

    def __init__(self, state: AppState, source: Source) -> None:
        super().__init__()
        self._state = state
        self._source = source
        own = (f for f in state.catalog.filters.values() if isinstance(f, DuplicateFilter) and f.source == source)
        self._filter = next(own, DuplicateFilter(source=source, enabled=False))
        self.switch = Switch(tr("Remove duplicates"), self._filter.enabled)
        self.removed_today = label(role="muted")
        self.view_log = icon_button("scroll-text", tr("View log"), self._view_log)
        self.advanced = button(tr("Advanced options"), self._fold, "link", "chevron-right")
        self.editor = DuplicateEditor(state, self._filter)
        self.others = AutomationTable(state, self._others, tr("Does"), tr("Today"))
        self.others.empty.say("", "", tr("No other filter or rule works on these articles."))
        self.new = button(tr("New"), role="link", icon="plus")
        self.new.setMenu(new_menu(self, state, source, with_rule=True))
        head = row(self.switch, 2, heading(tr("Remove duplicates")), STRETCH, self.removed_today, self.view_log)
        others_head = row(heading(tr("Other filters and rules")), STRETCH, self.new)
        parts = head, row(self.advanced, STRETCH), (self.editor, 4), rule(), others_head, (self.others, 1)
        self.setLayout(column(*parts, margin=(0, 14, 0, 0)))
        self.others.setMinimumHeight(84)
        self.editor.hide()
        self.switch.toggled.connect(self._preview_new_filter)
        self.editor.edited.connect(lambda: self.switch.setChecked(self.switch.isChecked() or not self._filter.id))
        state.counts_changed.connect(self._show_count)
        self._show_count()

    def commands(self) -> list[Callable[[], Change]]:
        """What saving must do."""
        filter, older = replace(self.editor.value(), enabled=self.switch.isChecked()), self.editor.older.isChecked()
        is_wanted = (filter.id or filter.enabled) and (filter != self._filter or older)
        return [partial(self._state.library.automation.save_filter, filter, older)] if is_wanted else []

    def _others(self, catalog: Catalog) -> list[Filter | Rule]:
        filters = [filter for filter in catalog.filters.values() if filter.id != self._filter.id]
        everything: list[Filter | Rule] = [*filters, *catalog.rules.values()]
        return [each for each in everything if catalog.has(self._source) and catalog.touches(each, self._source)]

    def _show_count(self) -> None:
        self.removed_today.setText(
            f"{tr('Removed today')}: {self._state.watcher.removed_today.get(self._filter.id, 0)}"
        )

    def _view_log(self) -> None:
        """Without a filter of its own, the log of those that cover the source."""
        covering = [each.id for each in self.others.rows if not isinstance(each, Rule)]
        self._state.log_requested.emit(LogQuery([self._filter.id] if self._filter.id else covering or None))

    def _preview_new_filter(self, on: bool) -> None:
        if on and not self._filter.id and self.editor.isHidden():
            self._fold()

    def _fold(self) -> None:
        opening = self.editor.isHidden()
        self.editor.setVisible(opening)
        set_icon(self.advanced, "chevron-down" if opening else "chevron-right", "accent")
        if opening:
            self.expanded.emit()
