"""What matching needs of one article, as bytes that can be stored."""

from array import array
from collections.abc import Sequence
from zlib import crc32

from reader.automation.matching.urls import page_address
from reader.text import words

SKETCH_VERSION = 1


def sketches(rows: Sequence[tuple[str, str, str, str]]) -> list[bytes]:
    """A sketch for each (title, url, link, text)."""
    return [
        array("I", [crc32(page_address(url).encode()) if url else 0, crc32(" ".join(words(title)).encode())]).tobytes()
        for title, url, _link, _text in rows
    ]
