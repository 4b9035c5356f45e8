"""A condition as an RE2 expression, or why it cannot be one. RE2 runs in linear time, so none can hang a refresh."""

import re
import unicodedata
from typing import Any

import re2

from reader.messages import Message
from reader.model.automation import Condition, Field, Group, Operator
from reader.text import without_accents

MAX_VALUE_LENGTH = 2000
MAX_CONDITIONS = 1000
MAX_DEPTH = 8
_EXPRESSION_MEMORY = 1 << 20
_MAX_COUNTING_PROGRAM = 1500  # instructions; a repeated dot takes eight
_RANGE_BEYOND_ASCII = re.compile(r"\[[^]]*-[^\0-\x7f]")

_SHAPES = {Operator.IS: "^{}$", Operator.IS_NOT: "^{}$", Operator.BEGINS: "^{}", Operator.ENDS: "{}$"}


def re2_options(memory: int, by_bytes: bool = False) -> Any:
    options = re2.Options()
    if by_bytes:
        options.encoding = re2.Options.Encoding.LATIN1
    options.log_errors = False
    options.max_mem = memory
    return options


def minds_accents(condition: Condition) -> bool:
    """Whether a condition is tested on text with its accents. Without them, [á-ž] would be another range."""
    return condition.exact or (
        condition.operator is Operator.REGEX and bool(_RANGE_BEYOND_ASCII.search(condition.value))
    )


def expression_of(condition: Condition) -> str:
    value = unicodedata.normalize("NFC", condition.value)
    if condition.operator is not Operator.REGEX:
        value = re2.escape(" ".join(value.split()) if condition.exact else without_accents(" ".join(value.split())))
        value = _SHAPES.get(condition.operator, "{}").format(value)
    elif not minds_accents(condition):
        # A character may turn into syntax ("…" into dots), which must stay literal.
        value = "".join(c if c.isascii() else re2.escape(without_accents(c)) for c in value)
    return f"(?m{'' if condition.exact else 'i'}){value}"


def fault_of(condition: Condition) -> Message | None:
    """Why a condition cannot be used, if so."""
    if condition.field is Field.ATTACHMENT:
        return None
    if not condition.value.strip():
        return Message("Type the text to look for.")
    if len(condition.value) > MAX_VALUE_LENGTH:
        return Message("A condition can hold at most {limit} characters.", limit=MAX_VALUE_LENGTH)
    try:
        compiled = re2.compile(expression_of(condition), re2_options(_EXPRESSION_MEMORY))
    except re2.error as error:
        return _explained(error.args[0].decode(errors="replace"))
    is_costly = _counts_repeats(condition) and compiled.programsize > _MAX_COUNTING_PROGRAM
    return Message("The expression is too large.") if is_costly else None


def _counts_repeats(condition: Condition) -> bool:
    """Whether an expression counts repeats, as `.{50}` does, so that its work can grow with the count."""
    return condition.operator is Operator.REGEX and bool(re.search(r"{(\d+,)?\d\d+,?}|}\)+{\d", condition.value))


def _explained(error: str) -> Message:
    kind, _, part = error.partition(": ")
    known = {
        "missing )": Message("A “(” is never closed."),
        "unexpected )": Message("A “)” closes nothing."),
        "missing ]": Message("A “[” is never closed."),
        "trailing \\": Message("The expression ends in a lone backslash."),
        "no argument for repetition operator": Message("“{part}” has nothing before it to repeat.", part=part),
        "invalid perl operator": Message("Look-ahead and look-behind are not supported; add a condition instead."),
        "invalid escape sequence": Message("“{part}” is not supported.", part=part),
        "pattern too large - compile failed": Message("The expression is too large."),
    }
    return known.get(kind) or Message("This is not a valid expression: {detail}", detail=error)


def fault_of_group(group: Group, depth: int = 1) -> Message | None:
    if not group.members:
        return Message("Add at least one condition.")
    if depth > MAX_DEPTH or len(group.members) > MAX_CONDITIONS:
        return Message("At most {count} conditions fit, {depth} groups deep.", count=MAX_CONDITIONS, depth=MAX_DEPTH)
    faults = (fault_of_group(m, depth + 1) if isinstance(m, Group) else fault_of(m) for m in group.members)
    return next(filter(None, faults), None)
