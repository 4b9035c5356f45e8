"""Reading a title: its terms, which of them are names, and which parts a publisher added."""

import re
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from reader.automation.matching.story.lexicon import (
    AFFIX,
    CAPITAL,
    DATE,
    KINDS,
    LABEL,
    NUMBER,
    PROPER,
    marks_of,
    token_of,
)
from reader.text import UNSPACED, without_accents, words

_MOST_AFFIX_TERMS = 4
_MOST_TITLE_CHARACTERS = 400
_SEPARATOR = re.compile(r"(\s[-–—·»]+\s|\s?[|｜丨：]+\s?|:(?!\d)\s?|[\[\]【】])")
_APOSTROPHE = re.compile(r"['’](?<=\w.)(?:[sS]\b|(?=[tTmM]\b))")
_THOUSANDS = re.compile(r"[,. \u00a0](?<=\d.)(?=\d{3}\b)")
_DECIMAL_POINT = re.compile(r"[.,](?<=\d.)(?=\d)")
_ABBREVIATION_POINT = re.compile(r"\.(?<=\b[A-Z]\.)(?=[A-Z]\b)")
_WORD_OR_STOP = re.compile(r"\w+|[.?!\"„“‘]")


class Headline(NamedTuple):
    tokens: list[int]
    marks: int
    wording: str
    core: str


def terms(text: str) -> list[str]:
    """The words, with numbers and abbreviations kept whole. In unspaced scripts, pairs of characters."""
    return _terms(_tidied(text))


def read_headline(title: str, site: str) -> Headline:
    pieces = _SEPARATOR.split(_tidied(title[:_MOST_TITLE_CHARACTERS]))
    parts = [
        _Part(text, found, "" if index == 0 else pieces[2 * index - 1].strip())
        for index, text in enumerate(pieces[::2])
        if (found := _terms(text))
    ]
    for end in (-1, -1, 0):
        if len(parts) > 1 and _is_label(parts[end].terms, site):
            del parts[end]
    last = len(parts) - (_is_affix(parts, -1) and parts[-1].separator not in (":", "："))
    first = int(_is_affix(parts[:last], 0))
    tokens = []
    for index, part in enumerate(parts):
        affix = 0 if first <= index < last else AFFIX
        capitals = _capitals(part.text)
        tokens += [token_of(term) | capitals.get(term, 0) | affix for term in part.terms]
    marked = [term for part in parts for term in part.terms] + UNSPACED.findall(title)
    marks = reduce(or_, map(marks_of, marked), KINDS["question"] if "?" in title or "？" in title else 0)
    wording, core = (" ".join([term for part in parts[start:last] for term in part.terms]) for start in (0, first))
    return Headline(tokens, marks, wording, core)


class _Part(NamedTuple):
    text: str
    terms: list[str]
    separator: str  # the one before it


def _tidied(text: str) -> str:
    # Polish for "is dead" negates nothing.
    text = text.replace("Nie żyj", "Żyj").replace("nie żyj", "żyj")
    text = _ABBREVIATION_POINT.sub("", _APOSTROPHE.sub("", text))
    return _DECIMAL_POINT.sub("x", _THOUSANDS.sub("", text))


def _terms(text: str) -> list[str]:
    found = words(text)
    if text.isascii() or not UNSPACED.search(text):
        return found
    paired = []
    follows_character = False
    for word, following in pairwise([*found, ""]):
        is_character = bool(UNSPACED.match(word))
        if is_character and UNSPACED.match(following):
            paired.append(word + following)
        elif not (is_character and follows_character):
            paired.append(word)
        follows_character = is_character
    return paired


def _is_label(part: list[str], site: str) -> bool:
    """Whether it names the article's own site or an agency, or is a tag such as "Video"."""
    if len(part) > _MOST_AFFIX_TERMS:
        return False
    spelled, name = without_accents("".join(part)), site.partition(".")[0].replace("-", "")
    names_site = len(name) > 2 and (spelled.removeprefix("the").startswith(name) or spelled == name.removeprefix("the"))
    return names_site or (len(part) <= 2 and bool(token_of(part[0]) & LABEL or token_of(part[-1]) & LABEL))


def _is_affix(parts: list[_Part], end: int) -> bool:
    """Whether the part at one end is short enough to be a publisher or a kicker."""
    if len(parts) < 2:
        return False
    part = parts[end].terms
    is_short = len(part) <= _MOST_AFFIX_TERMS and 2 * len(part) < sum(len(other.terms) for other in parts)
    return is_short and not any(token_of(term) & (NUMBER | DATE) for term in part)


def _capitals(text: str) -> dict[str, int]:
    """CAPITAL for capitalised words, with PROPER where neither a sentence's start nor Title Case explains it."""
    found = _WORD_OR_STOP.findall(text)
    is_sentence_case = any(len(word) > 4 and word.islower() for word in found)
    return {
        word.casefold(): CAPITAL | PROPER if is_sentence_case and before.isalnum() else CAPITAL
        for before, word in pairwise(["", *found])
        if word[0].isupper()
    }
