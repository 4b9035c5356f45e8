"""Following what others have done to an account's feeds and folders. A change that waits to be sent wins."""

from collections.abc import Callable, Collection, Sequence
from itertools import count

from reader.model.accounts import Account, RemoteFeed
from reader.model.catalog import Catalog
from reader.model.changes import Removal
from reader.model.subscriptions import Feed, Source, SourceKind
from reader.pipeline.restructuring import restructure
from reader.storage import catalog, remote_feeds, removal
from reader.storage.database import Database
from reader.storage.remote_feeds import FeedLink
from reader.web.addresses import address_key


def follow_tree(
    db: Database, account: Account, listed: Sequence[RemoteFeed], list_folders: Callable[[], list[str]], now: int
) -> None:
    """`list_folders` asks the server, which is needed only to tell an empty folder from a deleted one."""
    names = {remote.folder for remote in listed}
    with db.reading():
        has_empty_folders = not names.issuperset(remote_feeds.folder_names(account.id).values())
    if has_empty_folders:
        names.update(list_folders())
    with db.reading():
        tree = _Tree(catalog.load(), account, listed, names, now)
        if tree.is_in_step():
            return
    restructure(db, now, lambda known: _Tree(known, account, listed, names, now).follow())
    with db.writing():
        tree = _Tree(catalog.load(), account, listed, names, now)
        removal.remove_keeping_articles([link.feed_id for link in tree.dropped() if link.feed_id in tree.feeds], now)
        remote_feeds.unlink([link.id for link in tree.dropped()])
        tree.drop_folders(catalog.load())


class _Tree:
    """An account's part of the tree beside the server's, within one transaction."""

    def __init__(
        self, known: Catalog, account: Account, listed: Sequence[RemoteFeed], names: Collection[str], now: int
    ) -> None:
        self._known = known
        self._account = account
        self._listed = {remote.remote_id: remote for remote in listed if account.id in known.accounts}
        self._names_on_server = names
        self._now = now
        self._links = remote_feeds.links(account.id)
        self._names = remote_feeds.folder_names(account.id)
        self._folders = {name: id for id, name in self._names.items()} | {"": account.folder_id}
        self._siblings = {f.name: id for id, f in known.folders.items() if f.parent_id == account.folder_id}
        self._positions = count(catalog.next_position())
        self.feeds = {feed.id: feed for feed in known.feeds_in(account.source)}

    def is_in_step(self) -> bool:
        return (
            self._listed.keys() == self._links.keys()
            and all(name in self._names_on_server for name in self._names.values())
            and all(self._matches(self._links[id], remote) for id, remote in self._listed.items())
        )

    def _matches(self, link: FeedLink, remote: RemoteFeed) -> bool:
        feed = self.feeds.get(link.feed_id)
        if not feed:
            return link.feed_id not in self._known.feeds  # its unsubscription waits to be sent
        return link.folder_id == self._folders.get(remote.folder) and not _differences(feed, remote)

    def follow(self) -> None:
        """Everything but removals."""
        self._follow_renamed_folders()
        left = {address_key(feed.url): feed for feed in catalog.feeds(removed=True).values()}
        spoken_for = remote_feeds.linked_feeds()
        for remote in sorted(self._listed.values(), key=lambda each: (each.folder.casefold(), each.title.casefold())):
            link = self._links.get(remote.remote_id)
            if link and link.feed_id in self.feeds:
                self._update(link, self.feeds[link.feed_id], remote)
            elif not link or link.feed_id in self._known.feeds:  # new, or its feed has become a local one
                remote_feeds.unlink([link.id] if link else [])
                returning = left.pop(address_key(remote.url), None)
                self._add(remote, returning if returning and returning.id not in spoken_for else None)

    def dropped(self) -> list[FeedLink]:
        return [link for remote_id, link in self._links.items() if remote_id not in self._listed]

    def drop_folders(self, known: Catalog) -> None:
        """Forget the folders that the server has lost. One stays here if it still holds feeds, filters or rules."""
        in_use = {each.source for each in (*known.filters.values(), *known.rules.values())}
        for id, name in self._names.items():
            if name not in self._names_on_server:
                remote_feeds.set_folder_name(self._account.id, id, None)
                if id in known.folders and id not in known.children and Source(SourceKind.FOLDER, id) not in in_use:
                    removal.remove(Removal(folders=(id,)), self._now)

    def _follow_renamed_folders(self) -> None:
        """A lost folder whose feeds are all in one new folder was renamed. It keeps its id, and so its filters."""
        for id, old in self._names.items():
            members = (self._listed.get(link.remote_id) for link in self._links.values() if link.folder_id == id)
            places = {remote.folder for remote in members if remote}
            if old in self._names_on_server or len(places) != 1 or self._siblings.get(old) != id:
                continue
            if (new := places.pop()) not in self._folders and new not in self._siblings:
                catalog.rename_folder(id, new)
                remote_feeds.set_folder_name(self._account.id, id, new)
                self._folders[new] = self._siblings[new] = id

    def _folder(self, name: str) -> int:
        """The folder here for one of the server's."""
        if self._folders.get(name) not in (self._account.folder_id, *self._siblings.values()):
            if former := self._folders.get(name):  # deleted here, while the server put another feed in it
                remote_feeds.set_folder_name(self._account.id, former, None)
            if name not in self._siblings:
                self._siblings[name] = catalog.add_folder(name, self._account.folder_id, next(self._positions))
            self._folders[name] = self._siblings[name]
            remote_feeds.set_folder_name(self._account.id, self._folders[name], name)
        return self._folders[name]

    def _update(self, link: FeedLink, feed: Feed, remote: RemoteFeed) -> None:
        values = _differences(feed, remote)
        if self._folders.get(remote.folder) != link.folder_id:
            folder_id = self._folder(remote.folder)
            remote_feeds.update_link(link.id, folder_id=folder_id)
            if feed.folder_id == link.folder_id:
                values |= {"folder_id": folder_id, "position": next(self._positions)}
        if values:
            catalog.update_feed(feed.id, **values)

    def _add(self, remote: RemoteFeed, returning: Feed | None) -> None:
        """A feed that was followed before comes back with its articles."""
        folder_id = self._folder(remote.folder)
        values = {"url": remote.url, "own_title": remote.title, "site_url": remote.site_url}
        place = {"folder_id": folder_id, "position": next(self._positions)}
        if returning:
            removal.follow_again(returning.id)
            catalog.update_feed(returning.id, custom_title="", error=None, paused=False, **values, **place)
        feed_id = returning.id if returning else catalog.add_feed(**values, **place)
        remote_feeds.link(self._account.id, remote.remote_id, feed_id, folder_id)


def _differences(feed: Feed, remote: RemoteFeed) -> dict[str, object]:
    """The fields in which a feed here is behind the server's."""
    wanted = {"url": remote.url or feed.url, "own_title": remote.title, "site_url": remote.site_url}
    if feed.custom_title in (feed.own_title, remote.title):  # no rename waits to be sent
        wanted["custom_title"] = ""
    return {name: value for name, value in wanted.items() if getattr(feed, name) != value}
