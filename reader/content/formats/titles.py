"""Titles and names as they are displayed. Publishers leave tags in them, but a title may also be about tags."""

import re
import unicodedata

from reader.content.entities import decode_entities
from reader.web import limits

_EMPHASIS = re.compile(r"<(a|b|i|u|em|strong|span|cite|code|sub|sup|font)(?: [^<>]*)?>(?! )([^<>]+)(?<! )</\1>", re.I)
_BLOCK = re.compile(
    r"<(div|p|h[1-6]|span|center|strong|b)(?:\s[^<>]*)?>(?:\s*<\1(?:\s[^<>]*)?>)*+"
    r"((?:(?!</?\1[\s>]).)*)(?:</\1\s*>\s*)+",
    re.I | re.S,
)
_PICTURE = re.compile(r"""<img\s[^<>]*?\bsrc=["']?(?:https?:)?/[^<>]*>""", re.I)
_BREAK = re.compile(r"(?:<br(?:\s[^<>]*|/)?>|</br>)+", re.I)
# Before and after a line break that is being talked about, as in "Use <br> for poems" and "The <br> Element".
_BEFORE_A_MENTION = " \"'“‘„`(/"
_NAMES_A_TAG = re.compile(r" (?:tags?|elements?|vs|and|or|is|in)\b", re.I)
_MOST_LAYERS = 4
_WHITE_SPACE = re.compile("[ \t\n\r\x85\u2028\u2029]+")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufeff]")


def one_line(text: str) -> str:
    if not text.isprintable() or "  " in text:
        text = _WHITE_SPACE.sub(" ", _CONTROLS.sub("", text))
    return unicodedata.normalize("NFC", text).strip()[: limits.TITLE_LENGTH].rstrip()


def title_from_text(text: str) -> str:
    """A title that is text by its format's rules. Publishers still escape it twice and emphasise words in it."""
    text = text[: 10 * limits.TITLE_LENGTH]
    for _ in range(_MOST_LAYERS if "</" in text else 0):
        text = _EMPHASIS.sub(r"\2", text)
    return without_layout(decode_entities(text))


def without_layout(title: str) -> str:
    """One line, without the blocks that wrap the title, and the line breaks and pictures within it."""
    if "<" in title:
        title = _PICTURE.sub("", title[: 2 * limits.TITLE_LENGTH]).strip()
        for _ in range(_MOST_LAYERS):
            title = _unwrapped(title)
        title = _BREAK.sub(lambda tag: tag[0] if _is_mentioned(tag) else " ", title)
    return one_line(title)


def _unwrapped(title: str) -> str:
    """The content of the blocks that make up the whole title, if they do."""
    contents, position = [], 0
    while block := _BLOCK.match(title, position):
        contents.append(block[2])
        position = block.end()
    is_about_tags = bool(contents) and bool(_NAMES_A_TAG.fullmatch(contents[0].rstrip()))
    return " ".join(contents).strip() if position == len(title) and not is_about_tags else title


def _is_mentioned(tag: re.Match[str]) -> bool:
    before, after = tag.string[: tag.start()][-1:], tag.string[tag.end() :]
    if before not in _BEFORE_A_MENTION or after[:1].isalnum():
        return False
    return (
        not after.startswith(" ") or not after[1:2].isalnum() or after[1].islower() or bool(_NAMES_A_TAG.match(after))
    )
