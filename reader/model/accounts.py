"""Accounts on sync servers, and what such a server tells about its feeds and articles."""

from collections.abc import Set
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from reader.messages import Message
from reader.model.subscriptions import Source, SourceKind


class ServerKind(StrEnum):
    """The program behind an account, as far as that changes what can be asked of it."""

    MINIFLUX = "miniflux"
    FRESHRSS = "freshrss"
    OTHER = "other"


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
    def needs_folders(self) -> bool:
        """Whether the server keeps every feed in a folder."""
        return self.kind is not ServerKind.OTHER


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
