"""Making the user's changes to feeds and folders on the server. Each step is safe to repeat."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from reader.accounts.greader.api import Api, RefusedError
from reader.accounts.greader.recognition import recognise
from reader.codes import sync as codes
from reader.messages import Message
from reader.model.accounts import Account, RemoteFeed, ServerKind
from reader.model.catalog import Catalog
from reader.model.changes import Refreshed, Removal
from reader.model.subscriptions import Feed
from reader.pipeline.restructuring import restructure
from reader.pipeline.sync.mark_sending import send_marks
from reader.pipeline.sync.tree_changes import TreeChanges, tree_changes
from reader.storage import catalog, remote_feeds, remote_items, removal, twins
from reader.storage.database import Database
from reader.storage.locks import job_lock
from reader.storage.remote_feeds import FeedLink
from reader.web.addresses import address_key


class TreeSender:
    def __init__(
        self, db: Database, api: Api, account: Account, clock: Callable[[], int], report: Callable[[Refreshed], None]
    ) -> None:
        self._db = db
        self._api = api
        self._account = account
        self._clock = clock
        self._report = report
        self._on_server: dict[str, RemoteFeed] = {}
        self.refusals: list[Message] = []

    def send(self) -> list[RemoteFeed]:
        """Returns the server's feeds as they then are."""
        self._list()
        changes = self._changes()
        for link in changes.unsubscribed:
            self._unsubscribe(link)
        if changes.subscribed:
            send_marks(self._db, self._api, self._account)  # before a twin takes its queued marks away
            self._subscribe(changes.subscribed)
        if changes.subscribed or changes.unsubscribed:
            self._list()
            changes = self._changes()
        if changes.renamed_folders or changes.deleted_folders or changes.renamed or changes.moved:
            self._edit(changes)
        return list(self._on_server.values())

    def _list(self) -> None:
        self._on_server = {feed.remote_id: feed for feed in self._api.feeds()}

    def _changes(self) -> TreeChanges:
        with self._db.reading():
            known = catalog.load()
            if self._account.id not in known.accounts:  # removed meanwhile, which must unsubscribe nothing
                return TreeChanges([], [], [], [], [], [])
            return tree_changes(known, self._account)

    @contextmanager
    def _unless_refused(self, name: str) -> Iterator[None]:
        """A change that the server refuses is reported and waits, without holding up the others."""
        try:
            yield
        except RefusedError:
            self.refusals.append(codes.CHANGE_REFUSED(host=self._api.host, name=name))

    def _unsubscribe(self, link: FeedLink) -> None:
        if remote := self._on_server.get(link.remote_id):
            with self._unless_refused(remote.title):
                self._api.unsubscribe(link.remote_id)
                del self._on_server[link.remote_id]
                with self._db.writing():
                    remote_feeds.unlink([link.id])

    def _subscribe(self, feeds: list[Feed]) -> None:
        by_address = {address_key(remote.url): remote.remote_id for remote in self._on_server.values()}
        self._report(Refreshed(feeds=len(feeds)))
        for feed in feeds:
            there = by_address.get(address_key(feed.url)) or by_address.get(address_key(feed.former_url or feed.url))
            try:
                self._link(feed, there or self._subscribed(feed))
            except RefusedError as error:
                with self._db.writing():
                    catalog.update_feed(feed.id, error=error.message.to_json())
                self._report(Refreshed(failures=((feed.url, error.message),)))
            self._report(Refreshed(done=1))
        self._report(Refreshed(feeds=-len(feeds), done=-len(feeds)))  # the sync goes on to count them among all

    def _subscribed(self, feed: Feed) -> str:
        """The feed's id on the server, which refuses one that it already has under the address that it redirects to."""
        try:
            return self._api.subscribe(feed.url)
        except RefusedError:
            site = (feed.own_title, feed.site_url)
            alike = [remote for remote in self._on_server.values() if (remote.title, remote.site_url) == site]
            if len(alike) != 1 or not all(site):
                raise
            return alike[0].remote_id

    def _link(self, feed: Feed, remote_id: str) -> None:
        """If the account already shows this feed, the one that the user brought takes that twin's place."""

        def link(known: Catalog) -> None:
            if twin := self._twin(known, remote_id):
                twins.move_automation(known, known.feeds[twin.feed_id].source, feed.source)
                removal.remove(Removal(feeds=(twin.feed_id,)), self._clock())
            if former := remote_feeds.links(self._account.id).get(remote_id):
                remote_feeds.unlink([former.id])
            remote_feeds.link(self._account.id, remote_id, feed.id, self._account.folder_id)
            catalog.update_feed(feed.id, error=None, paused=False)

        with job_lock(self._db.path.parent, "judge"), self._db.writing():
            if twin := self._twin(catalog.load(), remote_id):
                self._take_over_articles(twin.feed_id, feed.id)
        restructure(self._db, self._clock(), link)

    def _twin(self, known: Catalog, remote_id: str) -> FeedLink | None:
        link = remote_feeds.links(self._account.id).get(remote_id)
        return link if link and any(feed.id == link.feed_id for feed in known.feeds_in(self._account.source)) else None

    def _take_over_articles(self, twin_id: int, feed_id: int) -> None:
        """Save what the server cannot give again. The twin's other articles are downloaded anew."""
        its = twins.fingerprints(twin_id)
        successors = recognise(its, twins.fingerprints(feed_id), just_moved=True)
        twins.move_marks(successors, self._clock())
        only_its = its.keys() - successors.keys()
        purged_there = only_its - remote_items.server_copies(only_its).keys()
        twins.move_articles({*purged_there, *twins.kept_among(only_its)}, twin_id, feed_id)

    def _edit(self, changes: TreeChanges) -> None:
        for folder in changes.renamed_folders:
            self._rename_folder(*folder)
        for link, title in changes.renamed:
            if link.remote_id in self._on_server:
                with self._unless_refused(title):
                    self._api.rename_feed(link.remote_id, title)
                    with self._db.writing():
                        remote_feeds.clear_custom_title(link.feed_id, title)
        for link, folder_id, name in changes.moved:
            if remote := self._on_server.get(link.remote_id):
                self._move(link, remote, folder_id, name)
        self._list()
        for folder_id, name in changes.deleted_folders:
            if all(remote.folder != name for remote in self._on_server.values()):
                with suppress(RefusedError):  # a server keeps its last folder, or has lost this one already
                    self._api.delete_folder(name)
            with self._db.writing():
                remote_feeds.set_folder_name(self._account.id, folder_id, None)

    def _rename_folder(self, folder_id: int, old: str, new: str) -> None:
        with self._unless_refused(new):
            names = self._api.folders()
            taken = self._as_spelled_there(new) if new.lower() != old.lower() else new
            if old in names and taken not in names:
                self._api.rename_folder(old, new)
            elif old in names:  # the server has a folder of that name, perhaps an empty one, which takes the feeds
                for remote in self._on_server.values():
                    if remote.folder == old:
                        self._api.move_feed(remote.remote_id, old, taken)
                with suppress(RefusedError):
                    self._api.delete_folder(old)
            with self._db.writing():
                remote_feeds.set_folder_name(self._account.id, folder_id, new if taken == new else None)
            self._list()

    def _move(self, link: FeedLink, remote: RemoteFeed, folder_id: int, name: str) -> None:
        with self._unless_refused(remote.title):
            taken = self._as_spelled_there(name)
            if remote.folder != taken:
                self._api.move_feed(link.remote_id, remote.folder, taken)
            with self._db.writing():
                remote_feeds.update_link(link.id, folder_id=folder_id)
                if name and taken == name and folder_id not in remote_feeds.folder_names(self._account.id):
                    remote_feeds.set_folder_name(self._account.id, folder_id, name)

    def _as_spelled_there(self, name: str) -> str:
        """Miniflux 2.2.6 drops the connection when given a folder's name in another case than it has."""
        is_known = any(remote.folder == name for remote in self._on_server.values())
        if is_known or self._api.kind is not ServerKind.MINIFLUX:
            return name
        names = self._api.folders()
        return name if name in names else next((each for each in names if each.lower() == name.lower()), name)
