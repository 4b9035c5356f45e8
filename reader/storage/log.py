"""The log and its figures, read from the hidings and rule matches."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise

from reader.model.articles import LogEntry, LogGroup, Repetition
from reader.model.automation import Hiding
from reader.storage import articles, scope
from reader.storage.database import Database
from reader.storage.judge_queries import read_hidings
from reader.storage.scope import Clause

_TELLING = 5  # fewer duplicates say little about a feed, whatever their share
_RULE_MATCHES = "(SELECT article_id, rule_id AS filter_id, NULL AS original_id, reason, at, time FROM rule_match)"


def _table(rules: bool) -> str:
    return _RULE_MATCHES if rules else "hidden"


def newest(db: Database, rules: bool, ids: Collection[int] | None, since: int, search: str, limit: int) -> list[Hiding]:
    """A rule's match reads as a hiding without an original."""
    clause = Clause("at >= ?", (since,)) if since else Clause()
    if ids is not None:
        clause &= scope.among(ids, "filter_id")
    if search.strip():
        found = scope.matching(search, column="member")
        either = "(SELECT article_id AS member UNION ALL SELECT original_id LIMIT 2)"  # the limit keeps it one search
        clause &= Clause(f"EXISTS (SELECT 1 FROM {either} WHERE {found.sql})", found.parameters)
    return read_hidings(
        db, _table(rules), Clause(f"{clause.sql} ORDER BY time DESC LIMIT ?", (*clause.parameters, limit))
    )


def grouped(db: Database, hidings: Sequence[Hiding]) -> list[LogGroup]:
    """Groups with the newest articles first, each with its copies oldest first."""
    found = articles.by_ids(db, {id for h in hidings for id in (h.article_id, h.original_id) if id})
    entries = defaultdict(list)
    for hiding in hidings:
        if hiding.article_id in found:
            entry = LogEntry(found[hiding.article_id], hiding.reason, hiding.at)
            entries[hiding.filter_id, hiding.original_id].append(entry)
    groups = [
        LogGroup(
            by, found.get(original or 0), tuple(sorted(group, key=lambda e: e.article.place, reverse=not original))
        )
        for (by, original), group in entries.items()
    ]
    return sorted(groups, key=lambda group: max(entry.article.place for entry in group.entries), reverse=True)


def counts_since(db: Database, rules: bool, ids: Iterable[int], since: int) -> dict[int, int]:
    sql = f"SELECT count(*) FROM {_table(rules)} WHERE filter_id = ? AND at >= ?"
    return {id: db.value(sql, id, since) for id in ids}


def duplicates_per_day(db: Database, midnights: Sequence[int]) -> list[tuple[int, int]]:
    sql = "SELECT count(original_id) FROM hidden WHERE at >= ? AND at < ?"
    return [(start, db.value(sql, start, end)) for start, end in pairwise(midnights)]


def repetitions(db: Database, since: int) -> list[Repetition]:
    """Feeds by the share of their articles since a time that repeated another article."""
    repeated: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for feed_id, original_feed_id, count in db.run(
        f"""SELECT a.feed_id, original.feed_id, count(*) FROM article AS a CROSS JOIN hidden ON article_id = a.id
        JOIN article AS original ON original.id = original_id WHERE a.time >= ? AND {scope.HIDDEN} GROUP BY 1, 2""",
        since,
    ):
        repeated[feed_id][original_feed_id] = count
    totals = dict(db.run("SELECT feed_id, count(*) FROM article WHERE time >= ? GROUP BY +feed_id", since).fetchall())
    found = [Repetition(id, totals[id], of.total(), *of.most_common(1)[0]) for id, of in repeated.items()]
    return sorted(found, key=lambda r: (r.duplicates >= _TELLING, r.duplicates / r.articles), reverse=True)
