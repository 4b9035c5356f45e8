"""Taking things out: first so that undo can bring them back, then for good."""

from collections.abc import Collection, Sequence

from reader.model.changes import Removal
from reader.model.subscriptions import DAY
from reader.storage import search
from reader.storage.database import EACH, Database, each
from reader.storage.scope import HIDDEN, KEPT, LEFT_WITH_FEED, PENDING, VISIBLE


def _by_table(removal: Removal) -> dict[str, tuple[int, ...]]:
    return {
        "feed": removal.feeds,
        "folder": removal.folders,
        "monitor": removal.monitors,
        "filter": removal.filters,
        "rule": removal.rules,
    }


def remove(db: Database, removal: Removal, now: int) -> None:
    for table, ids in _by_table(removal).items():
        db.run(f"UPDATE {table} SET removed = ? WHERE id IN {EACH}", now, each(ids))
    drop_articles(db, removal.feeds)


def drop_articles(db: Database, feed_ids: Collection[int]) -> None:
    """Starred and tagged articles stay. Those that were hidden lose their hidings."""
    in_feeds = f"a.feed_id IN {EACH}"
    sql = f"DELETE FROM hidden WHERE article_id IN (SELECT id FROM article AS a WHERE {in_feeds} AND {HIDDEN})"
    db.run(sql, each(feed_ids))
    db.run(f"UPDATE article AS a SET state = 3 WHERE {in_feeds} AND {VISIBLE} AND NOT {KEPT}", each(feed_ids))


def can_bring_back(db: Database, removal: Removal) -> bool:
    return all(
        db.value(f"SELECT count(*) FROM {table} WHERE id IN {EACH} AND removed > 0", each(ids)) == len(ids)
        for table, ids in _by_table(removal).items()
    )


def bring_back(db: Database, removal: Removal, as_new: bool = False) -> None:
    """With `as_new`, the feeds' articles wait for the judge."""
    for table, ids in _by_table(removal).items():
        db.run(f"UPDATE {table} SET removed = NULL WHERE id IN {EACH}", each(ids))
    sql = f"UPDATE article AS a SET state = ? WHERE a.feed_id IN {EACH} AND {LEFT_WITH_FEED}"
    db.run(sql, 0 if as_new else 1, each(removal.feeds))


def no_longer_kept(db: Database) -> list[int]:
    """Removed feeds with articles that have lost the star or tag that they stayed for."""
    sql = f"""SELECT id FROM feed WHERE removed IS NOT NULL AND EXISTS
        (SELECT 1 FROM article AS a WHERE feed_id = feed.id AND ({VISIBLE} OR {HIDDEN}) AND NOT {KEPT})"""
    return db.column(sql)


def abandoned_articles(db: Database, before: int) -> list[int]:
    sql = f"""SELECT a.id FROM article AS a WHERE ({LEFT_WITH_FEED} OR {PENDING})
        AND a.feed_id IN (SELECT id FROM feed WHERE removed < ?)"""
    return db.column(sql, before)


def forget(db: Database, before: int) -> list[tuple[str, str]]:
    """Delete what was removed before a time, once its articles are purged. Returns the logins no longer needed.

    A feed with starred or tagged articles stays, as their label; `removed` = 0 says that it is past undo.
    """
    old = "(SELECT id FROM feed WHERE removed < ?)"
    logins = db.run(
        "SELECT url, username, password_key FROM feed WHERE removed < ? AND username != ''", before
    ).fetchall()
    db.run(f"DELETE FROM marks WHERE feed_id IN {old} AND article_id NOT IN (SELECT id FROM article)", before)
    for table in ("poll", "listing"):
        db.run(f"DELETE FROM {table} WHERE feed_id IN {old}", before)
    db.run("UPDATE feed SET removed = 0, username = '' WHERE removed < ? AND removed > 0", before)
    db.run("DELETE FROM feed WHERE removed = 0 AND NOT EXISTS (SELECT 1 FROM article WHERE feed_id = feed.id)")
    for table in ("folder", "monitor", "filter", "rule"):
        db.run(f"DELETE FROM {table} WHERE removed < ?", before)
    return logins


def expired_groups(db: Database, default_days: int, now: int) -> list[list[int]]:
    """Articles past their feed's retention that may go, each with its duplicates: a group goes whole or stays."""
    rows = db.run(
        f"""SELECT a.id, original_id, (SELECT count(*) FROM hidden AS copy WHERE copy.original_id = a.id)
        FROM feed CROSS JOIN article AS a ON a.feed_id = feed.id LEFT JOIN hidden ON hidden.article_id = a.id
        WHERE coalesce(retention_days, ?1) > 0 AND a.time < ?2 - coalesce(retention_days, ?1) * {DAY}
            AND (original_id IS NOT NULL OR a.read = 1 AND ({VISIBLE} OR {HIDDEN})) AND NOT {KEPT}""",
        default_days,
        now,
    ).fetchall()
    groups = {id: [id] for id, original, _ in rows if original is None}
    for id, original, _ in rows:
        if original in groups:
            groups[original].append(id)
    rows.sort()  # neighbours on disk are purged together
    return [groups[id] for id, original, copies in rows if original is None and len(groups[id]) == copies + 1]


def unchanged(db: Database, groups: Sequence[list[int]]) -> list[int]:
    """The members of those expired groups that the user has not starred, tagged or marked unread meanwhile."""
    sql = f"SELECT a.id FROM article AS a WHERE a.id IN {EACH} AND ({KEPT} OR {VISIBLE} AND a.read = 0)"
    wanted = set(db.column(sql, each(id for group in groups for id in group)))
    return [id for group in groups if wanted.isdisjoint(group) for id in group]


def purge(db: Database, ids: Collection[int]) -> None:
    """Their marks stay, as tombstones."""
    search.remove(db, ids)
    db.run(f"DELETE FROM hidden WHERE article_id IN {EACH}", each(ids))
    db.run(f"DELETE FROM article WHERE id IN {EACH}", each(ids))
