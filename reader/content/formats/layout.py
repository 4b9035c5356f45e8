"""Where a feed and its items lie in a document, found without parsing it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reader.content.formats import errors
from reader.web import limits

_ROOT = re.compile(rb"<(?:!--|!\[CDATA\[|((?:\w{1,20}:)?(?:rss|feed|rdf|html|channel))(?=[\s>/]))", re.I)
_ITEM_EDGE = re.compile(rb"<(?:!--|!\[CDATA\[|(/?)(?:item|entry)(?:\s[^<>]*)?>)")
_CHANNEL = re.compile(rb"<channel(?:\s[^<>]*)?>")
_START_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_LITERAL_ENDS = {b"<!--": b"-->", b"<![CDATA[": b"]]>"}


class Layout(NamedTuple):
    items: list[memoryview]
    frame: bytes  # the feed without its items
    opening: bytes  # the start tags that enclose the items
    closing: bytes
    is_whole: bool  # else the document stops before its last end tag

    def with_only(self, items: Sequence[memoryview]) -> bytes:
        return b"".join([self.opening, *items, self.closing])


def lay_out(document: bytes) -> Layout:
    """What surrounds the root element is left out: warnings from scripts, and the DTD with every entity it defines."""
    root = next(_outside_literals(_ROOT, document, 0, len(document)), None)
    if root is None or root[1].lower() == b"html":
        raise errors.web_page() if root or b"<!doctype html" in document[:100].lower() else errors.not_a_feed()
    closing = b"</" + root[1]
    start_tag, end = _START_TAG.match(document, root.start()), document.rfind(closing)
    if start_tag is None:
        raise errors.cut_off()
    is_whole = end >= start_tag.end()
    opening, closing = start_tag[0], closing + b">"
    items, gaps = _split(document, root.start(), end if is_whole else len(document))
    frame = b"".join([*gaps, closing])
    if root[1].lower() == b"rss" and (channel := _CHANNEL.search(gaps[0])):
        opening, closing = opening + channel[0], b"</channel>" + closing
    return Layout(items, frame, opening, closing, is_whole)


def _split(document: bytes, position: int, end: int) -> tuple[list[memoryview], list[memoryview]]:
    """The items between two places, and what is before, between and after them."""
    view, items, gaps, start = memoryview(document), [], [], None
    for edge in _outside_literals(_ITEM_EDGE, document, position, end):
        if start is not None:  # an item that lacks its end tag ends where the next begins
            gaps.append(view[position:start])
            position = edge.end() if edge[1] else edge.start()
            items.append(view[start:position])
            if len(items) > limits.ENTRIES:
                raise errors.too_many_entries()
        start = None if edge[1] else edge.start()
    return items, [*gaps, view[position:end]]


def _outside_literals(
    pattern: re.Pattern[bytes], document: bytes, position: int, stop: int
) -> Iterator[re.Match[bytes]]:
    """The matches outside comments and CDATA sections, whose openings the pattern must match too."""
    unclosed = set()
    while match := pattern.search(document, position, stop):
        position = match.end()
        if (end := _LITERAL_ENDS.get(match[0])) is None:
            yield match
        elif end not in unclosed and (found := document.find(end, position, stop)) >= 0:
            position = found
        else:
            unclosed.add(end)
