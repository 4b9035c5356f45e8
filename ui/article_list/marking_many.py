"""Marking a list, or part of it, as read. What has arrived unseen since the list was shown stays unread."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject

from reader.messages import tr
from reader.model.articles import Article, Place, Portion, Query
from reader.model.subscriptions import DAY, Source
from ui.article_list.rows import articles_of
from ui.article_list.view import ArticleList
from ui.state.app_state import AppState
from ui.window.actions import Actions, command
from ui.window.menus import Group

PARTS = ("mark_above", "mark_older", "mark_day_old", "mark_week_old")


class MarkingMany(QObject):
    def __init__(
        self, state: AppState, actions: Actions, view: ArticleList, other_sources: Callable[[], list[Source]]
    ) -> None:
        """`other_sources` are those selected in the tree beside the one that is listed."""
        super().__init__(view)
        self._state = state
        self._list = view
        self._model = view.articles
        self._other_sources = other_sources
        actions.register(self)
        self._model.shown.connect(lambda: actions.enable(not self._model.query.hidden, *PARTS))

    @command("mark_all", Group.ARTICLE_MARK_MANY, lambda: tr("Mark all as read"), "Shift+A")
    def _mark_all(self) -> None:
        others = [Portion(Query(source), None, self._model.horizon) for source in self._other_sources()]
        self._mark(articles_of(self._model.rows), [*self._unloaded(self._model.query, None), *others])

    @command("mark_above", Group.ARTICLE_MARK_MANY, lambda: tr("Mark above as read"))
    def _mark_above(self) -> None:
        if self._list.current_row():
            above = self._model.rows[: self._list.currentIndex().row()]
            self._mark(articles_of(row for row in above if not row.is_expanded), [])

    @command("mark_older", Group.ARTICLE_MARK_MANY, lambda: tr("Mark older as read"))
    def _mark_older(self) -> None:
        """Whole rows, so that the older articles of a newer story stay unread."""
        model, number = self._model, self._list.currentIndex().row()
        if model.listing.is_oldest_first:
            self._mark_above()
        elif row := self._list.current_row():
            kept = articles_of(each for each in model.rows[: number + 1] if not each.is_expanded or each is row)
            self._mark(articles_of(model.rows[number + 1 :]), self._unloaded(model.query, row.story.place), kept)

    @command("mark_day_old", Group.ARTICLE_MARK_MANY, lambda: tr("Mark older than a day as read"))
    def _mark_day_old(self) -> None:
        self._mark_older_than(DAY)

    @command("mark_week_old", Group.ARTICLE_MARK_MANY, lambda: tr("Mark older than a week as read"))
    def _mark_week_old(self) -> None:
        self._mark_older_than(7 * DAY)

    def _mark_older_than(self, seconds: int) -> None:
        limit = Place(self._state.library.clock() - seconds, 0)
        older = [article for article in articles_of(self._model.rows) if article.place < limit]
        self._mark(older, self._unloaded(replace(self._model.query, oldest_first=False), limit))

    def _unloaded(self, query: Query, beyond: Place | None) -> list[Portion]:
        """What only the library can find. Top stories and Recently read are always loaded whole."""
        return [Portion(query, beyond, self._model.horizon)] if self._model.listing.is_by_date else []

    def _mark(self, loaded: Iterable[Article], portions: list[Portion], kept: Sequence[Article] = ()) -> None:
        if not (self._model.is_switching or self._model.query.hidden):
            spared = {article.id: article for article in (*self._list.arrivals.unseen(), *kept)}
            marked = [article for article in loaded if article.id not in spared]
            self._state.marking.mark_all_read(portions, marked, list(spared.values()))
