"""What folding reads and writes: the articles that await it, those around them, and the stories that result."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from peewee import ColumnBase, Select, fn

from reader.storage import stories
from reader.storage.models.articles import HIDDEN, VISIBLE, ArticleRow
from reader.storage.models.stories import FoldingRow, MemberRow, StoryChoiceRow
from reader.storage.queries import among, column, columns, execute_many, insert_rows, tuples, unindexed


class Progress(NamedTuple):
    folded_through: int
    revision: int


class Placed(NamedTuple):
    """Columns with a value for each article."""

    ids: list[int]
    times: list[int]
    feed_ids: list[int]
    story_ids: list[int]


def progress() -> Progress:
    row = FoldingRow.get()
    return Progress(row.folded_through, row.revision)


def is_behind() -> bool:
    """Whether an upgraded library still waits for the stories of its last week."""
    return FoldingRow.select().where(FoldingRow.folded_through < FoldingRow.upgraded_through).exists()


def waiting_in(feed_ids: Collection[int]) -> int:
    """How many articles of these feeds have not been folded."""
    return int(_waiting().where(among(unindexed(ArticleRow.feed_id), feed_ids)).count())


def last_shown_unfolded() -> int:
    """The id of the last article that has been judged but not folded, or 0."""
    return int(_waiting().select(fn.max(ArticleRow.id)).where(VISIBLE | HIDDEN).scalar() or 0)


def following(last_id: int, limit: int) -> Placed:
    """The articles that were stored next."""
    ids = ArticleRow.select(ArticleRow.id).where(ArticleRow.id > last_id).order_by(ArticleRow.id).limit(limit)
    return _placed(ArticleRow.id.in_(ids))


def between(first_id: int, last_id: int, earliest: int, latest: int) -> Placed:
    return _placed(ArticleRow.id.between(first_id, last_id) & unindexed(ArticleRow.time).between(earliest, latest))


def latest_before(first_id: int, earliest: int, latest: int, limit: int) -> Placed:
    """The newest articles of a period among those that were stored before one."""
    rows = ArticleRow.select(ArticleRow.id).where(ArticleRow.time.between(earliest, latest))
    rows = rows.where(unindexed(ArticleRow.id) < first_id).order_by(ArticleRow.time.desc()).limit(limit)
    return _placed(ArticleRow.id.in_(rows))


def beginnings(story_ids: Iterable[int]) -> dict[int, int]:
    """The time of the oldest article of each story that has more than one."""
    members = MemberRow.select(MemberRow.story_id, fn.min(ArticleRow.time))
    members = members.join(ArticleRow, on=ArticleRow.id == MemberRow.article_id)
    return dict(tuples(members.where(among(MemberRow.story_id, story_ids)).group_by(MemberRow.story_id)))


def save(renamed: Mapping[int, int], members: Sequence[tuple[int, int, int]], through: int) -> None:
    """`renamed` maps stories to those that they have joined. A member is (article, story, lead score)."""
    # A story's oldest articles may lie beyond what was compared.
    execute_many("UPDATE story_member SET story_id = ? WHERE story_id = ?", ((to, id) for id, to in renamed.items()))
    stored = set(column(ArticleRow.select().where(among(ArticleRow.id, (row[0] for row in members))), ArticleRow.id))
    fields = [MemberRow.article_id, MemberRow.story_id, MemberRow.lead_score]
    insert_rows(fields, (row for row in members if row[0] in stored), "REPLACE")
    FoldingRow.update(folded_through=through, revision=FoldingRow.revision + 1).execute()


def in_muted_stories(first_id: int, last_id: int) -> list[int]:
    muted = StoryChoiceRow.select(StoryChoiceRow.story_id).where(StoryChoiceRow.muted)
    arrivals = MemberRow.select().where(MemberRow.article_id.between(first_id, last_id) & MemberRow.story_id.in_(muted))
    return column(arrivals, MemberRow.article_id)


def _waiting() -> Select:
    return ArticleRow.select().where(ArticleRow.id > FoldingRow.select(FoldingRow.folded_through))


def _placed(condition: ColumnBase) -> Placed:
    wanted = ArticleRow.id, ArticleRow.time, ArticleRow.feed_id, stories.STORY_ID
    return Placed._make(columns(stories.articles_where(condition), *wanted))
