"""Decoding XML, and mending what publishers get wrong in it."""

import html
import re

from reader.content import charsets
from reader.content.entities import decode_entities

_DECLARATION = re.compile(rb"""<\?xml[^>]{0,200}?encoding\s*=\s*["']\s*([\w.:-]+)""", re.I)
_OPENING_BYTES = 4096  # warnings of the publisher's scripts may come first
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_TO_MEND = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)?"
    r"|<(?![^\W\d]|[/?!])|\]\]>",
    re.S,
)
_TEXT_ELEMENT = re.compile(r"<(title|description|content:encoded|summary|content|author)(?:\s[^<>]*)?(?<!/)>")
_CDATA_EDGE = re.compile(r"<!\[CDATA\[|\]\]>")


def to_utf8(body: bytes, charset: str) -> bytes:
    """A document in UTF-8. `charset` is what its header said."""
    declaration = _DECLARATION.search(body, 0, _OPENING_BYTES)
    return charsets.to_utf8(body, charset, declaration[1].decode() if declaration else "")


def mend_characters(document: bytes) -> bytes:
    """Drop control characters, resolve HTML's entities, and escape each & and < that stands for itself."""
    text = document.translate(None, _CONTROLS).decode(errors="replace").replace("\ufffe", "").replace("\uffff", "")
    return _TO_MEND.sub(_mended, text).encode()


def _mended(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("<!") else html.escape(decode_entities(found[0]).replace("\f", " "))


def escape_loose_html(document: bytes) -> bytes:
    """Turn HTML that was pasted into titles and bodies unescaped, and need not be balanced, into their text."""
    text, pieces, position = document.decode(), [], 0
    while start := _TEXT_ELEMENT.search(text, position):
        end = text.find(f"</{start[1]}>", start.end())
        if end < 0:
            break
        inner = text[start.end() : end]
        if "<" in inner and not inner.lstrip().startswith("<name"):
            # Entities in a title are decoded later, and in a body they are HTML's own.
            inner = html.escape(_CDATA_EDGE.sub("", inner), quote=False)
            pieces += [text[position : start.start()], re.sub("xhtml(?=['\"])", "html", start[0]), inner]
        else:
            pieces.append(text[position:end])
        position = end
    return "".join([*pieces, text[position:]]).encode()
