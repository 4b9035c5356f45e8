"""A web page's text, and what it says about its feeds and its icon."""

import contextlib
import re
from html.parser import HTMLParser
from typing import NamedTuple

from reader.content.charsets import to_utf8
from reader.web import limits
from reader.web.addresses import absolute, split_credentials

_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta\s[^<>]{0,200}?charset|\?xml[^<>]{0,200}?encoding)\s*=["'\s]*([\w.:-]+)""",
    re.I | re.S,
)


class Link(NamedTuple):
    tag: str  # "link" or "a"
    url: str
    relations: list[str]
    type: str
    title: str


class _LinkCollector(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.base = url
        self.links: list[Link] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in ("base", "link", "a"):
            return
        href, rel, kind, title = (dict(attrs).get(name) or "" for name in ("href", "rel", "type", "title"))
        url = split_credentials(absolute(href, self.base))[0]
        if url and tag == "base":
            self.base = url
        elif url:
            title = " ".join(title.split())[: limits.TITLE_LENGTH]
            self.links.append(Link(tag, url, rel.lower().split(), kind.partition(";")[0].strip().lower(), title))


def page_text(page: bytes, charset: str) -> str:
    """A page decoded. `charset` is what its header said."""
    declared = next((found[1] for found in _DECLARATION.finditer(page) if found[1]), b"")  # not in a comment
    return to_utf8(page, charset, declared.decode()).decode()


def links_of(page: bytes, url: str, charset: str) -> list[Link]:
    collector = _LinkCollector(url)
    with contextlib.suppress(AssertionError):  # how HTMLParser gives up on a broken declaration
        collector.feed(page_text(page[: limits.PAGE_BYTES], charset))
    return collector.links
