"""The open article with its tools, and the timeline of its story."""

from dataclasses import replace
from functools import partial
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from reader.messages import WinnowError, tr
from reader.model.articles import Article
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
from ui.style.icons import set_icon
from ui.style.layout import column, row
from ui.style.widgets import icon_button, tooltip

TIMELINE_BESIDE_FROM = 1000  # pixels of the pane's width
TIMELINE_WIDTH = 400
TIMELINE_SHARE = 0.44  # of the pane's height, at most, when it is below the article
ARTICLE_HEIGHT = 360  # what the timeline leaves to the article, as long as that leaves it two headlines
LOWEST_TIMELINE = 140


class ArticleReader(QWidget):
    """Shows an article, and carries out what its buttons and links ask for."""

    article_requested = Signal(int)
    swap_requested = Signal(int)  # the copy to show in place of this article
    outdated = Signal()  # the library has more of this article now

    def __init__(self, state: AppState, share_menu: QMenu | None) -> None:
        super().__init__()
        self._state = state
        self.detail: ArticleDetail | None = None
        self._view = ViewOptions()
        self._extracting = 0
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
        buttons = [self.read, self.star, self.tags, self.full_text, self.open]
        if share_menu:
            self.share = icon_button("share-2", tr("Share, save or print"), share_menu)
            buttons.append(self.share)
        tools = row((self.note, 1), *buttons, spacing=2, margin=(28, 10, 12, 6))
        self._parts = column((column(tools, self.find_bar, self.browser, spacing=0), 1), self.timeline, spacing=0)
        self.setLayout(self._parts)
        self.browser.action_requested.connect(self._act)
        self.timeline.list.action_requested.connect(self._act)
        self.timeline.article_chosen.connect(self._read_from_timeline)
        state.marked.connect(self._take_marks)
        state.preferences.changed.connect(self._follow_preference)

    def articles(self) -> list[Article]:
        return [self.detail.article] if self.detail else []

    def show_detail(self, detail: ArticleDetail, matched_copy: int) -> None:
        """`matched_copy` is the hidden copy that a search found in its place, or 0."""
        is_another = not self.detail or detail.article.id != self.detail.article.id
        self.detail = detail
        if is_another:
            feed = self._state.catalog.feeds.get(detail.article.feed_id)
            full_text = bool(detail.full_html or (feed and feed.full_text and detail.article.url))
            is_in_timeline = self.timeline.list.entries.number_of(detail.article.id) is not None
            self._view = ViewOptions(full_text=full_text, copies_listed=0 if is_in_timeline else FEW_COPIES)
            self.timeline.mark_shown(detail.article.id)
            self._extract()
        if matched_copy != self._view.matched_copy:
            listed = max(self._view.copies_listed, 1 if matched_copy else 0)
            self._view = replace(self._view, matched_copy=matched_copy, copies_listed=listed)
        if not detail.newer_html:
            self._view = replace(self._view, newer=False)
        self._render(keep_position=not is_another)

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
            if self.detail and article.id == self.detail.article.id:
                self.detail = replace(self.detail, article=article)
                self._show_marks(article)

    def _follow_preference(self, preference: str) -> None:
        if preference == "remote_images":
            self._render()

    def _read_from_timeline(self, article: Article) -> None:
        self.article_requested.emit(article.id)
        if not article.hidden:
            self._state.marking.open(article)

    def _act(self, action: Action, number: int) -> None:
        state, library, view, detail = self._state, self._state.library, self._view, self.detail
        match action:
            case Action.SHOW_ARTICLE:
                self.article_requested.emit(number)
            case Action.NOT_DUPLICATE:
                state.command(partial(library.duplicates.not_duplicate, number), undo=tr("Not a duplicate"))
            case Action.SHOW_INSTEAD:
                self.swap_requested.emit(number)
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
            self.outdated.emit()

        def failed(error: WinnowError) -> None:
            self._say(str(error))
            self._change_view(replace(self._view, full_text=False))

        self._say(tr("Fetching the full text…"))
        fetch = partial(self._state.library.media.full_text, self.detail.article.id)
        self._extracting = web.run(fetch, done, failed=failed, owner=self)
