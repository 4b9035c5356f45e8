"""Sanitised HTML, rewritten for what QTextBrowser can draw and can afford to lay out."""

import re
from math import prod

# Parsing and layout run on the GUI thread, so an article is cut where they would become a wait.
MAX_CHARACTERS = 300_000
_LAYOUT_BUDGET = 15_000
_LAYOUT_COSTS = {"table": 50, "img": 40, "blockquote": 10, "pre": 10, "td": 3, "th": 3}  # any other element costs 1
_ELEMENT = re.compile(r"<([a-z]+)[^>]*>")
_SPAN = re.compile(r'(?:col|row)span="(\d+)"')
_LONG_TEXT = re.compile(r"(?:^|>)[^<]{500,}")
_LONG_WORD = re.compile(r"(?:&\w+;|[^\s&]){200}")

# Qt draws borders and padding on table cells only, and nested tables lay out slowly.
_BOXED_DEPTH = 2
_BOXED = {"blockquote": "quote", "pre": "code"}
_RENAMED = {
    "figure": "div",
    "figcaption": "p",
    "summary": "p",
    "details": "div",
    "del": "s",
    "ins": "u",
    "mark": "span",
}
_TAG = re.compile(rf"<(/?)({'|'.join([*_BOXED, *_RENAMED])})(?=[\s>])([^>]*)>")
_LAST_QUOTED_PARAGRAPH = re.compile(r"<p>((?:[^<]|<(?!/?p>|/?blockquote))*+)</p>\s*(?=</blockquote>)")


def affordable(html: str) -> tuple[str, bool]:
    """As much of an article as the pane shows, and whether that is all of it."""
    html = re.sub("</?span>", "", html)  # highlighted code has thousands, and their styles are gone
    end, budget = MAX_CHARACTERS, _LAYOUT_BUDGET
    for element in _ELEMENT.finditer(html, 0, MAX_CHARACTERS):
        budget -= _LAYOUT_COSTS.get(element[1], 1) * prod(map(int, _SPAN.findall(element[0])))
        if budget < 0:
            end = element.start()
            break
    shown = html[:end]
    if shown.rfind("<") > shown.rfind(">"):
        shown = shown[: shown.rfind("<")]
    # Qt's time to wrap a word grows with the square of its length.
    return _LONG_TEXT.sub(lambda text: _LONG_WORD.sub("\\g<0>\u200b", text[0]), shown), end >= len(html)


def for_qt(html: str) -> str:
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

    return _TAG.sub(translate, _LAST_QUOTED_PARAGRAPH.sub(r"<div>\1</div>", html))  # it needs no gap below it
