"""Subscribing, importing and exporting, and a feed's settings."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from reader.library.service import Service, check_depth, clean_name, require
from reader.messages import Message, WinnowError
from reader.model.catalog import Catalog
from reader.model.changes import Change, Imported, Removal
from reader.model.subscriptions import Feed, Folder, Outline, Source, SourceKind, Subscription
from reader.storage import catalog, intake, removal
from reader.storage.database import Database
from reader.web import credentials
from reader.web.addresses import address_key, host_of, normalize_address, origin_of, split_credentials


def _already_subscribed(feed: Feed) -> WinnowError:
    return WinnowError(Message("You already follow this feed, as “{title}”.", title=feed.title))


def _keys(feed: Feed) -> set[str]:
    return {address_key(url) for url in (feed.url, feed.former_url) if url}


def feed_at(catalog: Catalog, address: str) -> Feed | None:
    key = address_key(split_credentials(normalize_address(address))[0])
    return next((feed for feed in catalog.feeds.values() if key in _keys(feed)), None)


class _Adding:
    """Adds feeds and their folders within one transaction."""

    def __init__(self, db: Database) -> None:
        self._db = db
        known = catalog.load(db)
        self._folders: dict[tuple[str, ...], int | None] = {(): None} | {known.path(id): id for id in known.folders}
        self._subscribed = {key for feed in known.feeds.values() for key in _keys(feed)}
        self._removed = {address_key(url): id for id, url in removal.removed_feeds(db).items()}
        self._positions = count(catalog.next_position(db))

    def folder(self, path: tuple[str, ...]) -> int | None:
        if path not in self._folders:
            self._folders[path] = catalog.add_folder(self._db, path[-1], self.folder(path[:-1]), next(self._positions))
        return self._folders[path]

    def feed(self, new: Subscription, username: str = "", password: str = "") -> int | None:
        """None if it is already there."""
        url, named_user, named_password = split_credentials(new.url)
        username, key = username or named_user, address_key(url)
        if key in self._subscribed:
            return None
        if username:
            credentials.set_password(url, username, password or named_password)
        self._subscribed.add(key)
        folder_id, position = self.folder(new.folder), next(self._positions)
        if feed_id := self._removed.get(key):  # its articles come back as they were, instead of twice
            removal.bring_back(self._db, Removal(feeds=(feed_id,)), as_new=True)
            intake.reset_poll(self._db, feed_id)
            values = {"url": url, "username": username, "folder_id": folder_id, "position": position, "paused": False}
            catalog.update_feed(self._db, feed_id, **values)
            return feed_id
        title = "" if new.title == new.url else new.title
        return catalog.add_feed(self._db, replace(new, url=url, title=title), username, folder_id, position)


def login_for(feed_url: str, pasted: str, username: str = "", password: str = "") -> tuple[str, str]:
    """The login typed with an address, unless the feed found there is on another host."""
    url, named_user, named_password = split_credentials(normalize_address(pasted))
    return (username or named_user, password or named_password) if host_of(url) == host_of(feed_url) else ("", "")


def forget_unused_passwords(known: Catalog, logins: Iterable[tuple[str, str]]) -> None:
    """Logins are (address, user name). Feeds on one host may share one."""
    in_use = {(origin_of(feed.url), feed.username) for feed in known.feeds.values()}
    for url, username in logins:
        if username and (origin_of(url), username) not in in_use:
            with suppress(WinnowError):  # without a keyring there is nothing to forget
                credentials.forget_password(url, username)


class Subscriptions(Service):
    def add(self, new: Subscription, username: str = "", password: str = "") -> Change:
        with self._db.writing():
            known = catalog.load(self._db)
            if existing := feed_at(known, new.url) or feed_at(known, new.moved_to or new.url):
                raise _already_subscribed(existing)
            check_depth(len(new.folder))
            folder = tuple(clean_name(name) for name in new.folder)
            return Change(id=_Adding(self._db).feed(replace(new, folder=folder), username, password) or 0)

    def import_opml(self, data: bytes) -> Imported:
        from reader.content.opml import read_opml

        return self.import_outline(read_opml(data))

    def import_outline(self, outline: Outline) -> Imported:
        added, skipped = [], list(outline.skipped)
        with self._db.writing():
            adding = _Adding(self._db)
            for path in outline.folders:
                adding.folder(path)
            for new in outline.subscriptions:
                try:
                    added.append(adding.feed(new) is not None)
                except WinnowError as error:
                    skipped.append(Message("{name}: {cause}", name=split_credentials(new.url)[0], cause=error.message))
        return Imported(added.count(True), added.count(False), tuple(skipped))

    def export_opml(self) -> bytes:
        from reader.content.opml import write_opml

        known = self._catalog()
        feeds = [node for node in known.below(None) if isinstance(node, Feed)]
        folders = [node for node in known.below(None) if isinstance(node, Folder)]
        subscriptions = (Subscription(f.url, f.title, f.site_url, known.path(f.folder_id)) for f in feeds)
        return write_opml(Outline(tuple(subscriptions), tuple(known.path(folder.id) for folder in folders)))

    def configure(self, feed_ids: Collection[int], values: dict[str, Any]) -> Change:
        """Set fields of Feed, other than the address, login and folder, on any number of feeds."""
        agent = values.get("user_agent", "")
        if not (agent.isascii() and agent.isprintable()):
            raise WinnowError(Message("A User-Agent can hold only plain letters, digits and punctuation."))
        with self._db.writing():
            for feed_id in feed_ids if values else ():
                catalog.update_feed(self._db, feed_id, **values)
        return Change()

    def set_address(self, feed_id: int, address: str, username: str, password: str = "") -> Change:
        """An empty password keeps the stored one."""
        url, named_user, named_password = split_credentials(normalize_address(address))
        username, password = named_user or username, named_password or password
        with self._db.writing():
            known = catalog.load(self._db)
            require(known, Source(SourceKind.FEED, feed_id))
            if (existing := feed_at(known, url)) and existing.id != feed_id:
                raise _already_subscribed(existing)
            if username and password:
                credentials.set_password(url, username, password)
            catalog.update_feed(self._db, feed_id, url=url, former_url="", username=username)
            intake.reset_poll(self._db, feed_id)
        if (old := known.feeds[feed_id]).username:
            forget_unused_passwords(self._catalog(), [(old.url, old.username)])
        return Change()
