"""The commands that change what a row stands for: expanding, muting, splitting and merging stories, and duplicates."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject

from reader.library import in_sequence
from reader.messages import tr, trn
from reader.model.articles import Article
from reader.model.stories import Story
from ui.article_list.picker import Picker
from ui.article_list.rows import articles_of
from ui.article_list.view import ArticleList
from ui.state.app_state import AppState
from ui.window.actions import Actions, command
from ui.window.menus import Group


class Regrouping(QObject):
    def __init__(
        self, state: AppState, actions: Actions, view: ArticleList, targets: Callable[[], Sequence[Article]]
    ) -> None:
        super().__init__(view)
        self._state = state
        self._library = state.library
        self._actions = actions
        self._list = view
        self._model = view.articles
        self._targets = targets
        actions.register(self)
        state.open_story.separation_requested.connect(self._take_out)
        model = self._model
        for signal in (view.selectionModel().selectionChanged, view.layout_changed, model.reshuffled, model.shown):
            signal.connect(lambda: self.follow_selection())

    def follow_selection(self) -> None:
        rows, actions, is_hidden = self._list.selected_rows(), self._actions, self._model.query.hidden
        in_story = any(len(row.story.articles) > 1 for row in rows)
        actions.enable(in_story and not self._list.is_front_page, "expand")
        actions.enable(in_story or bool(rows and self._state.open_story.story), "separate")
        actions.enable(bool(rows) and not is_hidden, "mute", "merge")
        actions.enable(len(rows) == 1 and not is_hidden, "duplicate_of")
        actions.enable(bool(rows) and is_hidden, "not_duplicate")
        actions.enable(len(rows) == 1 and rows[0].article.shown_copy is not None, "show_instead")
        are_copies = not is_hidden or all(row.article.shown_copy for row in rows)
        actions["not_duplicate"].setText(tr("Not a duplicate") if are_copies else tr("Restore"))
        actions["expand"].setChecked(any(row.is_expanded or row.is_member for row in rows))
        actions["mute"].setChecked(bool(rows) and all(row.story.muted for row in rows))

    @command("expand", Group.ARTICLE_STORY, lambda: tr("Expand story"), "X", checkable=True)
    def _expand(self, on: bool) -> None:
        self._list.set_expanded(self._list.selected_rows(), on)

    @command("mute", Group.ARTICLE_STORY, lambda: tr("Mute story"), "Shift+M", checkable=True)
    def _mute(self, on: bool) -> None:
        ids = [article.id for article in self._list.selected()]

        def mute(on: bool) -> None:
            done = tr("Story muted: its later articles arrive read") if on else tr("Story unmuted")
            self._state.write(partial(self._library.stories.set_muted, ids, on), undo=done)

        def toggle(story: Story | None) -> None:
            mute(not (story and story.muted))
            self.follow_selection()

        if self._model.listing.folded:
            mute(on)
        elif ids:  # such rows do not know their stories
            self._state.tasks.reads.run(partial(self._library.stories.of_article, ids[0]), toggle)

    @command("separate", Group.ARTICLE_STORY, lambda: tr("Not part of this story"))
    def _separate(self) -> None:
        self._take_out(*(article for article in self._targets() if not article.hidden))

    def _take_out(self, *leaving: Article) -> None:
        self._model.expect_regrouping(leaving)
        done = trn("Took {n} article out of its story", "Took {n} articles out of their stories", len(leaving))
        self._state.write(partial(self._library.stories.separate, [article.id for article in leaving]), undo=done)

    @command("merge", Group.ARTICLE_STORY, lambda: tr("Merge stories"))
    def _merge(self) -> None:
        """The selected ones or, if that is only one, with a story that the user picks."""
        rows = self._list.selected_rows()

        def merge(*picked: Article) -> None:
            articles = [*articles_of(rows), *picked]
            self._model.expect_regrouping(articles)
            call = partial(self._library.stories.merge, [article.id for article in articles])
            self._state.write(call, undo=tr("Stories merged"))

        if len({row.story.lead.id for row in rows}) > 1:
            merge()
        elif rows:
            question = tr("Which story is about the same event as “{title}”?", title=rows[0].title)
            picker = Picker(self._list, self._state, rows[0].article, of_stories=True)
            picker.ask(tr("Merge stories"), question, tr("Merge"))
            picker.accepted.connect(lambda: merge(picker.chosen()))

    @command("duplicate_of", Group.ARTICLE_DUPLICATE, lambda: tr("Duplicate of…"))
    def _duplicate_of(self) -> None:
        copy = self._targets()[0]

        def hide(original: Article) -> None:
            call = partial(self._library.duplicates.duplicate_of, copy.id, original.id)
            picker.carry_out(self._state, call, undo=tr("Hidden as a duplicate"))

        picker = Picker(self._list, self._state, copy, of_stories=False, on_submit=hide)
        question = tr("Which article does “{title}” repeat? It will be hidden behind that one.", title=copy.title)
        picker.ask(tr("Duplicate of…"), question, tr("Hide"))

    @command("not_duplicate", Group.ARTICLE_DUPLICATE, lambda: tr("Not a duplicate"))
    def _not_duplicate(self) -> None:
        """Whichever kind of filter hid it."""
        calls = [partial(self._library.duplicates.not_duplicate, article.id) for article in self._list.selected()]
        done = trn("{n} article released", "{n} articles released", len(calls))
        self._state.command(partial(in_sequence, calls), undo=done)

    @command("show_instead", Group.ARTICLE_DUPLICATE, lambda: tr("Show this one instead"))
    def _show_instead(self) -> None:
        call = partial(self._library.duplicates.show_instead, self._list.selected()[0].id)
        self._state.command(call, undo=tr("Shown in place of its original"))
