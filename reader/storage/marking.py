"""What the user and rules set on articles: read, starred, tags."""

from array import array
from collections.abc import Collection, Sequence

from reader.storage.database import EACH, Database, each
from reader.storage.scope import Clause


def set_read(db: Database, ids: Collection[int], read: bool) -> None:
    db.run(f"UPDATE article SET read = ? WHERE id IN {EACH}", read, each(ids))


def mark_read(db: Database, unread: Clause) -> Sequence[int]:
    """Returns the articles that it marked."""
    ids = db.value(f"SELECT json_group_array(a.id) FROM article AS a WHERE {unread.sql}", *unread.parameters)
    db.run(f"UPDATE article SET read = 1 WHERE id IN {EACH}", ids)
    return array("q", (row[0] for row in db.run("SELECT value FROM json_each(?)", ids)))


def _release(db: Database, ids: Collection[int]) -> int:
    return db.run(f"DELETE FROM hidden WHERE article_id IN {EACH}", each(ids)).rowcount


def set_starred(db: Database, ids: Collection[int], starred: bool) -> int:
    """Returns how many hidden articles this released."""
    db.run(f"UPDATE article SET starred = ? WHERE id IN {EACH}", starred, each(ids))
    return _release(db, ids) if starred else 0


def exempt(db: Database, article_id: int, from_duplicate_filters: bool) -> None:
    db.run(
        f"UPDATE article SET {'not_duplicate' if from_duplicate_filters else 'restored'} = 1 WHERE id = ?", article_id
    )


def add_tag(db: Database, ids: Collection[int], name: str) -> int:
    """Returns how many hidden articles this released."""
    db.table("tag").insert(name=name).on_conflict_ignore().execute()
    sql = f"INSERT OR IGNORE INTO tagging SELECT a.id, tag.id FROM article AS a, tag WHERE name = ? AND a.id IN {EACH}"
    db.run(sql, name, each(ids))
    return _release(db, ids)


def remove_tag(db: Database, ids: Collection[int], name: str) -> None:
    sql = f"DELETE FROM tagging WHERE tag_id = (SELECT id FROM tag WHERE name = ?) AND article_id IN {EACH}"
    db.run(sql, name, each(ids))


def rename_tag(db: Database, tag_id: int, name: str) -> None:
    """Taking another tag's name merges the two."""
    sql = "INSERT OR IGNORE INTO tagging SELECT article_id, ? FROM tagging JOIN tag ON tag.id = tag_id WHERE name = ?"
    db.run(sql, tag_id, name)
    tag = db.table("tag")
    tag.delete().where((tag.c.name == name) & (tag.c.id != tag_id)).execute()
    tag.update(name=name).where(tag.c.id == tag_id).execute()


def delete_tag(db: Database, tag_id: int) -> list[int]:
    """Returns the articles that had it."""
    tagged = db.column("SELECT article_id FROM tagging WHERE tag_id = ?", tag_id)
    tag = db.table("tag")
    tag.delete().where(tag.c.id == tag_id).execute()
    return tagged


def set_full_text(db: Database, article_id: int, html: str) -> None:
    body = db.table("body")
    body.update(full_html=html).where(body.c.article_id == article_id).execute()
