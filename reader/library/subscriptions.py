"""Subscribing, and a feed's address and settings."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from reader.library import passwords
from reader.library.account_rules import refuse, why_not_add_feed, why_not_edit_address
from reader.library.adding import Adding, by_address, feed_at
from reader.library.passwords import Login
from reader.library.service import Service, check_depth, clean_name, require
from reader.library.upkeep import note_retention
from reader.messages import Message, WinnowError
from reader.model.catalog import Catalog
from reader.model.changes import Change, Imported
from reader.model.subscriptions import Feed, Folder, Outline, Source, SourceKind, Subscription
from reader.storage import catalog, polling
from reader.web.addresses import address_key, host_of, normalize_address, split_credentials

_FETCHING_FIELDS = {"interval", "user_agent", "paused"}
_JUDGED_FIELDS = {"rank", "in_newsfeed"}  # they decide which of its duplicates a group shows


def login_for(feed_url: str, pasted: str, username: str = "", password: str = "") -> tuple[str, str]:
    """The user name and password typed with an address, unless the feed there is on another host or unencrypted."""
    url, named_user, named_password = split_credentials(normalize_address(pasted))
    if host_of(url) != host_of(feed_url) or (url.startswith("https:") and not feed_url.startswith("https:")):
        return "", ""
    return username or named_user, password or named_password


class Subscriptions(Service):
    """Following feeds, one at a time or from OPML, and configuring them."""

    def add(self, new: Subscription, username: str = "", password: str = "") -> Change:
        check_depth(len(new.folder))
        check_user_agent(new.user_agent)
        new = replace(new, folder=tuple(clean_name(name) for name in new.folder))
        _check_not_followed(self._catalog(), new)
        login = self._stored_login(new.url, username, password)
        try:
            with self._db.writing():
                adding = Adding()
                _check_not_followed(adding.known, new)
                folder_id = adding.folder(new.folder)
                refuse(why_not_add_feed(catalog.load(), folder_id, login.username))
                feed_id = adding.feed(new, login)
        except WinnowError:
            passwords.forget(self._directory, [login])
            raise
        passwords.forget(self._directory, adding.replaced_logins)
        return Change(id=feed_id)

    def import_opml(self, data: bytes) -> Imported:
        from reader.content.opml import read_opml

        return self.import_outline(read_opml(data))

    def import_outline(self, outline: Outline) -> Imported:
        """Follow each feed of a list once, in the first folder that names it."""
        places: dict[str, list[Subscription]] = {}
        for new in outline.subscriptions:
            places.setdefault(address_key(new.url), []).append(new)
        wanted = places.keys() - by_address(self._catalog().feeds.values()).keys()
        logins, skipped = {}, list(outline.skipped)
        for key, (first, *others) in places.items():
            try:
                if key in wanted:
                    logins[key] = self._stored_login(first.url)
                    skipped += _places_left_out(first, others)
            except WinnowError as error:
                skipped.append(Message("{name}: {cause}", name=split_credentials(first.url)[0], cause=error.message))
        with self._db.writing():
            adding = Adding()
            followed = logins.keys() & by_address(adding.known.feeds.values()).keys()  # by another process, meanwhile
            for path in outline.folders:
                if path == _outside_accounts(adding.known, path):
                    adding.folder(path)
            for key, login in logins.items():
                if key not in followed:
                    first = places[key][0]
                    folder = _outside_accounts(adding.known, first.folder)
                    adding.feed(first if folder == first.folder else replace(first, folder=folder), login)
        passwords.forget(self._directory, [*adding.replaced_logins, *(logins[key] for key in followed)])
        return Imported(len(logins) - len(followed), len(places) - len(wanted) + len(followed), tuple(skipped))

    def export_opml(self) -> bytes:
        from reader.content.opml import write_opml

        known = self._catalog()
        feeds = [node for node in known.below(None) if isinstance(node, Feed)]
        folders = [node for node in known.below(None) if isinstance(node, Folder)]
        subscriptions = (Subscription(f.url, f.title, f.site_url, known.path(f.folder_id)) for f in feeds)
        return write_opml(Outline(tuple(subscriptions), tuple(known.path(folder.id) for folder in folders)))

    def configure(self, feed_ids: Collection[int], values: dict[str, Any]) -> Change:
        """Set fields of Feed, other than the address, login and folder, on any number of feeds."""
        check_user_agent(values.get("user_agent", ""))

        def edit(known: Catalog) -> None:
            for feed in (known.feeds[id] for id in feed_ids if id in known.feeds and values):
                if any(values[name] != getattr(feed, name) for name in values.keys() & _FETCHING_FIELDS):
                    refuse(why_not_edit_address(known, feed.id))
                days = (feed.retention_days, values.get("retention_days", feed.retention_days))
                old_days, new_days = (known.settings.retention_days if each is None else each for each in days)
                note_retention(old_days, new_days, self._clock())
                catalog.update_feed(feed.id, **values)

        if values.keys() & _JUDGED_FIELDS:
            return self._restructure(edit).change
        with self._db.writing():
            edit(catalog.load())
        return Change()

    def set_address(self, feed_id: int, address: str, username: str, password: str = "") -> Change:
        """Change a feed's address or login. An empty password keeps the stored one."""
        url, named_user, named_password = split_credentials(normalize_address(address))
        username, password = named_user or username, named_password or password
        feed = _feed_to_readdress(self._catalog(), feed_id, url)
        old, new = Login(feed.url, feed.username, feed.password_key), Login(url, username, feed.password_key)
        if username and password:
            new = passwords.store(self._directory, new, password)
        with self._db.writing():
            _feed_to_readdress(catalog.load(), feed_id, url)
            catalog.update_feed(feed_id, url=url, former_url="", username=username, password_key=new.key)
            polling.reset_poll(feed_id)
        if not new.shares_entry_with(old):
            passwords.forget(self._directory, [old])
        return Change()

    def _stored_login(self, address: str, username: str = "", password: str = "") -> Login:
        url, named_user, named_password = split_credentials(address)
        login = Login(url, username or named_user)
        return passwords.store(self._directory, login, password or named_password) if login.username else login


def check_user_agent(agent: str) -> None:
    if not (agent.isascii() and agent.isprintable()):
        raise WinnowError(Message("A User-Agent can hold only plain letters, digits and punctuation."))


def _check_not_followed(known: Catalog, new: Subscription, other_than: int = 0) -> None:
    feed = feed_at(known, new.url) or feed_at(known, new.moved_to or new.url)
    if feed and feed.id != other_than:
        raise WinnowError(Message("You already follow this feed, as “{title}”.", title=feed.title))


def _feed_to_readdress(known: Catalog, feed_id: int, url: str) -> Feed:
    require(known, Source(SourceKind.FEED, feed_id))
    refuse(why_not_edit_address(known, feed_id))
    _check_not_followed(known, Subscription(url), other_than=feed_id)
    return known.feeds[feed_id]


def _outside_accounts(known: Catalog, path: tuple[str, ...]) -> tuple[str, ...]:
    """A path for an imported folder that is no account's, so that a file never subscribes anyone on a server."""
    if any(known.path(account.folder_id) == path[:1] for account in known.accounts.values()):
        return (f"{path[0]} (2)", *path[1:])
    return path


def _places_left_out(first: Subscription, others: list[Subscription]) -> list[Message]:
    folders = dict.fromkeys("/".join(other.folder) for other in others if other.folder not in (first.folder, ()))
    if not folders:
        return []
    name, places = first.title or split_credentials(first.url)[0], ", ".join(folders)
    return [Message("“{name}” is followed once, so it was left out of {folders}.", name=name, folders=places)]
