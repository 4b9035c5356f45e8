"""Which rule has run on which article. A rule runs on an article once."""

from collections.abc import Collection, Mapping

from reader.messages import Message
from reader.storage.article_state import stored_reason
from reader.storage.models.articles import ArticleRow
from reader.storage.models.automation import RuleMatchRow
from reader.storage.queries import Fields, among, column, insert_rows, tuples

_FIELDS: Fields = [
    RuleMatchRow.article_id,
    RuleMatchRow.rule_id,
    RuleMatchRow.reason,
    RuleMatchRow.at,
    RuleMatchRow.time,
]


def not_yet_matched(rule_id: int, ids: Collection[int]) -> list[int]:
    rows = RuleMatchRow.select().where(among(RuleMatchRow.article_id, ids) & (RuleMatchRow.rule_id == rule_id))
    return sorted(set(ids).difference(column(rows, RuleMatchRow.article_id)))


def record(rule_id: int, reasons: Mapping[int, Message], now: int) -> list[int]:
    """Log a rule's matches. Returns the articles that the rule had not run on before."""
    ids = not_yet_matched(rule_id, reasons)
    times = dict(tuples(ArticleRow.select(ArticleRow.id, ArticleRow.time).where(among(ArticleRow.id, ids))))
    insert_rows(_FIELDS, ((id, rule_id, stored_reason(reasons[id]), now, time) for id, time in times.items()))
    return list(times)
