"""A row for each filter or rule: what it does, its switch, today's count and its menu."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton, QWidget

from reader.library.log import LogQuery
from reader.messages import tr, trn
from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.catalog import Catalog
from reader.model.subscriptions import Source
from ui.automation.editors import edit
from ui.state.app_state import AppState
from ui.style.controls import Switch
from ui.style.empty_state import EmptyState
from ui.style.layout import STRETCH, boxed, column, row
from ui.style.tables import fill_table, table
from ui.style.widgets import button, icon_button
from ui.text.labels import duration_label, effect_label, name_of, source_label
from ui.text.language import grouped

NAME, SOURCE, EFFECT, PERIOD, ON, TODAY, MENU = range(7)


class AutomationTable(QWidget):
    def __init__(
        self,
        state: AppState,
        listed: Callable[[Catalog], Sequence[Filter | Rule]],
        effect: str,
        today: str,
        source: Source | None = None,
    ) -> None:
        """`effect` and `today` head two of the columns. With a source, counts and logs cover only its articles."""
        super().__init__()
        self._state = state
        self._listed = listed
        self._source = source
        self._counting = 0
        self._cells: list[list[str]] = []
        self._today_heading = today
        self.rows: Sequence[Filter | Rule] = []
        self.switches: list[Switch] = []
        self.counts: list[QPushButton] = []
        self.menus: list[QToolButton] = []
        headings = [tr("Name"), tr("Source"), effect, tr("Period"), tr("On"), today, ""]
        self.table = table(today, headings, [NAME, SOURCE, EFFECT])
        self.empty = EmptyState.over(self.table)
        self.setLayout(column(self.table))
        self.table.activated.connect(lambda index: edit(self, state, self.rows[index.row()]))
        self._menu = QMenu(self)
        state.catalog_changed.connect(self._list)
        state.counts_changed.connect(self._show_counts)
        self._list()

    def fit_height(self, most_rows: int) -> None:
        """Be as tall as the rows under their headings need; beyond `most_rows`, they scroll."""
        height = self.fontMetrics().height() + 16
        self.table.verticalHeader().setDefaultSectionSize(height)
        self.table.horizontalHeader().setFixedHeight(height)
        self.setFixedHeight(height * (1 + min(most_rows, len(self.rows))))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_counts()

    def _list(self) -> None:
        self._state.tasks.reads.drop(self._counting)
        catalog = self._state.catalog
        self.rows = self._listed(catalog)
        cells = [
            [
                name_of(catalog, each),
                source_label(catalog, each.source) or tr("No longer followed"),
                effect_label(each),
                duration_label(each.period) if isinstance(each, DuplicateFilter) else "",
            ]
            for each in self.rows
        ]
        if cells != self._cells:
            self._cells = cells
            fill_table(self.table, cells)
            self.table.setColumnHidden(PERIOD, not any(line[PERIOD] for line in cells))
            for place, narrowest in ((ON, 64), (TODAY, 84)):
                self.table.setColumnWidth(place, max(narrowest, self.table.columnWidth(place)))
            self.table.setColumnWidth(MENU, 44)
        for widgets in (self.switches, self.counts, self.menus):
            del widgets[len(self.rows) :]
        for number in range(len(self.switches), len(self.rows)):
            self._add_controls(number)
        for switch, each, line in zip(self.switches, self.rows, cells, strict=True):
            switch.setChecked(each.enabled)
            switch.setAccessibleName(line[NAME])
        self.table.horizontalHeader().setVisible(bool(self.rows))
        self._show_counts()

    def _add_controls(self, number: int) -> None:
        switch = Switch("", False)
        switch.clicked.connect(lambda: self._save(replace(self.rows[number], enabled=switch.isChecked())))
        count = button("", lambda: self._view_log(self.rows[number], today=True), "link")
        count.setAccessibleName(self._today_heading)
        menu = icon_button("ellipsis", tr("More"), lambda: self._show_menu(number))
        for place, control in ((ON, switch), (TODAY, count), (MENU, menu)):
            self.table.setCellWidget(number, place, boxed(row(control, STRETCH, spacing=0)))
        self.switches.append(switch)
        self.counts.append(count)
        self.menus.append(menu)

    def _show_counts(self) -> None:
        log, queries = self._state.library.log, [self._log_query(each, today=True) for each in self.rows]

        def show(numbers: list[int]) -> None:
            for count, number in zip(self.counts, numbers, strict=True):
                count.setText(grouped(number))

        if self.isVisible():
            self._counting = self._state.tasks.reads.run(
                lambda: [log.count(query) for query in queries], show, owner=self, replacing=self._counting
            )

    def _show_menu(self, number: int) -> None:
        each, menu = self.rows[number], self._menu
        menu.clear()
        menu.addAction(
            tr("Edit rule") if isinstance(each, Rule) else tr("Edit filter"), lambda: edit(self, self._state, each)
        )
        menu.addAction(tr("View log"), lambda: self._view_log(each, today=False))
        if isinstance(each, Rule):
            order = list(self._state.catalog.rules)
            menu.addAction(tr("Run on existing articles"), lambda: self._run(each))
            menu.addAction(tr("Move up"), lambda: self._shift(each, -1)).setEnabled(each.id != order[0])
            menu.addAction(tr("Move down"), lambda: self._shift(each, 1)).setEnabled(each.id != order[-1])
        menu.addSeparator()
        menu.addAction(tr("Delete"), lambda: self._delete(each))
        corner = self.menus[number].mapToGlobal(self.menus[number].rect().bottomRight())
        menu.popup(corner - QPoint(menu.sizeHint().width(), 0))

    def _view_log(self, each: Filter | Rule, today: bool) -> None:
        self._state.log_requested.emit(self._log_query(each, today))

    def _log_query(self, each: Filter | Rule, today: bool) -> LogQuery:
        return LogQuery([each.id], isinstance(each, Rule), today, source=self._source)

    def _save(self, each: Filter | Rule) -> None:
        automation = self._state.library.automation
        save = partial(automation.save_rule, each) if isinstance(each, Rule) else partial(automation.save_filter, each)
        self._state.command(save, self._state.announce_effect)

    def _run(self, rule: Rule) -> None:
        def ran(count: int) -> None:
            self._state.reload()
            self._state.announced.emit(trn("The rule ran on {n} article", "The rule ran on {n} articles", count), False)

        self._state.tasks.commands.run(partial(self._state.library.automation.run_rule, rule.id), ran)

    def _shift(self, rule: Rule, by: int) -> None:
        order = list(self._state.catalog.rules)
        index = order.index(rule.id)
        order.insert(index + by, order.pop(index))
        self._state.write(partial(self._state.library.automation.order_rules, order))

    def _delete(self, each: Filter | Rule) -> None:
        filters, rules = ([], [each.id]) if isinstance(each, Rule) else ([each.id], [])
        done = tr("Removed “{name}”", name=name_of(self._state.catalog, each))
        self._state.command(partial(self._state.library.removal.remove, (), filters, rules), undo=done)
