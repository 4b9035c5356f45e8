"""Learning what has changed on a server, by comparing its lists of ids with what was known.

An id in a listing is believed. An id that is missing is not: it may have been skipped by paging, or the listing may
be cut short. So each item that seems to have been read, unstarred or purged is looked up by itself.
"""

from collections.abc import Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

from reader.accounts.greader.answers import RemoteItem
from reader.accounts.greader.api import Api, Listing
from reader.codes import sync as codes
from reader.messages import WinnowError
from reader.model.accounts import ItemIds, ServerKind

CHECKED_FOR_EDITS = 100  # of the latest arrivals; no listing shows that an item was edited
FEW_NEW = 2000  # so many are fetched in the same request as the doubtful ones


class Comparison(NamedTuple):
    now: ItemIds  # what the server holds, with every absence confirmed
    fetched: dict[str, RemoteItem]  # the items that were looked up


@dataclass
class Listings:
    unread: set[str] = field(default_factory=set)
    starred: set[str] = field(default_factory=set)
    all: set[str] = field(default_factory=set)

    def add_from(self, api: Api) -> "Listings":
        with ThreadPoolExecutor(len(Listing)) as threads:
            unread, starred, every = threads.map(api.ids, (Listing.UNREAD, Listing.STARRED, Listing.ALL))
        self.unread |= unread
        self.starred |= starred
        self.all |= every
        return self

    def omitted(self, known: ItemIds, looked_up: Mapping[str, RemoteItem]) -> list[RemoteItem]:
        """The items that exist, and are missing from a listing that they were in and still belong in."""
        return [
            item
            for id, item in looked_up.items()
            if (id in known.all and id not in self.all)
            or (id in known.unread and not item.read and id not in self.unread)
            or (id in known.starred and item.starred and id not in self.starred)
        ]


def compare(api: Api, listed: Listings, known: ItemIds, gone: Set[str]) -> Comparison:
    """`gone` are items that are held here, but that the server had stopped listing."""
    in_any = listed.all | listed.unread | listed.starred
    doubtful = (known.all - listed.all) | (known.unread - listed.unread) | (known.starred - listed.starred)
    doubtful |= gone & in_any
    new = in_any - known.all - gone
    with_text = {*nlargest(CHECKED_FOR_EDITS, known.all & listed.all), *(new if len(new) <= FEW_NEW else ())}
    fetched = api.look_up(doubtful | with_text, with_text)
    confirmed = {id: fetched[id] for id in doubtful if id in fetched}
    if listed.omitted(known, confirmed):
        listed.add_from(api)  # paging seldom skips an item twice
        _require_whole(api, listed, listed.omitted(known, confirmed), fetched)
        in_any |= (listed.all | listed.unread | listed.starred) & known.all
    present = in_any - (doubtful - confirmed.keys())
    unread = (listed.unread - doubtful) | {id for id, item in confirmed.items() if not item.read}
    starred = (listed.starred - doubtful) | {id for id, item in confirmed.items() if item.starred}
    return Comparison(ItemIds(present, unread & present, starred & present), fetched)


def _require_whole(api: Api, listed: Listings, omitted: list[RemoteItem], fetched: Mapping[str, RemoteItem]) -> None:
    """Refuse listings that leave out items twice, unless this kind of server does so on purpose."""
    if api.kind is ServerKind.OTHER:  # hosted services list only their last weeks
        return
    if api.kind is ServerKind.FRESHRSS and listed.all:  # it leaves out whole feeds that the user has archived
        listed_feeds = {item.remote_feed_id for id, item in fetched.items() if id in listed.all}
        omitted = [item for item in omitted if item.remote_feed_id in listed_feeds]
    if omitted:
        raise WinnowError(codes.HALF_LISTING(host=api.host))
