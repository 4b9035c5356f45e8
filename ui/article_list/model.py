"""The rows of one list, loaded a page at a time as it is scrolled, and kept up to date as the library changes."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QAbstractListModel, Qt, Signal

from reader.model.articles import Article, Horizon, Place, Query
from reader.model.changes import Change, Changed
from reader.model.stories import Story
from ui.article_list.captions import spoken
from ui.article_list.listing import PAGE, Listing, Stretch
from ui.article_list.rows import Row, rows_of
from ui.article_list.steady import with_members
from ui.state.app_state import AppState
from ui.style.tables import ROOT, Index
from ui.style.widgets import tooltip


class ArticleModel(QAbstractListModel):
    switched = Signal(list)  # the rows of the list before are gone, and these Articles are about to lead the new ones
    shown = Signal()  # the first page of another list has arrived
    ordering = Signal()  # all rows are about to be replaced, in the list's own order
    reshuffling = Signal()  # rows of the same list are about to come, go or change
    reshuffled = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.listing = Listing(Query())
        self.stories: list[Story] = []
        self.rows: list[Row] = []
        self.horizon = Horizon()  # of the moment when the list was last put in order
        self.is_switching = False  # the rows are still those of the list before
        self.is_anchored: Callable[[], bool] = lambda: False  # whether the user has a place in the list to keep
        self.unseen_rows: Callable[[], set[int]] = set  # the numbers of rows that arrived out of view
        self.most_in_view: Callable[[], int] = lambda: PAGE
        self.open_id = 0  # the article being read
        self._end: Place | None = None
        self._numbers: dict[int, int] = {}  # for each article, the row of its story
        self._member_numbers: dict[int, int] = {}  # for each article of an expanded story, its own row
        self._expanded: set[int] = set()
        self._regrouped: set[int] = set()
        self._unconfirmed: set[int] = set()  # articles whose marks were written since they were read
        self._arrived: frozenset[int] = frozenset()
        self._commands_made = self._commands_shown = 0
        self._loading = self._rereading = 0
        self._is_stale = False
        self._postponed: list[Callable[[], object]] = []
        state.marked.connect(self._take_marks)
        state.articles_changed.connect(self._reread)
        state.changed.connect(self._follow_change)

    @property
    def query(self) -> Query:
        return self.listing.query

    @property
    def is_whole(self) -> bool:
        return self._end is None

    @property
    def has_expanded(self) -> bool:
        return len(self.rows) > len(self.stories)

    @property
    def unloaded_arrivals(self) -> int:
        return sum(id not in self._numbers for id in self._arrived)

    @property
    def is_loading(self) -> bool:
        return self._loading in self._state.tasks.expected

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return spoken(row)
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(row.title)
        return row.title if role == Qt.ItemDataRole.DisplayRole else None

    def number_of(self, article_id: int, as_member: bool = False) -> int | None:
        """The row of an article's story or, if asked for and the story is expanded, its own."""
        number = self._numbers.get(article_id)
        if number is None or not (as_member and self.rows[number].is_expanded):
            return number
        return self._member_numbers[article_id]

    def show(self, listing: Listing, then: Callable[[], object] | None = None) -> None:
        def take(stretch: Stretch) -> None:
            self._expanded, self._regrouped, self._arrived = set(), set(), frozenset()
            self._reset(Stretch([], None))
            self.is_switching = False
            self.switched.emit([story.lead for story in stretch.stories])
            self._reset(stretch)
            self.shown.emit()
            postponed, self._postponed = self._postponed, []
            for call in postponed:
                call()

        self.listing, self.is_switching, self._postponed = listing, True, [then] if then else []
        self._is_stale = not self._state.is_settled
        self._load(partial(listing.first, self._state.library, self.most_in_view()), take)

    def when_shown(self, call: Callable[[], object]) -> None:
        """A key that is pressed while another list is on its way is meant for that list."""
        if self.is_switching:
            self._postponed.append(call)
        else:
            call()

    def canFetchMore(self, parent: Index = ROOT) -> bool:
        return not (parent.isValid() or self.is_whole or self.is_loading)

    def fetchMore(self, parent: Index = ROOT) -> None:
        if self.canFetchMore(parent):
            self._load(partial(self.listing.after, self._state.library, self._end, PAGE), self._append)

    def load_up_to(self, count: int, then: Callable[[], object]) -> None:
        def take(stretch: Stretch) -> None:
            self._append(stretch)
            then()

        if self.is_whole or count <= len(self.rows):
            then()
        elif not self.is_switching:
            self._load(partial(self.listing.after, self._state.library, self._end, count - len(self.rows)), take)

    def find_unread(self, start: int, then: Callable[[int | None], object]) -> None:
        """Calls back with the first unread row from this one on, loading the list as far as that."""
        number = next((number for number in range(start, len(self.rows)) if not self.rows[number].read), None)
        if number is not None or self._end is None:
            then(number)
            return
        loaded, end = len(self.rows), self._end

        def take(stretch: Stretch) -> None:
            self._append(stretch)
            if stretch.end == end:
                then(None)
            else:
                self.find_unread(loaded, then)

        self._load(partial(self.listing.through_unread, self._state.library, end), take)

    def set_expanded(self, stories: Iterable[Story], expanded: bool) -> None:
        ids = {article.id for story in stories for article in story.articles}
        self._expanded = self._expanded | ids if expanded else self._expanded - ids
        self._reshuffle(Stretch(self.stories, self._end))

    def expect_regrouping(self, articles: Iterable[Article]) -> None:
        """The rows of these articles may split or merge after a command of the user's, Undo included."""
        self._regrouped |= {article.id for article in articles}

    def _load(self, call: Callable[[], Stretch], then: Callable[[Stretch], object]) -> None:
        def take(stretch: Stretch) -> None:
            then(stretch)
            if self._is_stale:
                self._reread()

        reads = self._state.tasks.reads
        self._is_stale |= self._rereading in self._state.tasks.expected
        reads.drop(self._rereading)
        self._loading = reads.run(call, take, replacing=self._loading)

    def _append(self, stretch: Stretch) -> None:
        self._end = stretch.end
        stories = []
        for story in stretch.stories:  # a refresh may have regrouped articles that already have a row
            if unlisted := [article for article in story.articles if article.id not in self._numbers]:
                is_whole = len(unlisted) == len(story.articles)
                stories.append(story if is_whole else with_members(story, unlisted, story.lead.id))
        if stories:
            first = len(self.rows)
            self.beginInsertRows(ROOT, first, first + len(stories) - 1)
            self.stories, self.rows = self.stories + stories, self.rows + rows_of(stories, ())
            self._number(first)
            self.endInsertRows()

    def _reset(self, stretch: Stretch) -> None:
        self.beginResetModel()
        if stretch.horizon:
            self.ordering.emit()
        self.stories, self._end, self.horizon = stretch.stories, stretch.end, stretch.horizon or self.horizon
        self.rows, self._numbers = rows_of(self.stories, self._expanded), {}
        self._member_numbers = {row.article.id: number for number, row in enumerate(self.rows) if row.is_member}
        self._number(0)
        self.endResetModel()

    def _number(self, first: int) -> None:
        heads = ((number, row) for number, row in enumerate(self.rows[first:], first) if not row.is_member)
        self._numbers |= {article.id: number for number, row in heads for article in row.story.articles}

    def _reshuffle(self, stretch: Stretch) -> None:
        self.reshuffling.emit()
        self._reset(stretch)
        self.reshuffled.emit()

    def _take_marks(self, articles: list[Article]) -> None:
        marks = {article.id: article for article in articles if article.id in self._numbers}

        def marked(article: Article) -> Article:
            mark = marks.get(article.id, article)
            return article._replace(read=mark.read, starred=mark.starred, tags=mark.tags)

        changed: list[int] = []
        for number in {self._numbers[id] for id in marks}:
            story = self.rows[number].story
            members = {article.id: marked(article) for article in story.articles}
            story = story._replace(lead=members[story.lead.id], articles=tuple(members.values()))
            rows = rows_of([story], self._expanded)
            if rows != self.rows[number : number + len(rows)]:
                self.rows[number : number + len(rows)] = rows
                changed += (number, number + len(rows) - 1)
        if changed:
            self.stories = [row.story for row in self.rows if not row.is_member]
            self.dataChanged.emit(self.index(min(changed)), self.index(max(changed)))

    def _follow_change(self, change: Change) -> None:
        """Marks that no view showed in advance, such as those that Undo takes back."""
        if change.changed & Changed.LISTS:
            self._commands_made += 1
            return
        if change.changed & Changed.CATALOG or any(id not in self._numbers for id in change.marked):
            self._reread()
        else:
            self._unconfirmed.update(change.marked)
        self._confirm_marks()

    def _confirm_marks(self) -> None:
        state, ids, writes = self._state, set(self._unconfirmed), self._state.quick_writes

        def take(articles: dict[int, Article]) -> None:
            if writes == state.quick_writes:  # otherwise that later write comes back here
                self._unconfirmed -= ids
                self._take_marks(list(articles.values()))

        if ids and state.is_settled:
            state.tasks.reads.run(partial(state.library.articles.by_ids, ids), take)

    def _reread(self) -> None:
        state, writes = self._state, self._state.quick_writes
        self._is_stale = self.is_loading or self._rereading in state.tasks.expected
        if self._is_stale:
            return
        if not state.is_settled:
            state.reload()  # which comes back here once the marks are written
            return
        was_anchored, commands = self.is_anchored(), self._commands_made
        regrouped = set(self._regrouped) if commands > self._commands_shown else set()
        free = self.unseen_rows()  # nobody has seen them, so they may sort and fold with later arrivals

        def take(stretch: Stretch) -> None:
            has_moved_on = (self.is_anchored() and not was_anchored) or not free <= self.unseen_rows()
            if writes != state.quick_writes or has_moved_on:
                state.reload()
                return
            self._commands_shown, arrived, self._arrived = commands, self._arrived, stretch.arrived
            if stretch.stories != self.stories or arrived != stretch.arrived:
                self._reshuffle(stretch)
            self._end, self.horizon = stretch.end, stretch.horizon or self.horizon
            if self._is_stale:
                self._reread()

        if was_anchored:
            stories = [row.story for number, row in enumerate(self.rows) if not (row.is_member or number in free)]
            old = Stretch(stories, self._end)
            call = partial(self.listing.again, state.library, old, self.horizon, regrouped, self.open_id)
        else:
            call = partial(self.listing.first, state.library, self.most_in_view())
        self._rereading = state.tasks.rereads.run(call, take)
