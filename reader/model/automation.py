"""Filters, rules and their conditions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from reader.codes import automation as codes
from reader.messages import Message
from reader.model.subscriptions import DAY, HOUR, NEWSFEED, Rank, Source

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from reader.model.packed_values import PackedValues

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
    Field.TITLE_OR_CONTENT: codes.TITLE_OR_CONTENT(),
    Field.TITLE: codes.TITLE(),
    Field.CONTENT: codes.CONTENT(),
    Field.AUTHOR: codes.AUTHOR(),
    Field.URL: codes.URL(),
    Field.CATEGORY: codes.CATEGORY(),
    Field.ATTACHMENT: codes.ATTACHMENT(),
}
OPERATOR_LABELS = {
    Operator.CONTAINS: codes.CONTAINS(),
    Operator.NOT_CONTAINS: codes.NOT_CONTAINS(),
    Operator.IS: codes.IS(),
    Operator.IS_NOT: codes.IS_NOT(),
    Operator.BEGINS: codes.BEGINS(),
    Operator.ENDS: codes.ENDS(),
    Operator.REGEX: codes.REGEX(),
}
ATTACHMENT_LABELS = {Operator.IS: codes.PRESENT(), Operator.IS_NOT: codes.ABSENT()}


@dataclass(frozen=True, slots=True)
class Condition:
    field: Field = Field.TITLE_OR_CONTENT
    operator: Operator = Operator.CONTAINS
    value: str = ""
    exact: bool = False  # letter case and accents count

    def describe(self) -> Message:
        field = FIELD_LABELS[self.field]
        if self.field is Field.ATTACHMENT:
            return codes.CONDITION_WITHOUT_VALUE(field=field, operator=ATTACHMENT_LABELS[self.operator])
        operator = OPERATOR_LABELS[self.operator]
        return codes.CONDITION(field=field, operator=operator, value=self.value)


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


Span = tuple[int, int]  # the first and the last second


class Key(Enum):
    """The parts of a headline that a method can compare as they are."""

    URL = auto()  # empty when the link names no one article
    TITLE = auto()


# Packed texts are one run of UTF-8 with this after each, which SQLite gives far faster than strings.
TEXT_END = b"\xff"


class Pool(NamedTuple):
    """Articles of one filter's source, a column for each property."""

    ids: "ArrayLike"
    times: "ArrayLike"
    feeds: "ArrayLike"
    visible: "ArrayLike"
    keys: "bytes | PackedValues"  # what the method compares: a Key's packed texts, or a Feature


class TextBatch(NamedTuple):
    """What conditions look at, for some articles."""

    ids: "ArrayLike"
    texts: Mapping[Field, bytes]  # packed; categories are one a line, and an attachment is any text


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


Decided = dict[int, Hiding | None]  # by article; None for one that is visible


class ServerCopy(NamedTuple):
    """An article as its account's server has it."""

    account_id: int
    remote_id: str  # these sort in the server's order of arrival
    read: bool
    newest_when_read: str  # the server's latest arrival when another client was first seen to have marked it read


class Member(NamedTuple):
    """What decides whether a member of a group is the one to show."""

    time: int
    feed_id: int
    rank: Rank
    in_newsfeed: bool
    read: bool
    chosen: bool
    on_server: ServerCopy | None


class Choices(NamedTuple):
    """What the user has said about an article, which filters respect."""

    not_duplicate: bool = False  # no duplicate filter hides it
    restored: bool = False  # no content filter hides it
    chosen: bool = False  # its group shows it, whatever the ranks of the feeds
