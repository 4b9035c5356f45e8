"""The dialog that asks for the article which another repeats, or the story which another belongs with."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from reader.library import Library
from reader.messages import WinnowError, tr
from reader.model.articles import Article, Place, Query
from reader.model.stories import Story
from reader.model.subscriptions import DAY
from reader.text import words
from ui.article_list import captions
from ui.article_list.rows import alone
from ui.article_list.typed_search import as_typed
from ui.dialogs.prompts import Dialog
from ui.state.app_state import AppState
from ui.style.tables import fill_table, table
from ui.style.widgets import label, search_box
from ui.text import dates

OFFERED = 40
WORDS_TRIED = 8
ARTICLES_PER_WORD = 60
LATER = 2 * DAY  # how much later than the article a suggestion may be


def _similar(library: Library, article: Article) -> list[Article]:
    """Articles of those days, by the words of the title that they share. A rarer word counts for more."""
    scores: Counter[int] = Counter()
    found: dict[int, Article] = {}
    for word in sorted(set(words(article.title)), key=lambda word: (-len(word), word))[:WORDS_TRIED]:
        page = library.articles.page(Query(None, f'title:"{word}"'), Place(article.time + LATER, 0), ARTICLES_PER_WORD)
        found |= {each.id: each for each in page}
        scores.update({each.id: 2 * ARTICLES_PER_WORD - len(page) for each in page})
    return [found[id] for id, _ in scores.most_common()]


def offers(library: Library, article: Article, search: str, of_stories: bool) -> list[Story]:
    """What the search finds or, without one, the likeliest first."""
    own = library.stories.of_article(article.id) or alone(article)
    everything = Query(None)
    if search:
        found = library.articles.page(replace(everything, search=search), None, 2 * OFFERED)
    else:
        similar, members = _similar(library, article), {each.id for each in own.articles}
        found = [*(each for each in similar if each.id in members), *own.articles, *similar]
        found += library.articles.page(everything, article.place, OFFERED)
    offered: list[Story] = []
    taken = {each.id for each in own.articles} if of_stories else {article.id}
    for each in found:
        if each.id not in taken and len(offered) < OFFERED:
            offered.append((of_stories and library.stories.of_article(each.id)) or alone(each))
            taken |= {member.id for member in offered[-1].articles}
    return offered


class Picker(Dialog):
    def __init__(
        self,
        parent: QWidget,
        state: AppState,
        article: Article,
        of_stories: bool,
        on_submit: Callable[[Article], object] | None = None,
    ) -> None:
        """With `on_submit` the dialog stays open until that closes it."""
        super().__init__(parent.window(), "", tr("Save"))
        self._state = state
        self._find = partial(offers, state.library, article, of_stories=of_stories)
        self._on_submit = on_submit
        self._offered: list[Story] = []
        self._searching = 0
        self.search = search_box(tr("Search articles"))
        self.table = table(tr("Articles"), [tr("Title"), tr("Feed"), tr("Time")], [0])
        self.search.textChanged.connect(self._look)
        self.table.activated.connect(self.submit)

    def ask(self, title: str, question: str, verb: str) -> None:
        self.setWindowTitle(title)
        self.confirm.setText(verb)
        self.confirm.setAccessibleName(verb)
        self.fill(label(question, wrap=True), self.search, (self.table, 1), width=820, height=520)
        self._look()
        self.open()
        self.search.setFocus()

    def chosen(self) -> Article:
        return self._offered[self.table.currentRow()].lead

    def submit(self) -> None:
        if self.confirm.isEnabled() and self._on_submit:
            self._on_submit(self.chosen())
        elif self.confirm.isEnabled():
            self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows choose while the search box keeps the keyboard."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.table.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _look(self) -> None:
        self.confirm.setEnabled(False)
        find, reads = partial(self._find, as_typed(self.search.text())), self._state.tasks.reads
        self._searching = reads.run(find, self._offer, failed=self._fail, owner=self, replacing=self._searching)

    def _fail(self, error: WinnowError) -> None:
        self.show_error(error)
        self.confirm.setEnabled(False)

    def _offer(self, stories: list[Story]) -> None:
        def origin(story: Story) -> str:
            return captions.extent(story) if len(story.articles) > 1 else story.lead.feed_title

        self._offered = stories
        self.show_error("")
        fill_table(self.table, [[each.lead.title, origin(each), dates.short(each.lead.time)] for each in stories])
        self.table.setColumnWidth(1, min(self.table.columnWidth(1), self.width() // 4))
        self.table.selectRow(0)
        self.confirm.setEnabled(bool(stories))
