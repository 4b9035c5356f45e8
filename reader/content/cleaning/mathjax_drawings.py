"""Reading a formula back from MathJax's SVG, which names each group's MathML element and each glyph's character."""

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element

from reader.content.cleaning.formula_text import TOKENS

if TYPE_CHECKING:
    from lxml.html import HtmlElement

NODE = "data-mml-node"
_CODE = re.compile(r"(?:^|-)(1?[0-9A-F]{2,4})$")
_ITALIC = re.compile("[\U0001d434-\U0001d467\U0001d6e2-\U0001d71b\u210e]")
_TALL_BRACKETS = dict(zip("⎛⎞⎡⎤⎧⎫", "()[]{}", strict=True))  # drawn in pieces, from the top one


def as_mathml(group: "HtmlElement") -> Element:
    """The MathML that an SVG group with the attribute NODE was drawn from."""
    element = Element(group.get(NODE))
    if element.tag in TOKENS:
        text = _ITALIC.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), "".join(_characters(group)))
        element.text = _TALL_BRACKETS.get(text[:1], text)
        return element
    parts = [as_mathml(child) for child in _inner_groups(group)]
    match element.tag, parts:
        case "msubsup", [base, above, below]:
            parts = [base, below, above]
        case "msqrt" | "mroot", [*content, _radical_sign]:
            parts = content
    element.extend(parts)
    return element


def _inner_groups(group: "HtmlElement") -> Iterator["HtmlElement"]:
    for child in group.iterchildren("g", "svg", "a"):
        yield from [child] if child.get(NODE) else _inner_groups(child)


def _characters(token: "HtmlElement") -> Iterator[str]:
    for glyph in token.iter("path", "use", "text"):
        if glyph.tag == "text":
            yield glyph.text or ""
        elif (code := _CODE.search(glyph.get("data-c") or glyph.get("xlink:href", ""))) and (
            character := chr(int(code[1], 16))
        ).isprintable():
            yield character
