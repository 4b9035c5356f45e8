"""Sanitised HTML, rewritten for what QTextBrowser can draw and can afford to lay out."""

import re
from collections.abc import Container
from html import unescape
from itertools import count
from math import prod
from typing import NamedTuple

from reader.messages import tr
from ui.article_view import tables
from ui.article_view.links import Action, action_link

FORMULA, EMBEDDED = "formula:", "embedded:"  # how the names of pictures that need no download begin
WORD_BREAK = "\u200b"

# Parsing and layout run on the GUI thread, so an article is cut where they would become a wait.
MAX_CHARACTERS = 300_000
_LAYOUT_BUDGET = 15_000
_LAYOUT_COSTS = {"table": 50, "img": 40, "blockquote": 10, "pre": 10, "td": 3, "th": 3}  # any other element costs 1
_FORMULA_COST = 5
_ELEMENT = re.compile(r"<([a-z]+)[^>]*>")
_SPAN = re.compile(r'(?:col|row)span="(\d+)"')
_TAG = re.compile("<[^>]*>")
_SELF_CONTAINED = re.compile(r'<math\b([^>]*?) alttext="([^"]*)".*?</math>|<img src="(data:[^"]*)"', re.S)

# Qt draws borders and padding on table cells only, and nested tables lay out slowly.
_BOXED_DEPTH = 2
_BOXED = {"blockquote": "quote", "pre": "code"}
_RENAMED = {"figure": "div", "figcaption": "p", "summary": "p", "del": "s", "ins": "u", "mark": "span"}
_TRANSLATED = re.compile(rf"<(/?)({'|'.join([*_BOXED, *_RENAMED])})(?=[\s>])([^>]*)>")
_LAST_QUOTED_PARAGRAPH = re.compile(r"<p>((?:[^<]|<(?!/?p>|/?blockquote))*+)</p>\s*(?=</blockquote>)")
_READING = re.compile("<rt>(.*?)</rt>", re.S)
_SECTION_TAG = re.compile(r"<details\b[^>]*>\s*(?:<summary\b[^>]*>(.*?)</summary>)?|</details>", re.S)
_CODE = re.compile(r"(<pre\b[^>]*)>(.*?)</pre>", re.S)
# Lines of code that stand alone, though not in a pre.
_LOOSE_CODE = re.compile(
    r"<pre\b.*?</pre>|(?:^|(?<=[pv]>))\s*<code>([^<\n]*+\n[^<]*+)</code>(?=\s*(?:$|</?(?:p|div|h\d)\b))", re.S
)
_CODE_LINE_END = re.compile(r"(?:<br>|\n)?</(?:div|p)>\n?|<br>")
_LONGEST_CODE_LINE = 160  # with longer lines it is prose or minified, and is wrapped
_PICTURE = r"(?:<a [^>]*>\s*<img [^>]*>\s*</a>|<img [^>]*>)"
_BLOCK = r"(?:p|div|h\d|[oud]l|figure|blockquote|pre|table)"
# Outside a paragraph, Qt would add a picture to the one before, and leave no gap to the next.
_LOOSE_PICTURES = re.compile(rf"(</{_BLOCK}>|(?:^|<div>)(?=\s*(?:{_PICTURE}\s*)++<{_BLOCK}\b))\s*((?:{_PICTURE}\s*)++)")
_PARAGRAPH = re.compile(r"(<p\b[^>]*>).*?</p>", re.S)
_DISPLAYED = re.compile(r"(?:<br>)?\s?(<div class=display .*?</div>)\s*(?:<br>\s*)?")
_FORMULA_AFTER_BLOCK = re.compile(rf'</{_BLOCK}>\s*(?=<img src="{FORMULA})')
_TITLED_PICTURE = re.compile(r'<img [^>]*?title="([^"]*)"[^>]*>(?:\s*</a>)?')
_NEEDLESS_BREAK = re.compile(r"</span><br>\s*(?=</(?:p|div|figure)>|<(?:br|p|div|figcaption)>|$)")
_ICON = re.compile(r' (?:width|height)="[1-5]?\d"')


class Body(NamedTuple):
    """An article's text as QTextBrowser takes it."""

    html: str
    sources: dict[str, str]  # by a picture's name, the MathML or the data address that it is drawn from
    is_whole: bool
    has_table: bool


def for_qt(html: str, title: str, open_sections: Container[int], allowance: int = 1) -> Body:
    """Rewrite an article's text. Its sections are numbered from 0; `allowance` multiplies the limits of size."""
    html = re.sub("</?span>", "", html)  # highlighted code has thousands, and their styles are gone
    html, sources = _with_named_pictures(html)
    html, is_whole = _within_limits(tables.without_layout_tables(_with_sections(html, open_sections)), allowance)
    has_table = "<table" in html
    # Qt's time to wrap a word grows with the square of its length. Beside a table, it wraps no word by itself.
    html = _with_word_breaks(tables.with_room_for_prose(html), 32) if has_table else _with_word_breaks(html, 200)
    html = _READING.sub(r"<span class=reading>(\1)</span>", html)
    html = _with_captions(_LOOSE_PICTURES.sub(r"\1<p>\2</p>", html), title)
    html = _LOOSE_CODE.sub(lambda code: f"<pre>{code[1]}</pre>" if code[1] else code[0], html)
    return Body(_translated(_CODE.sub(_code_block, html)), sources, is_whole, has_table)


def _with_named_pictures(html: str) -> tuple[str, dict[str, str]]:
    names: dict[str, str] = {}

    def named(found: re.Match[str]) -> str:
        attributes, text, address = found.groups()
        if address:
            return f'<img src="{names.setdefault(unescape(address), f"{EMBEDDED}{len(names)}")}"'
        picture = f'<img src="{names.setdefault(found[0], f"{FORMULA}{len(names)}")}" alt="{text}" class=formula>'
        return f"<div class=display align=center>{picture}</div>" if "block" in attributes else picture

    html = _SELF_CONTAINED.sub(named, html)
    return _with_formulas_in_place(html) if "class=formula" in html else html, {v: k for k, v in names.items()}


def _with_formulas_in_place(html: str) -> str:
    """The text with its paragraphs divided at displayed formulas.

    Qt would add a picture that follows a block to that block, so a character goes before such a formula.
    """

    def divided(paragraph: re.Match[str]) -> str:
        start = paragraph[1]
        parts = _DISPLAYED.sub(lambda formula: f"</p>{formula[1]}{start}", paragraph[0])
        return parts.replace(f"{start}</p>", "")

    return _FORMULA_AFTER_BLOCK.sub(rf"\g<0>{WORD_BREAK}", _PARAGRAPH.sub(divided, html))


def _with_sections(html: str, open_sections: Container[int]) -> str:
    """Each `details` element as a link that opens and closes it."""
    pieces, start, numbers = [], 0, count()
    enclosing: list[bool] = []  # whether each is open
    for tag in _SECTION_TAG.finditer(html):
        if all(enclosing):
            pieces.append(html[start : tag.start()])
        start = tag.end()
        if tag[0] == "</details>":
            pieces.append("</div>" if enclosing and all(enclosing) else "")
            del enclosing[-1:]
            continue
        number = next(numbers)
        is_open = number in open_sections
        if all(enclosing):
            summary = " ".join(unescape(_TAG.sub("", tag[1] or "")).split()) or tr("Details")
            toggle = action_link(Action.TOGGLE_SECTION, number, f"{'▾' if is_open else '▸'} {summary}")
            pieces.append(f"<p class=summary>{toggle}</p>{'<div>' if is_open else ''}")
        enclosing.append(is_open)
    return "".join(pieces) + html[start:]


def _within_limits(html: str, allowance: int) -> tuple[str, bool]:
    """As much of an article as the pane shows, and whether that is all of it."""
    end, budget = MAX_CHARACTERS * allowance, _LAYOUT_BUDGET * allowance
    for element in _ELEMENT.finditer(html, 0, end):
        cost = _FORMULA_COST if element[0].endswith("class=formula>") else _LAYOUT_COSTS.get(element[1], 1)
        budget -= cost * prod(map(int, _SPAN.findall(element[0])))
        if budget < 0:
            end = element.start()
            break
    shown = html[:end]
    if shown.rfind("<") > shown.rfind(">"):
        shown = shown[: shown.rfind("<")]
    return shown, end >= len(html)


def _with_word_breaks(html: str, longest: int) -> str:
    word = re.compile(rf"(?<![^\s{WORD_BREAK}])\S{{{longest + 1},}}")
    piece = re.compile(rf"(?:&#?\w+;|.){{{longest}}}+(?=.)")

    def broken(text: re.Match[str]) -> str:
        return word.sub(lambda long: piece.sub(rf"\g<0>{WORD_BREAK}", long[0]), text[0])

    return re.sub(rf"(?:^|(?<=>))[^<]{{{longest},}}", broken, html)


def _with_captions(html: str, title: str) -> str:
    """The text with each picture's title under it, unless the article says the same anyway."""
    if ' title="' not in html:
        return html
    words = f"{title} {unescape(_TAG.sub('', html))}"

    def captioned(picture: re.Match[str]) -> str:
        is_needless = _ICON.search(picture[0]) or unescape(picture[1]) in words
        return picture[0] if is_needless else f"{picture[0]}<br><span class=caption>{picture[1]}</span><br>"

    return _NEEDLESS_BREAK.sub("</span>", _TITLED_PICTURE.sub(captioned, html))


def _code_block(code: re.Match[str]) -> str:
    """A block of code with plain line ends. Highlighters write br, div or p, which Qt would space out."""
    lines = re.sub(r"<(?:div|p)\b[^>]*>", "", _CODE_LINE_END.sub("\n", code[2]))
    lines = re.sub("</?code>", "", lines).rstrip()
    if not lines:
        return ""
    is_prose = max(map(len, _TAG.sub("", lines).split("\n"))) > _LONGEST_CODE_LINE
    return f"{code[1]}{' class=wrapped' if is_prose else ''}>{lines}</pre>"


def _translated(html: str) -> str:
    depth = 0

    def translate(tag: re.Match[str]) -> str:
        nonlocal depth
        closing, name, attributes = tag.groups()
        if name in _RENAMED:
            style = f" class={name}" if not closing else ""
            return f"<{closing}{_RENAMED[name]}{style}{attributes}>"
        depth += -1 if closing else 1
        if depth + bool(closing) > _BOXED_DEPTH:
            return tag[0]
        inner = tag[0] if name == "pre" else ""
        return f"{inner}</td></tr></table>" if closing else f"<table width=100%><tr><td class={_BOXED[name]}>{inner}"

    return _TRANSLATED.sub(translate, _LAST_QUOTED_PARAGRAPH.sub(r"<div>\1</div>", html))  # it needs no gap below it
