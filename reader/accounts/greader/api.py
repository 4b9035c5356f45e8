"""The calls of the Google Reader API, each in the form that all servers take rightly."""

from collections.abc import Callable, Collection, Iterator, Sequence
from enum import Enum
from functools import partial
from typing import TypeVar

from reader.accounts.greader import answers
from reader.accounts.greader.answers import CLAIM_LABEL, LONG_ID, RemoteItem
from reader.accounts.greader.session import Fields, Session
from reader.codes import sync as codes
from reader.messages import WinnowError
from reader.model.accounts import Behaviour, Mark, RemoteFeed, ServerKind
from reader.web.client import StatusError

T = TypeVar("T")
ItemReader = Callable[[bytes, Collection[str], bool], list[RemoteItem]]

MOST_IDS = 2_000_000

_STATE = "user/-/state/com.google/"
_LABEL = "user/-/label/"
_TAGS = {Mark.READ: f"{_STATE}read", Mark.STARRED: f"{_STATE}starred"}


class Listing(Enum):
    """There is none of read items: asked for that, FreshRSS lists every item."""

    ALL = (("s", f"{_STATE}reading-list"),)
    UNREAD = (("s", f"{_STATE}reading-list"), ("xt", f"{_STATE}read"))
    STARRED = (("s", f"{_STATE}starred"),)


def batches(members: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (members[start : start + size] for start in range(0, len(members), size))


class Api:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.host = session.host
        self.kind = session.account.kind
        self.may_toggle = session.account.has(Behaviour.MAY_TOGGLE)
        self.batch_size = 1000 if self.kind is ServerKind.OTHER else 5000  # ids in one request
        self._restore_signs = self.kind is ServerKind.FRESHRSS  # it writes &<> in titles as ＆＜＞

    def feeds(self) -> list[RemoteFeed]:
        read = partial(answers.read_feeds, restore_signs=self._restore_signs)
        return self._session.read(read, self._session.get("subscription/list"))

    def folders(self) -> list[str]:
        return self._session.read(answers.read_folders, self._session.get("tag/list"))

    def newest_ids(self, listing: Listing, count: int) -> list[str]:
        return self._page(listing, count, "")[0][:count]

    def ids(self, listing: Listing) -> set[str]:
        """Every page of a listing. Paging skips items that are marked meanwhile, so absence proves little."""
        page_size = 10_000 if self.kind is ServerKind.OTHER else MOST_IDS
        ids: set[str] = set()
        continuation = ""
        while True:
            page, continuation = self._page(listing, page_size, continuation)
            if not continuation or not page:
                return ids.union(page)
            if ids.issuperset(page) or len(ids) > MOST_IDS:  # it would go round for ever
                raise WinnowError(codes.HALF_LISTING(host=self.host))
            ids.update(page)

    def items(
        self, ids: Sequence[str], with_text: Collection[str] = (), read: ItemReader = answers.read_items
    ) -> dict[str, RemoteItem]:
        """Those of at most `batch_size` items that the server still has."""
        try:
            answer = self._session.post("stream/items/contents", _id_fields(ids))
        except StatusError as error:
            if error.status == 400 and b"no items" in error.body:  # Miniflux 2.2.6, when it knows none of them
                return {}
            raise
        items, asked = self._session.read(lambda body: read(body, with_text, self._restore_signs), answer), set(ids)
        return {item.remote_id: item for item in items if item.remote_id in asked}

    def look_up(self, ids: Collection[str], with_text: Collection[str] = ()) -> dict[str, RemoteItem]:
        """Those of any number of items that the server still has."""
        found: dict[str, RemoteItem] = {}
        for batch in batches(sorted(ids), self.batch_size):
            found |= self.items(batch, with_text)
        return found

    def edit_tag(self, ids: Sequence[str], mark: Mark, add: bool) -> None:
        """On Miniflux 2.2.6, adding a mark that an item has takes it away. Removing one is safe to repeat."""
        self._edit_items(ids, "a" if add else "r", _TAGS[mark])

    def add_claim_label(self, ids: Sequence[str]) -> None:
        self._edit_items(ids, "a", CLAIM_LABEL)

    def subscribe(self, url: str) -> str:
        """The new feed's id. Raises WinnowError with the server's reason if it would not take the feed."""
        try:
            answer = self._session.post("subscription/quickadd", [("quickadd", url)])
        except StatusError as error:
            if error.status not in (400, 500):
                raise
            answer = error.body
        else:
            if remote_id := self._session.read(answers.read_added_feed, answer):
                return remote_id
        cause = answers.read_refusal(answer)
        raise RefusedError(codes.NOT_SUBSCRIBED_BECAUSE(cause=cause) if cause else codes.NOT_SUBSCRIBED())

    def unsubscribe(self, remote_id: str) -> None:
        self._command("subscription/edit", [("ac", "unsubscribe"), ("s", remote_id)])

    def rename_feed(self, remote_id: str, title: str) -> None:
        self._command("subscription/edit", [("ac", "edit"), ("s", remote_id), ("t", title)])

    def move_feed(self, remote_id: str, old_folder: str, new_folder: str) -> None:
        labels = [(action, _LABEL + name) for action, name in (("a", new_folder), ("r", old_folder)) if name]
        self._command("subscription/edit", [("ac", "edit"), ("s", remote_id), *labels])

    def rename_folder(self, old_name: str, new_name: str) -> None:
        self._command("rename-tag", [("s", _LABEL + old_name), ("dest", _LABEL + new_name)])

    def delete_folder(self, name: str) -> None:
        self._command("disable-tag", [("s", _LABEL + name)])

    def _edit_items(self, ids: Sequence[str], action: str, tag: str) -> None:
        for batch in batches(ids, self.batch_size):
            self._command("edit-tag", [(action, tag), *_id_fields(batch)])

    def _page(self, listing: Listing, size: int, continuation: str) -> tuple[list[str], str]:
        query = [*listing.value, ("n", str(size)), *([("c", continuation)] if continuation else [])]
        return self._session.read(answers.read_ids, self._session.get("stream/items/ids", query))

    def _command(self, path: str, fields: Fields) -> None:
        try:
            answer = self._session.post(path, fields)
        except StatusError as error:
            if path != "edit-tag" and error.status in (400, 404, 409, 500):
                raise RefusedError(error.message) from error
            raise
        if answer.strip() != b"OK":  # a status of 200 proves nothing: Miniflux gives it for endpoints that it lacks
            raise self._session.unexpected(answer)


class RefusedError(WinnowError):
    """The server works, but would not make one change to a feed or folder."""


def _id_fields(ids: Sequence[str]) -> list[tuple[str, str]]:
    """Always the long form: Miniflux 2.2.6 lists ids in decimal, but reads a short one as hex."""
    return [("i", LONG_ID + id) for id in ids]
