"""Reading and changing which articles are in which story."""

from collections.abc import Collection, Iterable, Mapping

from peewee import JOIN, BaseQuery, ColumnBase, Select, fn

from reader.model.stories import Choice
from reader.storage.models.articles import ArticleRow
from reader.storage.models.automation import HiddenRow
from reader.storage.models.stories import FoldingRow, MemberRow, MutedArrivalRow, StoryChoiceRow
from reader.storage.queries import Ids, among, column, insert_rows, prepared

STORY_ID = fn.coalesce(MemberRow.story_id, ArticleRow.id)
# Stories that the user starts are numbered from here, far above every article's id.
_FIRST_OWN_ID = 1 << 40


def articles_where(condition: ColumnBase) -> Select:
    """Articles joined to their memberships, so that STORY_ID can be selected."""
    return (
        ArticleRow.select().join(MemberRow, JOIN.LEFT_OUTER, on=MemberRow.article_id == ArticleRow.id).where(condition)
    )


def stories_of(article_ids: Iterable[int]) -> dict[int, int]:
    return dict(_stories(article_ids))


@prepared
def _stories(article_ids: Ids) -> Select:
    return articles_where(among(ArticleRow.id, article_ids)).select(ArticleRow.id, STORY_ID)


def members_of(story_ids: Collection[int]) -> list[int]:
    """Visible or not."""
    return [id for (id,) in _members(story_ids)]


@prepared
def _members(story_ids: Ids) -> BaseQuery:
    members = MemberRow.select(MemberRow.article_id).where(among(MemberRow.story_id, story_ids))
    alone = articles_where(among(ArticleRow.id, story_ids) & MemberRow.story_id.is_null())
    return members.union_all(alone.select(ArticleRow.id))


def copies_of(shown_ids: Iterable[int]) -> dict[int, int]:
    """Each hidden copy of these articles, with the one that it is hidden behind."""
    return dict(_copies(shown_ids))


@prepared
def _copies(shown_ids: Ids) -> Select:
    return HiddenRow.select(HiddenRow.article_id, HiddenRow.original_id).where(among(HiddenRow.original_id, shown_ids))


def move(article_ids: Iterable[int], story_id: int) -> None:
    """An article that was alone in that story gets a row too, as every member of a larger story has one."""
    moving = ArticleRow.select(ArticleRow.id, story_id).where(
        among(ArticleRow.id, [*article_ids, *members_of([story_id])])
    )
    MemberRow.insert_from(moving, [MemberRow.article_id, MemberRow.story_id]).on_conflict(
        conflict_target=[MemberRow.article_id], preserve=[MemberRow.story_id]
    ).execute()


def take_places(replaced: Mapping[int, int]) -> None:
    """Put each article in the story of the one that it replaces."""
    story_of = stories_of([*replaced, *replaced.values()])
    for id, other_id in replaced.items():
        if id in story_of and other_id in story_of and story_of[id] != story_of[other_id]:
            revise()
            move([id], story_of[other_id])


def choices(story_ids: Iterable[int]) -> dict[int, Choice]:
    return {id: Choice(bool(muted), bool(separated)) for id, muted, separated in _choices(story_ids)}


@prepared
def _choices(story_ids: Ids) -> Select:
    wanted = StoryChoiceRow.story_id, StoryChoiceRow.muted, StoryChoiceRow.separated
    return StoryChoiceRow.select(*wanted).where(among(StoryChoiceRow.story_id, story_ids))


def any_muted() -> bool:
    return bool(StoryChoiceRow.select().where(StoryChoiceRow.muted).exists())


def save_choices(chosen: Mapping[int, Choice]) -> None:
    StoryChoiceRow.delete().where(among(StoryChoiceRow.story_id, chosen)).execute()
    StoryChoiceRow.insert_many({"story_id": id, **c._asdict()} for id, c in chosen.items() if any(c)).execute()


def revise() -> int:
    """Notes a change by the user, which a folding under way must not overwrite. Returns an unused id for a story."""
    FoldingRow.update(revision=FoldingRow.revision + 1).execute()
    return _FIRST_OWN_ID + int(FoldingRow.get().revision)


def log_muted(article_ids: Iterable[int], now: int) -> None:
    insert_rows([MutedArrivalRow.article_id, MutedArrivalRow.at], ((id, now) for id in article_ids), "IGNORE")


def latest_muted(limit: int) -> dict[int, int]:
    """When each of the latest articles of muted stories arrived, newest first."""
    rows = MutedArrivalRow.select().order_by(MutedArrivalRow.article_id.desc()).limit(limit)
    return {row.article_id: row.at for row in rows}


def unlog_muted(article_ids: Iterable[int]) -> list[int]:
    """Returns those that were in the log."""
    logged = among(MutedArrivalRow.article_id, article_ids)
    found = column(MutedArrivalRow.select().where(logged), MutedArrivalRow.article_id)
    MutedArrivalRow.delete().where(logged).execute()
    return found
