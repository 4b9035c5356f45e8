"""Adding feeds and their folders to the tree, and knowing a feed by any of its addresses."""

from collections.abc import Iterable
from itertools import count

from reader.library.account_rules import refuse, why_not_add_folder
from reader.library.passwords import Login
from reader.model.catalog import Catalog
from reader.model.subscriptions import Feed, Subscription
from reader.storage import catalog, polling, removal
from reader.web.addresses import address_key, normalize_address, split_credentials


def by_address(feeds: Iterable[Feed]) -> dict[str, Feed]:
    """Feeds under the keys of their addresses, including the one that they have moved from."""
    feeds = list(feeds)
    former = {address_key(feed.former_url): feed for feed in feeds if feed.former_url}
    return former | {address_key(feed.url): feed for feed in feeds}


def feed_at(known: Catalog, address: str) -> Feed | None:
    return by_address(known.feeds.values()).get(address_key(split_credentials(normalize_address(address))[0]))


class Adding:
    """Adds feeds and their folders within one write transaction."""

    def __init__(self) -> None:
        self.known = catalog.load()
        self._folders: dict[tuple[str, ...], int | None] = {
            self.known.path(id): id for id in [None, *self.known.folders]
        }
        self._removed = by_address(catalog.feeds(removed=True).values())
        self._positions = count(catalog.next_position())
        self.replaced_logins: list[Login] = []  # those that returning feeds had before

    def folder(self, path: tuple[str, ...]) -> int | None:
        if path not in self._folders:
            parent_id = self.folder(path[:-1])
            refuse(why_not_add_folder(catalog.load() if self.known.accounts else self.known, parent_id))
            self._folders[path] = catalog.add_folder(path[-1], parent_id, next(self._positions))
        return self._folders[path]

    def feed(self, new: Subscription, login: Login) -> int:
        """Subscribe at the login's address. A feed that was left comes back with its articles as they were."""
        values: dict[str, object] = {
            "url": login.url,
            "username": login.username,
            "password_key": login.key,
            "folder_id": self.folder(new.folder),
            "position": next(self._positions),
        }
        title = "" if new.title == login.url else new.title
        left = self._left_at(login.url) or self._left_at(new.moved_to)
        if left is None:
            return catalog.add_feed(custom_title=title, site_url=new.site_url, user_agent=new.user_agent, **values)
        self._removed = {key: feed for key, feed in self._removed.items() if feed is not left}
        self.replaced_logins.append(Login(left.url, left.username, left.password_key))
        if left.former_url and address_key(left.former_url) == address_key(login.url) and not login.username:
            values["url"] = left.url  # it has moved, and the old address may no longer answer
        removal.follow_again(left.id)
        polling.reset_poll(left.id)
        values |= {"custom_title": left.custom_title or title, "user_agent": new.user_agent or left.user_agent}
        catalog.update_feed(left.id, paused=False, **values)
        return left.id

    def _left_at(self, url: str | None) -> Feed | None:
        return self._removed.get(address_key(url)) if url and self._removed else None
