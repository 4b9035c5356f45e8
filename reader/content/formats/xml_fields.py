"""From feedparser's fields to ours."""

from collections.abc import Iterator

from reader.content.entities import decode_entities
from reader.content.formats.drivers import Document, Fields
from reader.content.formats.items import build_item, one_line, title_from_text, whole_number
from reader.content.sanitize import html_from_text, sanitize
from reader.model.fetching import Enclosure, Item
from reader.web.addresses import absolute

_PAGE_TYPES = ("text/html", "application/xhtml+xml")


def about_feed(document: Document) -> tuple[str, str, str, int]:
    """Its title, site, icon and ttl."""
    feed = document.feed
    return _title(feed), _link(feed), absolute(_string(feed, "icon")), whole_number(_string(feed, "ttl")) * 60


def guid_and_item(entry: Fields, document: Document, feed_url: str) -> tuple[str, Item]:
    guid = _string(entry, "id")
    url = _link(entry) or (absolute(guid) if entry.get("guidislink") else "")
    html, base = _body(entry, document.is_atom)
    item = build_item(
        title=_title(entry) or title_from_text(_string(entry, "media_title")),
        url=url,
        dates=(_string(entry, "published"), _string(entry, "updated"), _string(entry, "created")),
        authors=_authors(entry) or (_authors(document.feed) if document.is_atom else []),
        html=html,
        base=base or url or feed_url,
        categories=[tag.get("label") or tag.get("term") or "" for tag in _records(entry, "tags")],
        enclosures=_enclosures(entry, url, feed_url),
    )
    return guid, item


# feedparser files an unknown element under its own name, so any field may hold a string or attributes instead.


def _string(fields: Fields, name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""


def _records(fields: Fields, name: str) -> list[Fields]:
    value = fields.get(name)
    return [
        dict(record.items()) for record in (value if isinstance(value, list) else [value]) if isinstance(record, dict)
    ]


def _title(fields: Fields) -> str:
    title = _string(fields, "title")
    if any(detail.get("type") in _PAGE_TYPES for detail in _records(fields, "title_detail")):
        return one_line(sanitize(title, "").text)
    return title_from_text(title)


def _link(fields: Fields) -> str:
    links = [link for link in _records(fields, "links") if link.get("rel") == "alternate" and link.get("href")]
    pages = [link for link in links if link.get("type") in _PAGE_TYPES] or links
    return absolute(pages[0]["href"]) if pages else ""


def _authors(fields: Fields) -> list[str]:
    written = (one_line(_string(author, "name") or _string(author, "email")) for author in _records(fields, "authors"))
    return [_without_mail_address(author) for author in written if author]


def _without_mail_address(author: str) -> str:
    """RSS writes "address (name)", and some write "name <address>"."""
    name = " ".join(word for word in author.split() if "@" not in word[1:])
    return (name[1:-1] if name.startswith("(") and name.endswith(")") else name) or author


def _body(entry: Fields, is_atom: bool) -> tuple[str, str]:
    """The fullest text as HTML, and its xml:base."""
    for names in (("content", "summary_detail"), ("media_description_detail", "subtitle_detail")):
        texts = [text for name in names for text in _records(entry, name) if _is_readable(text)]
        if texts:
            text = max(texts, key=lambda text: len(text["value"]))
            # Only Atom means it when it calls a text plain.
            is_plain = is_atom and text["type"] == "text/plain" and "</" not in text["value"]
            return html_from_text(decode_entities(text["value"])) if is_plain else text["value"], text.get("base", "")
    return "", ""


def _is_readable(text: Fields) -> bool:
    kind = _string(text, "type")
    return bool(_string(text, "value")) and (kind.startswith("text/") or kind.endswith("xml") or "/" not in kind)


def _enclosures(entry: Fields, url: str, feed_url: str) -> Iterator[Enclosure]:
    pictures = [*_records(entry, "media_thumbnail"), *_records(entry, "image")]
    thumbnail = next((absolute(p.get("url") or p.get("href") or "", feed_url) for p in pictures), "")
    attached = [link for link in _records(entry, "links") if link.get("rel") == "enclosure"]
    for media in attached + _records(entry, "media_content"):
        address = absolute(_string(media, "href") or _string(media, "url"), feed_url)
        kind = _string(media, "type") or _string(media, "medium")
        if kind == "application/x-shockwave-flash":  # how YouTube still names its videos
            address, kind = url or address, "video"
        size = whole_number(_string(media, "length") or _string(media, "filesize"))
        yield Enclosure(address, kind, size, _string(media, "title"), thumbnail)
    if thumbnail and not attached and "media_content" not in entry:
        yield Enclosure(thumbnail, "image")
