"""What the judge reads, and the writing of its verdicts."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from reader.messages import Message
from reader.model.automation import ArticleText, DuplicateFilter, Filter, Hiding, Method, Pool, Rule
from reader.model.subscriptions import SourceKind
from reader.storage import scope
from reader.storage.database import EACH, Database, each
from reader.storage.scope import KEPT, LEFT_WITH_FEED, PENDING, VISIBLE, Clause

SKETCHED_CHARACTERS = 600

_OWN_URL = "iif(a.own_link, a.url, '')"
_ARRAY = "json_group_array({})"
_POOL = ("a.id", "a.time", "a.feed_id", VISIBLE)
_PRESENT = Clause(f"NOT {LEFT_WITH_FEED}")

# Thousands of hidings share a few reasons.
_reason_from_json = lru_cache(1024)(Message.from_json)
_reason_to_json = lru_cache(1024)(Message.to_json)


def read_hidings(db: Database, table: str, clause: Clause) -> list[Hiding]:
    sql = f"SELECT article_id, filter_id, original_id, reason, at FROM {table} WHERE {clause.sql}"
    rows = db.run(sql, *clause.parameters)
    return [Hiding(id, by, original, _reason_from_json(reason), at) for id, by, original, reason, at in rows]


class JudgeQueries:
    def __init__(self, db: Database) -> None:
        self._db = db

    def _aggregated(self, aggregates: Iterable[str], tables: str, clause: Clause) -> tuple[Any, ...]:
        [row] = self._db.run(f"SELECT {', '.join(aggregates)} FROM {tables} WHERE {clause.sql}", *clause.parameters)
        return tuple(row)

    def _columns(self, columns: Iterable[str], tables: str, clause: Clause) -> list[list[Any]]:
        """As JSON arrays, which cross into Python far faster than rows."""
        return list(map(json.loads, self._aggregated(map(_ARRAY.format, columns), tables, clause)))

    def _ids(self, clause: Clause) -> list[int]:
        return self._columns(["a.id"], "article AS a", clause)[0]

    def pending(self, feed_ids: Collection[int]) -> list[int]:
        return self._ids(Clause(PENDING) & scope.among(feed_ids, "+a.feed_id"))

    def edited(self) -> list[int]:
        return self._db.column("SELECT article_id FROM edited")

    def times(self, ids: Collection[int]) -> dict[int, int]:
        return dict(zip(*self._columns(["a.id", "a.time"], "article AS a", scope.among(ids)), strict=True))

    def protected(self, as_duplicates: bool) -> set[int]:
        exempt = "not_duplicate" if as_duplicates else "restored"
        sql = f"""SELECT id FROM article WHERE starred = 1 UNION ALL SELECT article_id FROM tagging
            UNION ALL SELECT id FROM article WHERE {exempt} = 1"""
        return set(self._db.column(sql))

    def article_texts(self, ids: Collection[int], with_body: bool) -> Iterator[ArticleText]:
        if with_body:
            columns = "text, author, url, categories, enclosures != '[]' FROM article JOIN body ON article_id = id"
        else:
            columns = "'', author, url, '', 0 FROM article"
        return map(ArticleText._make, self._db.run(f"SELECT id, title, {columns} WHERE id IN {EACH}", each(ids)))

    def covered(self, by: Filter | Rule, ids: Collection[int]) -> set[int]:
        if not ids:
            return set()
        clause = scope.covered_by(self._db, by, (min(ids), max(ids))) & _PRESENT
        if by.source.kind in (SourceKind.FEED, SourceKind.FOLDER):  # far fewer rows than each id for each filter
            return set(self._ids(clause & Clause("+a.id BETWEEN ? AND ?", (min(ids), max(ids))))).intersection(ids)
        return set(self._ids(scope.among(ids) & clause))

    def visible(self, ids: Collection[int]) -> set[int]:
        return set(self._ids(scope.among(ids) & Clause(VISIBLE)))

    def visible_since(self, by: Filter | Rule, time: int | None) -> list[int]:
        clause = scope.covered_by(self._db, by) & Clause(VISIBLE)
        return self._ids(clause if time is None else clause & Clause("a.time >= ?", (time,)))

    def stored_between(self, filter: DuplicateFilter, spans: Sequence[tuple[int, int]], sketch_version: int) -> Pool:
        """A story sketch not yet made is empty."""
        during = "a.time BETWEEN json_extract(span.value, '$[0]') AND json_extract(span.value, '$[1]')"
        clause = Clause(during, (each(spans),)) & scope.covered_by(self._db, filter) & _PRESENT
        tables = "json_each(?) AS span CROSS JOIN article AS a"
        if filter.method is not Method.STORY:
            return self._pool(filter, tables, clause)
        tables += f" LEFT JOIN sketch ON article_id = a.id AND version = {sketch_version:d}"
        arrays = map(_ARRAY.format, [*_POOL, "coalesce(length(data), 0)"])
        *columns, data = self._aggregated(
            [*arrays, "CAST(coalesce(group_concat(data, ''), '') AS BLOB)"], tables, clause
        )
        ids, times, feeds, visible, lengths = map(json.loads, columns)
        return Pool(ids, times, feeds, visible, [data[a:b] for a, b in pairwise(accumulate(lengths, initial=0))])

    def pool_of(self, filter: DuplicateFilter, ids: Collection[int]) -> Pool:
        """For the methods that compare a URL or a title."""
        return self._pool(filter, "article AS a", scope.among(ids))

    def _pool(self, filter: DuplicateFilter, tables: str, clause: Clause) -> Pool:
        return Pool._make(
            self._columns([*_POOL, _OWN_URL if filter.method is Method.URL else "a.title"], tables, clause)
        )

    def to_sketch(self, ids: Collection[int]) -> dict[int, tuple[str, str, str, str]]:
        sql = f"""SELECT a.id, a.title, {_OWN_URL}, a.url, substr(text, 1, {SKETCHED_CHARACTERS})
            FROM article AS a JOIN body ON article_id = a.id WHERE a.id IN {EACH}"""
        return {row[0]: row[1:] for row in self._db.run(sql, each(ids))}

    def _hidings(self, clause: Clause) -> list[Hiding]:
        return read_hidings(self._db, "hidden", clause)

    def hidden_by(self, filter_id: int) -> list[Hiding]:
        return self._hidings(Clause("filter_id = ?", (filter_id,)))

    def hidden_behind(self, ids: Collection[int]) -> list[Hiding]:
        return self._hidings(scope.among(ids, "original_id"))

    def hidings_of(self, ids: Collection[int]) -> list[Hiding]:
        return self._hidings(scope.among(ids, "article_id"))

    def hidings_touching(self, feed_ids: Collection[int]) -> list[Hiding]:
        """Those with either article in one of these feeds."""
        articles = f"(SELECT id FROM article WHERE feed_id IN {EACH})"
        return self._hidings(Clause(f"article_id IN {articles} OR original_id IN {articles}", (each(feed_ids),) * 2))


def save_sketches(db: Database, sketches: Mapping[int, bytes], version: int) -> None:
    sql = "REPLACE INTO sketch SELECT id, ?, ? FROM article WHERE id = ?"
    db.run_many(sql, ((version, data, id) for id, data in sketches.items()))


def write_verdicts(db: Database, verdicts: Mapping[int, Hiding | None]) -> None:
    db.run(f"DELETE FROM hidden WHERE article_id IN {EACH}", each(verdicts))
    # The user may have starred or tagged one since the judge looked.
    db.run_many(
        "INSERT INTO hidden (article_id, filter_id, original_id, reason, at, time) "
        f"SELECT a.id, ?, ?, ?, ?, a.time FROM article AS a WHERE a.id = ? AND NOT {KEPT}",
        (
            (hiding.filter_id, hiding.original_id, _reason_to_json(hiding.reason), hiding.at, id)
            for id, hiding in sorted(verdicts.items())
            if hiding
        ),
    )
    db.run(f"UPDATE article AS a SET state = 1 WHERE {PENDING} AND a.id IN {EACH}", each(verdicts))


def clear_edited(db: Database, ids: Iterable[int]) -> None:
    db.run(f"DELETE FROM edited WHERE article_id IN {EACH}", each(ids))


def not_yet_matched(db: Database, rule_id: int, ids: Collection[int]) -> list[int]:
    sql = """SELECT value FROM json_each(?)
        WHERE NOT EXISTS (SELECT 1 FROM rule_match WHERE article_id = value AND rule_id = ?)"""
    return db.column(sql, each(ids), rule_id)


def record_matches(db: Database, rule_id: int, reasons: Mapping[int, Message], now: int) -> None:
    rows = ((id, rule_id, _reason_to_json(reason), now) for id, reason in reasons.items())
    db.run_many("INSERT INTO rule_match SELECT id, ?2, ?3, ?4, time FROM article WHERE id = ?1", rows)
