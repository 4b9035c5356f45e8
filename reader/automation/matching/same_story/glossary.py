"""Puts Polish into English word by word, so that the cross-encoder can read it.

The glossary is model-written. Each line has a gloss, a colon, and the word forms that it stands for.
"""

import re
from bisect import bisect_left
from functools import cache, lru_cache
from importlib.resources import files
from itertools import takewhile
from operator import eq

from reader.automation.matching.same_story.lexicon import ENGLISH_WORDS, POLISH_SIGN

_WORD = re.compile(r"[^\W\d_]+")
# An unlisted form takes the gloss of one that differs from it only in an ending.
_SHORTEST_STEM, _LONGEST_ENDING = 5, 3


def is_polish(text: str) -> bool:
    """Whether it is Polish rather than English, though either may quote the other."""
    text = text.lower()
    return len(POLISH_SIGN.findall(text)) > sum(word in ENGLISH_WORDS for word in text.split())


def glossed(polish: str) -> str:
    """The text in lower case, with each word that the glossary knows replaced."""
    return _WORD.sub(lambda word: _gloss(word[0]), polish.lower())


@lru_cache(20_000)
def _gloss(word: str) -> str:
    forms, glosses = _glossary()
    if word in glosses:
        return glosses[word]
    place = bisect_left(forms, word)
    beside = range(max(place - 1, 0), min(place + 1, len(forms)))
    shared, nearest = max((sum(takewhile(bool, map(eq, word, forms[each]))), each) for each in beside)
    longer = max(len(word), len(forms[nearest]))
    is_one_word = shared >= max(_SHORTEST_STEM, longer - _LONGEST_ENDING)
    return glosses[forms[nearest]] if is_one_word else word


@cache
def _glossary() -> tuple[list[str], dict[str, str]]:
    """The forms in order, and the gloss of each."""
    lines = files("resources").joinpath("same_story", "polish_glossary.txt").read_text(encoding="utf-8").splitlines()
    glosses = {form: gloss for gloss, forms in (line.split(":") for line in lines) for form in forms.split()}
    return sorted(glosses), glosses
