"""One article with its tools. The main window and the log each have one."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from reader.messages import WinnowError, tr
from reader.model.articles import Article, ArticleDetail
from ui.article_view.browser import ArticleBrowser, open_link
from ui.article_view.find_bar import FindBar
from ui.article_view.page import page
from ui.article_view.tags import TagMenu
from ui.state.app_state import AppState
from ui.style.controls import ElidedLabel
from ui.style.empty_state import EmptyState
from ui.style.icons import set_icon
from ui.style.layout import boxed, column, row
from ui.style.widgets import icon_button, tooltip


class ArticlePane(QStackedWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.detail: ArticleDetail | None = None
        self._wanted = self._loading = self._extracting = 0
        self._way_back: int | None = None
        self.empty = EmptyState()
        self.browser = ArticleBrowser(state)
        self.find_bar = FindBar(self.browser)
        self.note = ElidedLabel(colour="muted")
        self.read = icon_button("circle", tr("Mark as read or unread"), self._toggle_read)
        self.star = icon_button("star", tr("Star or unstar"), self._toggle_star)
        self.tags = icon_button("tag", tr("Tags"), TagMenu(self, state, self.articles))
        self.full_text = icon_button("file-text", tr("Full text"), self._apply_full_text)
        self.full_text.setCheckable(True)
        self.open = icon_button("external-link", tr("Open in browser"), lambda: open_link(self.articles()[0].url))
        tools = row(
            (self.note, 1),
            self.read,
            self.star,
            self.tags,
            self.full_text,
            self.open,
            spacing=2,
            margin=(28, 10, 12, 6),
        )
        self._reader: QWidget = boxed(column(tools, self.find_bar, self.browser, spacing=0))
        self.addWidget(self.empty)
        self.addWidget(self._reader)
        self.setMinimumWidth(320)
        self.browser.article_requested.connect(self._follow_link)
        state.marked.connect(self._take_marks)
        state.articles_changed.connect(self._load)
        state.preferences.changed.connect(self._render)

    def articles(self) -> list[Article]:
        return [self.detail.article] if self.detail else []

    def show_article(self, article_id: int, way_back: int | None = None, marked: Article | None = None) -> None:
        """0 empties the pane. `marked` is the article as it will be once a pending mark is written."""
        self._wanted, self._way_back = article_id, way_back
        self._load(marked)

    def _follow_link(self, article_id: int) -> None:
        from_original = self.detail and not self.detail.article.hidden
        self.show_article(article_id, self._wanted if from_original else None)

    def _load(self, marked: Article | None = None) -> None:
        writes = self._state.quick_writes

        def take(detail: ArticleDetail | None) -> None:
            is_new = not (detail and self.detail and detail.article.id == self.detail.article.id)
            if not is_new and (writes != self._state.quick_writes or not self._state.is_settled):
                return
            self.detail = replace(detail, article=marked) if detail and marked else detail
            self.setCurrentWidget(self._reader if detail else self.empty)
            if detail and is_new:
                feed = self._state.catalog.feeds.get(detail.article.feed_id)
                self.full_text.setChecked(bool(detail.full_html or (feed and feed.full_text and detail.article.url)))
                self._extract()
            self._render(keep_position=not is_new)

        read = partial(self._state.library.articles.detail, self._wanted)
        self._loading = self._state.tasks.reads.run(read, take, owner=self, replacing=self._loading)

    def _render(self, _: str = "", keep_position: bool = True) -> None:
        if self.detail:
            article = self.detail.article
            html = page(self.detail, self.full_text.isChecked(), self._state.preferences.remote_images, self._way_back)
            self.browser.show_page(html, article.feed_url, keep_position)
            self._show_marks(article)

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

    def _toggle_read(self) -> None:
        self._state.set_read(self.articles(), not self.articles()[0].read)

    def _toggle_star(self) -> None:
        self._state.set_starred(self.articles(), not self.articles()[0].starred)

    def _apply_full_text(self) -> None:
        self._extract()
        self._render()

    def _say(self, text: str) -> None:
        self.note.setText(text)
        self.note.setToolTip(tooltip(text))

    def _extract(self) -> None:
        web = self._state.tasks.web
        web.drop(self._extracting)
        self._say("")
        if not self.detail or self.detail.full_html or not self.full_text.isChecked():
            return

        def done(_: object) -> None:
            self._say("")
            self._load()

        def failed(error: WinnowError) -> None:
            self._say(str(error))
            self.full_text.setChecked(False)

        self._say(tr("Fetching the full text…"))
        fetch = partial(self._state.library.fetching.full_text, self.detail.article.id)
        self._extracting = web.run(fetch, done, failed=failed, owner=self)
