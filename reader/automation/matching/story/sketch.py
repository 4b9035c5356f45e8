"""What matching needs of one article, as bytes that can be stored.

A sketch is a row of 32-bit numbers: the Fields, the title's tokens in order, then those that only the text has.
"""

import re
import struct
from collections.abc import Sequence
from enum import IntEnum
from hashlib import blake2b

from reader.automation.matching.story.headline import read_headline, terms
from reader.automation.matching.story.lexicon import FLAG_BITS, IN_TEXT, token_of
from reader.automation.matching.urls import page_address, site_of

SKETCH_VERSION = 2
MOST_TITLE_TOKENS = 48
MOST_TEXT_TERMS = 70
# Feeds cut their summaries at different lengths, so a text is known by how it opens.
OPENING_TERMS = 14

_ADDRESS = re.compile(r"https?://\S+")


class Field(IntEnum):
    """64-bit numbers. A hash is 0 where there is nothing to hash."""

    TITLE_LENGTH = 0
    MARKS = 1
    PAGE = 2
    HEADLINE = 3  # the title without a closing part that may name a publisher
    CORE = 4  # the headline without an opening part
    OPENING = 5
    SAMPLE = 6  # two phrases of the text, chosen so that a copy with a dateline picks them too
    OTHER_SAMPLE = 7


def sketches(rows: Sequence[tuple[str, str, str, str]]) -> list[bytes]:
    """A sketch for each (title, url, link, text). `url` is empty when the link names no one article."""
    return [_sketch(*row) for row in rows]


def _sketch(title: str, url: str, link: str, text: str) -> bytes:
    address = page_address(url or link)
    headline = read_headline(title, site_of(address))
    text_terms = terms(_ADDRESS.sub("", text))[:MOST_TEXT_TERMS]
    text_tokens = list(map(token_of, text_terms))
    in_text = {token >> FLAG_BITS: token | IN_TEXT for token in text_tokens}
    in_title: dict[int, int] = {}
    for token in headline.tokens[:MOST_TITLE_TOKENS]:
        in_title.setdefault(token >> FLAG_BITS, token)
    tokens = [token | IN_TEXT if in_text.pop(stem, 0) else token for stem, token in in_title.items()]
    tokens += in_text.values()
    opening = " ".join(text_terms[:OPENING_TERMS]) if len(text_terms) >= OPENING_TERMS else ""
    hashes = map(_hash, (address if url else "", headline.wording, headline.core, opening))
    samples = _samples(text_tokens[: 2 * OPENING_TERMS]) if opening else (0, 0)
    return struct.pack(f"<2q{'8s' * 4}2q{len(tokens)}I", len(in_title), headline.marks, *hashes, *samples, *tokens)


def _samples(tokens: list[int]) -> list[int]:
    """The two smallest hashes of four tokens in a row."""
    runs = zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False)
    return sorted([(a * 1000003 + b * 998651 + c * 8191 + d) % 2147483647 for a, b, c, d in runs])[:2]


def _hash(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=8).digest() if text else b""
