"""Making a clean Item from what any format gives."""

import re
from collections.abc import Iterable, Set
from itertools import chain, islice

from reader.content.dates import read_date
from reader.content.embeds import kind_of_file
from reader.content.fingerprints import fingerprint_of
from reader.content.formats.titles import one_line, title_from_text
from reader.content.lead_picture import lead_picture
from reader.content.sanitize import sanitize
from reader.model.fetching import Enclosure, Fingerprint, Item, pack
from reader.web import limits

_PORTION_CHARACTERS = 4_000_000
_NUMBER = re.compile("[0-9]{1,15}")
_DURATION = re.compile(r"([0-9]{1,6}(?::[0-9]{1,2}){0,2})(?:\.[0-9]+)?")


def whole_number(text: str) -> int:
    return int(text) if _NUMBER.fullmatch(text) else 0


def _seconds(duration: str) -> int:
    """Of a recording, from "3723", "62:03" or "1:02:03"."""
    written = _DURATION.fullmatch(duration)
    return sum(int(part) * 60**place for place, part in enumerate(written[1].split(":")[::-1])) if written else 0


def build_item(
    *,
    title: str,
    url: str,
    dates: Iterable[str],
    authors: Iterable[str],
    html: str,
    base: str,
    categories: Iterable[str],
    enclosures: Iterable[Enclosure],
    comments: str = "",
    durations: Iterable[str] = (),
) -> Item:
    """`dates` and `durations` are in order of preference, and relative addresses in `html` start from `base`."""
    body = sanitize(html, base)
    attached: dict[str, Enclosure] = {}
    for enclosure in islice(chain(enclosures, body.embeds), limits.ATTACHMENTS):
        if enclosure.url and enclosure.url not in attached:
            kind = one_line(enclosure.type).lower() or kind_of_file(enclosure.url)
            attached[enclosure.url] = enclosure._replace(type=kind, title=one_line(enclosure.title))
    return Item(
        title=title,
        url=url,
        published=next(filter(None, map(read_date, dates)), None),
        author=", ".join(_distinct_lines(authors))[: limits.TITLE_LENGTH],
        html=body.html,
        text=body.text,
        categories=_distinct_lines(categories)[: limits.CATEGORIES],
        enclosures=tuple(attached.values()),
        comments=comments,
        duration=next(filter(None, map(_seconds, durations)), 0),
        image=lead_picture(body.html, tuple(attached.values())),
    )


def fingerprint_items(
    items: Iterable[tuple[str, Item]], homes: Set[int]
) -> tuple[list[tuple[Fingerprint, Item | None]], tuple[bytes, ...]]:
    """The hashes of each (GUID, item) with the item. Of a very large feed, the items are returned packed instead."""
    portion: list[tuple[Fingerprint, Item | None]] = []
    of_packed: list[tuple[Fingerprint, Item | None]] = []
    packed, size = [], 0
    for guid, item in items:
        portion.append((fingerprint_of(guid, item, homes), item))
        size += len(item.html) + len(item.text)
        if size > _PORTION_CHARACTERS:
            packed.append(pack(portion))
            of_packed += [(hashes, None) for hashes, _ in portion]
            portion, size = [], 0
    if not packed:
        return portion, ()
    return of_packed + [(hashes, None) for hashes, _ in portion], (*packed, pack(portion))


def _distinct_lines(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(title_from_text, texts))))
