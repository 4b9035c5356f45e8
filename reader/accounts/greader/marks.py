"""Finding which items lack a mark, because Miniflux 2.2.6 takes a mark away when it is added a second time."""

from collections.abc import Mapping, Set

from reader.accounts.greader.api import Api, Listing
from reader.model.accounts import Mark

MOST_LOOKED_UP = 1000  # beyond this, a listing of ids is far smaller than the articles

IdsByMark = Mapping[Mark, Set[str]]


def lacking(api: Api, wanted: IdsByMark, just_added: bool) -> dict[Mark, set[str]]:
    """Those of the items that are on the server without their mark.

    Thousands that were `just_added` as read are taken to be so if they have left the unread listing.
    """
    unread: set[str] = set()
    unsure = set(wanted[Mark.READ])
    if len(unsure) > MOST_LOOKED_UP:
        unread = api.ids(Listing.UNREAD)
        unsure = set() if just_added else unsure - unread
    items = api.look_up(unsure | wanted[Mark.STARRED]).values()
    unread |= {item.remote_id for item in items if not item.read}
    unstarred = {item.remote_id for item in items if not item.starred}
    return {Mark.READ: unread & wanted[Mark.READ], Mark.STARRED: unstarred & wanted[Mark.STARRED]}
