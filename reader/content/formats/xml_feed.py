"""RSS and Atom: parse only the items not seen before, and mend a document only as far as it needs."""

from reader.content.fingerprints import entries_of, link_mark, marks_of
from reader.content.formats import errors, xml_fields
from reader.content.formats.drivers import Document, read_ill_formed, read_well_formed
from reader.content.formats.layout import Layout, lay_out
from reader.content.formats.markup import escape_loose_html, mend_characters
from reader.content.formats.memo import Memo, keys_of
from reader.model.fetching import Fingerprint, Item, ParsedFeed


def read(document: bytes, url: str, stored_memo: bytes) -> ParsedFeed:
    layout = lay_out(document)
    if not layout.is_whole:
        raise errors.cut_off(_read(layout, url, b""))
    return _read(layout, url, stored_memo)


def _read(layout: Layout, url: str, stored_memo: bytes) -> ParsedFeed:
    memo = Memo.from_bytes(stored_memo)
    keys = keys_of(layout.items, url.encode() + layout.opening)
    unseen = [key not in memo.marks for key in keys]
    parsed = _parse(layout, unseen, url)
    if layout.is_whole and not (keys or parsed.entries or parsed.is_atom or b"channel" in layout.gaps[0]):
        raise errors.not_a_feed()
    title, site_url, icon_url, ttl = xml_fields.about_feed(parsed)
    home = link_mark(site_url)
    # Items in a spelling that the layout does not know, such as <atom:entry>, cannot be matched with their bytes.
    aligned = len(parsed.entries) == sum(unseen)
    if not all(unseen) and (home != memo.home or not aligned):
        return _read(layout, url, b"")

    homes = {home, link_mark(url)}
    marked: list[tuple[Fingerprint, Item | None]] = []
    for fields in parsed.entries:
        guid, item = xml_fields.guid_and_item(fields, parsed, url)
        marked.append((marks_of(guid, item, homes), item))
    new_memo = b""
    if aligned:
        fresh = iter(marked)
        marked = [(memo.marks[key], None) if key in memo.marks else next(fresh) for key in keys]
        new_memo = Memo(home, {key: marks for key, (marks, _) in zip(keys, marked, strict=True)}).to_bytes()
    return ParsedFeed(title, site_url, icon_url, entries_of(marked, homes), ttl, new_memo)


def _parse(layout: Layout, wanted: list[bool], url: str) -> Document:
    if whole := _parse_mended(layout.with_items(wanted), url):
        return whole
    # Piece by piece, so that one broken item cannot swallow or alter its neighbours.
    frame = _parse_anyhow(layout.with_items([False] * len(wanted)), url)
    pieces = [layout.with_only(item) for item, keep in zip(layout.items, wanted, strict=True) if keep]
    return frame._replace(entries=[e for piece in pieces for e in _parse_anyhow(piece, url).entries] + frame.entries)


def _parse_mended(document: bytes, url: str) -> Document | None:
    return read_well_formed(document, url) or read_well_formed(mend_characters(document), url)


def _parse_anyhow(document: bytes, url: str) -> Document:
    if parsed := _parse_mended(document, url):
        return parsed
    document = escape_loose_html(mend_characters(document))
    return read_well_formed(document, url) or read_ill_formed(document, url)
