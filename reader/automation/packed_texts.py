"""Working on thousands of texts at once, in the packed form in which the archive gives them.

Nearly all of a text is ASCII, and the rest is a few hundred distinct characters. So each of those is converted once,
and written over its occurrences with NumPy. Only a text with a character for which that is not exact is decoded.
"""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from reader.automation.matching.pairs import Ints
from reader.model.automation import TEXT_END

Conversion = Callable[[str], str]

_GAP = b"\xfe"  # like TEXT_END, never part of UTF-8
_FIRST_LEAD = 0xC0  # a character beyond ASCII begins with such a byte
_IN_CONTEXT = -1


class PackedTexts:
    """Packed texts by row."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed
        self._starts = np.append(0, np.flatnonzero(np.frombuffer(packed, np.uint8) == TEXT_END[0]) + 1)

    def row_at(self, offset: int) -> tuple[int, int]:
        """The row that holds a byte, and the offset of the next row."""
        following = int(self._starts.searchsorted(offset, "right"))
        return following - 1, self._starts.item(following)

    def text(self, row: int) -> bytes:
        return self._packed[self._starts[row] : self._starts[row + 1] - 1]

    def decoded(self, rows: Ints) -> list[str]:
        bounds = zip(self._starts[rows].tolist(), (self._starts[rows + 1] - 1).tolist(), strict=True)
        return [self._packed[start:end].decode() for start, end in bounds]


def split(packed: bytes) -> list[bytes]:
    return packed.split(TEXT_END)[:-1]


def converted(packed: bytes, convert: Conversion) -> bytes:
    """Apply a Unicode normalisation to each text, except that ASCII characters may stay as they are."""
    data = np.append(np.frombuffer(packed, np.uint8), np.zeros(3, np.uint8))
    high = np.flatnonzero(data >= _FIRST_LEAD)
    is_end = data[high] == TEXT_END[0]
    starts, ends = high[~is_end], high[is_end]
    widths = 2 + (data[starts] >= 0xE0).astype(np.int64) + (data[starts] >= 0xF0)
    characters = np.ndarray(len(packed), "<u4", data, strides=1)[starts] & ((1 << 8 * widths) - 1)
    distinct, which = np.unique(characters, return_inverse=True)
    replacements = np.array([_replacement(each, convert) for each in distinct.tolist()], np.int64)[which]

    needs_context = np.unique(np.searchsorted(ends, starts[replacements == _IN_CONTEXT]))
    changes = (replacements != _IN_CONTEXT) & (replacements != characters)
    for place in range(4):
        chosen = changes & (widths > place)
        data[starts[chosen] + place] = replacements[chosen] >> 8 * place & 0xFF

    pieces: list[bytes | memoryview] = []
    done = 0
    for number in needs_context.tolist():
        start, end = ends.item(number - 1) + 1 if number else 0, ends.item(number)
        pieces += [data[done:start].data, convert(packed[start:end].decode()).encode()]
        done = end
    return b"".join([*pieces, data[done : len(packed)].data]).replace(_GAP, b"")


@lru_cache(1 << 16)
def _replacement(character: int, convert: Conversion) -> int:
    """The bytes to write over a character's, as a little-endian number, unless they are more or it may combine."""
    encoded = character.to_bytes(4, "little").rstrip(b"\0")
    first = unicodedata.normalize("NFKD", encoded.decode())[0]
    replacement = convert(encoded.decode()).encode()
    if len(replacement) > len(encoded) or unicodedata.category(first)[0] == "M" or "\u1160" <= first <= "\u11ff":
        return _IN_CONTEXT
    return int.from_bytes(replacement.ljust(len(encoded), _GAP), "little")
