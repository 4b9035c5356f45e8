"""Which articles meet which conditions.

Every condition becomes an RE2 expression. RE2 runs in linear time, so none can hang a refresh, and it tests all
expressions on a text in one pass, so a hundred conditions cost little more than one.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

import re2

from reader.codes import automation as codes
from reader.messages import Message
from reader.model.automation import ArticleText, Condition, Field, Group, Operator
from reader.text import without_accents

MAX_VALUE_LENGTH = 2000
MAX_CONDITIONS = 1000
MAX_DEPTH = 8
_EXPRESSION_MEMORY = 1 << 20
_MAX_COUNTING_PROGRAM = 1500  # instructions; a repeated dot takes eight
_SET_MEMORY = 64 << 20
_RANGE_BEYOND_ASCII = re.compile(r"\[[^]]*-[^\0-\x7f]")
_NAMED_IN_A_REASON = 3

_TEXTS = {
    Field.TITLE_OR_CONTENT: ("title", "content"),
    Field.TITLE: ("title",),
    Field.CONTENT: ("content",),
    Field.AUTHOR: ("author",),
    Field.URL: ("url",),
    Field.CATEGORY: ("categories",),
    Field.ATTACHMENT: (),
}
_SHAPES = {Operator.IS: "^{}$", Operator.IS_NOT: "^{}$", Operator.BEGINS: "^{}", Operator.ENDS: "{}$"}


def _options(memory: int) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.max_mem = memory
    return options


def _minds_accents(condition: Condition) -> bool:
    """Without its accents, a range such as [á-ž] would be another range."""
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
    """As in `.{50}`, where the work for each character of text can grow with the count."""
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


def needs_body(groups: Iterable[Group]) -> bool:
    in_lists = (Field.TITLE, Field.AUTHOR, Field.URL)
    return any(leaf.field not in in_lists for group in groups for leaf in group.leaves())


class Findings:
    """The result of trying some groups of conditions on some articles."""

    def __init__(self, groups: Sequence[Group], articles: Iterable[ArticleText]) -> None:
        self._found: dict[Condition, set[int]] = {leaf: set() for group in groups for leaf in group.leaves()}
        self._all: set[int] = set()
        scanners = list(self._scanners())
        attached = set()
        for article in articles:
            self._all.add(article.id)
            if article.has_attachment:
                attached.add(article.id)
            for name, exact, expressions, results in scanners:
                text = getattr(article, name)
                text = unicodedata.normalize("NFC", text) if exact else without_accents(text)
                for index in expressions.Match(text) or ():
                    results[index].add(article.id)
        self._found |= {leaf: attached for leaf in self._found if leaf.field is Field.ATTACHMENT}

    def meeting(self, wanted: Condition | Group) -> set[int]:
        if isinstance(wanted, Group):
            members = [self.meeting(member) for member in wanted.members]
            return set.intersection(*members) if wanted.needs_all else set().union(*members)
        return self._all - self._found[wanted] if _is_negative(wanted) else self._found[wanted]

    def deciding(self, group: Group, article_id: int) -> Message:
        """The conditions that made an article meet the group, or miss it."""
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

    def _scanners(self) -> Iterator[tuple[str, bool, Any, list[set[int]]]]:
        by_text: defaultdict[tuple[str, bool], list[Condition]] = defaultdict(list)
        for leaf in self._found:
            for name in _TEXTS[leaf.field]:
                by_text[name, _minds_accents(leaf)].append(leaf)
        for (name, exact), leaves in by_text.items():
            expressions = re2.Set.SearchSet(_options(_SET_MEMORY))
            for leaf in leaves:
                expressions.Add(_expression(leaf))
            expressions.Compile()
            yield name, exact, expressions, [self._found[leaf] for leaf in leaves]


def _is_negative(condition: Condition) -> bool:
    return condition.operator in (Operator.NOT_CONTAINS, Operator.IS_NOT)
