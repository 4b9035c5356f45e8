"""Bringing a server's feeds, marks and articles into the library."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing

from reader.accounts.greader.answers import RemoteItem
from reader.accounts.greader.api import Api, Listing
from reader.accounts.greader.downloads import BATCH, download
from reader.accounts.greader.server_state import Comparison, Listings, compare
from reader.accounts.protocol import Ingest
from reader.codes import sync as codes
from reader.messages import WinnowError
from reader.model.accounts import Account, RemoteFeed, ServerKind
from reader.model.changes import Refreshed
from reader.pipeline.sync.mark_following import follow_marks
from reader.pipeline.sync.mark_sending import send_marks
from reader.pipeline.sync.storing import store_items
from reader.pipeline.sync.tree_following import follow_tree
from reader.storage import remote_feeds, remote_items
from reader.storage.database import Database

SHOWN_FIRST = 100  # of the newest unread articles, when a first sync has many to fetch


class Pull:
    def __init__(
        self,
        db: Database,
        api: Api,
        account: Account,
        clock: Callable[[], int],
        ingest: Ingest,
        feeds: list[RemoteFeed],
    ) -> None:
        self._db = db
        self._api = api
        self._account = account
        self._clock = clock
        self._ingest = ingest
        self._feeds = feeds
        self._just_linked: set[int] = set()
        self._newest = ""

    def run(self) -> float:
        """Returns when the server's state was read."""
        self._ingest.report(Refreshed(feeds=len(self._feeds)))
        progress = _Progress(len(self._feeds), self._ingest.report)
        try:
            if self._account.last_sync is None:
                self._show_newest()
            compared_at = time.monotonic()
            comparison, missing = self._follow_server()
            self._store(comparison.fetched.values())
            unread_first = sorted(missing, key=lambda id: (id in comparison.now.unread, id), reverse=True)
            self._download(unread_first, progress)
        finally:
            progress.advance(1)
        return compared_at

    def _show_newest(self) -> None:
        """Give the user something to read while a long first sync goes on."""
        newest = self._api.newest_ids(Listing.UNREAD, BATCH)
        with self._db.reading():
            is_first = not remote_feeds.links(self._account.id)
        if is_first and len(newest) == BATCH:
            items = self._api.look_up(newest[:SHOWN_FIRST], newest)
            self._follow_tree()
            self._ingest.stored(self._store(items.values()))

    def _follow_server(self) -> tuple[Comparison, set[str]]:
        """Apply the server's tree and marks, once all is known to be whole. Returns the items still to download."""
        with self._db.reading():
            before, gone = remote_items.last_seen(self._account.id)
        comparison = compare(self._api, Listings().add_from(self._api), before, gone)
        self._newest = max(comparison.now.all, default="")
        self._require_whole_list_of_feeds(comparison)
        self._follow_tree()
        with self._db.writing():
            again = follow_marks(self._account, before, comparison.now, gone & comparison.now.all, self._clock())
        with_text = {id for id, item in comparison.fetched.items() if item.entry}
        return comparison, ((set(comparison.now.all) - before.all - gone) | again) - with_text

    def _require_whole_list_of_feeds(self, comparison: Comparison) -> None:
        """Ask again if a feed is missing from the list. It was not unsubscribed if its items are still there."""
        with self._db.reading():
            links = remote_feeds.links(self._account.id)
        expected = links.keys() | {item.remote_feed_id for item in comparison.fetched.values()}
        if expected <= {feed.remote_id for feed in self._feeds}:
            return
        again = self._api.feeds()
        lost = links.keys() - {feed.remote_id for feed in again}
        self._feeds = again
        if lost and self._api.kind is not ServerKind.OTHER:
            with self._db.reading():
                left_over = remote_items.unstarred_of([links[id].id for id in lost]) & comparison.now.all
            if self._api.look_up(sorted(left_over)[-1:]):
                raise WinnowError(codes.HALF_LISTING(host=self._api.host))

    def _follow_tree(self) -> None:
        follow_tree(self._db, self._account, self._feeds, self._api.folders, self._clock())
        with self._db.reading():
            self._just_linked |= {link.id for link in remote_feeds.links_without_items(self._account.id).values()}

    def _download(self, ids: Sequence[str], progress: "_Progress") -> None:
        with self._db.reading():
            feed_ids = {link.feed_id for link in remote_feeds.links(self._account.id).values()}
        done = 0
        with closing(download(self._api, ids)) as batches:
            for asked, items in batches:
                done += asked
                self._ingest.stored(self._store(items), awaited=feed_ids)
                progress.advance(done / len(ids))
                send_marks(self._db, self._api, self._account)  # the user is reading meanwhile

    def _store(self, items: Iterable[RemoteItem]) -> Collection[int]:
        with self._db.writing():
            return store_items(self._account, items, self._just_linked, self._newest, self._clock())


class _Progress:
    """Reports a share of the work as so many of the account's feeds, which is how a refresh counts."""

    def __init__(self, feeds: int, report: Callable[[Refreshed], None]) -> None:
        self._feeds = feeds
        self._report = report
        self._done = 0

    def advance(self, share: float) -> None:
        done = int(self._feeds * share)
        self._report(Refreshed(done=done - self._done))
        self._done = done
