"""Reduces an article to what folding compares, as bytes that can be stored.

The bytes are 32-bit numbers: a Header, then a term for each distinct word. A term holds, from its highest bits down,
the word's hashed stem, the place where it first comes, and flags.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain, pairwise
from zlib import crc32

import numpy as np

from reader.automation.matching.pairs import Ints, spread
from reader.automation.matching.same_story import lexicon
from reader.automation.matching.same_story.headline import terms as words_of
from reader.automation.matching.urls import page_address
from reader.automation.stories.publishers import publisher_at
from reader.model.features import Content, Feature
from reader.model.stories import TERMS_NAME

STEM_BITS = lexicon.STEM_BITS
STEM_SHIFT = 12
IN_TITLE, IN_TEXT, NUMBER, DATE = 1, 2, 4, 8

_PLACE_SHIFT = 4
_STEM_LENGTH = 6
_MOST_CHARACTERS = 400
_MOST_TITLE_WORDS = 40
_MOST_TEXT_WORDS = 60
_MOST_PATH_WORDS = 30
_FEWEST_HEADLINE_WORDS = 5
_MOST_KNOWN_WORDS = 1 << 17
_ADDRESS = re.compile(r"https?://\S+")
_PATH_WORD = re.compile(r"(?<![^\W_])(?!html?\b)[^\W\d_]{3,}(?![^\W_])")
_SERIAL_NUMBER = re.compile(r"(?:#|N(?<=\bN)o\. ?|S(?<=\bS)\d+ ?E)(\d+)")  # a letter first is found faster


class Header(IntEnum):
    """The first four are hashes, or 0 where there is nothing to hash."""

    PUBLISHER = 0
    PAGE = 1
    HEADLINE = 2
    INSTALMENT = 3  # the number or the date that places it in a series
    FORM = 4


class Form(IntEnum):
    """What kind of piece a title announces."""

    REPORT = 0
    ROUND_UP = 1
    PREVIEW = 2
    COMMENT = 3  # opinion, questions, guides and recordings


# These are looked for in a title's words, with a space before and after each.
_FORMS = re.compile(
    r"""\ (?:(?P<ROUND_UP>briefing|round\ ?up|newsletter|and\ more|things\ to\ know|at\ a\ glance|live|liveblog|recap
            |(?:morning|afternoon|evening)\ (?:update|rundown|mail|report|after)|deals|relacja|na\ żywo|přehled|souhrn)
        | (?P<PREVIEW>preview|what\ to\ expect|how\ to\ watch|ahead\ of|(?:set|expected|poised|due|prepares?)\ to
            |tomorrow|will|jutro|kiedy|zapowiedź|zítra|chystá|vorschau)
        | (?P<COMMENT>tips|how\ to|key\ points|takeaways))\ """,
    re.VERBOSE,
)
_COMMENT_OPENER = re.compile(
    "why|how|what|who|i|every|everything|best|here|opinion|analysis|watch|dlaczego|jak|proč|komentář|warum"
)
_COMMENT_ENDING = re.compile("podcast|video|cartoon|letters?|editorial|pictures|quiz|explained|wideo")


def terms_of(articles: Sequence[Content]) -> list[bytes]:
    titles = [words_of(article.title[:_MOST_CHARACTERS])[:_MOST_TITLE_WORDS] for article in articles]
    addresses = [page_address(article.url or article.link) for article in articles]
    texts = list(map(_terms, map(_text_words, articles, addresses)))
    headers = np.array(list(map(_header, articles, titles, addresses)), "<u4")
    placed = _placed(list(map(_terms, titles)), IN_TITLE, 0), _placed(texts, IN_TEXT, _MOST_TITLE_WORDS)
    rows, terms = _distinct(np.concatenate(placed))
    packed, bounds = terms.astype("<u4").tobytes(), 4 * np.searchsorted(rows, np.arange(len(articles) + 1))
    spans = pairwise(bounds.tolist())
    return [header.tobytes() + packed[start:end] for header, (start, end) in zip(headers, spans, strict=True)]


TERMS = Feature(TERMS_NAME, 1, terms_of)


def term_of(word: str) -> int:
    """A word's stem and flags, without a place."""
    token = lexicon.token_of(word, _STEM_LENGTH)
    flags = (NUMBER if token & lexicon.NUMBER else 0) | (DATE if token & lexicon.DATE else 0)
    return token >> lexicon.FLAG_BITS << STEM_SHIFT | flags


class _KnownTerms(dict[str, int]):
    """Remembers term_of. It is asked for every word, and answers in half the time of an lru_cache."""

    def __missing__(self, word: str) -> int:
        if len(self) > _MOST_KNOWN_WORDS:
            self.clear()
        return self.setdefault(word, term_of(word))


_KNOWN_TERMS = _KnownTerms()


def _terms(words: list[str]) -> list[int]:
    return list(map(_KNOWN_TERMS.__getitem__, words))


def text_places(terms: Ints) -> Ints:
    """How many words into the text each term first comes; 0 for those of the title."""
    places: Ints = (terms & (1 << STEM_SHIFT) - 1) >> _PLACE_SHIFT
    return np.maximum(places - _MOST_TITLE_WORDS, 0)


def _text_words(article: Content, address: str) -> list[str]:
    """The text's first words, then those of the address, which often holds a plainer headline."""
    path = address.partition("/")[2].partition("?")[0][:_MOST_CHARACTERS]
    text = words_of(_ADDRESS.sub("", article.text))[:_MOST_TEXT_WORDS]
    return text + _PATH_WORD.findall(path.lower())[:_MOST_PATH_WORDS]


def _header(article: Content, words: list[str], address: str) -> tuple[int, ...]:
    title, url, _, _ = article
    headline = " ".join(words) if len(words) >= _FEWEST_HEADLINE_WORDS else ""
    texts = publisher_at(address), url and address, headline, _instalment(title, words)
    return *map(crc32, map(str.encode, texts)), _form(title, words)


def _form(title: str, words: list[str]) -> Form:
    if words and (_COMMENT_OPENER.fullmatch(words[0]) or _COMMENT_ENDING.fullmatch(words[-1])):
        return Form.COMMENT
    if found := _FORMS.search(f" {' '.join(words)} "):
        return Form[found.lastgroup or ""]
    if ";" in title:
        return Form.ROUND_UP
    return Form.COMMENT if "?" in title or " | " in title else Form.REPORT


def _instalment(title: str, words: list[str]) -> str:
    """The 611 of "day 611" or "#611", or the 6 of "June 6"."""
    if serial := _SERIAL_NUMBER.search(title):
        return serial[1]
    numbers = []
    for place, word in enumerate(words):
        if word[0].isdigit():
            before = lexicon.WORD_TOKENS[words[place - 1]] if place else 0
            after = lexicon.WORD_TOKENS[words[place + 1]] if place + 1 < len(words) else 0
            if before & lexicon.COUNTER or ((len(word) != 4 or not word.isdigit()) and (before | after) & lexicon.DATE):
                numbers.append(word)
    return " ".join(numbers)


def _placed(worded: list[list[int]], flag: int, first_place: int) -> Ints:
    """Every word as row << 32 | term."""
    lengths = np.fromiter(map(len, worded), np.int64, len(worded))
    terms = np.fromiter(chain.from_iterable(worded), np.int64, lengths.sum())
    places = spread(np.full_like(lengths, first_place), lengths)
    return np.repeat(np.arange(len(worded)), lengths) << 32 | terms | places << _PLACE_SHIFT | flag


def _distinct(placed: Ints) -> tuple[Ints, Ints]:
    """The rows and terms of each row's stems once: at their first place, with the flags of every place."""
    placed = np.sort(placed)
    firsts = np.flatnonzero(np.diff(placed >> STEM_SHIFT, prepend=-1))
    merged = placed[firsts] | np.bitwise_or.reduceat(placed & (IN_TITLE | IN_TEXT), firsts)
    return merged >> 32, merged & 0xFFFFFFFF
