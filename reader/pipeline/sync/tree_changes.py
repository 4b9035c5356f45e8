"""What the user has done to an account's feeds and folders that its server has yet to learn.

Nothing is queued for these: they are the difference between the tree and what the server was last known to have.
"""

from typing import NamedTuple

from reader.model.accounts import Account, Behaviour
from reader.model.catalog import Catalog
from reader.model.subscriptions import Feed
from reader.storage import remote_feeds
from reader.storage.remote_feeds import FeedLink


class TreeChanges(NamedTuple):
    subscribed: list[Feed]
    unsubscribed: list[FeedLink]
    renamed: list[tuple[FeedLink, str]]
    moved: list[tuple[FeedLink, int, str]]  # with the new folder's id, and its name unless it is the account's own
    renamed_folders: list[tuple[int, str, str]]  # the id, the old name and the new
    deleted_folders: list[tuple[int, str]]

    @property
    def is_waiting(self) -> bool:
        """Whether any is worth a sync of its own. A feed that the server has refused waits for the next."""
        return any(self[1:]) or any(not feed.error for feed in self.subscribed)


def tree_changes(known: Catalog, account: Account) -> TreeChanges:
    """Call this inside a transaction."""
    links, names = remote_feeds.links(account.id).values(), remote_feeds.folder_names(account.id)
    feeds = {feed.id: feed for feed in known.feeds_in(account.source)}
    linked = [(link, feeds[link.feed_id]) for link in links if link.feed_id in feeds]
    folders = {id: folder.name for id, folder in known.folders.items() if folder.parent_id == account.folder_id}
    places = folders if account.has(Behaviour.FEEDS_NEED_FOLDER) else folders | {account.folder_id: ""}
    linked_ids = {link.feed_id for link in links}
    return TreeChanges(
        subscribed=[feed for feed in feeds.values() if feed.id not in linked_ids],
        unsubscribed=[link for link in links if link.feed_id not in known.feeds],
        renamed=[(link, feed.custom_title) for link, feed in linked if feed.custom_title not in ("", feed.own_title)],
        moved=[
            (link, feed.folder_id, places[feed.folder_id])
            for link, feed in linked
            if feed.folder_id != link.folder_id and feed.folder_id is not None and feed.folder_id in places
        ],
        renamed_folders=[(id, name, folders[id]) for id, name in names.items() if folders.get(id, name) != name],
        deleted_folders=[(id, name) for id, name in names.items() if id not in folders],
    )
