"""The log: what filters hid, and what rules matched."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QAbstractButton, QDialog, QWidget

from reader.library.log import LogQuery
from reader.messages import tr, trn
from reader.model.articles import LogGroup
from ui.article_list.pane import as_typed
from ui.article_view.browser import open_link
from ui.article_view.pane import ArticlePane
from ui.automation.log_list import LogList, lines_of
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.controls import Choice, Segments
from ui.style.empty_state import EmptyState
from ui.style.layout import STRETCH, boxed, column, row, splitter
from ui.style.widgets import button, icon_button, label, rule, search_box
from ui.text.labels import name_of
from ui.window.actions import Actions
from ui.window.transfers import export_file

PAGE = 200
Ids = tuple[int, ...] | None


class LogWindow(QDialog):
    def __init__(self, parent: QWidget, state: AppState, actions: Actions) -> None:
        super().__init__(parent)
        self._state = state
        self._rules = False
        self._limit = PAGE
        self._entries = self._loading = 0
        self.which = Choice[Ids](tr("Filter"), {None: ""}, None)
        self.which.narrow()
        self.today = Segments({True: tr("Today"), False: tr("All")}, False)
        self.search = search_box(tr("Search the log"))
        self.list = LogList(tr("Log"))
        self.empty = EmptyState.over(self.list)
        self.article = ArticlePane(state)
        self.article.empty.say(
            "book-open", tr("No article selected"), tr("Pick an original or a duplicate to read it here.")
        )
        self.release = button(tr("Not a duplicate"), self._release, icon="undo-2")
        self.export = icon_button("download", tr("Export as CSV…"), self._export)
        self.count = label(role="muted")
        head = row((self.which, 1), self.today, (self.search, 1), self.export, margin=(16, 12, 12, 10))
        foot = row(self.count, STRETCH, self.release, margin=(18, 8, 12, 8))
        panes = splitter(boxed(column(head, (self.list, 1), rule(), foot, spacing=0)), self.article)
        panes.setSizes([700, 460])
        self.setLayout(column(panes))
        self.setWindowTitle(tr("Log"))
        self.resize(QSize(1160, 680).boundedTo(self.screen().availableSize() - QSize(16, 48)))

        typing = after(self, 60, self._load_afresh)
        self.search.textChanged.connect(lambda: typing.start())
        self.which.currentIndexChanged.connect(self._load_afresh)
        self.today.changed.connect(self._load_afresh)
        self.list.selectionModel().currentChanged.connect(self._show_current)
        self.list.doubleClicked.connect(lambda index: open_link(self.list.log.lines[index.row()].article.url))
        self.list.verticalScrollBar().valueChanged.connect(self._scrolled)
        state.articles_changed.connect(self._load)
        actions.lend(
            self,
            next=lambda: self.list.selectRow(self.list.currentIndex().row() + 1),
            previous=lambda: self.list.selectRow(self.list.currentIndex().row() - 1),
            search=self.search.setFocus,
            toggle_star=partial(self._press, self.article.star),
            open=partial(self._press, self.article.open),
        )

    def show_log(self, query: LogQuery) -> None:
        catalog, ids = self._state.catalog, None if query.ids is None else tuple(query.ids)
        self._rules = query.rules
        options: dict[Ids, str] = {None: tr("All rules") if query.rules else tr("All filters")}
        options |= {
            (id,): name_of(catalog, each) for id, each in (catalog.rules if query.rules else catalog.filters).items()
        }
        if ids and ids not in options:
            options[ids] = trn("{n} filter", "{n} filters", len(ids))
        self.which.set_options(options, ids)
        self.today.choose(query.today)
        self.release.setVisible(not query.rules)
        self.search.clear()
        self.show()
        self.raise_()
        self.activateWindow()
        self.list.setFocus()
        self._load_afresh()

    def _press(self, tool: QAbstractButton) -> None:
        if self.article.detail:
            tool.click()

    def _query(self) -> LogQuery:
        return LogQuery(self.which.value(), self._rules, self.today.value(), as_typed(self.search.text()))

    def _load_afresh(self) -> None:
        self._limit = PAGE
        self._load(keep_place=False)

    def _load(self, keep_place: bool = True) -> None:
        if self.isVisible():
            read = partial(self._state.library.log.groups, self._query(), self._limit)
            take = partial(self._take, keep_place=keep_place)
            self._loading = self._state.tasks.reads.run(read, take, owner=self, replacing=self._loading)

    def _take(self, groups: list[LogGroup], keep_place: bool) -> None:
        self._entries = sum(len(group.entries) for group in groups)
        self.list.show_lines(list(lines_of(groups)), keep_place)
        if self._entries < self._limit:
            self.count.setText(trn("{n} article", "{n} articles", self._entries))
        else:
            self.count.setText(tr("The latest {n}; scroll for more", n=self._entries))
        if self.search.text():
            self.empty.say("search", tr("Nothing found"), tr("Try other words."))
        elif self.today.value():
            self.empty.say("scroll-text", tr("Nothing today"), tr("Choose All to see earlier days."))
        else:
            hint = (
                tr("Articles that a rule matches appear here.")
                if self._rules
                else tr("Articles that a filter hides appear here.")
            )
            self.empty.say("scroll-text", tr("The log is empty"), hint)
        self._enable_release()

    def _scrolled(self, position: int) -> None:
        if position >= self.list.verticalScrollBar().maximum() > 0 and self._entries >= self._limit:
            self._limit *= 2
            self._load()

    def _show_current(self) -> None:
        if line := self.list.current():
            self.article.show_article(line.article.id)
        self._enable_release()

    def _enable_release(self) -> None:
        line = self.list.current()
        self.release.setEnabled(bool(line and line.article.hidden))
        by_content = line and line.article.hidden and not line.is_copy
        self.release.setText(" " + (tr("Restore") if by_content else tr("Not a duplicate")))

    def _release(self) -> None:
        if line := self.list.current():
            self._state.command(
                partial(self._state.library.automation.release, line.article.id), self._state.announce_effect
            )

    def _export(self) -> None:
        catalog = self._state.catalog
        names = {id: name_of(catalog, each) for id, each in (catalog.rules if self._rules else catalog.filters).items()}
        export_file(self, self._state, "winnow-log.csv", partial(self._state.library.log.as_csv, self._query(), names))
