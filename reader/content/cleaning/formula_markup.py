"""The many ways in which generators write a formula, reduced to two: plain MathML, and TeX between delimiters."""

import json
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from reader.content.cleaning import mathjax_drawings
from reader.content.cleaning.elements import classes, replace_with_text
from reader.content.cleaning.formulas import plain_mathml

if TYPE_CHECKING:
    from lxml.html import HtmlElement

TAGS = frozenset({"math", "m:math", "mml:math", "mjx-container", "d-math"})
# What the markup of an article has if `unify` has something to do besides those tags.
SIGNS = rf"""math/tex|latex(?:\.php|\.codecogs|-rendered|-auto|["'])|render/math|_images/math/|{mathjax_drawings.NODE}|data-math-style|class=["'][^"'<>]*(?:\bmath\b|katex-eq)"""  # noqa: E501

_WRAPPERS = {"katex", "katex-display", "mwe-math-element", "MathJax", "MathJax_Display", "MathJax_CHTML"}
_HOLDING_TEX = {"math", "math-inline", "math-display", "language-math", "katex-eq"}
_TEX_IN_ADDRESS = re.compile(
    r"(?:/latex\.php\?(?:.{0,99}&)?latex=|latex\.codecogs\.com/[^?]{0,99}\?|/render/math\?math=)([^&]*)"
)
_NO_BARE_TEX = re.compile(r"\$|(?=[^\\]*+$).*?[^\W\d_]{4}|.+\\[(\[]", re.S)  # words, or with delimiters of its own
_DELIMITERS = (r"\[", r"\(", r"\begin{equation", r"\begin{align", "$$")
_DEEPEST_DRAWING = 100


def unify(root: "HtmlElement") -> None:
    """Leave one form of each formula. Generators give up to three: MathML, TeX and a drawing."""
    for math in [each for each in root.iter() if str(each.tag).rpartition(":")[2] == "math"]:
        if root in math.iterancestors() and len(math):
            _replace_with_mathml(math, math)
    for drawing in list(root.iter("svg")):
        formula = drawing.find(f".//g[@{mathjax_drawings.NODE}='math']")
        if formula is not None and root in drawing.iterancestors() and not formula.xpath("*/" * _DEEPEST_DRAWING + "*"):
            _replace_with_mathml(drawing, mathjax_drawings.as_mathml(formula))
    for element in list(root.iter("script", "img", "span", "div", "p", "code", "math", "d-math")):
        if (text := _as_text(element)) is not None:
            parent = element.getparent()
            is_in_block = element.tag == "code" and parent is not None and parent.tag == "pre"
            replace_with_text(parent if is_in_block else element, text)


def _replace_with_mathml(formula: "HtmlElement", math: "HtmlElement") -> None:
    """Put plain MathML in place of a formula and its wrappers, which hold its other forms."""
    from lxml import html

    wrappers = [e for e in formula.iterancestors() if e.tag == "mjx-container" or not _WRAPPERS.isdisjoint(classes(e))]
    is_block = formula.get("display") == "block" or any(
        each.get("display") == "true" or "display" in each.get("class", "").lower() for each in wrappers
    )
    whole = wrappers[-1] if wrappers and len(wrappers[-1].findall(".//math")) <= 1 else formula
    plain = html.fragment_fromstring(plain_mathml(math, is_block))
    plain.tail = whole.tail
    whole.getparent().replace(whole, plain)


def _as_text(element: "HtmlElement") -> str | None:
    """What takes the place of an element that holds or repeats a formula. None for any other element."""
    names = classes(element)
    if element.tag == "script":
        return _from_script(element)
    if element.tag == "img":
        return _from_picture(element)
    if "MathJax_Preview" in names:
        return ""
    if "latex-rendered" in names and (tex := _substack_tex(element)):
        return _delimited(tex, is_block=True)
    holds_tex = element.tag in TAGS or "data-math-style" in element.attrib or not _HOLDING_TEX.isdisjoint(names)
    tex = (element.text or "").strip() if holds_tex and not len(element) else ""
    return _delimited(tex, _is_block(element)) if tex and not _NO_BARE_TEX.match(tex) else None


def _is_block(element: "HtmlElement") -> bool:
    parent, marks = element.getparent(), f"{element.get('class')} {element.get('data-math-style')}"
    is_marked = "display" in marks or element.get("data-katex-display") == "true" or "block" in element.attrib
    return is_marked or element.tag in ("div", "p") or (parent is not None and parent.tag == "pre")


def _delimited(tex: str, is_block: bool) -> str:
    if tex.startswith(_DELIMITERS):
        return tex
    return rf"\[{{{tex}}}\]" if is_block else rf"\({tex}\)"


def _from_script(script: "HtmlElement") -> str | None:
    kind, before = script.get("type", ""), script.getprevious()
    if not kind.startswith("math/tex"):
        return None
    if before is not None and before.tag == "math" and not (before.tail or "").strip():
        return ""
    return _delimited(re.sub(r"%?\s*<!\[CDATA\[|%?\]\]>", "", script.text or ""), "display" in kind)


def _from_picture(picture: "HtmlElement") -> str | None:
    source = picture.get("src", "")
    in_address = _TEX_IN_ADDRESS.search(source)
    is_marked = "_images/math/" in source or not {"latex", "quicklatex-auto-format"}.isdisjoint(classes(picture))
    if not in_address and not is_marked:
        return None
    tex = picture.get("alt", "").strip().strip("$") or (unquote(in_address[1]) if in_address else "")
    return _delimited(tex, is_block=False) if tex else None


def _substack_tex(element: "HtmlElement") -> str:
    try:
        return str(json.loads(element.get("data-attrs", ""))["persistentExpression"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
