"""Markup whose meaning lies in scripts, styles or a generator's habits, rewritten as plain elements.

These repairs need a parsed tree, which costs more than all the rest of sanitising. Few articles need them.
"""

import re
from collections.abc import Iterable, Set
from typing import TYPE_CHECKING

from reader.content.cleaning import formula_markup
from reader.content.cleaning.elements import replace_with_text
from reader.content.cleaning.pictures import LAZY_SOURCES, SOURCE_SETS, picture_tag
from reader.content.cleaning.plain_text import keep_spaces
from reader.content.embeds import kind_of_file

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_NEEDING_REPAIR = formula_markup.TAGS | {"noscript", "picture", "amp-img", "amp-anim", "object", "q", "textarea", "xmp"}
_SIGNS = (
    "white-space",
    "whitespace-",
    "-mml-",
    "xml:space",
    "latex",
    "math",
    "katex",
    "line-through",
)  # quicker to find than the patterns
_KEEPS_LINES = re.compile(r"white-space(?:-collapse)?\s*:\s*(?:pre|break-spaces)|\bwhitespace-pre")
_REPAIRED = re.compile(rf"{_KEEPS_LINES.pattern}|xml:space|line-through|{formula_markup.SIGNS}")
_UNPARSABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def needs_repair(markup: str, names: Set[str]) -> bool:
    """Whether markup with tags of these names has anything that `repair` changes."""
    if not names.isdisjoint(_NEEDING_REPAIR):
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
    formula_markup.unify(root)
    _reveal_pictures(root)
    _keep_white_space(root)
    _add_quotation_marks(root)
    _strike_out(root)


def _shows_picture(picture: "HtmlElement") -> bool:
    return picture_tag({**picture.attrib, "style": ""}, "https://site.invalid/").startswith('<img src="http')


def _reveal_pictures(root: "HtmlElement") -> None:
    for element in root.iter("amp-img", "amp-anim"):
        element.tag = "img"
        element[:] = []
    for element in root.iter("object"):
        if element.get("type", "").startswith("image/") or kind_of_file(element.get("data", "")) == "image":
            element.tag, element.text, element[:] = "img", None, []
            element.set("src", element.get("data", ""))
    for group in root.iter("picture"):
        sets = [source.get(name) for source in group.iter("source") for name in SOURCE_SETS if source.get(name)]
        picture = group.find(".//img")
        if sets and picture is None:
            group.append(group.makeelement("img", srcset=sets[0]))
        elif sets and not _shows_picture(picture):
            picture.set("data-srcset", sets[0])
        elif sets and not picture.get("srcset"):  # its own address may be that of the smallest size
            picture.set("srcset", sets[0])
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
        style = f"{element.get('style')} {element.get('class')}".lower()
        is_marked = _KEEPS_LINES.search(style) or element.get("xml:space") == "preserve"
        if is_marked and element.tag != "pre" and next(element.iterancestors("pre"), None) is None:
            _break_lines(element, with_spaces="pre-line" not in style)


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


def _strike_out(root: "HtmlElement") -> None:
    """Put text that a style strikes out in an s element, or it would read as if it still held."""
    for element in root.xpath(".//*[contains(@style, 'line-through')]"):
        struck = element.makeelement("s")
        struck.text, element.text = element.text, None
        struck.extend(list(element))
        element.append(struck)
