"""The step that carries out rules on the articles that they matched."""

from collections.abc import Mapping

from reader.messages import Message
from reader.model.automation import Rule
from reader.model.causes import Cause
from reader.storage import article_state, rule_matches, tags


def carry_out(rule: Rule, matches: Mapping[int, Message], now: int) -> list[int]:
    """Apply a rule's actions, in a write transaction. Returns the articles that it had not run on before."""
    ids = rule_matches.record(rule.id, matches, now) if matches else []
    if ids and rule.mark_read:
        article_state.set_read(ids, True, Cause.RULE, now)
    if ids and rule.star:
        article_state.set_starred(ids, True, Cause.RULE, now)
    if ids and rule.tag:
        tags.add(ids, rule.tag)
    return ids
