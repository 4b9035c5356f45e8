"""Decoding XML, and mending what publishers get wrong in it."""

import html
import re

from feedparser.encodings import convert_to_utf8

from reader.content.entities import decode_entities

_DECLARATION = re.compile(rb"""<\?(?:[^>]{0,200}?encoding\s*=\s*["']([\w.:-]+))?[^>]*>?""")
# As in browsers, these labels stand for the larger encodings that publishers really use.
_SUPERSETS = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "big5": "cp950", "tis-620": "cp874"}
_STRAY_RARITY = 2  # in a legacy encoding, bytes that are not UTF-8 outnumber those that happen to be
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_SUSPECTS = re.compile(
    r"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)"
    r"|&(?!(?:amp|lt|gt|quot|apos);)(?:#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)?"
    r"|<(?![^\W\d]|[/?!])|\]\]>",
    re.S,
)
_TEXT_ELEMENT = re.compile(r"<(title|description|content:encoded|summary|content|author)(?:\s[^<>]*)?(?<!/)>")
_CDATA_EDGE = re.compile(r"<!\[CDATA\[|\]\]>")


def to_utf8(body: bytes, charset: str) -> bytes:
    """A document in UTF-8, without its XML declaration."""
    body = _without_stray_bytes(body.lstrip())
    if declaration := _DECLARATION.match(body):
        # On a line of its own, or feedparser would search all of a one-line document for its end.
        label = _widened((declaration[1] or b"utf-8").decode())
        if label.lower().startswith(("utf-16", "utf-32")):  # it is not, or the declaration could not have been read
            label = "utf-8"
        body = f'<?xml version="1.0" encoding="{label}"?>\n'.encode() + body[declaration.end() :]
    converted: bytes = convert_to_utf8({"content-type": f"application/xml; charset={_widened(charset)}"}, body, {})
    return converted.partition(b"?>")[2].strip()


def _without_stray_bytes(body: bytes) -> bytes:
    """A teaser shortened by bytes can end in half a character, which must not garble all the others."""
    text = body.decode(errors="ignore")
    whole = text.encode()
    return whole if _STRAY_RARITY * (len(body) - len(whole)) <= len(whole) - len(text) else body


def _widened(label: str) -> str:
    return _SUPERSETS.get(label.lower(), label)


def mend_characters(document: bytes) -> bytes:
    """Drop control characters, resolve HTML's entities, and escape each & and < that stands for itself."""
    text = document.translate(None, _CONTROLS).decode(errors="replace").replace("\ufffe", "").replace("\uffff", "")
    return _SUSPECTS.sub(_mended, text).encode()


def _mended(suspect: re.Match[str]) -> str:
    return suspect[0] if suspect[0].startswith("<!") else html.escape(decode_entities(suspect[0]).replace("\f", " "))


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
