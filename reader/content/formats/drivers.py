"""feedparser, spared the work whose results we do not use.

`feedparser.parse` would decode the document again, join URIs for every tag, parse every date, and transcode and copy
every body. These subclasses reach into its handlers, which is why its version is pinned closely.
"""

import contextlib
import re
from typing import Any, NamedTuple
from xml.parsers import expat

from feedparser.api import LooseFeedParser, StrictFeedParser

from reader.content.formats import errors
from reader.web import limits
from reader.web.addresses import absolute

Fields = dict[str, Any]

# What feedparser raises when elements stand where it does not expect them.
_STUMBLES = (LookupError, TypeError, ValueError, AttributeError, AssertionError, OverflowError)
_LONG_TEXT = 200
_STAND_IN = "\0"  # no XML text contains it
# What feedparser corrects in a text: Windows punctuation read as Latin-1, and UTF-8 read as Latin-1.
_MISREAD = re.compile("[\x80-\xbf](?:(?<=[\x80-\x9f])|(?<=[\xc2-\xf4].))")


class Document(NamedTuple):
    feed: Fields
    entries: list[Fields]
    is_atom: bool


class _Text(dict[str, Any]):
    """The type, base and value of one text. feedparser copies each deeply, though it is flat."""

    def __deepcopy__(self, _: object) -> Fields:
        return dict(self)

    def __delitem__(self, key: str) -> None:
        self.pop(key, None)  # feedparser deletes two absent keys for every element, and exceptions are slow


class _Handlers:
    """Where we read a feed differently from feedparser."""

    resolve_relative_uris = sanitize_html = False  # both are the sanitiser's job
    can_be_relative_uri = frozenset({"link", "href", "icon", "logo"})  # a GUID is a name, not an address
    url: str
    xml_base: str

    def resolve_uri(self, uri: str) -> str:
        return absolute(uri, self.xml_base or self.url)

    @staticmethod
    def looks_like_html(_: str) -> bool:
        return False

    def push_content(self: Any, tag: str, attributes: Fields, default_type: str, expecting_text: int) -> None:
        self.incontent += 1
        self.contentparams = _Text(type=self.map_content_type(attributes.get("type", default_type)), base=self.xml_base)
        self.contentparams["base64"] = tag == "content" and self._is_base64(attributes, self.contentparams)
        self.push(tag, expecting_text)

    # Dates stay as they are written.

    def _end_published(self: Any) -> None:
        self.pop("published")

    def _end_updated(self: Any) -> None:
        self.pop("updated")

    _end_issued = _end_pubdate = _end_published
    _end_modified = _end_lastbuilddate = _end_updated

    # So do authors: feedparser's search for their mail addresses cuts long domains in two.

    def _end_author(self: Any) -> None:
        written, self.inauthor = self.pop("author"), False
        if written:
            self._get_context()["authors"][-1].setdefault("name", written)

    def _sync_author_detail(self, key: str = "") -> None:
        pass

    # A picture's title and caption must not take the place of the article's own.

    def _start_media_title(self: Any, _: Fields) -> None:
        self.push("media_title", True)

    def _end_media_title(self: Any) -> None:
        self.pop("media_title")

    def _start_media_description(self: Any, attributes: Fields) -> None:
        self.push_content("media_description", attributes, "text/plain", True)

    def _end_media_description(self: Any) -> None:
        self.pop_content("media_description")


class _Loose(_Handlers, LooseFeedParser):  # type: ignore[misc]
    def __init__(self, url: str) -> None:
        super().__init__("", None, "utf-8", {})
        self.url, self.xml_base = url, ""

    def unknown_starttag(self, tag: str, attributes: list[tuple[str, str]]) -> None:
        if self.depth > limits.XML_DEPTH:
            raise errors.too_deep()
        if base := dict(attributes).get("xml:base"):
            self.xml_base = self.resolve_uri(base)
        super().unknown_starttag(tag, attributes)


class _Strict(_Handlers, StrictFeedParser):  # type: ignore[misc]
    """Takes expat's events directly. Prefixes are resolved by feedparser, which forgives undeclared ones."""

    def __init__(self, url: str) -> None:
        super().__init__("", None, "utf-8")
        self.url, self.xml_base = url, ""
        self._open: list[tuple[str, str]] = []  # each element's name, and the base outside it

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > limits.XML_DEPTH:
            raise errors.too_deep()
        if len(self.entries) > limits.ENTRIES:
            raise errors.too_many_entries()
        tag, outer_base = tag.lower(), self.xml_base
        if attributes:
            if "xml:base" in attributes:
                self.xml_base = self.resolve_uri(attributes.pop("xml:base")) or outer_base
            if (
                self._open
                and ":" not in tag
                and (prefix := self._matchnamespaces.get(attributes.get("xmlns", "").lower()))
            ):
                tag = tag if self.incontent else f"{prefix.lower()}:{tag}"
        self._open.append((tag, outer_base))
        self.unknown_starttag(tag, attributes.items())

    def end(self, _: str) -> None:
        tag, outer_base = self._open.pop()
        self.unknown_endtag(tag)
        self.xml_base = outer_base

    def pop_content(self, tag: str) -> str | None:
        """Keep a long body from feedparser's character-by-character corrections when it needs none."""
        name, _, pieces = self.elementstack[-1] if self.elementstack else ("", False, [""])
        text = pieces[0] if len(pieces) == 1 and name == tag and self.inentry and not self.insource else ""
        if len(text) < _LONG_TEXT or text.isascii() or self.contentparams.get("base64") or _MISREAD.search(text):
            value: str | None = super().pop_content(tag)
            return value
        pieces[0], text = _STAND_IN, text.strip()
        super().pop_content(tag)
        entry = self.entries[-1]
        for fields in (entry, *dict.get(entry, "content", ()), *(v for v in entry.values() if isinstance(v, dict))):
            dict.update(fields, {key: text for key, value in fields.items() if value == _STAND_IN})
        return text


def read_well_formed(document: bytes, url: str) -> Document | None:
    handlers = _Strict(url)
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text, parser.buffer_size = True, 2**18
    parser.StartElementHandler = handlers.start
    parser.EndElementHandler = handlers.end
    parser.CharacterDataHandler = handlers.handle_data
    try:
        parser.Parse(document, True)
    except (expat.ExpatError, *_STUMBLES):
        return None
    return _result(handlers)


def read_ill_formed(document: bytes, url: str) -> Document:
    handlers = _Loose(url)
    with contextlib.suppress(*_STUMBLES):
        handlers.feed(document.decode())
    return _result(handlers)


def _result(handlers: _Strict | _Loose) -> Document:
    # Plain dicts are faster than feedparser's, and have no aliases.
    entries = [dict(entry.items()) for entry in handlers.entries]
    return Document(dict(handlers.feeddata.items()), entries, handlers.version.startswith("atom"))
