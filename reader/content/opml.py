"""Subscription lists in OPML. Real exports are often not well-formed, so their tags are read one by one."""

import html
import re
from collections.abc import Iterator

from reader.content.entities import decode_entities
from reader.messages import Message, WinnowError
from reader.model.subscriptions import Outline, Subscription
from reader.web import limits
from reader.web.addresses import absolute, normalize_address, split_credentials
from reader.web.credentials import without_logins

FolderPath = tuple[str, ...]

_TAG_START = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)(?:\w{1,20}:)?(outline|opml|body)(?=[\s/>])", re.I | re.S)
# A value ends at a quote that another attribute or the end of the tag follows, so it may hold stray quotes.
_ATTRIBUTE = re.compile(
    r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+"""
    r"""(?:(["'])(.*?)(?:\2(?=\s*+(?:[\w:.-]++\s*+=\s*+["']|\w++=\w|/?\Z))|\Z)|(\S+))""",
    re.S,
)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_opml(data: bytes) -> Outline:
    """Read a list of subscriptions: whatever has an xmlUrl is a feed, and the rest are folders."""
    subscriptions: list[Subscription] = []
    folders: dict[FolderPath, None] = {}
    skipped: list[Message] = []
    paths: list[FolderPath] = [()]  # for each open outline, where its children go
    text = _decoded(data)
    for written in _outline_tags(text):
        if written is None:
            paths = paths[:-1] or paths
            continue
        attributes, path, is_empty = _attributes(written), paths[-1], written.endswith("/")
        name = _name(attributes)
        if address := attributes.get("xmlurl"):
            try:
                url, site_url = normalize_address(address), _public(absolute(attributes.get("htmlurl", "")))
                places = [path] if path else _categories(attributes.get("category", ""))
                subscriptions += [Subscription(url, name, site_url, place) for place in places]
            except WinnowError as error:
                skipped.append(Message("“{name}” was skipped: {cause}", name=name, cause=error.message))
        elif "xmlurl" in written.lower() and "xmlurl" not in attributes:
            skipped.append(Message("“{name}” was skipped: its address cannot be read.", name=name[:40]))
        elif is_empty and attributes.keys() & {"xmlurl", "htmlurl", "url"}:
            skipped.append(Message("“{name}” was skipped: it has no feed address.", name=name))
        elif name:
            path = (*path, name)
            folders[path] = None
        if not is_empty:
            paths.append(path)
        if len(path) > limits.FOLDER_DEPTH:
            raise _too_deep()
        if len(paths) > limits.XML_DEPTH:
            del paths[-2]  # feeds that were never closed
    if not subscriptions:
        raise WinnowError(_why_empty(text, skipped))
    if not re.search(r"</(?:\w+:)?(?:opml|body)", text, re.I):
        skipped.append(Message("The file is cut off, so feeds may be missing from its end."))
    return Outline(tuple(subscriptions), tuple(folders), tuple(skipped))


def _name(attributes: dict[str, str]) -> str:
    name = " ".join((attributes.get("text") or attributes.get("title", "")).split())[: limits.TITLE_LENGTH]
    is_address = "//" in name or name in (attributes.get("xmlurl"), attributes.get("htmlurl"))
    return without_logins(name) if is_address else name


def _public(url: str) -> str:
    return split_credentials(url)[0]


def _categories(written: str) -> list[FolderPath]:
    """The folders of a feed in a flat file, which OPML 2.0 writes as `/News/Local,/Favourites`."""
    names = (category.split("/") for category in written.split(",", limits.CATEGORIES)[: limits.CATEGORIES])
    paths = [tuple(" ".join(name.split())[: limits.TITLE_LENGTH] for name in path if name.strip()) for path in names]
    if any(len(path) > limits.FOLDER_DEPTH for path in paths):
        raise _too_deep()
    return [path for path in paths if path] or [()]


def _too_deep() -> WinnowError:
    return WinnowError(Message("The file has folders more than {depth} deep.", depth=limits.FOLDER_DEPTH))


def _decoded(data: bytes) -> str:
    from reader.content.formats.markup import to_utf8

    if len(data) > limits.OPML_BYTES:
        size = limits.OPML_BYTES // limits.MEGABYTE
        raise WinnowError(Message("The file is larger than the limit of {size} MB.", size=size))
    return _NOT_XML.sub("", to_utf8(data, "").decode(errors="replace"))


def _outline_tags(text: str) -> Iterator[str | None]:
    """What stands in each start tag after its name, and None for each end tag."""
    starts = list(_TAG_START.finditer(text))
    for tag, end in zip(starts, [*(start.start() for start in starts[1:]), len(text)], strict=False):
        if (tag[2] or "").lower() != "outline":
            continue
        written = text[tag.end() : end]
        if tag[1]:
            yield None
        elif close := re.search(r"""(?:["'/]|^)\s*+>(?=\s*+(?:<|\Z))""", written) or re.search(">", written):
            yield written[: close.end() - 1].rstrip()
        elif end < len(text):
            yield written.rstrip() + "/"


def _attributes(written: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(written.removesuffix("/").rstrip())
    return {name.lower(): decode_entities(quoted or bare).strip() for name, _, quoted, bare in found}


def _why_empty(text: str, skipped: list[Message]) -> Message:
    if skipped:
        return Message("No feed in the file could be read. {first_problem}", first_problem=skipped[0])
    if re.search("<opml|<outline", text, re.I):
        return Message("The OPML file lists no feeds.")
    if not text.strip():
        return Message("The file is empty.")
    return Message("The file is not an OPML list of subscriptions, starred articles as plain JSON, or a ZIP of those.")


def write_opml(outline: Outline) -> bytes:
    feeds: dict[FolderPath, list[Subscription]] = {}
    for subscription in outline.subscriptions:
        feeds.setdefault(subscription.folder, []).append(subscription)
    subfolders: dict[FolderPath, dict[str, None]] = {}
    for path in (*outline.folders, *feeds):
        for depth, name in enumerate(path):
            subfolders.setdefault(path[:depth], {})[name] = None

    def lines(path: FolderPath) -> Iterator[str]:
        indent = "  " * (len(path) + 2)
        for name in subfolders.get(path, ()):
            yield f"{indent}<outline{_written(text=name, title=name)}>"
            yield from lines((*path, name))
            yield f"{indent}</outline>"
        for feed in feeds.get(path, ()):
            site_url = _public(feed.site_url)
            written = _written(type="rss", text=feed.title, title=feed.title, xmlUrl=feed.url, htmlUrl=site_url)
            yield f"{indent}<outline{written}/>"

    head = ['<?xml version="1.0" encoding="UTF-8"?>', '<opml version="2.0">', "  <head><title>Winnow</title></head>"]
    return "\n".join([*head, "  <body>", *lines(()), "  </body>", "</opml>", ""]).encode()


def _written(**attributes: str) -> str:
    kept = {name: _NOT_XML.sub("", value) for name, value in attributes.items() if value or name == "text"}
    return "".join(f' {name}="{html.escape(value)}"' for name, value in kept.items())
