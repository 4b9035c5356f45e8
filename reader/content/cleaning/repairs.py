"""Markup whose meaning lies in scripts, styles or a generator's habits, rewritten as plain elements.

These repairs need a parsed tree, which costs more than all the rest of sanitising. Few articles need them.
"""

import json
import re
from collections.abc import Iterable, Set
from typing import TYPE_CHECKING

from reader.content.cleaning.formulas import plain_mathml
from reader.content.cleaning.pictures import LAZY_SOURCES, SOURCE_SETS, picture_tag
from reader.content.cleaning.plain_text import keep_spaces

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_NEEDING_REPAIR = frozenset(
    {"math", "m:math", "mml:math", "mjx-container", "noscript", "amp-img", "amp-anim", "q", "textarea", "xmp"}
)
_SIGNS = ("white-space", "xml:space", "latex", "math/tex")
_KEEPS_LINES = re.compile(r"white-space(?:-collapse)?\s*:\s*(?:pre|break-spaces)", re.I)
_REPAIRED = re.compile(rf"{_KEEPS_LINES.pattern}|xml:space|math/tex|latex(?:\.php|\.codecogs|-rendered|-auto|[\"'])")
_UNPARSABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA_WRAPPERS = {"katex", "katex-display", "mwe-math-element", "MathJax", "MathJax_Display", "MathJax_CHTML"}
_FORMULA_PICTURE = re.compile(r"/latex\.php\?|latex\.codecogs\.com/")


def needs_repair(markup: str, names: Set[str]) -> bool:
    """`names` are those of its tags."""
    if not names.isdisjoint(_NEEDING_REPAIR) or "picture" in names:
        return True
    return "=" in markup and any(sign in markup for sign in _SIGNS) and bool(_REPAIRED.search(markup))


def repaired(markup: str) -> str:
    from lxml import html

    # Left in, the end of a body would end the article.
    markup = re.sub(r"(?i)</?(?:html|body|head)\b[^<>]*>", "", _UNPARSABLE.sub("", markup))
    try:
        root = html.document_fromstring(f"<html><body>{markup}", html.HTMLParser(huge_tree=True)).body
        repair(root)
    except ValueError:  # a character reference to what XML forbids
        return markup
    return str(html.tostring(root, encoding="unicode"))


def repair(root: "HtmlElement") -> None:
    _unify_formulas(root)
    _reveal_pictures(root)
    _keep_white_space(root)
    _add_quotation_marks(root)


def replace_with_text(element: "HtmlElement", text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text


def _classes(element: "HtmlElement") -> list[str]:
    return str(element.get("class", "")).split()


def _delimited(tex: str, is_block: bool) -> str:
    return rf"\[{{{tex}}}\]" if is_block else rf"\({tex}\)"


def _unify_formulas(root: "HtmlElement") -> None:
    """Generators give a formula up to three times: as MathML, as TeX, and drawn. Keep one of the first two."""
    from lxml import html

    has_mathml = False
    for math in [each for each in root.iter() if str(each.tag).rpartition(":")[2] == "math"]:
        if root not in math.iterancestors() or not len(math):
            continue
        wrappers = [
            each
            for each in math.iterancestors()
            if each.tag == "mjx-container" or not _FORMULA_WRAPPERS.isdisjoint(_classes(each))
        ]
        is_block = math.get("display") == "block" or any("display" in w.get("class", "").lower() for w in wrappers)
        whole = wrappers[-1] if wrappers and len(wrappers[-1].findall(".//math")) <= 1 else math
        plain = html.fragment_fromstring(plain_mathml(math, is_block))
        plain.tail, has_mathml = whole.tail, True
        whole.getparent().replace(whole, plain)
    for element in list(root.iter("script", "img", "span", "div")):
        if element.tag == "script" and element.get("type", "").startswith("math/tex"):
            before = element.getprevious()
            is_repeat = has_mathml and before is not None and before.tag == "math" and not (before.tail or "").strip()
            tex = re.sub(r"%?\s*<!\[CDATA\[|%?\]\]>", "", element.text or "")
            replace_with_text(element, "" if is_repeat else _delimited(tex, "display" in element.get("type")))
        elif "MathJax_Preview" in _classes(element):
            replace_with_text(element, "")
        elif element.tag == "img" and element.get("alt") and _is_formula_picture(element):
            tex = element.get("alt").strip().strip("$")
            is_delimited = tex.startswith((r"\[", r"\(", r"\begin{equation", r"\begin{align"))
            replace_with_text(element, tex if is_delimited else _delimited(tex, is_block=False))
        elif "latex-rendered" in _classes(element) and (tex := _substack_tex(element)):
            replace_with_text(element, _delimited(tex, is_block=True))


def _is_formula_picture(picture: "HtmlElement") -> bool:
    is_marked = not {"latex", "quicklatex-auto-format"}.isdisjoint(_classes(picture))
    return is_marked or bool(_FORMULA_PICTURE.search(picture.get("src", "")))


def _substack_tex(element: "HtmlElement") -> str:
    try:
        return str(json.loads(element.get("data-attrs", ""))["persistentExpression"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


def _shows_picture(picture: "HtmlElement") -> bool:
    return picture_tag({**picture.attrib, "style": ""}, "https://site.invalid/").startswith('<img src="http')


def _reveal_pictures(root: "HtmlElement") -> None:
    for element in root.iter("amp-img", "amp-anim"):
        element.tag = "img"
        element[:] = []
    for group in root.iter("picture"):
        sets = [source.get(name) for source in group.iter("source") for name in SOURCE_SETS if source.get(name)]
        picture = group.find(".//img")
        if sets and picture is None:
            group.append(group.makeelement("img", srcset=sets[0]))
        elif sets and not _shows_picture(picture):
            picture.set("data-srcset", sets[0])
    for fallback in list(root.iter("noscript")):
        pictures = fallback.findall(".//img")
        for twin in _lazy_twins(fallback, pictures):
            replace_with_text(twin, "")
        if pictures:
            fallback.tag = "span"


def _lazy_twins(fallback: "HtmlElement", pictures: list["HtmlElement"]) -> Iterable["HtmlElement"]:
    """The picture beside a noscript element that a script would have filled in."""
    for neighbour in (fallback.getprevious(), fallback.getnext()) if pictures else ():
        for twin in neighbour.iter("img") if neighbour is not None else ():
            is_lazy = any(twin.get(name) for name in (*LAZY_SOURCES, *SOURCE_SETS[:-1])) or not _shows_picture(twin)
            if is_lazy or twin.get("src") == pictures[0].get("src") or "lazy" in twin.get("class", ""):
                return [twin] if _shows_picture(pictures[0]) else []
    return []


def _keep_white_space(root: "HtmlElement") -> None:
    for element in root.iter("textarea", "xmp"):
        element.tag = "pre"
    for element in list(root.iter()):
        is_marked = isinstance(element.tag, str) and (
            _KEEPS_LINES.search(element.get("style", "")) or element.get("xml:space") == "preserve"
        )
        if is_marked and element.tag != "pre" and next(element.iterancestors("pre"), None) is None:
            _break_lines(element, with_spaces="pre-line" not in element.get("style", ""))


def _break_lines(element: "HtmlElement", with_spaces: bool) -> None:
    """Write an element's line ends as br elements."""

    def split(text: str | None) -> tuple[str, list["HtmlElement"]]:
        first, *others = (keep_spaces(text or "") if with_spaces else text or "").split("\n")
        breaks = [element.makeelement("br") for _ in others]
        for line_break, line in zip(breaks, others, strict=True):
            line_break.tail = line
        return first, breaks

    children = list(element)
    has_blocks = any(child.tag in ("p", "div", "li", "tr", "td", "tbody") for child in children)
    element.text, content = (
        (element.text, []) if has_blocks and not (element.text or "").strip() else split(element.text)
    )
    for child in children:
        if isinstance(child.tag, str) and child.tag not in ("pre", "math", "script", "style", "svg"):
            _break_lines(child, with_spaces)
        child.tail, breaks = (child.tail, []) if has_blocks and not (child.tail or "").strip() else split(child.tail)
        content += [child, *breaks]
    element[:] = content


def _add_quotation_marks(root: "HtmlElement") -> None:
    for quotation in root.iter("q"):
        if not quotation.text_content().lstrip().startswith(tuple("\"'“„«‘「")):
            opening, closing = "‘’" if sum(1 for _ in quotation.iterancestors("q")) % 2 else "“”"
            quotation.text = opening + (quotation.text or "")
            quotation.append(quotation.makeelement("span"))
            quotation[-1].text = closing
