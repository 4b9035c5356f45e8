"""Opening a row: what the article pane shows for it, and which articles that marks as read."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from reader.model.articles import Article
from reader.model.stories import Story
from ui.article_list.model import ArticleModel
from ui.article_list.rows import Row
from ui.article_list.steady import ids_in, with_members
from ui.article_view.pane import ArticlePane
from ui.state.app_state import AppState


class Opener(QObject):
    moved = Signal(int)  # the number of the row that the open article has come to stand in

    def __init__(self, state: AppState, model: ArticleModel, pane: ArticlePane) -> None:
        super().__init__(model)
        self._state = state
        self._model = model
        self._pane = pane
        self._swapped_in = 0  # an article that is open in place of its copy, until its row appears
        pane.swapped.connect(self._follow_swap)
        model.reshuffled.connect(self._follow_row)
        state.articles_changed.connect(self._follow_library)

    def show(self, article_id: int, story: Story | None = None, marked: Article | None = None) -> None:
        """Without marking anything. 0 empties the pane."""
        self._model.open_id = article_id
        self._show_story(story)
        self._pane.show_article(article_id, marked=marked)

    def open(self, row: Row, article: Article) -> None:
        """A story's row marks all its articles; a member's row, or a row of an unfolded list, only its own."""

        def mark(story: Story) -> None:
            self._update_story(article.id, story)
            self._state.marking.open(article, () if row.is_member else story.articles)

        is_open = self._state.open_story.story and article.id in ids_in([self._state.open_story.story])
        story = self._state.open_story.story if is_open else row.story
        self.show(article.id, story, article if article.hidden else article._replace(read=True))
        if not article.hidden:
            self._with_whole(row.story, mark)

    def _with_whole(self, story: Story, then: Callable[[Story], object]) -> None:
        """Top stories lists one day of a story. Its earlier articles are read with it, or it would come up again."""

        def take(whole: Story | None) -> None:
            whole, feeds = whole or story, self._state.catalog.feeds
            earlier = (each for each in whole.articles if each.place < story.articles[-1].place)
            wanted = (each for each in earlier if each.feed_id in feeds and feeds[each.feed_id].in_newsfeed)
            then(with_members(whole, [*story.articles, *wanted], story.lead.id))

        if self._model.listing.is_ranked:
            self._state.tasks.reads.run(partial(self._state.library.stories.of_article, story.lead.id), take)
        else:
            then(story)

    def _show_story(self, story: Story | None) -> None:
        """The story that is open is kept while only its marks differ, since it still knows what was new."""
        before = self._state.open_story.story
        if not (story and before and _outline(story) == _outline(before)):
            self._state.open_story.show(story if story and len(story.articles) > 1 else None)

    def _update_story(self, article_id: int, story: Story | None) -> None:
        if self._model.open_id == article_id:
            self._show_story(story)

    def _follow_swap(self, article_id: int) -> None:
        self._model.open_id = self._swapped_in = article_id
        self._state.write(partial(self._state.library.articles.set_read, [article_id], True))
        self._follow_row()

    def _follow_row(self) -> None:
        """The open story may have gained or lost articles."""
        open_id = self._model.open_id
        if (number := self._model.number_of(open_id)) is not None:
            if open_id == self._swapped_in:
                self._swapped_in = 0
                self.moved.emit(number)
            self._with_whole(self._model.rows[number].story, partial(self._update_story, open_id))

    def _follow_library(self) -> None:
        """For the articles of the open story that no row holds."""
        state, open_id = self._state, self._model.open_id
        if self._model.number_of(open_id) is None and state.open_story.story:
            read = partial(state.library.stories.of_article, open_id)
            state.tasks.reads.run(read, partial(self._update_story, open_id))
        elif self._model.listing.is_ranked:
            self._follow_row()


def _outline(story: Story) -> object:
    return ids_in([story]), story.size, story.muted
