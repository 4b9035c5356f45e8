"""The hashes by which an entry is recognised, and whether its link names one article."""

import re
from collections.abc import Sequence, Set
from hashlib import sha256

from reader.model.fetching import Entry, Fingerprint, Item

TITLES_OF_A_SHARED_LINK = 5

_PLACEHOLDERS = {"n/a", "null", "none", "nil", "undefined", "unknown", "false", "-"}
_ORIGIN = re.compile(r'="https?://[^/"]*')
_PER_VISIT = re.compile(r"[?&;](?:utm_\w+|phpsessid|jsessionid|fbclid|gclid)=[^&#?]*", re.I)
# A parameter that is named like a session, a value that looks random or is a time, or a long hexadecimal segment.
_TOKEN = re.compile(
    r"[?&;](?:[\w.-]*(?:sid|sess|token|auth|key|hash|nonce|sig)\w*=[^&#?]*"
    r"|[\w.-]+=(?=[^&#?]*[0-9])(?=[^&#?]*[a-z])[a-z0-9]+(?![^&#?])|[\w.-]+=[0-9]{9,}(?![^&#?]))"
    r"|/\(S\(\w+\)\)|[/#](?:[0-9a-f]{16,}|[0-9a-f]{8}-[0-9a-f-]{27})(?![^/?#])",
    re.I,
)
_PICTURE = re.compile(r'<img src="([^"]*)')


def _hash(text: str) -> int:
    return _hash_of_bytes(text.encode())


def _hash_of_bytes(data: bytes) -> int:
    return int.from_bytes(sha256(data).digest()[:8], signed=True) if data else 0


def link_hash(url: str) -> int:
    """Blind to what changes while the page stays: scheme, "www.", a final slash, campaign and session parameters."""
    place = url.partition("://")[2].removeprefix("www.")
    return _hash((_PER_VISIT.sub("", place) if "=" in place else place).rstrip("/"))


def fingerprint_of(guid: str, item: Item, homes: Set[int]) -> Fingerprint:
    """`homes` has the link hashes of the feed and its site, which say nothing about an entry."""
    link = link_hash(item.url)
    # Without hosts, so that the content stays the same when a site moves.
    content = _ORIGIN.sub("", item.html + "".join(f'="{enclosure.url}"' for enclosure in item.enclosures))
    return Fingerprint(
        guid=0 if guid.lower() in _PLACEHOLDERS else _hash(guid),
        link=0 if link in homes and (item.title or content) else link,
        title=_hash(item.title),
        date=item.published or 0,
        content=_hash(content),
        path=path_hash(item.url),
        words=words_hash(item),
    )


def path_hash(url: str) -> int:
    """Blind to the host, and to whatever looks like a session token."""
    path = "/" + url.partition("://")[2].partition("/")[2]
    return _hash(_TOKEN.sub("", path).rstrip("/"))


def words_hash(item: Item) -> int:
    """Of the text without its addresses and mentions of its own site, and of the names of its pictures and files."""
    site = item.url.partition("://")[2].partition("/")[0].removeprefix("www.").encode().lower()
    text = item.text.encode().lower()  # as bytes, which is several times as fast
    if b"://" in text or (site and site in text):
        text = b" ".join(word for word in text.split() if b"://" not in word and not (site and site in word))
    files = [*_PICTURE.findall(item.html), *(enclosure.url for enclosure in item.enclosures)]
    return _hash_of_bytes(text + "".join(_name_of(file.replace("&amp;", "&")) for file in files).encode())


def _name_of(url: str) -> str:
    """A file's name with the parameters that may choose the file."""
    path, mark, query = url.partition("?")
    return _TOKEN.sub("", path.rpartition("/")[2] + mark + query)


def entries_of(hashed: Sequence[tuple[Fingerprint, Item | None]], homes: Set[int]) -> tuple[Entry, ...]:
    """The entries of one fetch, less those with nothing to show."""
    titles: dict[int, set[int]] = {}
    for hashes, _ in hashed:
        titles.setdefault(hashes.link, set()).add(hashes.title)
    shared = {0, *homes, *(link for link, found in titles.items() if len(found) >= TITLES_OF_A_SHARED_LINK)}
    return tuple(
        Entry(hashes, item, hashes.link not in shared)
        for hashes, item in hashed
        if hashes.title or hashes.link or hashes.content
    )
