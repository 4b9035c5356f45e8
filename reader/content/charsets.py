"""Choosing the encoding of a feed or page, whose header and declaration may each be missing or wrong."""

import codecs
import contextlib
import io
from collections.abc import Iterator

import webencodings

# As in browsers, these stand for the larger encodings that publishers really use.
_SUPERSETS = {"shift_jis": ["cp932"], "euc_kr": ["cp949"], "gbk": ["gb18030"], "big5hkscs": ["cp950", "big5hkscs"]}
_UNICODE_OPENINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    b"<\0\0\0": "utf-32-le",
    b"\0\0\0<": "utf-32-be",
    b"<\0": "utf-16-le",
    b"\0<": "utf-16-be",
}
_LEGACY_PREFIXES = ("cp", "mac", "iso", "euc", "koi", "shift", "big5", "gb", "tis", "johab", "hz")
_WESTERN = "cp1252"  # also what servers name when they know nothing
_STRAY_RARITY = 2  # in a legacy encoding, bytes that are not UTF-8 outnumber those that happen to be
_PIECE_BYTES = 2**20
_REPLACEMENT = "\ufffd".encode()


def to_utf8(body: bytes, *labels: str) -> bytes:
    """A document in UTF-8. `labels` name its encoding, the most trusted first. A bad byte costs one character."""
    if wide := next((name for opening, name in _UNICODE_OPENINGS.items() if body.startswith(opening)), None):
        return body.decode(wide, "replace").encode()
    body = body.removeprefix(codecs.BOM_UTF8)
    named = [codec for label in labels for codec in _legacy_codecs(label)]
    if body.isascii():
        escaped = [codec for codec in named if codec.startswith(("iso2022", "hz"))]
        return body.decode(escaped[0], "replace").encode() if escaped else body
    if _is_utf8(body):
        return body
    stray, sound = _count_utf8(body)
    if _STRAY_RARITY * stray <= sound:  # a teaser shortened by bytes can end in half a character
        return _transcoded(body, "utf-8", "ignore")
    candidates = dict.fromkeys(codec for codec in named if codec != _WESTERN) or [_WESTERN]
    return min((_transcoded(body, codec) for codec in candidates), key=lambda text: text.count(_REPLACEMENT))


def _transcoded(body: bytes, codec: str, errors: str = "replace") -> bytes:
    converted = io.BytesIO()
    converted.writelines(text.encode() for text in _decoded_pieces(body, codec, errors))
    return converted.getvalue()


def _decoded_pieces(body: bytes, codec: str, errors: str) -> Iterator[str]:
    """In pieces, since Python may take four bytes for each character of a text."""
    pieces = (body[start : start + _PIECE_BYTES] for start in range(0, len(body), _PIECE_BYTES))
    return codecs.iterdecode(pieces, codec, errors)


def _legacy_codecs(label: str) -> list[str]:
    """Python's names for a label that browsers or Python know, unless it is a form of Unicode."""
    known = webencodings.lookup(label) if label.isascii() else None
    with contextlib.suppress(LookupError, ValueError):
        name = known.codec_info.name if known and known.name != "replacement" else label
        name = codecs.lookup(name).name
        return _SUPERSETS.get(name, [name]) if name.startswith(_LEGACY_PREFIXES) else []
    return []


def _is_utf8(body: bytes) -> bool:
    try:
        for _ in _decoded_pieces(body, "utf-8", "strict"):
            pass
    except UnicodeDecodeError:
        return False
    return True


def _count_utf8(body: bytes) -> tuple[int, int]:
    """How many bytes are not UTF-8, and how many continue a sound character."""
    kept = characters = 0
    for text in _decoded_pieces(body, "utf-8", "ignore"):
        kept, characters = kept + len(text.encode()), characters + len(text)
    return len(body) - kept, kept - characters
