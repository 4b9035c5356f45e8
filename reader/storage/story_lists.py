"""Folded lists: which articles make each row, and what ranks the rows of Top stories."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from peewee import ColumnBase, Select, fn

from reader.model.articles import Place, Query
from reader.model.subscriptions import NEWSFEED, Rank, SourceKind
from reader.storage import lists, stories
from reader.storage.models.articles import VISIBLE, ArticleRow, HeadlineRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.catalog import FeedRow
from reader.storage.models.stories import MemberRow
from reader.storage.queries import Ids, among, columns, prepared

_MEMBER_AND_STORY = (
    ArticleRow.time,
    ArticleRow.id,
    ArticleRow.read,
    fn.coalesce(MemberRow.lead_score, 0),
    stories.STORY_ID,
)


class Member(NamedTuple):
    time: int
    id: int
    read: bool
    lead_score: int

    @property
    def place(self) -> Place:
        return Place(self.time, self.id)


class StoryRow(NamedTuple):
    id: int
    place: Place
    members: list[Member]  # newest first


class Voice(NamedTuple):
    """What tells the publisher of a visible article, or of one of its hidden copies."""

    shown_id: int
    url: str
    feed_id: int


def page(query: Query, today: int, after: Place | None, limit: int | None, until: Place | None) -> list[StoryRow]:
    """A story stands where its first listed article does, so it is on one page however far its articles spread."""
    wants_unread = query.unread_only or (query.source is not None and query.source.kind is SourceKind.UNREAD)
    rows: list[StoryRow] = []
    seen: set[int] = set()
    stretch = limit and limit + limit // 2
    while True:
        ids = lists.page_ids(query, today, after, stretch, until)
        story_of = stories.stories_of(ids)
        first_ids = {story_of[id]: id for id in reversed(ids) if story_of[id] not in seen}
        seen.update(first_ids)
        everywhere = stories.members_of(first_ids)
        members = _by_story(_members(lists.listed_among(everywhere, _with_read_articles(query), today, known=ids)))
        for story_id, first_id in first_ids.items():
            places = [member.place for member in members[story_id] if not (wants_unread and member.read)]
            if (place := places[-1 if query.oldest_first else 0]).id == first_id:
                rows.append(StoryRow(story_id, place, members[story_id]))
        if not limit or not stretch or len(rows) >= limit or len(ids) < stretch:
            return sorted(rows, key=lambda row: row.place, reverse=not query.oldest_first)[:limit]
        after, stretch = Place(ArticleRow.get_by_id(ids[-1]).time, ids[-1]), stretch * 2


def since(query: Query, today: int, time: int, with_lone: bool = True) -> list[StoryRow]:
    """A list's articles from this time on, by story. A lone article has no copies and was never folded."""
    recent = lists.listed(query, today) & (ArticleRow.time >= time)
    has_copies = fn.EXISTS(HiddenRow.select(HiddenRow.article_id).where(HiddenRow.original_id == ArticleRow.id))
    return rows_where(recent if with_lone else recent & (MemberRow.story_id.is_null(False) | has_copies))


def whole(*article_ids: int) -> list[StoryRow]:
    """These articles' stories, with their visible articles in every feed."""
    members = stories.members_of(set(stories.stories_of(article_ids).values()))
    return rows_where(among(ArticleRow.id, members) & VISIBLE)


def rows_where(condition: ColumnBase) -> list[StoryRow]:
    found = _by_story(zip(*columns(stories.articles_where(condition), *_MEMBER_AND_STORY), strict=True))
    return [StoryRow(id, members[0].place, members) for id, members in found.items()]


@prepared
def _members(ids: Ids) -> Select:
    return stories.articles_where(among(ArticleRow.id, ids)).select(*_MEMBER_AND_STORY)


def _by_story(rows: Iterable[tuple[int, ...]]) -> dict[int, list[Member]]:
    """Each story's members, newest first."""
    found = defaultdict(list)
    for *member, story_id in sorted(rows, reverse=True):
        found[story_id].append(Member._make(member))
    return found


def voices(shown_ids: Collection[int]) -> Iterator[Voice]:
    """Of these articles and their hidden copies."""
    shown_of = stories.copies_of(shown_ids)
    for id, url, feed_id in _links([*shown_ids, *shown_of]):
        yield Voice(shown_of.get(id, id), url, feed_id)


@prepared
def _links(ids: Ids) -> Select:
    articles = ArticleRow.select(ArticleRow.id, HeadlineRow.url, ArticleRow.feed_id).where(among(ArticleRow.id, ids))
    return articles.join(HeadlineRow, on=HeadlineRow.article_id == ArticleRow.id)


def feed_ranks(feed_ids: Collection[int]) -> dict[int, int]:
    """Below 0 for each preferred feed, and above 0 for each avoided one."""
    return {id: Rank(rank).order - Rank.NORMAL.order for id, rank in _ranks(feed_ids)}


@prepared
def _ranks(feed_ids: Ids) -> Select:
    return FeedRow.select(FeedRow.id, FeedRow.rank).where(
        among(FeedRow.id, feed_ids) & (FeedRow.rank != Rank.NORMAL.value)
    )


def _with_read_articles(query: Query) -> Query:
    is_unread_view = query.source is not None and query.source.kind is SourceKind.UNREAD
    return replace(query, unread_only=False, source=NEWSFEED if is_unread_view else query.source)
