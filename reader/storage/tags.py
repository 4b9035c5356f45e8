"""Tags on articles. A tagged article is never hidden or purged."""

from collections.abc import Collection

from peewee import Value

from reader.storage import article_state
from reader.storage.models.articles import ArticleRow, TaggingRow
from reader.storage.models.catalog import TagRow
from reader.storage.queries import among, column

_TAGGING = [TaggingRow.article_id, TaggingRow.tag_id]


def add(ids: Collection[int], name: str) -> list[int]:
    """Tag articles, releasing hidden ones. Returns those that did not have the tag."""
    tag_id = id_of(name) or TagRow.insert(name=name).execute()
    untagged = ArticleRow.select().where(among(ArticleRow.id, set(ids).difference(_tagged(tag_id, ids))))
    added = column(untagged, ArticleRow.id)
    TaggingRow.insert_from(untagged.select(ArticleRow.id, Value(tag_id)), _TAGGING).execute()
    article_state.release(added)
    return added


def remove(ids: Collection[int], name: str, now: int) -> list[int]:
    """Untag articles. Returns those that had the tag."""
    tag_id = id_of(name)
    removed = _tagged(tag_id, ids)
    TaggingRow.delete().where((TaggingRow.tag_id == tag_id) & among(TaggingRow.article_id, removed)).execute()
    article_state.postpone_purge(removed, now)
    return removed


def rename(tag_id: int, name: str) -> None:
    """Rename a tag. Taking another tag's name merges the two."""
    other_id = id_of(name)
    if other_id not in (0, tag_id):
        theirs = TaggingRow.select(TaggingRow.article_id, Value(tag_id)).where(TaggingRow.tag_id == other_id)
        TaggingRow.insert_from(theirs, _TAGGING).on_conflict_ignore().execute()
        TagRow.delete().where(TagRow.id == other_id).execute()
    TagRow.update(name=name).where(TagRow.id == tag_id).execute()


def delete(tag_id: int, now: int) -> list[int]:
    """Delete a tag. Returns the articles that had it."""
    tagged = column(TaggingRow.select().where(TaggingRow.tag_id == tag_id), TaggingRow.article_id)
    TagRow.delete().where(TagRow.id == tag_id).execute()
    article_state.postpone_purge(tagged, now)
    return tagged


def name_of(tag_id: int) -> str:
    """A tag's name, or nothing if there is no such tag."""
    return str(TagRow.select(TagRow.name).where(TagRow.id == tag_id).scalar() or "")


def id_of(name: str) -> int:
    """A tag's id, or 0 if there is no such tag."""
    return int(TagRow.select(TagRow.id).where(TagRow.name == name).scalar() or 0)


def _tagged(tag_id: int, ids: Collection[int]) -> list[int]:
    rows = TaggingRow.select().where((TaggingRow.tag_id == tag_id) & among(TaggingRow.article_id, ids))
    return column(rows, TaggingRow.article_id)
