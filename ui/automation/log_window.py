"""The log: what filters hid, what rules matched, and what arrived read in muted stories."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Final

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtWidgets import QDialog, QMenu, QWidget
from shiboken6 import isValid

from reader.library.log import LogQuery
from reader.messages import tr, trn
from reader.model.articles import LogGroup
from reader.model.catalog import Catalog
from reader.model.changes import Change
from reader.model.subscriptions import Rank
from ui.article_list.typed_search import as_typed
from ui.article_view.links import open_link
from ui.article_view.pane import ArticlePane
from ui.automation.log_list import LogList, legend, lines_of
from ui.state.app_state import AppState
from ui.state.timers import after
from ui.style.controls import Choice, ElidedLabel, Segments
from ui.style.empty_state import EmptyState
from ui.style.layout import boxed, column, row, splitter
from ui.style.painting import shortened
from ui.style.tables import ROOT
from ui.style.widgets import button, icon_button, rule, search_box, without_mnemonic
from ui.text.labels import name_of, source_label
from ui.text.language import grouped
from ui.window.actions import Actions
from ui.window.transfers import export_file

PAGE = 200
MUTED_STORIES: Final = None  # the one choice of what to list that is no LogQuery


def _names(catalog: Catalog, rules: bool) -> dict[int, str]:
    return {id: name_of(catalog, each) for id, each in (catalog.rules if rules else catalog.filters).items()}


def _within_source(catalog: Catalog, query: LogQuery, source: str) -> str:
    names = [name for id, name in _names(catalog, query.rules).items() if id in (query.ids or ())]
    return f"{', '.join(names)} · {source}" if names else tr("Hidden from {source}", source=source)


def _choices(catalog: Catalog, asked: LogQuery) -> dict[LogQuery | None, str]:
    choices: dict[LogQuery | None, str] = {LogQuery(): tr("All filters")}
    if asked.source:
        choices[asked] = _within_source(catalog, asked, source_label(catalog, asked.source))
    choices |= {LogQuery((id,)): name for id, name in _names(catalog, rules=False).items()}
    if asked.ids and len(asked.ids) > 1:
        choices[asked] = trn("{n} filter", "{n} filters", len(asked.ids))
    if catalog.rules:
        choices[LogQuery(rules=True)] = tr("All rules")
    choices |= {LogQuery((id,), rules=True): name for id, name in _names(catalog, rules=True).items()}
    return choices | {MUTED_STORIES: tr("Muted stories")}


class LogWindow(QDialog):
    def __init__(self, parent: QWidget, state: AppState, actions: Actions) -> None:
        super().__init__(parent)
        self._state = state
        self._limit = PAGE
        self._entries = self._loading = 0
        self.which = Choice[LogQuery | None](tr("Filter"), {LogQuery(): ""}, LogQuery())
        self.which.narrow()
        self.today = Segments({True: tr("Today"), False: tr("All")}, False)
        self.search = search_box(tr("Search the log"))
        self.export = icon_button("download", tr("Export as CSV…"), self._export)
        self.legend = legend()
        self.list = LogList(tr("Log"), details_from=600)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.empty = EmptyState.over(self.list)
        self.count = ElidedLabel(colour="muted")
        self.undo = button(tr("Undo"), self._undo, "link", "undo-2")
        self.show_instead = button(tr("Show this one instead"), self._show_instead, icon="arrow-up-down")
        self.release = button(tr("Not a duplicate"), self._release, icon="split")
        self.unmute = button(tr("Unmute story"), self._unmute, icon="bell")
        self.rank = button(tr("Rank this feed"), icon="rss")
        self.rank.setToolTip(tr("Of the same news, a preferred feed’s article is the one shown."))
        self.ranks = QMenu(self)
        self.rank.setMenu(self.ranks)
        self._corrections = self.show_instead, self.release, self.unmute
        self.article = ArticlePane(state)
        hint = tr("Pick an original or a duplicate to read it here.")
        self.article.empty.say("book-open", tr("No article selected"), hint)
        self._lay_out()
        self._connect(actions)

    def _lay_out(self) -> None:
        head = row((self.which, 1), self.today, (self.search, 1), self.export, margin=(16, 12, 12, 10))
        foot = row(*self._corrections, self.rank, self.undo, 8, (self.count, 1), margin=(16, 8, 12, 8))
        panes = splitter(boxed(column(head, self.legend, rule(), (self.list, 1), spacing=0)), self.article)
        size = QSize(1480, 760).boundedTo(self.screen().availableSize() - QSize(16, 48))
        panes.setSizes([size.width() * 72 // 100, size.width() * 28 // 100])
        self.setLayout(column((panes, 1), rule(), foot, spacing=0))
        self.setWindowTitle(tr("Log"))
        self.resize(size)

    def _connect(self, actions: Actions) -> None:
        typing = after(self, 60, self._load_afresh)
        self.search.textChanged.connect(lambda: typing.start())
        self.which.currentIndexChanged.connect(self._load_afresh)
        self.ranks.aboutToShow.connect(self._list_ranks)
        self.today.changed.connect(self._load_afresh)
        self.list.selectionModel().currentChanged.connect(self._show_current)
        self.list.doubleClicked.connect(lambda index: open_link(self.list.log.lines[index.row()].article.url))
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.verticalScrollBar().valueChanged.connect(self._scrolled)
        self._state.articles_changed.connect(self._load)
        self._state.undo_stack.changed.connect(self.undo.hide)
        self._state.restored.connect(self.close)
        actions.lend(
            self,
            next=lambda: self.list.selectRow(self.list.currentIndex().row() + 1),
            previous=lambda: self.list.selectRow(self.list.currentIndex().row() - 1),
            search=self.search.setFocus,
            toggle_star=lambda: self.article.reader.star.click() if self.article.detail else None,
            open=lambda: self.article.reader.open.click() if self.article.detail else None,
            undo=self._undo,
        )

    def show_log(self, query: LogQuery) -> None:
        asked = replace(query, ids=None if query.ids is None else tuple(query.ids), today=False, search="")
        self.which.set_options(_choices(self._state.catalog, asked), asked)
        self.today.choose(query.today)
        self.search.clear()
        self.article.show_article(0)
        self.list.setCurrentIndex(ROOT)
        self.undo.hide()
        self._load_afresh()  # first, so that it is read while the window opens
        self.show()
        self.raise_()
        self.activateWindow()
        self.list.setFocus()

    def _query(self) -> LogQuery | None:
        which = self.which.value()
        return which and replace(which, today=self.today.value(), search=as_typed(self.search.text()))

    def _load_afresh(self) -> None:
        query = self._query()
        for control in (self.today, self.search, self.export):
            control.setEnabled(query is not MUTED_STORIES)
        for part in (self.legend, self.rank, self.show_instead, self.release):
            part.setVisible(query is not MUTED_STORIES and not query.rules)
        self.unmute.setVisible(query is MUTED_STORIES)
        self._limit = PAGE
        self._load(keep_place=False)

    def _load(self, keep_place: bool = True) -> None:
        if self.isVisible() or not keep_place:
            library, query = self._state.library, self._query()
            read = partial(library.log.groups, query, self._limit) if query else library.stories.muted_log
            take = partial(self._take, query, keep_place=keep_place)
            self._loading = self._state.tasks.reads.run(read, take, owner=self, replacing=self._loading)

    def _take(self, query: LogQuery | None, groups: list[LogGroup], keep_place: bool) -> None:
        self._entries = sum(len(group.entries) for group in groups)
        self.list.show_lines(list(lines_of(groups, highlight=query is not MUTED_STORIES)), keep_place)
        if query and self._entries >= self._limit:
            self.count.setText(tr("The latest {n}; scroll for more", n=grouped(self._entries)))
        else:
            self.count.setText(trn("{n} article", "{n} articles", self._entries))
        if not groups:
            self.empty.say(*_why_empty(query))
        self._enable_buttons()

    def _scrolled(self, position: int) -> None:
        if position >= self.list.verticalScrollBar().maximum() > 0 and self._entries >= self._limit:
            self._limit *= 2
            self._load()

    def _show_current(self) -> None:
        if line := self.list.current():
            self.article.show_article(line.article.id)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        line = self.list.current()
        is_hidden, is_copy = bool(line and line.article.hidden), bool(line and line.is_copy)
        self.release.setEnabled(is_hidden)
        self.release.setText(" " + (tr("Restore") if is_hidden and not is_copy else tr("Not a duplicate")))
        self.release.setAccessibleName(self.release.text().strip())
        self.show_instead.setEnabled(is_hidden and is_copy)
        self.unmute.setEnabled(bool(line))
        self.rank.setEnabled(line is not None and line.article.feed_id in self._state.catalog.feeds)

    def _list_ranks(self) -> None:
        self.ranks.clear()
        self._add_ranks(self.ranks)

    def _add_ranks(self, menu: QMenu) -> None:
        line = self.list.current()
        if feed := self._state.catalog.feeds.get(line.article.feed_id) if line else None:
            name = without_mnemonic(shortened(feed.title, menu.font(), 260))
            for rank, text in (
                (Rank.PREFER, tr("Prefer {feed}", feed=name)),
                (Rank.NORMAL, tr("Treat {feed} like any other", feed=name)),
                (Rank.AVOID, tr("Avoid {feed}", feed=name)),
            ):
                configure = partial(self._state.library.subscriptions.configure, [feed.id], {"rank": rank})
                action = menu.addAction(text, partial(self._state.command, configure))
                action.setCheckable(True)
                action.setChecked(rank is feed.rank)

    def _show_menu(self, position: QPoint) -> None:
        if line := self.list.current():
            menu = QMenu(self)
            menu.aboutToHide.connect(menu.deleteLater)
            for each in self._corrections:
                if each.isVisible() and each.isEnabled():
                    menu.addAction(each.text().strip(), each.click)
            menu.addAction(tr("Open in browser"), partial(open_link, line.article.url))
            if self.rank.isVisible():
                menu.addSeparator()
                self._add_ranks(menu)
            menu.popup(self.list.viewport().mapToGlobal(position))

    def _release(self) -> None:
        self._correct(self._state.library.duplicates.not_duplicate, tr("The article is shown again"))

    def _show_instead(self) -> None:
        self._correct(self._state.library.duplicates.show_instead, tr("This copy is now the one shown"))

    def _unmute(self) -> None:
        if line := self.list.current():
            unmute = partial(self._state.library.stories.set_muted, [line.article.id], False)
            self._state.write(unmute, self._offer_undo, undo=tr("Story unmuted"))

    def _correct(self, correction: Callable[[int], Change], done: str) -> None:
        if line := self.list.current():
            self._state.command(partial(correction, line.article.id), self._offer_undo, undo=done)

    def _offer_undo(self, change: Change) -> None:
        if isValid(self):
            self.undo.setVisible(bool(change.undo))

    def _undo(self) -> None:
        self._state.undo_stack.undo()

    def _export(self) -> None:
        if query := self._query():
            as_csv = partial(self._state.library.log.as_csv, query, _names(self._state.catalog, query.rules))
            export_file(self, self._state, "winnow-log.csv", as_csv)


def _why_empty(query: LogQuery | None) -> tuple[str, str, str]:
    """An icon, a title and a hint."""
    if query is MUTED_STORIES:
        return "bell-off", tr("The log is empty"), tr("Articles that arrive read in a muted story appear here.")
    if query.search:
        return "search", tr("Nothing found"), tr("Try other words.")
    if query.today:
        return "scroll-text", tr("Nothing today"), tr("Choose All to see earlier days.")
    if query.rules:
        return "scroll-text", tr("The log is empty"), tr("Articles that a rule matches appear here.")
    return "scroll-text", tr("The log is empty"), tr("Articles that a filter hides appear here.")
