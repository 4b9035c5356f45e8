"""Which articles meet which conditions.

Every condition becomes an RE2 expression. RE2 runs in linear time, so none can hang a refresh, and it tests all
expressions on a text in one pass, so a hundred conditions cost little more than one.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import reduce
from typing import Any

import re2

from reader.automation.packed_texts import PackedTexts, converted, split
from reader.codes import automation as codes
from reader.messages import Message
from reader.model.automation import Condition, Field, Group, Operator, TextBatch
from reader.text import without_accents

MAX_VALUE_LENGTH = 2000
MAX_CONDITIONS = 1000
MAX_DEPTH = 8
_EXPRESSION_MEMORY = 1 << 20
_MAX_COUNTING_PROGRAM = 1500  # instructions; a repeated dot takes eight
_SET_MEMORY = 64 << 20
_RANGE_BEYOND_ASCII = re.compile(r"\[[^]]*-[^\0-\x7f]")
_NAMED_IN_A_REASON = 3
_FEW_VALUES = 8

_SHAPES = {Operator.IS: "^{}$", Operator.IS_NOT: "^{}$", Operator.BEGINS: "^{}", Operator.ENDS: "{}$"}


def _options(memory: int) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.max_mem = memory
    return options


def _minds_accents(condition: Condition) -> bool:
    """Whether a condition is tested on text with its accents. Without them, [á-ž] would be another range."""
    return condition.exact or (
        condition.operator is Operator.REGEX and bool(_RANGE_BEYOND_ASCII.search(condition.value))
    )


def _expression(condition: Condition) -> str:
    value = unicodedata.normalize("NFC", condition.value)
    if condition.operator is not Operator.REGEX:
        value = re2.escape(" ".join(value.split()) if condition.exact else without_accents(" ".join(value.split())))
        value = _SHAPES.get(condition.operator, "{}").format(value)
    elif not _minds_accents(condition):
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
        compiled = re2.compile(_expression(condition), _options(_EXPRESSION_MEMORY))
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


def fields_of(groups: Iterable[Group]) -> set[Field]:
    """The texts that these conditions look at."""
    return {field for group in groups for leaf in group.leaves() for field in _fields(leaf)}


def _fields(condition: Condition) -> tuple[Field, ...]:
    return (Field.TITLE, Field.CONTENT) if condition.field is Field.TITLE_OR_CONTENT else (condition.field,)


class _Scanner:
    """The conditions on one field that treat accents alike, tested in one pass over each text."""

    def __init__(self, field: Field, minds_accents: bool, conditions: Sequence[Condition]) -> None:
        self._field, self._conditions = field, conditions
        self._normalise = _composed if minds_accents else without_accents
        self._expressions = re2.Set.SearchSet(_options(_SET_MEMORY))
        for condition in conditions:
            self._expressions.Add("." if field is Field.ATTACHMENT else _expression(condition))
        self._expressions.Compile()
        self._any_value: Any = None
        if (
            field is not Field.ATTACHMENT
            and len(conditions) <= _FEW_VALUES
            and Operator.REGEX not in (c.operator for c in conditions)
        ):
            anywhere = (_expression(replace(condition, operator=Operator.CONTAINS)) for condition in conditions)
            self._any_value = re2.compile("|".join(f"(?:{each})" for each in anywhere).encode(), _options(_SET_MEMORY))

    def found(self, batch: TextBatch) -> Iterator[tuple[Condition, int]]:
        """Each condition with each article in which its expression occurs."""
        packed = converted(batch.texts[self._field], self._normalise)
        for row, text in self._holding_a_value(packed) if self._any_value else enumerate(split(packed)):
            for index in self._expressions.Match(text) or ():
                yield self._conditions[index], batch.ids[row]

    def _holding_a_value(self, packed: bytes) -> Iterator[tuple[int, bytes]]:
        """The texts that hold one of a few plain values. One search of all is much faster than testing each."""
        texts, start = PackedTexts(packed), 0
        while match := self._any_value.search(packed, start):
            row, start = texts.row_at(match.start())
            yield row, texts.stretch(row, row + 1)[:-1]


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


class Findings:
    """The result of trying some groups of conditions on some articles."""

    def __init__(self, groups: Sequence[Group], batches: Iterable[TextBatch]) -> None:
        self._found: dict[Condition, set[int]] = {leaf: set() for group in groups for leaf in group.leaves()}
        self._all: set[int] = set()
        alike: defaultdict[tuple[Field, bool], list[Condition]] = defaultdict(list)
        for leaf in self._found:
            for field in _fields(leaf):
                alike[field, _minds_accents(leaf)].append(leaf)
        scanners = [_Scanner(field, minds_accents, leaves) for (field, minds_accents), leaves in alike.items()]
        with ThreadPoolExecutor(1) as beside:  # one batch is scanned while the next is read
            scanned: Future[None] | None = None
            for batch in batches:
                if scanned:
                    scanned.result()
                scanned = beside.submit(self._scan, scanners, batch)
            if scanned:
                scanned.result()

    def _scan(self, scanners: Sequence[_Scanner], batch: TextBatch) -> None:
        self._all.update(batch.ids)
        for scanner in scanners:
            for condition, id in scanner.found(batch):
                self._found[condition].add(id)

    def meeting(self, wanted: Condition | Group) -> set[int]:
        if isinstance(wanted, Group):
            members = [self.meeting(member) for member in wanted.members]
            return set.intersection(*members) if wanted.needs_all else set().union(*members)
        return self._all - self._found[wanted] if _is_negative(wanted) else self._found[wanted]

    def reasons(self, group: Group, ids: Iterable[int]) -> dict[int, Message]:
        """For each article, the conditions that made it meet the group, or miss it."""
        found = [self._found[leaf] for leaf in group.leaves()]
        by_findings: dict[tuple[bool, ...], Message] = {}  # thousands of articles share a few
        reasons = {}
        for id in ids:
            findings = tuple([id in each for each in found])
            if findings not in by_findings:
                by_findings[findings] = self._deciding(group, id)
            reasons[id] = by_findings[findings]
        return reasons

    def _deciding(self, group: Group, article_id: int) -> Message:
        outcome = self._meets(group, article_id)
        leaves = [leaf.describe() for leaf in self._with_outcome(group, article_id, outcome)][:_NAMED_IN_A_REASON]
        named = reduce(lambda first, second: codes.BOTH(first=first, second=second), leaves)
        return named if outcome else codes.NOT_MET(condition=named)

    def _meets(self, wanted: Condition | Group, article_id: int) -> bool:
        if isinstance(wanted, Group):
            return (all if wanted.needs_all else any)(self._meets(member, article_id) for member in wanted.members)
        return (article_id in self._found[wanted]) != _is_negative(wanted)

    def _with_outcome(self, group: Group, article_id: int, outcome: bool) -> Iterator[Condition]:
        for member in group.members:
            if self._meets(member, article_id) == outcome:
                yield from self._with_outcome(member, article_id, outcome) if isinstance(member, Group) else [member]


def _is_negative(condition: Condition) -> bool:
    return condition.operator in (Operator.NOT_CONTAINS, Operator.IS_NOT)
