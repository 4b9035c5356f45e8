"""Filters and rules as plain data, for the database and for exported files. Ids and sources are left to those."""

import json
from enum import StrEnum
from typing import Any, TypeVar

from reader.messages import Message, WinnowError
from reader.model.automation import (
    ATTACHMENT_LABELS,
    PERIODS,
    Condition,
    ContentFilter,
    DuplicateFilter,
    Field,
    Filter,
    Group,
    Method,
    Operator,
    Precision,
    Rule,
)

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)
Plain = dict[str, Any]

PERIOD_NAMES = {seconds: name for name, seconds in PERIODS.items()}


def to_plain(automation: Filter | Rule) -> Plain:
    plain: Plain = {"name": automation.name, "enabled": automation.enabled}
    if isinstance(automation, DuplicateFilter):
        return plain | {
            "kind": "duplicate",
            "method": automation.method.value,
            "precision": automation.precision.value,
            "period": PERIOD_NAMES[automation.period],
            "ignore_tracking": automation.ignore_tracking,
        }
    if isinstance(automation, ContentFilter):
        plain["kind"] = "keep" if automation.keep else "remove"
    else:
        plain |= {action: getattr(automation, action) for action in ("mark_read", "star", "tag", "notify")}
    return plain | {"when": _plain_conditions(automation.conditions)}


def _plain_conditions(when: Condition | Group) -> Plain:
    if isinstance(when, Group):
        return {"all" if when.needs_all else "any": [_plain_conditions(member) for member in when.members]}
    return {"field": when.field.value, "operator": when.operator.value, "value": when.value, "exact": when.exact}


def filter_from_plain(plain: Plain) -> Filter:
    name, enabled = typed(plain, "name", ""), typed(plain, "enabled", True)
    kind = _one_of(plain, "kind", ["duplicate", "remove", "keep"])
    if kind != "duplicate":
        only(plain, "kind", "name", "enabled", "when")
        return ContentFilter(
            name=name, enabled=enabled, conditions=_group(typed(plain, "when", {})), keep=kind == "keep"
        )
    only(plain, *to_plain(DuplicateFilter()))
    return DuplicateFilter(
        name=name,
        enabled=enabled,
        method=_choice(plain, "method", Method.URL),
        precision=_choice(plain, "precision", Precision.MODERATE),
        period=PERIODS[_one_of(plain, "period", list(PERIODS), "1d")],
        ignore_tracking=typed(plain, "ignore_tracking", False),
    )


def rule_from_plain(plain: Plain) -> Rule:
    only(plain, *to_plain(Rule()))
    return Rule(
        name=typed(plain, "name", ""),
        enabled=typed(plain, "enabled", True),
        conditions=_group(typed(plain, "when", {})),
        mark_read=typed(plain, "mark_read", False),
        star=typed(plain, "star", False),
        tag=typed(plain, "tag", ""),
        notify=typed(plain, "notify", False),
    )


def _group(plain: Plain) -> Group:
    key = "any" if "any" in plain else "all"
    only(plain, key)
    members = records(plain, key)
    return Group(tuple(_group(m) if {"all", "any"} & m.keys() else _condition(m) for m in members), key == "all")


def _condition(plain: Plain) -> Condition:
    only(plain, *_plain_conditions(Condition()))
    field = _choice(plain, "field", Field.TITLE_OR_CONTENT)
    if field is Field.ATTACHMENT:
        return Condition(field, Operator(_one_of(plain, "operator", list(ATTACHMENT_LABELS), Operator.IS)))
    operator = _choice(plain, "operator", Operator.CONTAINS)
    return Condition(field, operator, typed(plain, "value", ""), typed(plain, "exact", False))


def only(plain: Plain, *keys: str) -> None:
    """Refuse any other key, so that a misspelt one does not pass for a missing one."""
    for key in plain.keys() - set(keys):
        raise WinnowError(Message("“{key}” is not one of: {choices}.", key=key, choices=", ".join(keys)))


def typed(plain: Plain, key: str, default: T) -> T:
    """A value of the same type as its default."""
    value: T = plain.get(key, default)
    if type(value) is not type(default):
        raise _wrong(key, value)
    return value


def records(plain: Plain, key: str) -> list[Plain]:
    members: list[Plain] = typed(plain, key, [])
    for member in members:
        if not isinstance(member, dict):
            raise _wrong(key, member)
    return members


def _wrong(key: str, value: object) -> WinnowError:
    return WinnowError(Message("“{key}” cannot be {value}.", key=key, value=json.dumps(value)[:60]))


def _one_of(plain: Plain, key: str, choices: list[str], default: str = "") -> str:
    value = typed(plain, key, str(default)).strip().lower()
    if value not in choices:
        raise WinnowError(Message("“{key}” must be one of: {choices}.", key=key, choices=", ".join(choices)))
    return value


def _choice(plain: Plain, key: str, default: Choice) -> Choice:
    return type(default)(_one_of(plain, key, list(type(default)), default))
