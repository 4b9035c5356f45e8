"""Following the marks that other clients have set on a server. A mark that waits to be sent wins."""

from collections.abc import Set

from reader.model.accounts import Account, ItemIds, Mark
from reader.model.causes import Cause
from reader.storage import article_state, remote_items
from reader.storage.models.accounts import MarkedBy
from reader.storage.remote_items import KnownItem


def follow_marks(account: Account, before: ItemIds, now: ItemIds, returned: Set[str], time: int) -> set[str]:
    """Apply the difference between two states of the server, inside a write transaction.

    Returns the items to download again: those whose articles retention has purged, now unread or starred.
    """
    changed = ((before.unread ^ now.unread) | (before.starred ^ now.starred)) & before.all
    items = remote_items.known(account.id, {*changed, *(before.all - now.all), *returned})
    remote_items.update((item for item in items if item.remote_id not in now.all), gone=True)
    present = [item for item in items if item.remote_id in now.all]
    remote_items.update((item for item in present if item.remote_id in returned), gone=False)
    newest = max(now.all, default="") if present else ""
    wanted_again: list[KnownItem] = []
    for value in (True, False):
        read = [item for item in present if item.read != value and (item.remote_id not in now.unread) == value]
        starred = [item for item in present if item.starred != value and (item.remote_id in now.starred) == value]
        remote_items.update(read, read=value, newest_when_read=newest if value else "")
        remote_items.update(starred, starred=value)
        read, starred = _not_queued(read, Mark.READ), _not_queued(starred, Mark.STARRED)
        article_state.set_read([item.article_id for item in read], value, Cause.SERVER, time)
        article_state.set_starred([item.article_id for item in starred], value, Cause.SERVER, time)
        if not value:
            remote_items.update((item for item in read if item.is_hidden), marked_by=MarkedBy.DECLINED)
            remote_items.update((item for item in read if not item.is_hidden), marked_by=MarkedBy.NOBODY)
        wanted_again += (item for item in (starred if value else read) if item.is_purged)
    remote_items.forget(wanted_again)
    return {item.remote_id for item in wanted_again}


def _not_queued(items: list[KnownItem], mark: Mark) -> list[KnownItem]:
    return [item for item in items if not (item.read_is_queued if mark is Mark.READ else item.star_is_queued)]
