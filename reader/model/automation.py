"""Filters, rules and their conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from reader.messages import Message
from reader.model.subscriptions import DAY, HOUR, NEWSFEED, Source

BY_USER = 0  # stands for a filter's id where the user hid a duplicate
PERIODS = {
    "6h": 6 * HOUR,
    "12h": 12 * HOUR,
    **{f"{days}d": days * DAY for days in range(1, 7)},
    **{f"{weeks}w": weeks * 7 * DAY for weeks in range(1, 4)},
    "1mo": 30 * DAY,
}


class Method(StrEnum):
    URL = "url"
    TITLE = "title"
    SIMILAR = "similar"
    STORY = "story"

    @property
    def has_precision(self) -> bool:
        return self in (Method.SIMILAR, Method.STORY)


class Precision(StrEnum):
    LOOSE = "loose"
    MODERATE = "moderate"
    STRICT = "strict"


class Field(StrEnum):
    TITLE_OR_CONTENT = "title_or_content"
    TITLE = "title"
    CONTENT = "content"
    AUTHOR = "author"
    URL = "url"
    CATEGORY = "category"
    ATTACHMENT = "attachment"  # takes IS (has one) or IS_NOT, and no value


class Operator(StrEnum):
    CONTAINS = "contains"
    NOT_CONTAINS = "not_contains"
    IS = "is"
    IS_NOT = "is_not"
    BEGINS = "begins"
    ENDS = "ends"
    REGEX = "regex"


FIELD_LABELS = {
    Field.TITLE_OR_CONTENT: Message("Title or content"),
    Field.TITLE: Message("Title"),
    Field.CONTENT: Message("Content"),
    Field.AUTHOR: Message("Author"),
    Field.URL: Message("URL"),
    Field.CATEGORY: Message("Category"),
    Field.ATTACHMENT: Message("Attachment"),
}
OPERATOR_LABELS = {
    Operator.CONTAINS: Message("contains"),
    Operator.NOT_CONTAINS: Message("does not contain"),
    Operator.IS: Message("is"),
    Operator.IS_NOT: Message("is not"),
    Operator.BEGINS: Message("begins with"),
    Operator.ENDS: Message("ends with"),
    Operator.REGEX: Message("matches expression"),
}
ATTACHMENT_LABELS = {Operator.IS: Message("is present"), Operator.IS_NOT: Message("is absent")}


@dataclass(frozen=True, slots=True)
class Condition:
    field: Field = Field.TITLE_OR_CONTENT
    operator: Operator = Operator.CONTAINS
    value: str = ""
    exact: bool = False  # letter case and accents count

    def describe(self) -> Message:
        field = FIELD_LABELS[self.field]
        if self.field is Field.ATTACHMENT:
            return Message("{field} {operator}", field=field, operator=ATTACHMENT_LABELS[self.operator])
        operator = OPERATOR_LABELS[self.operator]
        return Message("{field} {operator} “{value}”", field=field, operator=operator, value=self.value)


@dataclass(frozen=True, slots=True)
class Group:
    members: tuple["Condition | Group", ...] = ()
    needs_all: bool = True  # else any

    def leaves(self) -> Iterator[Condition]:
        for member in self.members:
            yield from member.leaves() if isinstance(member, Group) else [member]


@dataclass(frozen=True, slots=True)
class DuplicateFilter:
    id: int = 0  # 0 until saved
    name: str = ""
    source: Source = NEWSFEED
    enabled: bool = True
    method: Method = Method.URL
    precision: Precision = Precision.MODERATE
    period: int = DAY
    ignore_tracking: bool = False  # for Same URL
    except_feeds: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class ContentFilter:
    id: int = 0
    name: str = ""
    source: Source = NEWSFEED
    enabled: bool = True
    conditions: Group = Group()
    keep: bool = False  # keep only what matches, instead of removing it


Filter = DuplicateFilter | ContentFilter


@dataclass(frozen=True, slots=True)
class Rule:
    id: int = 0
    name: str = ""
    source: Source = NEWSFEED
    enabled: bool = True
    conditions: Group = Group()
    mark_read: bool = False
    star: bool = False
    tag: str = ""
    notify: bool = False


class Pool(NamedTuple):
    """Articles of one filter's source, a column for each property."""

    ids: Sequence[int] = ()
    times: Sequence[int] = ()
    feeds: Sequence[int] = ()
    visible: Sequence[int] = ()
    keys: Sequence[str | bytes] = ()  # what the method compares: URLs, titles or story sketches


class ArticleText(NamedTuple):
    """What conditions look at."""

    id: int
    title: str
    content: str
    author: str
    url: str
    categories: str  # one a line
    has_attachment: bool


class Hiding(NamedTuple):
    """Why an article is hidden. The duplicates with one original, and that article, are a group."""

    article_id: int
    filter_id: int  # or BY_USER
    original_id: int | None  # the member that the group shows; None for what a content filter hides
    reason: Message
    at: int
    matched_id: int | None = None  # the member that it matched, if that is not the original
    is_anchor: bool = False  # new articles are compared with it instead of the original

    @property
    def partner_id(self) -> int | None:
        """The member that it matched. Following these leads from any member to the original."""
        return self.matched_id or self.original_id
