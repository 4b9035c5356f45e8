"""Reads a title: its terms, which of them are names, and which parts a publisher added."""

import re
import unicodedata
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from reader.automation.matching.same_story.lexicon import (
    AFFIX,
    CAPITAL,
    CASELESS,
    COUNTER,
    DATE,
    LABEL,
    NUMBER,
    PROPER,
    WORD_CUES,
    WORD_TOKENS,
    instalment,
    without_phrases,
)
from reader.text import UNSPACED, without_accents, words

_MOST_AFFIX_TERMS = 4
_MOST_UNSPACED_AFFIX_TERMS = 6
_MOST_TITLE_CHARACTERS = 400
# ASCII is split into words much faster. The last two are Polish for "is dead", which negates nothing.
_PLAINER = [*zip("’‘“”–—…", "''\"\"--.", strict=True), ("Nie żyj", "Żyj"), ("nie żyj", "żyj")]
_SEPARATOR = re.compile(r"([-·»](?<=\s.)-*\s|[|｜丨：\[\]【】]|:(?!\d)|_(?=[^\0-\x7f])|\((?=[^()]*\)$))")
_APOSTROPHE = re.compile(r"'(?<=\w.)(?:[sS]\b|(?=[tTmM]\b))")
_DIGIT_GROUPS = re.compile(r"[0-9][0-9]*(?:[,. \u00a0][0-9]{3}\b|[.,][0-9]+)+")
_THOUSANDS = re.compile(r"\D(?=\d{3}\b)")
_ABBREVIATION_POINT = re.compile(r"\.(?<=\b[A-Z]\.)(?=[A-Z]\b)")
_ORDINAL = re.compile("第([一二三四五六七八九十百]+)")
_SCORE = re.compile(r"[-:/](?<=\d.)(?<!\d{3}.)(?=\d\d?\b)")
_FIRST_PART = re.compile(r"art (?<=\b[Pp]art )(?:[Oo]ne|I)\b")
_WORD_OR_STOP = re.compile(r"\w+|[.?!\"„']")


class Headline(NamedTuple):
    """A title as it is compared. The strings are its terms, less any label that names its own site."""

    tokens: list[int]
    cues: int
    whole: str
    without_suffix: str  # a short closing part may name a publisher
    core: str  # without a short opening part either


def terms(text: str) -> list[str]:
    """The words, with numbers and abbreviations kept whole. In unspaced scripts, pairs of characters."""
    return _terms(_tidied(text))


def read_headline(title: str, site: str) -> Headline:
    """Read the title of an article on this site."""
    parts = _without_labels(_parts(title), site)
    body_end = len(parts) - (_is_affix(parts, -1) and parts[-1].separator not in (":", "："))
    body_start = int(_is_affix(parts[:body_end], 0))
    tokens: list[int] = []
    cue_words = [] if title.isascii() else UNSPACED.findall(title)
    for index, part in enumerate(parts):
        affix = 0 if body_start <= index < body_end else AFFIX
        meant, capitals = without_phrases(part.terms), _capitals(part.text)
        tokens += [WORD_TOKENS[term] | capitals.get(term, 0) | affix for term in meant]
        cue_words += meant
    _mark_instalments(tokens)
    spelled = [" ".join(part.terms) for part in parts]
    whole, without_suffix, core = map(" ".join, (spelled, spelled[:body_end], spelled[body_start:body_end]))
    return Headline(tokens, reduce(or_, map(WORD_CUES.__getitem__, cue_words), 0), whole, without_suffix, core)


class _Part(NamedTuple):
    """A stretch of a title between separators such as a dash, a bar or a colon."""

    text: str
    terms: list[str]
    separator: str  # the one before it


def _parts(title: str) -> list[_Part]:
    pieces = _SEPARATOR.split(_with_digits(_tidied(title[:_MOST_TITLE_CHARACTERS])))
    return [
        _Part(text, found, "" if index == 0 else pieces[2 * index - 1].strip())
        for index, text in enumerate(pieces[::2])
        if (found := _terms(text))
    ]


def _without_labels(parts: list[_Part], site: str) -> list[_Part]:
    """The parts less up to two closing labels and one opening label."""
    for end in (-1, -1, 0):
        if len(parts) > 1 and _is_label(parts[end].terms, site):
            del parts[end]
    return parts


def _mark_instalments(tokens: list[int]) -> None:
    """Replace each counter that has a number, such as "episode" in "episode 3", with a token for both."""
    if reduce(or_, tokens, 0) & COUNTER:
        for index, (token, following) in enumerate(pairwise(tokens)):
            if token & COUNTER and following & NUMBER:
                tokens[index] = instalment(token, following)


def _tidied(text: str) -> str:
    if not text.isascii():
        for spelling, plain in _PLAINER:
            text = text.replace(spelling, plain)
    return _DIGIT_GROUPS.sub(_as_one_word, _ABBREVIATION_POINT.sub("", _APOSTROPHE.sub("", text)))


def _as_one_word(number: re.Match[str]) -> str:
    return _THOUSANDS.sub("", number[0]).replace(",", "x").replace(".", "x")


def _with_digits(title: str) -> str:
    """Makes one number of a score or of "2/3", and of words that are too common to count as numbers everywhere."""
    title = _FIRST_PART.sub("art 1", _SCORE.sub("x", title))
    return _ORDINAL.sub(lambda found: "第" + "".join(f"{unicodedata.numeric(d):.0f}" for d in found[1]), title)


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
    return names_site or (len(part) <= 2 and bool(WORD_TOKENS[part[0]] & LABEL or WORD_TOKENS[part[-1]] & LABEL))


def _is_affix(parts: list[_Part], end: int) -> bool:
    """Whether the part at one end is short enough to be a publisher or a kicker."""
    if len(parts) < 2:
        return False
    part = parts[end].terms
    most = _MOST_UNSPACED_AFFIX_TERMS if WORD_TOKENS[part[0]] & CASELESS else _MOST_AFFIX_TERMS
    is_short = len(part) <= most and 2 * len(part) < sum(len(other.terms) for other in parts)
    return is_short and not any(WORD_TOKENS[term] & (NUMBER | DATE) for term in part)


def _capitals(text: str) -> dict[str, int]:
    """CAPITAL for capitalised words, with PROPER where neither a sentence's start nor Title Case explains it."""
    found = _WORD_OR_STOP.findall(text)
    is_sentence_case = max(map(len, filter(str.islower, found)), default=0) > 4
    return {
        word.casefold(): CAPITAL | PROPER if is_sentence_case and before.isalnum() else CAPITAL
        for before, word in pairwise(["", *found])
        if word[0].isupper()
    }
