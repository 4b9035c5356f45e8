"""From feedparser's fields to ours."""

import re
from collections.abc import Iterator

from reader.content.embeds import kind_of_file
from reader.content.entities import decode_entities
from reader.content.formats.drivers import PAGE_TYPES, Document, Fields, Role
from reader.content.formats.items import build_item, whole_number
from reader.content.formats.titles import one_line, title_from_text, without_layout
from reader.content.sanitize import html_from_text, sanitize
from reader.model.fetching import Enclosure, Item
from reader.web.addresses import absolute

_PARAGRAPHS_OR_LINKS = re.compile(r"</(?:p|a|li|div)>", re.I)
_SPECK = r"""<img(?![^<>]*data-)[^<>]*\swidth=["']?[01]\b[^<>]*>"""  # only there to count readers
_NOTHING_TO_SHOW = re.compile(rf"(?:\s|&nbsp;|</?(?:p|div|span|br)\b[^<>]*>|<!--.*?-->|{_SPECK})*+", re.I | re.S)
# Left open in a title that is called HTML, these are being talked about.
_SWALLOWS_THE_REST = re.compile(r"<(?:script|style|title|iframe|video|audio|svg|select|noscript|template)>", re.I)
_OPENING_LENGTH = 40


def about_feed(document: Document) -> tuple[str, str, str, int]:
    """Its title, site, icon and ttl."""
    feed = document.feed
    return _title(feed), _link(feed), absolute(_string(feed, "icon")), whole_number(_string(feed, "ttl")) * 60


def guid_and_item(entry: Fields, document: Document, feed_url: str) -> tuple[str, Item]:
    guid = _string(entry, "id")
    url = _link(entry) or (absolute(guid) if entry.get("guidislink") else "")
    html, base = _body(entry, document.is_atom)
    media = _media(entry)
    item = build_item(
        title=_title(entry) or title_from_text(_string(entry, "media_title")),
        url=url,
        dates=(_string(entry, name) for name in ("published", "updated", "date", "created")),
        authors=_authors(entry) or _inherited_authors(entry, document),
        html=html,
        base=base or url or feed_url,
        categories=[tag.get("label") or tag.get("term") or "" for tag in _records(entry, "tags")],
        enclosures=_enclosures(entry, media, url, feed_url),
        comments=absolute(_string(entry, "comments")) or _replies(entry),
        durations=[_string(entry, "itunes_duration"), *(_string(each, "duration") for each in media)],
    )
    return guid, item


# feedparser files an unknown element under its own name, so any field may hold a string or attributes instead.


def _string(fields: Fields, name: str) -> str:
    value = fields.get(name)
    return value if isinstance(value, str) else ""


def _records(fields: Fields, name: str) -> list[Fields]:
    if (value := fields.get(name)) is None:
        return []
    records = value if isinstance(value, list) else [value]
    return [dict.copy(record) for record in records if isinstance(record, dict)]  # feedparser's own kind is slow


def _title(fields: Fields) -> str:
    title = _string(fields, "title")
    is_markup = any(detail.get("type") in PAGE_TYPES for detail in _records(fields, "title_detail"))
    if is_markup and ("</" in title or not _SWALLOWS_THE_REST.search(title)):
        return without_layout(sanitize(title, "").text)
    return title_from_text(title)


def _links(fields: Fields, relation: str) -> list[Fields]:
    return [link for link in _records(fields, "links") if link.get("rel") == relation and link.get("href")]


def _link(fields: Fields) -> str:
    links = _links(fields, "alternate")
    pages = [link for link in links if link.get("type") in PAGE_TYPES] or links
    return absolute(pages[0]["href"]) if pages else ""


def _replies(entry: Fields) -> str:
    """The page of comments, and not their feed."""
    return next((absolute(link["href"]) for link in _links(entry, "replies") if link.get("type") in PAGE_TYPES), "")


def _authors(fields: Fields) -> list[str]:
    written = (one_line(_string(author, "name") or _string(author, "email")) for author in _records(fields, "authors"))
    return [_without_mail_address(author) for author in written if author]


def _inherited_authors(entry: Fields, document: Document) -> list[str]:
    """In Atom, those of the feed that an entry was copied from, else those of its own."""
    copied = [author for source in _records(entry, "source") for author in _authors(source)]
    return copied or (_authors(document.feed) if document.is_atom else [])


def _without_mail_address(author: str) -> str:
    """RSS writes "address (name)", and some write "name <address>"."""
    name = " ".join(word for word in author.split() if "@" not in word[1:])
    return (name[1:-1] if name.startswith("(") and name.endswith(")") else name) or author


def _body(entry: Fields, is_atom: bool) -> tuple[str, str]:
    """The article as HTML, and its xml:base. Content comes before any summary, however short it is."""
    texts = [text for text in _records(entry, "content") if _is_readable(text)]
    if not texts:
        names = ("summary_detail", "media_description_detail", "subtitle_detail")
        texts = [text for name in names for text in _records(entry, name) if _is_readable(text)]
    if not texts:
        return "", ""
    text, *others = sorted(texts, key=lambda text: (text.get("role", Role.CONTENT), -len(text["value"])))
    if text.get("role") == Role.SUMMARY:
        text = next((other for other in others if _continues(other["value"], text["value"])), text)
    # Only Atom means it when it calls a text plain.
    if is_atom and text["type"] == "text/plain" and not _is_mislabelled_html(text):
        return html_from_text(decode_entities(text["value"])), text.get("base", "")
    return text["value"], text.get("base", "")


def _is_readable(text: Fields) -> bool:
    kind = _string(text, "type")
    is_text = kind.startswith("text/") or kind.endswith("xml") or "/" not in kind
    return is_text and not _NOTHING_TO_SHOW.fullmatch(_string(text, "value"))


def _continues(longer: str, summary: str) -> bool:
    """Whether a summary is only the opening of a podcast's notes."""
    return "<" not in summary and len(longer) > len(summary) and summary.rstrip(".…")[:_OPENING_LENGTH] in longer


def _is_mislabelled_html(text: Fields) -> bool:
    """A text that is called plain in so many words must be markup from end to end."""
    value: str = text["value"]
    is_enclosed = value.startswith("<") and value.endswith(">")
    if text.get("is_labelled"):
        return is_enclosed and bool(_PARAGRAPHS_OR_LINKS.search(value))
    return "</" in value and (
        is_enclosed or any(f"<{end[2:-1]}" in value for end in _PARAGRAPHS_OR_LINKS.findall(value))
    )


def _media(entry: Fields) -> list[Fields]:
    """The media:content elements. Of one thing in several sizes, the one that is also the enclosure, or the best."""
    if "media_content" not in entry:
        return []
    versions: dict[object, list[Fields]] = {}
    for media in _records(entry, "media_content"):
        kind, url = (_string(media, "type") or _string(media, "medium")).partition("/")[0], _string(media, "url")
        kind = kind or kind_of_file(url)
        # Outside a group, the sizes of a picture may still differ only in the query of its address.
        ungrouped = url.partition("?")[0] if "width" in media and kind_of_file(url) == "image" else url
        versions.setdefault((media["group"], kind) if media.get("group") else ungrouped, []).append(media)
    attached = {link["href"] for link in _links(entry, "enclosure")}
    return [max(each, key=lambda one: (one.get("url") in attached, _quality(one))) for each in versions.values()]


def _quality(media: Fields) -> tuple[int, ...]:
    sizes = (whole_number(_string(media, name)) for name in ("width", "height", "bitrate", "filesize"))
    return (*sizes, media.get("isdefault") == "true")


def _enclosures(entry: Fields, media: list[Fields], url: str, feed_url: str) -> Iterator[Enclosure]:
    pictures = [*sorted(_records(entry, "media_thumbnail"), key=_quality, reverse=True), *_records(entry, "image")]
    thumbnail = next((absolute(p.get("url") or p.get("href") or "", feed_url) for p in pictures), "")
    files = _links(entry, "enclosure") + media
    for file in files:
        address = absolute(_string(file, "href") or _string(file, "url"), feed_url)
        kind = _string(file, "type") or _string(file, "medium")
        if kind == "application/x-shockwave-flash":  # how YouTube still names its videos
            address, kind = url or address, "video"
        size = whole_number(_string(file, "length") or _string(file, "filesize"))
        yield Enclosure(address, kind, size, _string(file, "title"), thumbnail)
    if thumbnail and not files:
        yield Enclosure(thumbnail, "image")
