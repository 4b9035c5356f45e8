"""Feeds, folders and the other places that articles are read from."""

from dataclasses import dataclass
from enum import StrEnum

from reader.messages import Message

HOUR = 3600
DAY = 24 * HOUR
SILENT_AFTER = 90 * DAY


class SourceKind(StrEnum):
    NEWSFEED = "newsfeed"
    FOLDER = "folder"
    FEED = "feed"
    MONITOR = "monitor"
    # The rest can be read, but not filtered.
    TODAY = "today"
    UNREAD = "unread"
    STARRED = "starred"
    TAG = "tag"
    TOP = "top"  # Top stories
    ACCOUNT = "account"
    RECENT = "recent"  # Recently read


class Rank(StrEnum):
    """How a feed's articles fare against other feeds' when one is chosen to stand for a group or story."""

    PREFER = "prefer"
    NORMAL = "normal"
    AVOID = "avoid"

    @property
    def order(self) -> int:
        """A sort key: the best rank is the lowest."""
        return list(Rank).index(self)


@dataclass(frozen=True, slots=True)
class Source:
    """Anything that can be opened as a list of articles."""

    kind: SourceKind = SourceKind.NEWSFEED
    id: int = 0


NEWSFEED = Source()


@dataclass(frozen=True, slots=True)
class Folder:
    id: int
    name: str
    parent_id: int | None = None
    position: int = 0

    @property
    def source(self) -> Source:
        return Source(SourceKind.FOLDER, self.id)


@dataclass(frozen=True, slots=True)
class Feed:
    id: int
    url: str
    own_title: str = ""  # the publisher's
    custom_title: str = ""
    site_url: str = ""
    icon_url: str = ""
    folder_id: int | None = None
    position: int = 0
    interval: int | None = None  # seconds between polls; None follows the library's setting
    retention_days: int | None = None  # 0 keeps for ever; None follows the library's setting
    user_agent: str = ""
    username: str = ""  # its password is in the system keyring
    paused: bool = False
    in_newsfeed: bool = True
    full_text: bool = False
    error: Message | None = None
    last_success: int | None = None
    last_article: int | None = None
    former_url: str = ""  # as subscribed, if it has moved since
    rank: Rank = Rank.NORMAL
    password_key: str = ""  # names its entry in the keyring

    @property
    def source(self) -> Source:
        return Source(SourceKind.FEED, self.id)

    @property
    def title(self) -> str:
        return self.custom_title or self.own_title or self.url

    def is_silent(self, now: int) -> bool:
        return self.last_success is not None and (self.last_article or 0) < now - SILENT_AFTER


@dataclass(frozen=True, slots=True)
class Monitor:
    """A saved search that reads like a feed."""

    id: int
    name: str
    query: str


@dataclass(frozen=True, slots=True)
class Tag:
    id: int
    name: str


@dataclass(frozen=True, slots=True)
class Subscription:
    """A feed as an OPML file or a web page names it."""

    url: str
    title: str = ""
    site_url: str = ""
    folder: tuple[str, ...] = ()
    moved_to: str = ""  # where the address redirects for good
    user_agent: str = ""


@dataclass(frozen=True, slots=True)
class Outline:
    """What an OPML file holds."""

    subscriptions: tuple[Subscription, ...]
    folders: tuple[tuple[str, ...], ...] = ()  # every folder's path, empty ones too, parents first
    skipped: tuple[Message, ...] = ()  # what could not be read


@dataclass(frozen=True, slots=True)
class Settings:
    """Choices that the window and the command line share."""

    interval: int = HOUR
    retention_days: int = 0  # 0 keeps for ever
    offer_filter: bool = True  # until the banner about copies is dismissed
    demo_started: int = 0  # a library with this set fetches the sample feeds instead of the web
