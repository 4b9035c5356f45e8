"""Which articles meet which conditions.

RE2 tests all their expressions on a text in one pass, so a hundred conditions cost little more than one.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import re2

from reader.automation.expressions import expression_of, minds_accents, re2_options
from reader.automation.packed_texts import PackedTexts, converted, split
from reader.codes import automation as codes
from reader.messages import Message
from reader.model.automation import Condition, Field, Group, Operator, TextBatch
from reader.text import without_accents

_SET_MEMORY = 64 << 20
_NAMED_IN_A_REASON = 3
_FEW_VALUES = 8


def fields_of(groups: Iterable[Group]) -> set[Field]:
    """The texts that these conditions look at."""
    return {field for group in groups for leaf in group.leaves() for field in _fields(leaf)}


def _fields(condition: Condition) -> tuple[Field, ...]:
    return (Field.TITLE, Field.CONTENT) if condition.field is Field.TITLE_OR_CONTENT else (condition.field,)


class _Scanner:
    """The conditions on one field that treat accents alike, tested in one pass over each text."""

    def __init__(self, field: Field, keeps_accents: bool, conditions: Sequence[Condition]) -> None:
        self._field, self._conditions = field, conditions
        self._normalise = _composed if keeps_accents else without_accents
        self._expressions = re2.Set.SearchSet(re2_options(_SET_MEMORY))
        for condition in conditions:
            self._expressions.Add("." if field is Field.ATTACHMENT else expression_of(condition))
        self._expressions.Compile()
        self._any_value: Any = None
        if (
            field is not Field.ATTACHMENT
            and len(conditions) <= _FEW_VALUES
            and Operator.REGEX not in (c.operator for c in conditions)
        ):
            anywhere = (expression_of(replace(condition, operator=Operator.CONTAINS)) for condition in conditions)
            expression = "|".join(f"(?:{each})" for each in anywhere)
            # In UTF-8, k and s have a third case, which keeps RE2 from skipping ahead. Normalising has replaced those.
            self._any_value = re2.compile(expression.encode(), re2_options(_SET_MEMORY, by_bytes=expression.isascii()))

    def found(self, batch: TextBatch) -> Iterator[tuple[Condition, int]]:
        """Each condition with each row in which its expression occurs."""
        packed = converted(batch.texts[self._field], self._normalise)
        for row, text in self._holding_a_value(packed) if self._any_value else enumerate(split(packed)):
            for index in self._expressions.Match(text) or ():
                yield self._conditions[index], row

    def _holding_a_value(self, packed: bytes) -> Iterator[tuple[int, bytes]]:
        """The texts that hold one of a few plain values. One search of all is much faster than testing each."""
        texts, start = PackedTexts(packed), 0
        while match := self._any_value.search(packed, start):
            row, start = texts.row_at(match.start())
            yield row, texts.text(row)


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
                alike[field, minds_accents(leaf)].append(leaf)
        scanners = [_Scanner(field, keeps_accents, leaves) for (field, keeps_accents), leaves in alike.items()]
        with ThreadPoolExecutor(1) as beside:  # one batch is scanned while the next is read
            scanned: Future[None] | None = None
            for batch in batches:
                if scanned:
                    scanned.result()
                scanned = beside.submit(self._scan, scanners, batch)
            if scanned:
                scanned.result()

    def _scan(self, scanners: Sequence[_Scanner], batch: TextBatch) -> None:
        ids = np.asarray(batch.ids).tolist()
        self._all.update(ids)
        for scanner in scanners:
            for condition, row in scanner.found(batch):
                self._found[condition].add(ids[row])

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
