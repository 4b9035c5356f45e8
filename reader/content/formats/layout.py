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
    items: list[bytes]
    gaps: list[bytes]  # before, between and after the items
    opening: bytes  # the start tags that enclose the items
    closing: bytes
    is_whole: bool  # else the document stops before its last end tag

    def with_items(self, kept: Sequence[bool]) -> bytes:
        pieces = (gap + item if keep else gap for gap, item, keep in zip(self.gaps, self.items, kept, strict=False))
        return b"".join([*pieces, self.gaps[-1]])

    def with_only(self, item: bytes) -> bytes:
        return self.opening + item + self.closing


def lay_out(document: bytes) -> Layout:
    """What surrounds the root element is left out: warnings from scripts, and the DTD with every entity it defines."""
    root = next(_outside_literals(_ROOT, document), None)
    if root is None or root[1].lower() == b"html":
        raise errors.web_page() if root or b"<!doctype html" in document[:100].lower() else errors.not_a_feed()
    closing = b"</" + root[1]
    start_tag, end = _START_TAG.match(document, root.start()), document.rfind(closing)
    if start_tag is None:
        raise errors.cut_off()
    is_whole = end >= start_tag.end()
    opening, closing = start_tag[0], closing + b">"
    items, gaps = _split(document[root.start() : end if is_whole else None] + closing)
    if root[1] == b"rss" and (channel := _CHANNEL.search(gaps[0])):
        opening, closing = opening + channel[0], b"</channel>" + closing
    return Layout(items, gaps, opening, closing, is_whole)


def _split(feed: bytes) -> tuple[list[bytes], list[bytes]]:
    items: list[bytes] = []
    gaps: list[bytes] = []
    position, start = 0, None
    for edge in _outside_literals(_ITEM_EDGE, feed):
        if start is not None:  # an item that lacks its end tag ends where the next begins
            gaps.append(feed[position:start])
            position = edge.end() if edge[1] else edge.start()
            items.append(feed[start:position])
            if len(items) > limits.ENTRIES:
                raise errors.too_many_entries()
        start = None if edge[1] else edge.start()
    return items, [*gaps, feed[position:]]


def _outside_literals(pattern: re.Pattern[bytes], document: bytes) -> Iterator[re.Match[bytes]]:
    """The matches outside comments and CDATA sections, whose openings the pattern must match too."""
    position = 0
    unclosed = set()
    while match := pattern.search(document, position):
        position = match.end()
        if (end := _LITERAL_ENDS.get(match[0])) is None:
            yield match
        elif end not in unclosed and (found := document.find(end, position)) >= 0:
            position = found
        else:
            unclosed.add(end)
