"""JSON Feed 1.0 and 1.1."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from reader.content.fingerprints import entries_of, link_hash
from reader.content.formats import errors
from reader.content.formats.items import build_item, fingerprint_items, whole_number
from reader.content.formats.memo import Memo
from reader.content.formats.titles import title_from_text
from reader.content.sanitize import html_from_text
from reader.model.fetching import Enclosure, Item, ParsedFeed
from reader.web import limits
from reader.web.addresses import absolute

Record = dict[str, Any]

_NEXT_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.)*+")*+([\[\]{}])', re.S)  # outside strings
_ITEMS_BEGIN = re.compile(rb'"items"\s*:\s*\[\Z')
_NOT_TEXT = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")


def read(document: bytes, url: str) -> ParsedFeed:
    frame, entries, is_whole = _split(document)
    parsed = _read(_loaded(frame), map(_loaded, entries), url)
    if not is_whole:
        raise errors.cut_off(parsed)
    return parsed


def _split(document: bytes) -> tuple[bytes, list[memoryview], bool]:
    """The feed without its items, each item, and whether their list ends. Loading all at once takes much memory."""
    view = memoryview(document)
    entries: list[memoryview] = []
    depth = position = start = list_start = 0
    while bracket := _NEXT_BRACKET.match(document, position):
        before, position = position, bracket.end()
        depth += 1 if bracket[1] in b"[{" else -1
        if depth > limits.XML_DEPTH:
            raise errors.too_deep()
        if not list_start:
            if depth == 2 and _ITEMS_BEGIN.search(document, before, position):
                list_start = position
        elif depth == 1:
            return document[:list_start] + document[position - 1 :], entries, True
        elif depth == 3 and bracket[1] == b"{":
            start = position - 1
        elif depth == 2 and bracket[1] == b"}":
            entries.append(view[start:position])
            if len(entries) > limits.ENTRIES:
                raise errors.too_many_entries()
    return (document[:list_start] + b"]}", entries, False) if list_start else (document, [], True)


def _loaded(written: bytes | memoryview) -> Record:
    try:
        # Numbers stay as written: an id may be one.
        record: Record = json.loads(str(written, errors="replace"), strict=False, parse_int=str, parse_float=str)
    except RecursionError:
        raise errors.too_deep() from None
    except ValueError:
        raise errors.cut_off() from None
    return record


def _read(feed: Record, entries: Iterable[Record], url: str) -> ParsedFeed:
    if feed.get("items") != [] or not ("jsonfeed" in _string(feed, "version") or "title" in feed):
        raise errors.not_a_feed()
    site_url = absolute(_string(feed, "home_page_url"), url)
    homes = {link_hash(site_url), link_hash(url)}
    items = ((_string(entry, "id"), _item(entry, feed, url)) for entry in entries)
    hashed, packed = fingerprint_items(items, homes)
    return ParsedFeed(
        title=title_from_text(_string(feed, "title")),
        site_url=site_url,
        icon_url=absolute(_string(feed, "favicon", "icon"), url),
        entries=entries_of(hashed, homes),
        memo=Memo(0, {number.to_bytes(4): hashes for number, (hashes, _) in enumerate(hashed)}).to_bytes(),
        packed=packed,
    )


def _text(value: object) -> str:
    return _NOT_TEXT.sub("", value).strip() if isinstance(value, str) else ""


def _string(record: Record, *names: str) -> str:
    """The first of these fields that has a text."""
    return next(filter(None, (_text(record.get(name)) for name in names)), "")


def _list(record: Record, name: str) -> list[Any]:
    value = record.get(name)
    return value if isinstance(value, list) else [value]


def _records(record: Record, name: str) -> list[Record]:
    return [member for member in _list(record, name) if isinstance(member, dict)]


def _authors(record: Record) -> list[str]:
    return [_string(author, "name") for author in _records(record, "authors") or _records(record, "author")]


def _item(entry: Record, feed: Record, feed_url: str) -> Item:
    url = absolute(_string(entry, "url", "external_url"), feed_url) or absolute(_string(entry, "id"))
    return build_item(
        title=title_from_text(_string(entry, "title")),
        url=url,
        dates=(_string(entry, "date_published"), _string(entry, "date_modified")),
        authors=_authors(entry) or _authors(feed),
        html=_string(entry, "content_html") or html_from_text(_string(entry, "content_text", "summary")),
        base=url or feed_url,
        categories=map(_text, _list(entry, "tags")),
        enclosures=_enclosures(entry, feed_url),
        durations=[_string(attachment, "duration_in_seconds") for attachment in _records(entry, "attachments")],
    )


def _enclosures(entry: Record, feed_url: str) -> Iterator[Enclosure]:
    picture = absolute(_string(entry, "image", "banner_image"), feed_url)
    attachments = _records(entry, "attachments")
    for attachment in attachments:
        address, size = (
            absolute(_string(attachment, "url"), feed_url),
            whole_number(_string(attachment, "size_in_bytes")),
        )
        yield Enclosure(address, _string(attachment, "mime_type"), size, _string(attachment, "title"), picture)
    if picture and not attachments:
        yield Enclosure(picture, "image")
