"""What one list holds, and reading it from the library. All of it runs off the GUI thread."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from reader.library import Library
from reader.model.articles import Article, Horizon, Place, Query
from reader.model.stories import TOP_PERIOD, Story
from reader.model.subscriptions import SourceKind
from ui.article_list.rows import alone
from ui.article_list.steady import ids_in, keep_rows, with_members, with_new

FEWEST_FIRST_ROWS = 20
PAGE = 100  # its rows are measured within one frame
TOP_STORIES = 33
FEWEST_TOP_STORIES = 10


class Stretch(NamedTuple):
    """Some rows of a list, and where reading it goes on."""

    stories: list[Story]
    end: Place | None  # None if nothing follows
    horizon: Horizon | None = None  # set if these replace all rows, in the list's own order
    arrived: frozenset[int] = frozenset()  # unread arrivals, where they may lie beyond the end


@dataclass(frozen=True, slots=True)
class Listing:
    query: Query
    folded: bool = False

    @property
    def kind(self) -> SourceKind | None:
        return self.query.source.kind if self.query.source else None

    @property
    def is_ranked(self) -> bool:
        """Whether it is Top stories as a front page shows them."""
        return self.kind is SourceKind.TOP and not (self.query.search or self.query.hidden)

    @property
    def is_by_date(self) -> bool:
        """The other lists are short, and are read whole."""
        return not self.is_ranked and self.kind is not SourceKind.RECENT

    @property
    def is_oldest_first(self) -> bool:
        return self.query.oldest_first and self.is_by_date

    def first(self, library: Library, rows_in_view: int) -> Stretch:
        """Only enough to fill the view, so that another list shows as soon as it can."""
        horizon = library.articles.horizon()
        return self.after(library, None, max(rows_in_view, FEWEST_FIRST_ROWS))._replace(horizon=horizon)

    def after(self, library: Library, place: Place | None, limit: int) -> Stretch:
        if self.is_ranked:
            return Stretch(_front_page(library.stories.top(TOP_STORIES)), None)
        if not self.is_by_date:
            return Stretch([alone(article) for article in library.articles.page(self.query)], None)
        stories = self._page(library, place, limit)
        return Stretch(stories, stories[-1].place if len(stories) == limit else None)

    def through_unread(self, library: Library, place: Place) -> Stretch:
        """From a place as far as the next unread article. Without one, nothing."""
        found = library.articles.page(replace(self.query, unread_only=True), place, 1)
        return (
            Stretch(self._page(library, place, until=found[0].place), found[0].place) if found else Stretch([], place)
        )

    def again(
        self, library: Library, old: Stretch, horizon: Horizon, regrouped: Collection[int], open_id: int
    ) -> Stretch:
        """The rows as they are now, each where it was."""
        fresh = self._as_far_as(library, old)
        lingering = self._lingering(library, old.stories, fresh.stories)
        moved = _regroup(library, old.stories, lingering, regrouped)
        staying = {id: lingering[id] for id in lingering.keys() - ids_in(moved)}
        kept, new = keep_rows(old.stories, [*fresh.stories, *moved], staying, regrouped, open_id)
        if self.is_ranked:
            return Stretch([*kept, *new], None)
        stories = with_new(kept, new, horizon, self.is_oldest_first)
        arrived = library.articles.arrived_since(horizon, self.query) if fresh.end else []
        return Stretch(stories, fresh.end, arrived=frozenset(arrived))

    def count_hidden(self, library: Library) -> int:
        return library.articles.count(Listing(replace(self.query, hidden=True))._bounded(library))

    def _bounded(self, library: Library) -> Query:
        """Top stories hides articles of its own 24 hours only. A search there covers the whole Newsfeed."""
        is_one_day = self.kind is SourceKind.TOP and not self.query.search
        return replace(self.query, since=library.clock() - TOP_PERIOD) if is_one_day else self.query

    def _page(
        self, library: Library, after: Place | None, limit: int | None = None, until: Place | None = None
    ) -> list[Story]:
        if self.folded:
            return library.stories.page(self.query, after, limit, until)
        return [alone(article) for article in library.articles.page(self._bounded(library), after, limit, until)]

    def _as_far_as(self, library: Library, old: Stretch) -> Stretch:
        if not (self.is_by_date and old.stories):
            return self.after(library, None, PAGE)
        if old.end:
            return Stretch(self._page(library, None, until=old.end), old.end)
        last = (max if self.query.oldest_first else min)(story.place for story in old.stories)
        more = self.after(library, last, PAGE)
        return Stretch(self._page(library, None, until=last) + more.stories, more.end)

    def _lingering(self, library: Library, old: Sequence[Story], fresh: Sequence[Story]) -> dict[int, Article]:
        """Articles that have left the list and yet keep their rows: just read, just unstarred, or regrouped away."""
        listed = ids_in(fresh)
        missing = library.articles.by_ids(ids_in(old) - listed)
        wants_unread = self.query.unread_only or self.kind is SourceKind.UNREAD
        found = {}
        for story in old if missing else ():
            stays_whole = self.is_ranked or any(article.id in listed for article in story.articles)
            for before in story.articles:
                now = missing.get(before.id)
                if not now or now.hidden or self.query.hidden:
                    continue
                if stays_whole or (now.read and wants_unread) or (self.kind is SourceKind.STARRED and not now.starred):
                    found[now.id] = now._replace(matched_copy=before.matched_copy)
        return found


def _front_page(ranked: list[Story]) -> list[Story]:
    """Stories that one publisher alone covers only fill a page that would otherwise be bare."""
    wanted = [story for story in ranked if not story.muted]
    return wanted[: max(FEWEST_TOP_STORIES, sum(story.publishers > 1 for story in wanted))]


def _regroup(
    library: Library, old: Sequence[Story], lingering: dict[int, Article], regrouped: Collection[int]
) -> list[Story]:
    """Lingering rows that the user has split or merged, as the library groups their articles now."""
    changed = (story for story in old if any(article.id in regrouped for article in story.articles))
    waiting = ids_in(changed) & lingering.keys()
    stories = []
    while waiting:
        first = min(waiting)
        story = library.stories.of_article(first) or alone(lingering[first])
        ids = {first} | (lingering.keys() & ids_in([story]))
        stories.append(with_members(story, (lingering[id] for id in ids), story.lead.id))
        waiting -= ids
    return stories
