"""Recognising an article that is held here in an item that the server has given a new id.

That happens when a feed moves to an account or is subscribed to again, and when FreshRSS fetches again what it has
purged. Items carry no GUID, so two other hashes must agree.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import TypeVar

from reader.model.fetching import Fingerprint

K = TypeVar("K")

_CERTAIN = (("link", "title", "date"), ("link", "date"), ("title", "date"), ("link", "title", "content"))
# A page that a feed announces anew each day has these in common, so they serve only when a feed has just moved.
_LIKELY = (("link", "title"), ("link",), ("title", "content"))


def recognise(items: Mapping[K, Fingerprint], held: Mapping[int, Fingerprint], just_moved: bool) -> dict[K, int]:
    """Pair one feed's items with its held articles, each at most once. An ambiguous pair is left out."""
    pairs: dict[K, int] = {}
    for names in (*_CERTAIN, *(_LIKELY if just_moved else ())):
        taken = set(pairs.values())
        theirs = _by_key({id: hashes for id, hashes in items.items() if id not in pairs}, names)
        ours = _by_key({id: hashes for id, hashes in held.items() if id not in taken}, names)
        for key in theirs.keys() & ours.keys():
            if len(theirs[key]) == len(ours[key]) == 1:
                pairs[theirs[key][0]] = ours[key][0]
    return pairs


def _by_key(fingerprints: Mapping[K, Fingerprint], names: tuple[str, ...]) -> dict[tuple[int, ...], list[K]]:
    found = defaultdict(list)
    for id, fingerprint in fingerprints.items():
        if all(key := tuple(getattr(fingerprint, name) for name in names)):
            found[key].append(id)
    return found
