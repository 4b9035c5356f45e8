"""Groups of duplicates, and which member each one shows.

A group is a tree. Each hidden member points to its partner, the member that it matched, and the root is the shown
member, the original. Showing another member reverses the path to it. The member that the group began with then becomes
its anchor, and new articles are still compared with that one.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise

from reader.model.automation import BY_USER, Hiding, Member

Hidings = Mapping[int, Hiding]  # of duplicates, by article


def by_article(hidings: Iterable[Hiding]) -> dict[int, Hiding]:
    return {hiding.article_id: hiding for hiding in hidings}


def by_original(hidings: Iterable[Hiding]) -> dict[int, dict[int, Hiding]]:
    groups: defaultdict[int, dict[int, Hiding]] = defaultdict(dict)
    for hiding in hidings:
        if hiding.original_id:
            groups[hiding.original_id][hiding.article_id] = hiding
    return groups


def linked(hiding: Hiding, partner_id: int | None, original_id: int) -> Hiding:
    return hiding._replace(original_id=original_id, matched_id=None if partner_id == original_id else partner_id)


def path_from(id: int, hidings: Hidings) -> list[Hiding]:
    """The hidings from a member up to its root. Were they a circle, the path would end where it closes."""
    path: dict[int, Hiding] = {}
    while id in hidings and id not in path:
        path[id] = hidings[id]
        id = hidings[id].partner_id or 0
    return list(path.values())


def root_of(hiding: Hiding, hidings: Hidings) -> int:
    partner_id = hiding.partner_id or 0
    return (path_from(partner_id, hidings)[-1].partner_id or 0) if partner_id in hidings else partner_id


def followers(ids: Iterable[int], hidings: Iterable[Hiding]) -> set[int]:
    """The articles that filters hid for matching these, or for matching one of those in turn."""
    matching = defaultdict(list)
    for hiding in hidings:
        if hiding.filter_id != BY_USER:
            matching[hiding.partner_id].append(hiding.article_id)
    found, waiting = set(), list(ids)
    while waiting:
        next_ones = matching.pop(waiting.pop(), [])
        found.update(next_ones)
        waiting += next_ones
    return found


def showing(id: int, group: Hidings) -> list[Hiding]:
    """A group's hidings once it shows this member. Each link keeps its filter and reason, in either direction."""
    path = path_from(id, group)
    members = [*(hiding.article_id for hiding in path), group[id].original_id or 0]
    anchor_id = next((hiding.article_id for hiding in group.values() if hiding.is_anchor), members[-1])
    hidings = {hiding.article_id: linked(hiding, hiding.partner_id, id) for hiding in group.values()}
    for link, (nearer, further) in zip(path, pairwise(members), strict=True):
        hidings[further] = linked(link._replace(article_id=further), nearer, id)
    return [hiding._replace(is_anchor=member == anchor_id) for member, hiding in hidings.items() if member != id]


def better_members(original_id: int, group: Hidings, members: Mapping[int, Member]) -> list[int]:
    """The unread copies that should be shown in place of an unread original, the best first.

    Their feeds' ranks decide. Among equals the anchor is shown, so a group goes back to it when a feed is no longer
    preferred. In the anchor's account it is the server's first arrival, on which all libraries of that account agree.
    """
    shown = members[original_id]
    if shown.chosen:
        return []
    anchor_id = next((id for id, hiding in group.items() if hiding.is_anchor), original_id)
    anchor = members[anchor_id].on_server

    def standing(id: int) -> tuple[int, bool, str]:
        copy = members[id].on_server
        if anchor and copy and copy.account_id == anchor.account_id:
            return members[id].rank.order, False, copy.remote_id
        return members[id].rank.order, id != anchor_id, ""

    better = [
        id
        for id in group
        if standing(id) < standing(original_id)
        and not members[id].read
        and (not shown.read or _may_be_marked_in_favour(shown, members[id]))
        and members[id].in_newsfeed >= shown.in_newsfeed
        and all(link.filter_id != BY_USER for link in path_from(id, group))
    ]
    return sorted(better, key=lambda id: (standing(id), members[id].time, members[id].feed_id, id))


def _may_be_marked_in_favour(read: Member, other: Member) -> bool:
    """Whether a copy may be read only because another library hides it behind the other one."""
    marked, kept = read.on_server, other.on_server
    if not marked or not kept or marked.account_id != kept.account_id:
        return False
    return not kept.read and kept.remote_id <= marked.newest_when_read


def by_filter(hidings: Iterable[Hiding]) -> dict[int, list[Hiding]]:
    found = defaultdict(list)
    for hiding in hidings:
        found[hiding.filter_id].append(hiding)
    return found


def originals_of(hidings: Iterable[Hiding | None]) -> set[int]:
    return {hiding.original_id for hiding in hidings if hiding and hiding.original_id}


def members_of(hidings: Collection[Hiding]) -> Iterator[int]:
    """The hidden articles and their partners."""
    yield from (hiding.article_id for hiding in hidings)
    yield from {hiding.partner_id for hiding in hidings if hiding.partner_id}
