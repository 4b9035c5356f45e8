"""Formulas, whether MathML or TeX, as one plain kind of MathML whose `alttext` reads as a line of text."""

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING
from xml.etree.ElementTree import Element, tostring

from reader.content.cleaning.formula_text import TOKENS, readable
from reader.content.cleaning.tex_macros import Macros

if TYPE_CHECKING:
    from lxml.html import HtmlElement

MAX_TEX_LENGTH = 5000
MAX_TEX_FORMULAS = 1000  # in one article; later ones stay as they are written
_DEEPEST = 24
_LAYOUTS = (
    "mrow mfrac msqrt mroot mstyle mpadded mphantom mfenced menclose mspace msub msup msubsup munder mover munderover "
    "mmultiscripts mprescripts none mtable mtr mtd"
)
ELEMENTS = {"math", *TOKENS, *_LAYOUTS.split()}
ATTRIBUTES = {
    *("display", "alttext", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "movablelimits"),
    *("linethickness", "notation", "open", "close", "separators", "columnalign", "linebreak", "width"),
}
_SAFE_VALUE = re.compile(r"-?\d?(?:\.\d+)?[a-z]{0,2}|[^\d]{1,40}")  # no length that fills the screen

_TEX_TEXT = r"(?:[^<]|<br>)"
_TEX = (
    rf"\$\$(?P<dollars>(?![\s$]*\$)(?:[^<$]|<br>){{1,{MAX_TEX_LENGTH}}}+)\$\$"
    rf"|\\\[(?P<brackets>(?:(?!\\[][])(?:\\\\|{_TEX_TEXT})){{1,{MAX_TEX_LENGTH}}}+)\\\]"
    rf"|\\\((?P<parentheses>(?:(?!\\[()])(?:\\\\|{_TEX_TEXT})){{1,{MAX_TEX_LENGTH}}}+)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align(?:ed)?|gather|eqnarray|multline|cases|[pbvB]?matrix)\*?)\}"
    rf"(?:(?!\\(?:end|begin)\{{(?P=name)\}}){_TEX_TEXT}){{1,{MAX_TEX_LENGTH}}}+\\end\{{(?P=name)\}})"
    r"|\$(?<![\w\\$]\$)(?P<dollar>[^\s<$](?:[^<$]{0,400}+(?<![\s\\(/-])))\$(?![\w$])"
)
_ANY_TEX = re.compile(_TEX)
_TEX_OUTSIDE_CODE = re.compile(rf"<(?P<verbatim>pre|code|kbd|samp|tt|math)\b.*?</(?P=verbatim)>|<[^>]*>|{_TEX}", re.S)
_SHORTCODE = re.compile(  # as blog and forum software writes it
    r"<(?P<verbatim>pre|code)\b.*?</(?P=verbatim)>|\[(?P<tag>latex|i?tex|math|katex)\](?P<tex>[^<]{1,1000}?)\[/(?P=tag)\]",
    re.S,
)
_TEX_SIGNS = re.compile(r"[\\^_{=]")
_PROSE = re.compile(r"[^\W\d_]{3,}[\s,.]+[^\W\d_]{2,}|^\d[\d.,]*\s*[^\W\d_]{3,}")
_SHELL = re.compile(r'^\{?[A-Z]{4}|(?<!\\)"')  # from one variable to the next
_UNSUPPORTED = re.compile(r"\\(?:label\{[^}]*\}|nonumber|notag|begin\{equation\*?\}|end\{equation\*?\})|^latex\s")
_ALIGNED = re.compile(r"\\(begin|end)\{(?:align|aligned|eqnarray|split|gather|gathered|multline)\*?\}")
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|[egx]?def|let)\b")  # a few can expand without end


def typeset_tex(cleaned: str) -> str:
    """Replace the TeX in sanitised HTML, outside its code, with MathML."""
    if "[/" in cleaned:
        cleaned = _SHORTCODE.sub(lambda found: rf"\({found['tex']}\)" if found["tex"] else found[0], cleaned)
    if ("$" not in cleaned and "\\" not in cleaned) or not any(map(_is_formula, _candidates(cleaned))):
        return cleaned
    room, macros = iter(range(MAX_TEX_FORMULAS)), Macros(MAX_TEX_LENGTH)

    def typeset(found: re.Match[str]) -> str:
        if found[0][0] == "<" or not _is_formula(found) or next(room, None) is None:
            return found[0]
        is_block = found.lastgroup not in ("parentheses", "dollar")
        try:
            tex = macros.expand(html.unescape(_source(found).replace("<br>", " ")))
        except ValueError:
            return found[0]
        return (_from_tex(tex, is_block) or found[0]) if tex.strip("{} \n\xa0") else ""

    return _TEX_OUTSIDE_CODE.sub(typeset, cleaned)


def plain_mathml(math: "Element | HtmlElement", is_block: bool) -> str:
    """The formula with only the elements and attributes that are drawn."""
    plain = Element("math", {"display": "block"} if is_block else {})
    plain.extend(_plain_children(math, 0))
    plain.set("alttext", readable(plain))
    return tostring(plain, encoding="unicode", short_empty_elements=False)


def _candidates(cleaned: str) -> Iterator[re.Match[str]]:
    """What may be TeX. Only delimiters are tried, since most articles with a dollar sign are about money."""
    for sign in "$\\":
        start = cleaned.find(sign)
        while start >= 0:
            if found := _ANY_TEX.match(cleaned, start):
                yield found
            start = cleaned.find(sign, start + 1)


def _source(found: re.Match[str]) -> str:
    return found[found.lastgroup or 0]


def _is_formula(found: re.Match[str]) -> bool:
    """Whether delimited text is TeX, and not prices, stock symbols, variables or a remark in brackets."""
    tex = _source(found)
    if found.lastgroup == "dollar" and _SHELL.search(tex):
        return False
    if found.lastgroup in ("parentheses", "environment") or "\\" in tex or tex.startswith("latex "):
        return True
    if _PROSE.search(tex):
        return False
    if re.fullmatch(r"\W+[^\W\d_]{2,}\W+", tex):  # a word between two ratings of a price
        return False
    is_short = len(tex) <= 30 and not re.search(r"[^\W\d_]{4}", tex) and any(map(str.isalnum, tex))
    return bool(_TEX_SIGNS.search(tex)) or is_short


def _from_tex(tex: str, is_block: bool) -> str:
    """TeX as plain MathML. Empty if it cannot be read."""
    from latex2mathml.converter import convert_to_element

    if _MACRO.search(tex):
        return ""
    tex = _ALIGNED.sub(r"\\\1{align*}", _UNSUPPORTED.sub("", tex.replace("\xa0", " ")))
    tex = re.sub(r"(?=\\tag\b)", r"\\qquad", tex)  # or its number would touch the formula
    try:
        math = convert_to_element(tex, display="block" if is_block else "inline")
    except Exception:  # its errors share no base class
        return ""
    for element in math.iter():
        element.text = html.unescape(element.text or "")  # it writes symbols as character references
    return plain_mathml(math, is_block)


def _plain_children(parent: "Element | HtmlElement", depth: int) -> Iterator[Element]:
    for child in parent:
        name = child.tag.rpartition(":")[2] if isinstance(child.tag, str) else "annotation"
        if name.startswith("annotation"):
            continue
        if name in TOKENS or depth >= _DEEPEST:
            plain = Element(name if name in TOKENS else "mtext")
            plain.text = "".join(child.itertext()).strip(" \t\r\n")
        else:
            plain = Element(name if name in ELEMENTS and name != "math" else "mtr" if name == "mlabeledtr" else "mrow")
            plain.extend(_plain_children(child, depth + 1))
            if not len(plain) and (child.text or "").strip():  # content MathML has its symbols in other elements
                plain.tag, plain.text = "mi", (child.text or "").strip()
        plain.attrib = {k: v for k, v in child.attrib.items() if k in ATTRIBUTES and _SAFE_VALUE.fullmatch(v)}
        yield plain
