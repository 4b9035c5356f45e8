"""Which articles a source holds, as SQL over `article AS a`."""

from collections.abc import Collection
from dataclasses import dataclass

from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.subscriptions import Source, SourceKind
from reader.storage.database import EACH, Database, each
from reader.storage.search import match_expression

PENDING = "a.state = 0"
VISIBLE = "a.state = 1"  # the one predicate behind every list, count and search
HIDDEN = "a.state = 2"
LEFT_WITH_FEED = "a.state = 3"
UNREAD = f"{VISIBLE} AND a.read = 0"
KEPT = "(a.starred = 1 OR EXISTS (SELECT 1 FROM tagging WHERE tagging.article_id = a.id))"

_FEEDS_IN_FOLDER = """a.feed_id IN (
    WITH RECURSIVE inside(id) AS (VALUES (?) UNION SELECT folder.id FROM folder JOIN inside ON parent_id = inside.id)
    SELECT id FROM feed WHERE removed IS NULL AND folder_id IN inside)"""


@dataclass(frozen=True, slots=True)
class Clause:
    sql: str = "1"
    parameters: tuple[object, ...] = ()

    def __and__(self, other: "Clause") -> "Clause":
        return Clause(f"{self.sql} AND {other.sql}", self.parameters + other.parameters)


def among(ids: Collection[int], column: str = "a.id") -> Clause:
    return Clause(f"{column} IN {EACH}", (each(ids),))


def matching(query: str, ids: tuple[int, int] | None = None, column: str = "+a.id") -> Clause:
    """A known range of ids spares the index from listing every match."""
    between = " AND rowid BETWEEN ? AND ?" if ids else ""
    sql = f"{column} IN (SELECT rowid FROM search WHERE search MATCH ?{between})"
    return Clause(sql, (match_expression(query), *(ids or ())))


def monitor_query(db: Database, source: Source) -> str:
    return db.value("SELECT query FROM monitor WHERE id = ?", source.id) or ""


def in_source(db: Database, source: Source, ids: tuple[int, int] | None = None) -> Clause:
    """Hidden or not. Today and Unread are the Newsfeed seen through a list's own conditions."""
    match source.kind:
        case SourceKind.FEED:
            return Clause("a.feed_id = ?", (source.id,))
        case SourceKind.FOLDER:
            return Clause(_FEEDS_IN_FOLDER, (source.id,))
        case SourceKind.MONITOR:
            return matching(monitor_query(db, source), ids)
        case SourceKind.STARRED:
            return Clause("a.starred = 1")
        case SourceKind.TAG:
            return Clause("a.id IN (SELECT article_id FROM tagging WHERE tag_id = ?)", (source.id,))
        case _:
            return Clause()


def covered_by(db: Database, automation: Filter | Rule, ids: tuple[int, int] | None = None) -> Clause:
    clause = in_source(db, automation.source, ids)
    if isinstance(automation, DuplicateFilter) and automation.except_feeds:
        return clause & Clause(f"a.feed_id NOT IN {EACH}", (each(automation.except_feeds),))
    return clause
