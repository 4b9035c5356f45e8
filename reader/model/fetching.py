"""What a poll of one feed needs and brings back."""

import pickle
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reader.messages import Message


class Enclosure(NamedTuple):
    url: str
    type: str = ""  # a media type, or just "audio", "video" or "image"
    size: int = 0
    title: str = ""
    thumbnail: str = ""


class Item(NamedTuple):
    """One entry's content, cleaned. Only `html` is markup."""

    title: str  # as displayed: entities decoded, one line, trimmed, NFC; empty if the entry has none
    url: str  # absolute http(s), or empty
    published: int | None  # else updated; not yet capped at the time of the fetch
    author: str = ""
    html: str = ""
    text: str = ""  # the words of `html`, white space collapsed
    categories: tuple[str, ...] = ()
    enclosures: tuple[Enclosure, ...] = ()
    comments: str = ""  # the address of the page that discusses it
    image: str = ""  # the address of its lead picture, for thumbnails
    duration: int = 0  # of its recording, in seconds


class Fingerprint(NamedTuple):
    """What an entry is recognised by: stable hashes that fit SQLite's integers, 0 for what it lacks."""

    guid: int
    link: int
    title: int
    date: int
    content: int
    # These two outlast a change of addresses.
    path: int = 0  # the link without its host and session tokens
    words: int = 0  # the content without its addresses


class Entry(NamedTuple):
    """One item of a fetch, with what it is recognised by."""

    fingerprint: Fingerprint
    item: Item | None  # None when the last fetch had the same bytes, so that it was not parsed again
    own_link: bool = True  # False when its link names no one article


@dataclass(frozen=True, slots=True)
class ParsedFeed:
    """All that one fetch of a feed held."""

    title: str
    site_url: str
    icon_url: str
    entries: tuple[Entry, ...]  # in the order of the file
    ttl: int = 0  # seconds
    memo: bytes = b""  # lets the next parse skip entries that it has seen
    packed: tuple[bytes, ...] = ()  # a very large feed has its items here, from `pack`, and not in `entries`

    def portions(self) -> Iterator[dict[int, Entry]]:
        """The entries with their items, by position, a few megabytes at a time and the bottom of the file first."""
        remaining = dict(enumerate(self.entries))
        positions: dict[Fingerprint, list[int]] = {}
        for position, entry in enumerate(self.entries if self.packed else ()):
            positions.setdefault(entry.fingerprint, []).append(position)
        for packed in reversed(self.packed):
            items = pickle.loads(zlib.decompress(packed))
            yield {
                at: remaining.pop(at)._replace(item=item) for hashes, item in items for at in positions.pop(hashes, ())
            }
        yield remaining


def pack(items: Sequence[tuple[Fingerprint, Item | None]]) -> bytes:
    """Items in a fifth of the memory, for `ParsedFeed.packed`."""
    return zlib.compress(pickle.dumps(items), 1)


@dataclass(frozen=True, slots=True)
class PollState:
    """What one poll leaves for the next. It is stored in the same transaction as the feed's articles."""

    etag: str = ""
    last_modified: str = ""
    last_full_fetch: int = 0
    body_hash: bytes = b""
    memo: bytes = b""
    ttl: int = 0
    last_poll: int = 0
    not_before: int = 0  # from cache hints, ttl or back-off; the feed's interval counts from last_poll
    failures: int = 0
    gone: bool = False  # answered 410
    unreachable: bool = False  # no server answered; without `failures`, because the computer was offline
    is_local: bool = False  # it was read from this computer or its network
    redirect: str = ""  # where its address last led
    doubted_since: int = 0  # if that redirect is not believed yet


@dataclass(frozen=True, slots=True)
class Polled:
    """The outcome of polling one feed."""

    feed_id: int
    state: PollState
    parsed: ParsedFeed | None = None  # None when unchanged or failed
    error: Message | None = None
    notice: Message | None = None  # shown like an error, but the poll did not fail
    moved_to: str = ""  # a permanent redirect whose target parsed as a feed
    paused_host: tuple[str, int] | None = None  # a host that asked for a pause, and until when
