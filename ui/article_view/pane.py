"""The pane that loads and holds the open article. The main window and the log each have one."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget
from shiboken6 import isValid

from reader.messages import tr
from reader.model.articles import Article
from reader.model.changes import Change
from reader.model.details import ArticleDetail
from reader.model.stories import Story
from ui.state.app_state import AppState
from ui.style.empty_state import EmptyState
from ui.style.layout import column

if TYPE_CHECKING:
    from ui.article_view.reader import ArticleReader


class ArticlePane(QWidget):
    shown = Signal()  # another article, or none
    swapped = Signal(int)  # the article that has taken the place of the shown one in its group of copies

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._reader: ArticleReader | None = None
        self._swapped_in = 0  # the wanted article, if Show this one instead brought it
        self._wanted = self._matched_copy = self._loading = 0
        self._marks: Article | None = None  # the wanted article as it will be once the pending writes are done
        self.share_menu: QMenu | None = None
        self.empty = EmptyState()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._parts = column((self._pages, 1), spacing=0)
        self.setLayout(self._parts)
        self.setMinimumWidth(320)
        state.marked.connect(self._take_marks)
        state.changed.connect(self._follow_change)
        state.articles_changed.connect(self._load)

    @property
    def reader(self) -> "ArticleReader":
        """Made when first needed, since it would add a tenth to the time in which a window opens."""
        if self._reader is None:
            from ui.article_view.reader import ArticleReader

            self._reader = ArticleReader(self._state, self.share_menu)
            self._pages.addWidget(self._reader)
            self._parts.addWidget(self._reader.downloads)
            self._reader.article_requested.connect(self.show_article)
            self._reader.swap_requested.connect(self._show_instead)
            self._reader.outdated.connect(self._load)
        return self._reader

    @property
    def detail(self) -> ArticleDetail | None:
        return self._reader.detail if self._reader else None

    def articles(self) -> list[Article]:
        return [self.detail.article] if self.detail else []

    def show_article(self, article_id: int, marked: Article | None = None) -> None:
        """Show an article, or none for 0. `marked` is the article as it will be once a pending mark is written."""
        self._wanted, self._marks = article_id, marked
        self._swapped_in = self._swapped_in if self._swapped_in == article_id else 0
        self._matched_copy = marked.matched_copy.id if marked and marked.matched_copy else 0
        self._load()

    def show_story(self, story: Story | None) -> None:
        if story or self._reader:
            self.reader.timeline.show_story(story)

    def _load(self) -> None:
        state = self._state
        writes, was_settled = state.quick_writes, state.is_settled

        def take(detail: ArticleDetail | None) -> None:
            if detail and detail.original_id and detail.article.id == self._swapped_in:  # that was undone
                self.show_article(detail.original_id)
                self.swapped.emit(detail.original_id)
                return
            marks = self._marks
            if detail and marks and not (was_settled and writes == state.quick_writes):
                marked = detail.article._replace(read=marks.read, starred=marks.starred)
                detail = replace(detail, article=marked)
            self._show(detail)

        if self._wanted:
            read = partial(state.library.details.of, self._wanted)
            self._loading = state.tasks.reads.run(read, take, owner=self, replacing=self._loading)
        else:
            state.tasks.reads.drop(self._loading)
            self._show(None)

    def _show(self, detail: ArticleDetail | None) -> None:
        before = self.detail
        self._pages.setCurrentWidget(self.reader if detail else self.empty)
        if detail:
            self.reader.show_detail(detail, self._matched_copy)
        elif before:
            self.reader.detail = None
        if (before and before.article.id) != (detail and detail.article.id):
            self.shown.emit()

    def _take_marks(self, articles: list[Article]) -> None:
        self._marks = next((article for article in articles if article.id == self._wanted), self._marks)

    def _follow_change(self, change: Change) -> None:
        if self._wanted in change.marked:
            self._load()

    def _show_instead(self, copy_id: int) -> None:
        state, before = self._state, self._wanted

        def follow(_: Change) -> None:
            if isValid(self) and self._wanted == before:
                self.show_article(copy_id)
                self._swapped_in = copy_id
                self.swapped.emit(copy_id)

        call = partial(state.library.duplicates.show_instead, copy_id)
        state.command(call, follow, undo=tr("Shown in place of its original"))
