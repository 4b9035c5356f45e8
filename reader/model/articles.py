"""Articles as lists, the article pane and the log show them."""

from dataclasses import dataclass
from typing import NamedTuple

from reader.messages import Message
from reader.model.subscriptions import NEWSFEED, Source

LABEL_LENGTH = 80
SNIPPET_LENGTH = 200


class Place(NamedTuple):
    """Where an article stands in every list."""

    time: int
    id: int


class Horizon(NamedTuple):
    """Which articles had been shown at one moment, so that later arrivals can be told from them."""

    last_id: int = 0
    pending: frozenset[int] = frozenset()  # stored by then, but still waiting for the filters

    def holds(self, article_id: int) -> bool:
        return article_id <= self.last_id and article_id not in self.pending


class OtherCopy(NamedTuple):
    """Another member of a listed article's group of duplicates."""

    id: int
    title: str
    feed_title: str


class Article(NamedTuple):
    """What a list shows of an article."""

    id: int
    feed_id: int
    feed_title: str
    feed_url: str
    own_title: str
    url: str
    time: int
    author: str
    snippet: str
    read: bool
    starred: bool
    hidden: bool
    copies: int
    tags: tuple[str, ...]
    image: str = ""  # the address of its lead picture
    duration: int = 0  # of its audio or video, in seconds
    matched_copy: OtherCopy | None = None  # in a search or a monitoring feed, the hidden one that it is listed for
    shown_copy: OtherCopy | None = None  # in a list of hidden articles, the one that it is hidden behind

    @property
    def title(self) -> str:
        """Its title or, if it has none, a label from its text."""
        if self.own_title or len(self.snippet) <= LABEL_LENGTH:
            return self.own_title or self.snippet or self.url
        return self.snippet[:LABEL_LENGTH].rsplit(" ", 1)[0] + "…"

    @property
    def place(self) -> Place:
        return Place(self.time, self.id)


@dataclass(frozen=True, slots=True)
class Query:
    """A list of articles. The Newsfeed leaves out the feeds kept out of it; a source of None does not."""

    source: Source | None = NEWSFEED
    search: str = ""
    unread_only: bool = False
    oldest_first: bool = False
    hidden: bool = False  # what filters hide from this list, in place of what it shows
    since: int = 0  # leaves out earlier articles


class Portion(NamedTuple):
    """Part of a list, to be marked as read."""

    query: Query
    beyond: Place | None = None  # only what follows this place in the list's order
    horizon: Horizon | None = None  # only what had arrived by then


@dataclass(frozen=True, slots=True)
class LogEntry:
    article: Article
    reason: Message
    at: int


@dataclass(frozen=True, slots=True)
class LogGroup:
    """An original with its duplicates. What a content filter or a rule matched has no original."""

    filter_id: int
    original: Article | None
    entries: tuple[LogEntry, ...]


@dataclass(frozen=True, slots=True)
class Preview:
    """What saving would do. The lists are samples; the counts are whole."""

    hide_count: int
    release_count: int
    hidden_after: int  # by this filter, those that it already hides included
    hide: tuple[LogGroup, ...]  # if saving changes nothing, what it already hides
    release: tuple[Article, ...]


class Repetition(NamedTuple):
    """How much of one feed repeats others."""

    feed_id: int
    articles: int
    duplicates: int
    mostly_of: int  # a feed's id
    of_that_feed: int


@dataclass(frozen=True, slots=True)
class Statistics:
    per_day: tuple[tuple[int, int], ...]  # (local midnight, duplicates removed), oldest first
    repetitions: tuple[Repetition, ...]
