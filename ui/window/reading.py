"""Reading: how the tree, the list and the article pane follow each other, and the commands on articles."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from reader.messages import tr
from reader.model.articles import Article
from reader.model.subscriptions import Source, SourceKind
from ui.article_list.marking_many import MarkingMany
from ui.article_list.opener import Opener
from ui.article_list.pane import ListPane
from ui.article_list.regrouping import Regrouping
from ui.article_list.rows import Row, articles_of
from ui.article_list.steady import ids_in
from ui.article_list.tagging import TagPopup
from ui.article_view.commands import ArticleCommands
from ui.article_view.links import open_link
from ui.article_view.pane import ArticlePane
from ui.feed_tree.view import MOVABLE, FeedTree
from ui.state.app_state import AppState
from ui.window.actions import Actions, command
from ui.window.menus import Group

MAX_OPENED_AT_ONCE = 20
MENU = (
    ("toggle_read", "toggle_star", "tag"),
    ("open", "copy_link"),
    ("expand", "mute", "separate", "merge"),
    ("duplicate_of", "not_duplicate", "show_instead"),
    ("mark_above", "mark_older"),
)


class Reading(QObject):
    def __init__(self, state: AppState, actions: Actions, tree: FeedTree, middle: ListPane, pane: ArticlePane) -> None:
        super().__init__(middle)
        self._state = state
        self._actions = actions
        self._tree = tree
        self._middle = middle
        self._list = middle.list
        self._model = middle.list.articles
        self._pane = pane
        self._source: Source | None = None
        self._on_arrival: Callable[[], object] | None = self._reopen_last_article
        self._opener = Opener(state, self._model, pane)
        self._tags = TagPopup(middle, state)
        self._menu = QMenu(middle)
        actions.register(self)
        MarkingMany(state, actions, self._list, self._other_sources)
        self._regrouping = Regrouping(state, actions, self._list, self._targets)
        ArticleCommands(pane, state, actions)
        tree.chosen.connect(self._show_source)
        middle.front_page_shown.connect(self._follow_front_page)
        self._list.opened.connect(self._open)
        self._opener.moved.connect(self._list.select)
        self._list.doubleClicked.connect(self._open_in_browser)
        self._list.customContextMenuRequested.connect(self._show_menu)
        state.restored.connect(self._start_afresh)

    def _show_source(self, source: Source) -> None:
        if source != self._source or (source.kind is SourceKind.TOP and not self._list.is_front_page):
            self._source, then, self._on_arrival = source, self._on_arrival, None
            self._middle.show_source(source, then)
            self._opener.show(0)

    def _start_afresh(self) -> None:
        self._source = None
        self._show_source(self._tree.current())

    def _other_sources(self) -> list[Source]:
        return [source for source in self._tree.selected() if source != self._source and source.kind in MOVABLE]

    def _follow_front_page(self, is_shown: bool) -> None:
        self._pane.setVisible(not is_shown)
        if is_shown:
            self._opener.show(0)

    def _reopen_last_article(self) -> None:
        def show() -> None:
            row = self._list.current_row()
            self._opener.show(article_id, row.story if row and row.is_folded else None)

        if not self._list.is_front_page:
            article_id = self._state.preferences.article
            self._list.return_to(article_id, then=show)

    def _open(self, row: Row, article: Article) -> None:
        self._middle.leave_front_page()
        self._opener.open(row, article)

    def _targets(self) -> list[Article]:
        """What each selected row shows, unless the pane has gone on to a copy or another article of the story."""
        rows, shown = self._list.selected_rows(), self._pane.articles()
        if len(rows) == 1 and shown and self._model.number_of(self._model.open_id) is not None:
            is_open = any(article.id == self._model.open_id for article in rows[0].articles)
            if is_open and shown[0].id != rows[0].article.id and self._belongs_to(shown[0], rows[0]):
                return shown
        return self._list.selected() or shown

    def _belongs_to(self, article: Article, row: Row) -> bool:
        return article.hidden or article.id in ids_in([self._state.open_story.story or row.story])

    def _whole_rows(self) -> list[Article]:
        """As `_targets`, but a story's row stands for all its articles."""
        targets = self._targets()
        return articles_of(self._list.selected_rows()) or targets if targets == self._list.selected() else targets

    @command("next", Group.GO_ARTICLE, lambda: tr("Next article"), "J")
    def _next(self) -> None:
        self._model.when_shown(partial(self._list.step, 1))

    @command("previous", Group.GO_ARTICLE, lambda: tr("Previous article"), "K")
    def _previous(self) -> None:
        self._model.when_shown(partial(self._list.step, -1))

    @command("next_unread", Group.GO_ARTICLE, lambda: tr("Next unread"), "N")
    def _next_unread(self) -> None:
        """Further down this list, then from its top, then in the next feed that has any."""

        def found_below(number: int | None) -> None:
            if number is None:
                self._model.find_unread(0, found_above)
            else:
                self._list.pick(number)

        def found_above(number: int | None) -> None:
            is_current = self._list.current_row() and number == self._list.currentIndex().row()
            if number is None or (is_current and not self._model.rows[number].story.new):
                self._next_unread_feed()
            else:
                self._list.pick(number)

        self._model.when_shown(lambda: self._model.find_unread(self._list.next_number(), found_below))

    @command("show_new", Group.GO_ARTICLE, lambda: tr("Show new articles"), ".")
    def _show_new(self) -> None:
        if self._list.arrivals.marker.isVisible():
            self._list.show_arrivals()

    def _next_unread_feed(self) -> None:
        feeds = (source for source in self._tree.after_current() if source.kind is SourceKind.FEED)
        if source := next((feed for feed in feeds if self._state.counts.get(feed)), None):
            self._on_arrival = lambda: self._model.find_unread(0, lambda row: self._list.pick(row or 0))
            self._tree.select(source)
        else:
            self._state.announced.emit(tr("All caught up"), False)

    @command("advance", Group.GO_ARTICLE, lambda: tr("Scroll, then next unread"), "Space")
    def _advance(self) -> None:
        focused = QApplication.focusWidget()
        if isinstance(focused, QAbstractButton):  # Space is also how the keyboard presses a button
            focused.click()
        elif not (self._pane.detail and self._pane.reader.browser.scroll_on()):
            self._next_unread()

    @command("toggle_read", Group.ARTICLE_MARK, lambda: tr("Mark as read or unread"), "M")
    def _toggle_read(self) -> None:
        articles = self._whole_rows()
        self._state.marking.set_read(articles, not all(article.read for article in articles))

    @command("toggle_star", Group.ARTICLE_MARK, lambda: tr("Star or unstar"), "S")
    def _toggle_star(self) -> None:
        """Of a story it stars the article that is shown, and unstars whichever gave the row its star."""
        rows, targets = self._list.selected_rows(), self._targets()
        if rows and targets == self._list.selected() and all(row.starred for row in rows):
            self._state.marking.set_starred([article for article in articles_of(rows) if article.starred], False)
        elif targets:
            self._state.marking.set_starred(targets, not all(article.starred for article in targets))

    @command("tag", Group.ARTICLE_MARK, lambda: tr("Tags…"), "T")
    def _show_tags(self) -> None:
        if targets := self._targets():
            view = self._list.viewport()
            anchor = self._list.visualRect(self._list.currentIndex()) & view.rect()
            self._tags.open_at(view.mapToGlobal((anchor if anchor.isValid() else view.rect()).center()), targets)

    @command("open", Group.ARTICLE_OPEN, lambda: tr("Open in browser"), "V")
    def _open_in_browser(self) -> None:
        for article in self._targets()[:MAX_OPENED_AT_ONCE]:
            open_link(article.url)

    @command("copy_link", Group.ARTICLE_OPEN, lambda: tr("Copy link"), "Ctrl+Shift+C")
    def _copy_link(self) -> None:
        if targets := self._targets():
            QApplication.clipboard().setText("\n".join(article.url for article in targets))

    def _show_menu(self, position: QPoint) -> None:
        """Only what applies to the selection."""
        if self._list.selected_rows():
            self._regrouping.follow_selection()
            self._menu.clear()
            for group in MENU:
                self._actions.fill(self._menu, *(name for name in group if self._actions[name].isEnabled()), "")
            self._menu.popup(self._list.viewport().mapToGlobal(position))
