"""The marks by which an entry is recognised, and whether its link names one article."""

import re
from collections.abc import Sequence, Set
from hashlib import sha256

from reader.model.fetching import Entry, Fingerprint, Item

TITLES_OF_A_SHARED_LINK = 5

_PLACEHOLDERS = {"n/a", "null", "none", "nil", "undefined", "unknown", "false", "-"}
_ORIGIN = re.compile(r'="https?://[^/"]*')
_PER_VISIT = re.compile(r"[?&;](?:utm_\w+|phpsessid|jsessionid|fbclid|gclid)=[^&#?]*", re.I)


def _mark(text: str) -> int:
    return int.from_bytes(sha256(text.encode()).digest()[:8], signed=True) if text else 0


def link_mark(url: str) -> int:
    """Blind to what changes while the page stays: scheme, "www.", a final slash, campaign and session parameters."""
    place = url.partition("://")[2].removeprefix("www.")
    return _mark((_PER_VISIT.sub("", place) if "=" in place else place).rstrip("/"))


def marks_of(guid: str, item: Item, homes: Set[int]) -> Fingerprint:
    """`homes` has the link marks of the feed and its site, which say nothing about an entry."""
    link = link_mark(item.url)
    # Without hosts, so that the content stays the same when a site moves.
    content = _ORIGIN.sub("", item.html + "".join(f'="{enclosure.url}"' for enclosure in item.enclosures))
    return Fingerprint(
        guid=0 if guid.lower() in _PLACEHOLDERS else _mark(guid),
        link=0 if link in homes and (item.title or content) else link,
        title=_mark(item.title),
        date=item.published or 0,
        content=_mark(content),
    )


def entries_of(marked: Sequence[tuple[Fingerprint, Item | None]], homes: Set[int]) -> tuple[Entry, ...]:
    """The entries of one fetch, less those with nothing to show."""
    titles: dict[int, set[int]] = {}
    for marks, _ in marked:
        titles.setdefault(marks.link, set()).add(marks.title)
    shared = {0, *homes, *(link for link, found in titles.items() if len(found) >= TITLES_OF_A_SHARED_LINK)}
    return tuple(
        Entry(marks, item, marks.link not in shared)
        for marks, item in marked
        if marks.title or marks.link or marks.content
    )
