"""Recently read: the articles that the user opened last."""

from peewee import ColumnBase

from reader.storage.models.articles import ArticleRow
from reader.storage.models.reading import OpenedRow

REMEMBERED = 200


def add(article_id: int) -> None:
    if ArticleRow.select().where(ArticleRow.id == article_id).exists():
        OpenedRow.replace(article_id=article_id).execute()
        latest = OpenedRow.select(OpenedRow.id).order_by(OpenedRow.id.desc()).limit(REMEMBERED)
        OpenedRow.delete().where(OpenedRow.id.not_in(latest)).execute()


def latest_first(condition: ColumnBase) -> list[int]:
    """The ids of the opened articles that meet a condition on ArticleRow."""
    query = OpenedRow.select(OpenedRow.article_id).join(ArticleRow, on=ArticleRow.id == OpenedRow.article_id)
    return list(query.where(condition).order_by(OpenedRow.id.desc()).scalars())
