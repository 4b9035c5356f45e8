"""What cannot be done to an account's part of the tree, and why. Each function returns the reason, or None."""

from collections.abc import Iterable

from reader.messages import Message, WinnowError
from reader.model.accounts import Account, Behaviour
from reader.model.catalog import Catalog
from reader.model.subscriptions import Feed, Folder, Source, SourceKind


def refuse(reason: Message | None) -> None:
    """Raise the reason, if there is one."""
    if reason:
        raise WinnowError(reason)


def why_not_add_folder(known: Catalog, parent_id: int | None) -> Message | None:
    account = _account_with(Behaviour.NO_SUBFOLDERS, known, parent_id)
    return _no_subfolders(account) if account and parent_id != account.folder_id else None


def why_not_add_feed(known: Catalog, folder_id: int | None, username: str) -> Message | None:
    account = _account_with(Behaviour.FETCHED_BY_SERVER, known, folder_id)
    return _no_logins(account) if account and username else None


def why_not_edit_address(known: Catalog, feed_id: int) -> Message | None:
    """It holds for all that concerns fetching: the address, login, interval and User-Agent, and pausing."""
    account = _account_with(Behaviour.FETCHED_BY_SERVER, known, known.feeds[feed_id].folder_id)
    if not account:
        return None
    return Message("The server of “{account}” fetches this feed, so this is set there.", account=account.name)


def why_not_remove(known: Catalog, sources: Iterable[Source]) -> Message | None:
    """An account is not removed as a folder is, which unsubscribes its feeds."""
    if {account.source for account in known.accounts.values()}.isdisjoint(sources):
        return None
    return Message("Remove an account by itself, so that nothing changes on its server.")


def why_not_move(known: Catalog, sources: Iterable[Source], parent_id: int | None) -> Message | None:
    nodes = (known.feeds[s.id] if s.kind is SourceKind.FEED else known.folders[s.id] for s in sources)
    return next(filter(None, (_why_not_move(known, node, parent_id) for node in nodes)), None)


def why_not_give(known: Catalog, sources: Iterable[Source], account: Account) -> Message | None:
    """For Move to account, which lays subfolders side by side."""
    for source in sources:
        folder_id = known.feeds[source.id].folder_id if source.kind is SourceKind.FEED else source.id
        if home := known.account_of(folder_id):
            return Message("This is already in “{account}”.", account=home.name)
        if any(feed.username for feed in known.feeds_in(source)):
            return _no_logins(account)
    return None


def _why_not_move(known: Catalog, node: Feed | Folder, parent_id: int | None) -> Message | None:
    old_parent_id = node.folder_id if isinstance(node, Feed) else node.parent_id
    if old_parent_id == parent_id:
        return None
    if any(account.source == node.source for account in known.accounts.values()):
        return Message("An account cannot be put into a folder.")
    home, target = known.account_of(old_parent_id), known.account_of(parent_id)
    refused_by_server = isinstance(node, Feed) and node.error is not None
    if home and home != target and not refused_by_server:
        return Message("Moving this out of “{account}” would delete it on the server.", account=home.name)
    if not target:
        return None
    if isinstance(node, Folder):
        has_subfolders = any(isinstance(child, Folder) for child in known.below(node.id))
        if target.has(Behaviour.NO_SUBFOLDERS) and (has_subfolders or parent_id != target.folder_id):
            return _no_subfolders(target)
    elif home == target and target.has(Behaviour.FEEDS_NEED_FOLDER) and parent_id == target.folder_id:
        return Message("The server of “{account}” keeps every feed in a folder.", account=target.name)
    return _no_logins(target) if any(feed.username for feed in known.feeds_in(node.source)) else None


def _account_with(behaviour: Behaviour, known: Catalog, folder_id: int | None) -> Account | None:
    account = known.account_of(folder_id)
    return account if account and account.has(behaviour) else None


def _no_subfolders(account: Account) -> Message:
    return Message("The server of “{account}” has no folders within folders.", account=account.name)


def _no_logins(account: Account) -> Message:
    return Message("A feed with a password cannot be given to “{account}”.", account=account.name)
