"""Which articles of another reader's export a feed already has.

Exports seldom hold the publisher's GUID, and each reader rewrites the text in its own way and may give the time at
which it fetched an article. So two of the link, the title and the time have to agree.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from reader.content.fingerprints import link_hash
from reader.storage.kept import Headline


class _Traits(NamedTuple):
    """What two articles are compared by."""

    link: int
    title: str
    time: int | None
    snippet: str


# These may pair any number of articles that look alike.
_ALIKE = (("link", "title", "time", "snippet"), ("link", "title", "snippet"))
# These pair only articles that have them, and share them with no other.
_TELLING = (("link", "title", "time"), ("link", "title"), ("link", "time"), ("title", "time"))


def recognise(imported: Sequence[Headline], held: Mapping[int, Headline], site_url: str) -> dict[int, int]:
    """For the position of each imported article that is already there, its id. No id is given twice."""
    if not held:
        return {}
    home = link_hash(site_url)
    ours = {id: _traits(headline, home) for id, headline in held.items()}
    theirs = [_traits(headline, home) for headline in imported]
    found: dict[int, int] = {}
    for names in (*_ALIKE, *_TELLING):
        key_of, taken = attrgetter(*names), set(found.values())
        sharing = Counter(map(key_of, ours.values())) | Counter(map(key_of, theirs))
        waiting: dict[object, list[int]] = {}
        for id in sorted(ours.keys() - taken):
            key = key_of(ours[id])
            if names in _ALIKE or (all(key) and sharing[key] == 1):
                waiting.setdefault(key, []).append(id)
        for position, traits in enumerate(theirs):
            if position not in found and (ids := waiting.get(key_of(traits))):
                found[position] = ids.pop()
    return found


def _traits(headline: Headline, home: int) -> _Traits:
    link = link_hash(headline.url)
    return _Traits(0 if link == home else link, headline.title, headline.time, headline.snippet)
