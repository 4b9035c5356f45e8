"""Automate: the Filters, Rules and Statistics pages."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from reader.messages import tr
from reader.model.automation import Rule
from reader.model.subscriptions import NEWSFEED
from ui.automation.editors import edit, new_menu
from ui.automation.statistics import StatisticsTab
from ui.automation.table import AutomationTable
from ui.state.app_state import AppState
from ui.style.layout import STRETCH, boxed, column, row
from ui.style.widgets import button, heading, icon_button, label


class AutomatePage(QWidget):
    def __init__(self, state: AppState, leave: Callable[[], object]) -> None:
        super().__init__()
        self.filters = AutomationTable(state, lambda c: list(c.filters.values()), tr("Method"), tr("Removed today"))
        self.filters.empty.say(
            "funnel", tr("No filters yet"), tr("Choose New filter to hide copies or unwanted topics.")
        )
        self.rules = AutomationTable(state, lambda c: list(c.rules.values()), tr("Actions"), tr("Matched today"))
        self.rules.empty.say("zap", tr("No rules yet"), tr("Choose New rule to star, tag or announce articles."))
        self.statistics = StatisticsTab(state)
        self.new_filter = button(tr("New filter"), role="primary", icon="plus")
        self.new_filter.setMenu(new_menu(self, state, NEWSFEED, with_rule=False))
        self.new_rule = button(tr("New rule"), lambda: edit(self, state, Rule()), "primary", "plus")
        self.tabs = QTabWidget()
        for title, purpose, new, listing in (
            (
                tr("Filters"),
                tr("Filters hide articles and delete nothing. The log shows what they hid."),
                self.new_filter,
                self.filters,
            ),
            (
                tr("Rules"),
                tr("Rules act on each new article that the filters let through, in this order."),
                self.new_rule,
                self.rules,
            ),
        ):
            head = row((label(purpose, "muted", wrap=True), 1), new)
            self.tabs.addTab(boxed(column(head, listing, margin=(0, 14, 0, 0))), title)
        self.tabs.addTab(self.statistics, tr("Statistics"))
        title_row = row(heading(tr("Automate"), 1.3), STRETCH, icon_button("x", tr("Back to reading"), leave))
        self.setLayout(column(title_row, self.tabs, margin=(24, 10, 20, 12)))
        escape = QShortcut(QKeySequence(Qt.Key.Key_Escape), self)
        escape.activated.connect(leave)
