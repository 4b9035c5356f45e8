"""Accounts on sync servers, and what such a server tells about its feeds and articles."""

from collections.abc import Set
from dataclasses import dataclass
from enum import Flag, IntEnum, StrEnum, auto
from typing import NamedTuple

from reader.codes import sync as codes
from reader.messages import Message
from reader.model.subscriptions import Source, SourceKind


class ServerKind(StrEnum):
    """The program behind an account, as far as that changes what can be asked of it."""

    MINIFLUX = "miniflux"
    FRESHRSS = "freshrss"
    OTHER = "other"


class Behaviour(Flag):
    """How an account differs from the local feeds, which have none of these."""

    FETCHED_BY_SERVER = auto()  # so a feed's address, login and interval are set there
    NO_SUBFOLDERS = auto()
    FEEDS_NEED_FOLDER = auto()
    MAY_TOGGLE = auto()  # adding a mark that an item has may take it away
    TAKES_CLAIMS = auto()  # a library can tell the others which copy of a story it keeps unread


_ANY_SERVER = Behaviour.FETCHED_BY_SERVER | Behaviour.NO_SUBFOLDERS
_BEHAVIOURS = {
    ServerKind.MINIFLUX: _ANY_SERVER | Behaviour.FEEDS_NEED_FOLDER | Behaviour.MAY_TOGGLE | Behaviour.TAKES_CLAIMS,
    ServerKind.FRESHRSS: _ANY_SERVER | Behaviour.FEEDS_NEED_FOLDER | Behaviour.TAKES_CLAIMS,
    ServerKind.OTHER: _ANY_SERVER | Behaviour.MAY_TOGGLE,
}


@dataclass(frozen=True, slots=True)
class Account:
    """A login on a sync server. It stands in the tree as a top-level folder, which holds its feeds."""

    id: int
    folder_id: int
    name: str
    url: str  # where the API was found
    username: str
    kind: ServerKind = ServerKind.OTHER
    password_file: str = ""  # empty if the password is in the system keyring
    password_key: str = ""  # its name there
    marks_hidden_read: bool = True
    error: Message | None = None
    last_sync: int | None = None  # the last one that succeeded
    last_attempt: int = 0
    paused_until: int = 0  # the server asked to be left alone

    @property
    def source(self) -> Source:
        return Source(SourceKind.FOLDER, self.folder_id)

    @property
    def needs_new_login(self) -> bool:
        """Whether trying again at once is pointless, and might get this address banned."""
        return self.error is not None and self.error.code in (codes.LOGIN_REFUSED.name, codes.NO_PASSWORD.name)

    def has(self, behaviour: Behaviour) -> bool:
        return behaviour in _BEHAVIOURS[self.kind]


class Mark(IntEnum):
    """The parts of an article's state that are synced."""

    READ = 0
    STARRED = 1


class RemoteFeed(NamedTuple):
    """A subscription as the server lists it."""

    remote_id: str
    url: str
    title: str
    site_url: str = ""
    folder: str = ""


class ItemIds(NamedTuple):
    """The articles on a server by their ids there, and which of them are unread and starred."""

    all: Set[str]
    unread: Set[str]
    starred: Set[str]
