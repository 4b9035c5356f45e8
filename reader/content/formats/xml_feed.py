"""RSS and Atom: parse only the items not seen before, and mend a document only as far as it needs."""

from collections.abc import Iterator, Sequence
from itertools import chain

from reader.content.fingerprints import entries_of, link_hash
from reader.content.formats import errors, xml_fields
from reader.content.formats.drivers import Document, Fields, read_ill_formed, read_well_formed
from reader.content.formats.items import fingerprint_items
from reader.content.formats.layout import Layout, lay_out
from reader.content.formats.markup import escape_loose_html, mend_characters
from reader.content.formats.memo import Memo, keys_of
from reader.model.fetching import ParsedFeed
from reader.web import limits


def read(document: bytes, url: str, stored_memo: bytes) -> ParsedFeed:
    layout = lay_out(document)
    if not layout.is_whole:
        raise errors.cut_off(_read(layout, url, b""))
    return _read(layout, url, stored_memo)


def _read(layout: Layout, url: str, stored_memo: bytes) -> ParsedFeed:
    memo = Memo.from_bytes(stored_memo)
    keys = keys_of(layout.items, url.encode() + layout.opening)
    unseen = [item for item, key in zip(layout.items, keys, strict=True) if key not in memo.fingerprints]
    frame = _parse_anyhow(layout.frame, url)
    if layout.is_whole and not (keys or frame.entries or frame.is_atom or b"channel" in layout.frame):
        raise errors.not_a_feed()
    title, site_url, icon_url, ttl = xml_fields.about_feed(frame)
    home = link_hash(site_url)
    homes = {home, link_hash(url)}

    entries = chain(_parse_items(layout, unseen, url), frame.entries)
    hashed, packed = fingerprint_items((xml_fields.guid_and_item(fields, frame, url) for fields in entries), homes)
    # Items in a spelling that the layout does not know, such as <atom:entry>, cannot be matched with their bytes.
    aligned = len(hashed) == len(unseen) and not frame.entries
    if len(unseen) < len(keys) and (home != memo.home or not aligned):
        return _read(layout, url, b"")
    new_memo = b""
    if aligned:
        fresh = iter(hashed)
        hashed = [(memo.fingerprints[key], None) if key in memo.fingerprints else next(fresh) for key in keys]
        new_memo = Memo(home, {key: hashes for key, (hashes, _) in zip(keys, hashed, strict=True)}).to_bytes()
    return ParsedFeed(title, site_url, icon_url, entries_of(hashed, homes), ttl, new_memo, packed)


def _parse_items(layout: Layout, items: Sequence[memoryview], url: str) -> Iterator[Fields]:
    for batch in _batches(items):
        if parsed := _parse_mended(layout.with_only(batch), url):
            yield from parsed.entries
        else:  # one by one, so that a broken item cannot swallow or alter its neighbours
            for item in batch:
                yield from _parse_anyhow(layout.with_only([item]), url).entries


def _batches(items: Sequence[memoryview]) -> Iterator[Sequence[memoryview]]:
    """About a megabyte at a time, since parsing takes many times the memory of what is parsed."""
    start = size = 0
    for end, item in enumerate(items, 1):
        size += len(item)
        if size > limits.MEGABYTE or end == len(items):
            yield items[start:end]
            start, size = end, 0


def _parse_mended(document: bytes, url: str) -> Document | None:
    return read_well_formed(document, url) or read_well_formed(mend_characters(document), url)


def _parse_anyhow(document: bytes, url: str) -> Document:
    if parsed := _parse_mended(document, url):
        return parsed
    document = escape_loose_html(mend_characters(document))
    return read_well_formed(document, url) or read_ill_formed(document, url)
