"""One article with its tools, and the timeline of its story. The main window and the log each have one."""

from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QStackedWidget, QWidget
from shiboken6 import isValid

from reader.messages import WinnowError, tr
from reader.model.articles import Article
from reader.model.changes import Change
from reader.model.details import ArticleDetail
from ui.article_list.tagging import TagPopup
from ui.article_view.browser import ArticleBrowser
from ui.article_view.downloads import Downloads
from ui.article_view.find_bar import FindBar
from ui.article_view.links import Action, open_link
from ui.article_view.page import FEW_COPIES, LARGE_ALLOWANCE, ViewOptions, page
from ui.article_view.sharing import Sharing
from ui.article_view.timeline import Timeline
from ui.state.app_state import AppState
from ui.style.controls import ElidedLabel
from ui.style.empty_state import EmptyState
from ui.style.icons import set_icon
from ui.style.layout import boxed, column, row
from ui.style.widgets import icon_button, tooltip

TIMELINE_BESIDE_FROM = 1000  # pixels of the pane's width
TIMELINE_WIDTH = 400
TIMELINE_SHARE = 0.44  # of the pane's height, at most, when it is below the article
ARTICLE_HEIGHT = 360  # what the timeline leaves to the article, as long as that leaves it two headlines
LOWEST_TIMELINE = 140


class ArticlePane(QWidget):
    """Loads and shows one article, and carries out what its buttons and links ask for."""

    shown = Signal()  # another article, or none
    swapped = Signal(int)  # the article that has taken the place of the shown one in its group of copies

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.detail: ArticleDetail | None = None
        self._view = ViewOptions()
        self._swapped_in = 0  # the wanted article, if Show this one instead brought it
        self._wanted = self._matched_copy = self._loading = self._extracting = 0
        self._marks: Article | None = None  # the wanted article as it will be once the pending writes are done
        self.empty = EmptyState()
        self.browser = ArticleBrowser(state)
        self.find_bar = FindBar(self.browser, self._reveal)
        self.timeline = Timeline(state)
        self.downloads = Downloads(state)
        self.tag_popup = TagPopup(self, state)
        self.note = ElidedLabel(colour="muted")
        self.read = icon_button("circle", tr("Mark as read or unread"), self._toggle_read)
        self.star = icon_button("star", tr("Star or unstar"), self._toggle_star)
        self.tags = icon_button("tag", tr("Tags"), self._show_tags)
        self.full_text = icon_button("file-text", tr("Full text"), self._switch_full_text)
        self.full_text.setCheckable(True)
        self.open = icon_button("external-link", tr("Open in browser"), lambda: open_link(self.articles()[0].url))
        buttons = (self.read, self.star, self.tags, self.full_text, self.open)
        self._tools = row((self.note, 1), *buttons, spacing=2, margin=(28, 10, 12, 6))
        article = column(self._tools, self.find_bar, self.browser, spacing=0)
        self._parts = column((article, 1), self.timeline, spacing=0)
        self._reader = boxed(self._parts)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self._reader)
        self.setLayout(column((self._pages, 1), self.downloads, spacing=0))
        self.setMinimumWidth(320)
        self.browser.action_requested.connect(self._act)
        self.timeline.list.action_requested.connect(self._act)
        self.timeline.article_chosen.connect(self._read_from_timeline)
        state.marked.connect(self._take_marks)
        state.changed.connect(self._follow_change)
        state.articles_changed.connect(self._load)
        state.preferences.changed.connect(self._follow_preference)

    def articles(self) -> list[Article]:
        return [self.detail.article] if self.detail else []

    def show_article(self, article_id: int, marked: Article | None = None) -> None:
        """Show an article, or none for 0. `marked` is the article as it will be once a pending mark is written."""
        self._wanted, self._marks = article_id, marked
        self._swapped_in = self._swapped_in if self._swapped_in == article_id else 0
        self._matched_copy = marked.matched_copy.id if marked and marked.matched_copy else 0
        self._load()

    def offer_sharing(self, menu: QMenu) -> None:
        self.share = icon_button("share-2", tr("Share, save or print"), menu)
        self._tools.addWidget(self.share)

    def sharing(self) -> Sharing:
        assert self.detail
        return Sharing(self, self._state, self.detail, self._view, self.browser.document().defaultFont())

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_beside, directions = self.width() >= TIMELINE_BESIDE_FROM, QBoxLayout.Direction
        self._parts.setDirection(directions.LeftToRight if is_beside else directions.TopToBottom)
        self.timeline.set_beside(is_beside)
        self.timeline.setMinimumWidth(TIMELINE_WIDTH if is_beside else 0)
        below = min(round(self.height() * TIMELINE_SHARE), max(LOWEST_TIMELINE, self.height() - ARTICLE_HEIGHT))
        self.timeline.setMaximumHeight(self.height() if is_beside else below)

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

        read = partial(state.library.details.of, self._wanted)
        self._loading = state.tasks.reads.run(read, take, owner=self, replacing=self._loading)

    def _show(self, detail: ArticleDetail | None) -> None:
        is_another = not (detail and self.detail and detail.article.id == self.detail.article.id)
        self.detail = detail
        self._pages.setCurrentWidget(self._reader if detail else self.empty)
        if detail and is_another:
            feed = self._state.catalog.feeds.get(detail.article.feed_id)
            full_text = bool(detail.full_html or (feed and feed.full_text and detail.article.url))
            is_in_timeline = self.timeline.list.entries.number_of(detail.article.id) is not None
            self._view = ViewOptions(full_text=full_text, copies_listed=0 if is_in_timeline else FEW_COPIES)
            self.timeline.mark_shown(detail.article.id)
            self._extract()
        if self._matched_copy != self._view.matched_copy:
            listed = max(self._view.copies_listed, 1 if self._matched_copy else 0)
            self._view = replace(self._view, matched_copy=self._matched_copy, copies_listed=listed)
        if detail and not detail.newer_html:
            self._view = replace(self._view, newer=False)
        self._render(keep_position=not is_another)
        if is_another:
            self.shown.emit()

    def _render(self, keep_position: bool = True) -> None:
        if self.detail:
            self.browser.show_page(page(self.detail, self._view, self._state.preferences.remote_images), keep_position)
            self.full_text.setChecked(self._view.full_text)
            self._show_marks(self.detail.article)

    def _change_view(self, view: ViewOptions) -> None:
        self._view = view
        self._render()

    def _show_marks(self, article: Article) -> None:
        set_icon(self.read, *(("circle", "muted") if article.read else ("circle-dot", "accent")))
        set_icon(self.star, *(("star+fill", "star") if article.starred else ("star", "muted")))
        for each in (self.open, self.full_text):
            each.setEnabled(bool(article.url))

    def _take_marks(self, articles: list[Article]) -> None:
        for article in articles:
            if article.id == self._wanted:
                self._marks = article
            if self.detail and article.id == self.detail.article.id:
                self.detail = replace(self.detail, article=article)
                self._show_marks(article)

    def _follow_change(self, change: Change) -> None:
        if self._wanted in change.marked:
            self._load()

    def _follow_preference(self, preference: str) -> None:
        if preference == "remote_images":
            self._render()

    def _read_from_timeline(self, article: Article) -> None:
        self.show_article(article.id)
        if not article.hidden:
            self._state.marking.open(article)

    def _act(self, action: Action, number: int) -> None:
        state, library, view, detail = self._state, self._state.library, self._view, self.detail
        match action:
            case Action.SHOW_ARTICLE:
                self.show_article(number)
            case Action.NOT_DUPLICATE:
                state.command(partial(library.duplicates.not_duplicate, number), undo=tr("Not a duplicate"))
            case Action.SHOW_INSTEAD:
                self._show_instead(number)
            case Action.TAKE_NEWER:
                state.write(partial(library.details.take_newer, number), undo=tr("Kept the newer version"))
                self._view = replace(view, full_text=False)
            case Action.SWITCH_VERSION:
                self._change_view(replace(view, newer=not view.newer))
            case Action.LIST_COPIES:
                self._change_view(replace(view, copies_listed=number))
            case Action.TOGGLE_SECTION:
                self._change_view(view.with_section_toggled(number))
            case Action.SHOW_REST:
                self._change_view(replace(view, allowance=LARGE_ALLOWANCE))
            case Action.DOWNLOAD if detail:
                self.downloads.start(detail.article, detail.content.enclosures[number])

    def _show_instead(self, copy_id: int) -> None:
        state, before = self._state, self._wanted

        def follow(_: Change) -> None:
            if isValid(self) and self._wanted == before:
                self.show_article(copy_id)
                self._swapped_in = copy_id
                self.swapped.emit(copy_id)

        call = partial(state.library.duplicates.show_instead, copy_id)
        state.command(call, follow, undo=tr("Shown in place of its original"))

    def _reveal(self, words: str) -> None:
        """Open the article's closed sections if these words may be in one."""
        if self.detail and escape(words, quote=False).casefold() in self._view.html(self.detail).casefold():
            self._change_view(self._view.with_sections_open(self.detail))

    def _toggle_read(self) -> None:
        self._state.marking.set_read(self.articles(), not self.articles()[0].read)

    def _toggle_star(self) -> None:
        self._state.marking.set_starred(self.articles(), not self.articles()[0].starred)

    def _show_tags(self) -> None:
        corner = self.mapToGlobal(self.rect().topRight())
        below = self.tags.mapToGlobal(self.tags.rect().bottomLeft())
        below.setX(min(below.x(), corner.x() - self.tag_popup.width() - 8))
        self.tag_popup.open_at(below, self.articles())

    def _switch_full_text(self) -> None:
        self._change_view(replace(self._view, full_text=not self._view.full_text, newer=False))
        self._extract()

    def _say(self, text: str) -> None:
        self.note.setText(text)
        self.note.setToolTip(tooltip(text))

    def _extract(self) -> None:
        web = self._state.tasks.web
        web.drop(self._extracting)
        self._say("")
        if not self.detail or self.detail.full_html or not self._view.full_text:
            return

        def done(_: object) -> None:
            self._say("")
            self._load()

        def failed(error: WinnowError) -> None:
            self._say(str(error))
            self._change_view(replace(self._view, full_text=False))

        self._say(tr("Fetching the full text…"))
        fetch = partial(self._state.library.media.full_text, self.detail.article.id)
        self._extracting = web.run(fetch, done, failed=failed, owner=self)
