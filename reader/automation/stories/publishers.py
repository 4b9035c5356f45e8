"""Tells who published an article, so that three feeds of one newspaper count as one voice."""

import re
from functools import lru_cache

from reader.automation.matching.urls import page_address, site_of

# Sites on which every channel or community has a feed of its own.
_PLATFORMS = frozenset({"youtube", "vimeo", "reddit", "github", "medium", "twitter", "x", "bsky", "feedburner"})
# Sites that give each publisher a subdomain.
_HOSTING = frozenset({"substack", "blogspot", "wordpress", "tumblr", "ghost"})
_NUMERIC_HOST = re.compile(r"[\d.:]+|\[.*")


def publisher_at(address: str) -> str:
    """The publisher of a page address, such as "bbc" for bbc.com and bbc.co.uk. Empty if only its feed can tell."""
    return _publisher(address.partition("/")[0])


@lru_cache(4096)  # a list asks again whenever it is read
def publisher_of(link: str, feed_id: int) -> str | int:
    return publisher_at(page_address(link)) or feed_id


@lru_cache(4096)
def _publisher(host: str) -> str:
    name = site_of(host).partition(".")[0]
    if name in _HOSTING or _NUMERIC_HOST.fullmatch(host):
        return host
    return "" if name in _PLATFORMS else name
