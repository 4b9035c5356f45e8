"""feedparser, spared the work whose results we do not use.

`feedparser.parse` would decode the document again, join URIs for every tag, parse every date, and transcode and copy
every body. These subclasses reach into its handlers, which is why its version is pinned closely.
"""

import contextlib
import re
from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple
from xml.parsers import expat

from feedparser.api import LooseFeedParser, StrictFeedParser

from reader.content.formats import errors
from reader.web import limits
from reader.web.addresses import absolute

Fields = dict[str, Any]

PAGE_TYPES = ("text/html", "application/xhtml+xml")

# What feedparser raises when elements stand where it does not expect them.
_HANDLER_ERRORS = (LookupError, TypeError, ValueError, AttributeError, AssertionError, OverflowError)
_LOGO_ELEMENTS = frozenset({"title", "link", "description", "url", "href", "width", "height", "name"})
_PLAIN_FIELDS = frozenset({"title", "id", "content", "published", "updated", "author"})
_VOID = frozenset({"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"})
# What feedparser corrects in a text: Windows punctuation read as Latin-1, and UTF-8 read as Latin-1.
_MISREAD = re.compile("[\x80-\xbf](?:(?<=[\x80-\x9f])|(?<=[\xc2-\xf4].))")


def _is_misread(text: str) -> bool:
    """In UTF-8, all that the pattern begins with share their first byte, which is found far sooner."""
    return not text.isascii() and b"\xc2" in text.encode() and bool(_MISREAD.search(text))


class Role(IntEnum):
    """What a text among an entry's "content" was written as, the best body first."""

    CONTENT = 0
    SUMMARY = 1
    PODCAST_SUMMARY = 2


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


class _Entry(dict[str, Any]):
    """An entry's fields, without the aliases that make feedparser's own dictionary slow."""

    def __init__(self) -> None:
        self.depths: dict[str, int] = {}  # of the element that gave each field, since the outermost wins

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)


class _Element(NamedTuple):
    """feedparser's name for a tag, and its handlers."""

    name: str
    start: Callable[[Fields], None] | None
    end: Callable[[], None] | None


class _Handlers:
    """Where we read a feed differently from feedparser."""

    resolve_relative_uris = sanitize_html = False  # both are the sanitiser's job
    can_be_relative_uri = frozenset({"link", "href", "icon", "logo", "comments"})  # a GUID is only a name
    url: str
    xml_base: str
    media_group = 0  # the number of the open one

    def resolve_uri(self, uri: str) -> str:
        return absolute(uri, self.xml_base or self.url)

    @staticmethod
    def looks_like_html(_: str) -> bool:
        return False

    def push_content(self: Any, tag: str, attributes: Fields, default_type: str, expecting_text: int) -> None:
        self.incontent += 1
        self.contentparams = _Text(type=self.map_content_type(attributes.get("type", default_type)), base=self.xml_base)
        self.contentparams["base64"] = tag == "content" and self._is_base64(attributes, self.contentparams)
        self.contentparams["is_labelled"] = "type" in attributes
        self.push(tag, expecting_text)

    def _start_item(self: Any, attributes: Fields) -> None:
        if len(self.entries) >= limits.ENTRIES:
            raise errors.too_many_entries()
        super()._start_item(attributes)  # type: ignore[misc]
        self.entries[-1], begun = _Entry(), self.entries[-1]
        self.entries[-1].update(begun)
        self.property_depth_map[self.entries[-1]] = self.entries[-1].depths

    _start_entry = _start_item

    # feedparser takes an entry's second summary for its content. Here every text is kept, with its role.

    def _begin_text(self: Any, attributes: Fields, default_type: str, role: Role) -> None:
        self.push_content("content" if self.inentry and not self.insource else "info", attributes, default_type, True)
        self.contentparams["role"] = role

    def _finish_text(self: Any) -> None:
        self.pop_content("content" if self.inentry and not self.insource else "info")

    def _start_description(self, attributes: Fields) -> None:
        self._begin_text(attributes, "text/html", Role.SUMMARY)

    def _start_summary(self, attributes: Fields) -> None:
        self._begin_text(attributes, "text/plain", Role.SUMMARY)

    def _start_itunes_summary(self, attributes: Fields) -> None:
        self._begin_text(attributes, "text/plain", Role.PODCAST_SUMMARY)

    _end_description = _end_summary = _end_itunes_summary = _finish_text

    # feedparser lets `uri` and `url`, where publishers put other names for a post, replace a link's text.

    def _start_link(self: Any, attributes: Fields) -> None:
        if not (self.inentry and self.inimage):
            self._get_context().setdefault("links", []).append({"rel": "alternate", "type": "text/html", **attributes})
            self.push("link", False)

    def _end_link(self: Any) -> None:
        if (text := self.pop("link")) is not None:
            link = self._get_context()["links"][-1]
            written = filter(None, (link.get("href"), text.replace("&amp;", "&"), link.get("url"), link.get("uri")))
            link["href"] = next(filter(None, map(self.resolve_uri, written)), "")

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

    # The members of a group are one thing in several sizes.

    def _start_media_group(self: Any, _: Fields) -> None:
        self.media_group = len(self._get_context().get("media_content", ())) + 1

    def _end_media_group(self) -> None:
        self.media_group = 0

    def _start_media_content(self: Any, attributes: Fields) -> None:
        self._get_context().setdefault("media_content", []).append(attributes | {"group": self.media_group})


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
        self._open: list[tuple[_Element, str]] = []  # each with the base outside it
        self._inline: list[str] = []  # the open elements within a text
        self._elements: dict[str, _Element] = {}  # by tag

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.depth + len(self._inline) > limits.XML_DEPTH:
            raise errors.too_deep()
        if self.incontent:
            self._copy_inline(tag.rpartition(":")[2], attributes)
            return
        self.depth += 1
        outer_base = self.xml_base
        if attributes:
            attributes = dict(map(self._normalize_attributes, attributes.items()))
            tag = self._apply_declarations(tag, attributes)
        element = self._elements.get(tag) or self._element(tag)
        self._open.append((element, outer_base))
        if element.name not in _LOGO_ELEMENTS:
            self.inimage = self.intextinput = 0
        if element.start:
            element.start(attributes)
        elif attributes:
            self._get_context()[element.name] = attributes
        else:
            self.elementstack.append([element.name, True, []])

    def end(self, _: str) -> None:
        if self._inline:
            if (tag := self._inline.pop()).lower() not in _VOID:
                self.handle_data(f"</{tag}>", escape=False)
            return
        element, outer_base = self._open.pop()
        if element.end:
            element.end()
        else:
            self.pop(element.name)
        self.xml_base = outer_base
        self.depth -= 1

    def forget_elements(self) -> None:
        """Their bound handlers would keep all that was read until the next garbage collection."""
        self._elements.clear()
        self._open.clear()

    def _element(self, tag: str) -> _Element:
        prefix, _, name = tag.lower().rpartition(":")
        name = f"{known}_{name}" if (known := self.namespacemap.get(prefix, prefix)) else name
        self._elements[tag] = _Element(name, getattr(self, f"_start_{name}", None), getattr(self, f"_end_{name}", None))
        return self._elements[tag]

    def _apply_declarations(self, tag: str, attributes: dict[str, str]) -> str:
        """Take xml:base and namespaces out of the attributes. Returns the tag, prefixed if its namespace is known."""
        if "xml:base" in attributes:
            self.xml_base = self.resolve_uri(attributes.pop("xml:base")) or self.xml_base
        prefix = self._matchnamespaces.get(attributes.get("xmlns", "").lower())
        for name in [name for name in attributes if name.startswith("xmlns")]:
            self.track_namespace(name[6:] or None, attributes.pop(name))
            self._elements.clear()
        return f"{prefix}:{tag}" if prefix and self._open and ":" not in tag else tag

    def _copy_inline(self, tag: str, attributes: dict[str, str]) -> None:
        """Copy an element within a text. feedparser would take <summary> or <title> for the entry's own."""
        if base := attributes.get("xml:base"):
            self.contentparams["base"] = self.resolve_uri(base)
        if tag != "div":  # some wrap escaped HTML in one
            self.contentparams["type"] = "application/xhtml+xml"
        self._inline.append(tag)
        self.handle_data(f"<{tag}{self.strattrs(attributes.items())}{'/' * (tag.lower() in _VOID)}>", escape=False)

    def pop(self, element: str, strip_whitespace: bool = True) -> str | None:
        """Store the usual text of an entry without feedparser's character-by-character corrections."""
        if not self.elementstack or self.elementstack[-1][0] != element:
            return None
        _, is_stored, pieces = self.elementstack[-1]
        text: str = pieces[0].strip() if len(pieces) == 1 else ""
        is_usual = text and self.inentry and not self.insource and not self.contentparams.get("base64")
        if not is_usual or (is_stored and element not in _PLAIN_FIELDS) or _is_misread(text):
            corrected: str | None = super().pop(element, strip_whitespace)
            return corrected
        self.elementstack.pop()
        entry = self.entries[-1]
        is_stored = is_stored and not (element == "title" and 0 <= self.title_depth <= self.depth)  # the first wins
        if is_stored and element == "content":
            entry.setdefault("content", []).append({**self.contentparams, "value": text})
        elif is_stored and self.depth <= entry.depths.get(element, self.depth):
            entry[element], entry.depths[element] = text, self.depth
            if self.incontent:
                entry[f"{element}_detail"] = {**self.contentparams, "value": text}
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
    except (expat.ExpatError, *_HANDLER_ERRORS):
        return None
    finally:
        handlers.forget_elements()
    return _result(handlers)


def read_ill_formed(document: bytes, url: str) -> Document:
    handlers = _Loose(url)
    with contextlib.suppress(*_HANDLER_ERRORS):
        handlers.feed(document.decode(errors="replace"))
    return _result(handlers)


def _result(handlers: _Strict | _Loose) -> Document:
    return Document(dict.copy(handlers.feeddata), handlers.entries, handlers.version.startswith("atom"))
