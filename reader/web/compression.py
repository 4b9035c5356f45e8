"""Unpacking a body by what its first bytes are, since headers often misstate the compression."""

import codecs
import zlib
from collections.abc import Iterator
from itertools import chain

_GZIP_MAGIC = b"\x1f\x8b"
_GZIP, _ZLIB, _RAW_DEFLATE = 16 + zlib.MAX_WBITS, zlib.MAX_WBITS, -zlib.MAX_WBITS
_STRAY_OUTPUT = b" \t\r\n" + codecs.BOM_UTF8  # what a publisher's script may print before it starts compressing
_OPENING_BYTES = 256
_PIECE_BYTES = 2**20


def unpacked(chunks: Iterator[bytes], declared: str, layers: int) -> Iterator[bytes]:
    """The body without up to `layers` of compression. Raises zlib.error if it is damaged, EOFError if it ends early."""
    if not layers:
        yield from chunks
        return
    opening = b""
    try:
        while len(opening) < _OPENING_BYTES and (chunk := next(chunks, None)) is not None:
            opening += chunk
    except Exception as error:  # what came before a break is still wanted
        chunks = _failing(error)
    if (trimmed := opening.lstrip(_STRAY_OUTPUT)).startswith(_GZIP_MAGIC):
        opening = trimmed
    whole = chain([opening], chunks)
    if form := _form_of(opening, declared):
        yield from unpacked(_inflated(whole, form), "", layers - 1)
    else:
        yield from whole


def _failing(error: Exception) -> Iterator[bytes]:
    yield b""
    raise error


def _form_of(opening: bytes, declared: str) -> int:
    """zlib's number for the form of compression, or 0 for none."""
    if opening.startswith(_GZIP_MAGIC):
        return _GZIP
    if opening[:2] in (b"\x78\x01", b"\x78\x9c", b"\x78\xda"):
        return _ZLIB
    # Raw deflate has no signature, and some text happens to inflate, but no compressed data looks like text.
    is_text = opening[:_OPENING_BYTES].decode(errors="replace").rstrip("\ufffd").count("\ufffd") == 0
    for form in (_ZLIB, _RAW_DEFLATE) if ("deflate" in declared or "gzip" in declared) and not is_text else ():
        try:
            zlib.decompressobj(form).decompress(opening[:_OPENING_BYTES])
        except zlib.error:
            continue
        return form
    return 0


def _inflated(chunks: Iterator[bytes], form: int) -> Iterator[bytes]:
    """In pieces of bounded size. Further gzip members are read, and anything else after the end is ignored."""
    inflater, pending = zlib.decompressobj(form), b""
    for chunk in chunks:
        pending += chunk
        while not inflater.eof or (form == _GZIP and pending.startswith(_GZIP_MAGIC)):
            if inflater.eof:
                inflater = zlib.decompressobj(form)
            piece = inflater.decompress(pending, _PIECE_BYTES)
            pending = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
            yield piece
            if not piece and not inflater.eof:
                break
        pending = pending[: len(_GZIP_MAGIC)]  # a signature may be split between two chunks
    if not inflater.eof:
        raise EOFError("the compressed data ends early")
