"""The log and its figures, read from the hidings and rule matches."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from peewee import JOIN, SQL, Select, fn

from reader.model.articles import LogEntry, LogGroup, Repetition
from reader.model.automation import Hiding, Span
from reader.model.subscriptions import Source
from reader.storage import headlines, hidings, search, sources
from reader.storage.models.articles import HIDDEN, ArticleRow
from reader.storage.models.automation import HiddenRow, RuleMatchRow
from reader.storage.queries import among, tuples, unindexed

_TELLING = 5  # fewer duplicates say little about a feed, whatever their share
_COUNT = fn.count(SQL("*"))


@dataclass(frozen=True, slots=True)
class LogQuery:
    """Which entries of the log to read."""

    ids: Collection[int] | None = None  # of filters or rules, BY_USER among them; None for all
    rules: bool = False
    today: bool = False
    search: str = ""
    source: Source | None = None  # only this source's articles, whichever filter hid them


def newest(query: LogQuery, today: Span, limit: int | None) -> list[Hiding]:
    """The log's latest entries. A rule's match reads as a hiding without an original."""
    if not query.rules:
        return hidings.selected(_entries(query, today).order_by(HiddenRow.time.desc()).limit(limit))
    rows = _entries(query, today).order_by(RuleMatchRow.time.desc()).limit(limit).namedtuples()
    return [Hiding(row.article_id, row.rule_id, None, hidings.read_reason(row.reason), row.at) for row in rows]


def count(query: LogQuery, today: Span) -> int:
    return int(_entries(query, today).count())


def grouped(entries: Sequence[Hiding]) -> list[LogGroup]:
    """Groups with the newest articles first, each with its copies oldest first."""
    found = headlines.by_ids({id for hiding in entries for id in (hiding.article_id, hiding.original_id) if id})
    by_group = defaultdict(list)
    for hiding in entries:
        if hiding.article_id in found:
            entry = LogEntry(found[hiding.article_id], hiding.reason, hiding.at)
            by_group[hiding.filter_id, hiding.original_id].append(entry)
    groups = [
        LogGroup(
            by, found.get(original or 0), tuple(sorted(group, key=lambda e: e.article.place, reverse=not original))
        )
        for (by, original), group in by_group.items()
    ]
    return sorted(groups, key=lambda group: max(entry.article.place for entry in group.entries), reverse=True)


def counts_during(rules: bool, ids: Iterable[int], span: Span) -> dict[int, int]:
    """How many articles each filter hid, or each rule matched."""
    model, by = (RuleMatchRow, RuleMatchRow.rule_id) if rules else (HiddenRow, HiddenRow.filter_id)
    counts = dict.fromkeys(ids, 0)
    rows = model.select(by, _COUNT).where(among(by, counts) & model.at.between(*span)).group_by(by)
    return counts | dict(tuples(rows))


def duplicates_per_day(midnights: Sequence[int]) -> list[tuple[int, int]]:
    duplicates = HiddenRow.select(fn.count(HiddenRow.original_id))
    return [
        (start, duplicates.where(HiddenRow.at.between(start, end - 1)).scalar()) for start, end in pairwise(midnights)
    ]


def repetitions(since: int) -> list[Repetition]:
    """Feeds by the share of their articles since a time that repeated another article."""
    recent, original = ArticleRow.select().where(ArticleRow.time >= since), ArticleRow.alias()
    pairs = (
        recent.select(ArticleRow.feed_id, original.feed_id, _COUNT)
        .join(HiddenRow, JOIN.CROSS)
        .join(original, on=original.id == HiddenRow.original_id)
        .where(HIDDEN & (HiddenRow.article_id == ArticleRow.id))
        .group_by(unindexed(ArticleRow.feed_id), original.feed_id)
    )
    repeated: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for feed_id, original_feed_id, duplicates in tuples(pairs):
        repeated[feed_id][original_feed_id] = duplicates
    totals = dict(tuples(recent.select(ArticleRow.feed_id, _COUNT).group_by(unindexed(ArticleRow.feed_id))))
    found = [Repetition(id, totals[id], of.total(), *of.most_common(1)[0]) for id, of in repeated.items()]
    return sorted(found, key=lambda r: (r.duplicates >= _TELLING, r.duplicates / r.articles), reverse=True)


def _entries(query: LogQuery, today: Span) -> Select:
    model, by = (RuleMatchRow, RuleMatchRow.rule_id) if query.rules else (HiddenRow, HiddenRow.filter_id)
    rows = model.select()
    if query.today:
        rows = rows.where(model.at.between(*today))
    if query.ids is not None:
        rows = rows.where(among(by, query.ids) if all(query.ids) else among(fn.coalesce(by, 0), query.ids))
    if query.source:
        theirs = ArticleRow.select(ArticleRow.id).where(sources.in_source(query.source))
        rows = rows.where(model.article_id.in_(theirs if query.rules else theirs.where(HIDDEN)))
    if query.search.strip():
        matches = search.matches(query.search)
        found = unindexed(model.article_id).in_(matches)
        rows = rows.where(found if query.rules else found | unindexed(HiddenRow.original_id).in_(matches))
    return rows
