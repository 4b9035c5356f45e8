"""What one word stands for: a token, and the cues that it gives a headline.

A token is a hashed stem above a few flags. One light stemmer serves every language, so none has to be detected.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from zlib import crc32

import numpy as np

from reader.automation.matching.pairs import Flags
from reader.text import UNSPACED, without_accents

STEM_BITS = 20
FLAG_BITS = 12
IN_TEXT = 1 << 0
NUMBER = 1 << 1
DATE = 1 << 2  # a month or a day of the week
CAPITAL = 1 << 3
PROPER = 1 << 4  # capitalised where only a name would be
AFFIX = 1 << 5  # in a short opening or closing part of the title
NEGATED = 1 << 6  # by a prefix, which the stem leaves out
DIRECTED = 1 << 7
LABEL = 1 << 8
COUNTER = 1 << 9  # such as "episode"
INSTALMENT = 1 << 10  # such as "episode 3"
CASELESS = 1 << 11  # in a script where names look like other words

_MOST_PARTS = 50
_MOST_REMEMBERED = 100_000
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ie[sd]|ach|ami|owi|ow|om|[eiy]m|[eiy]ch|e[gh]o|ej|en|[aeiouy]*s?)$")
_NEGATING_PREFIX = re.compile(r"(?:nie|ne|un)(?!nie|ne|un)(?=....)")
_QUANTITY = re.compile(r"0*(\d+(?:x\d+)*)")

_LISTS = tomllib.loads(files("resources").joinpath("same_story", "words.toml").read_text(encoding="utf-8"))
_OUTCOMES = [side for sides in _LISTS["opposites"].values() for side in sides]
_CUE_GROUPS = [*_OUTCOMES, *_LISTS["developments"].values(), *_LISTS["kinds"].values()]

# Bits of a headline's cues.
OPPOSITES = [sum(1 << _OUTCOMES.index(side) for side in sides) for sides in _LISTS["opposites"].values()]
OUTCOMES = (1 << len(_OUTCOMES)) - 1
REJECTION = 1 << _OUTCOMES.index(_LISTS["opposites"]["decision"][1])
WIN = 1 << _OUTCOMES.index(_LISTS["opposites"]["contest"][0])
END = 1 << _OUTCOMES.index(_LISTS["opposites"]["course"][1])
DEVELOPMENTS = ((1 << len(_LISTS["developments"])) - 1) << len(_OUTCOMES)
STEPS = {step: 1 << bit for bit, step in enumerate(_LISTS["developments"], len(_OUTCOMES))}
_KINDS = dict.fromkeys(
    kind for part in ("kinds", "punctuation", "sections", "titles", "addresses") for kind in _LISTS[part]
)
KINDS = {kind: 1 << bit for bit, kind in enumerate(_KINDS, len(_OUTCOMES) + len(_LISTS["developments"]))}
ENGLISH = 2 * max(KINDS.values())
POLISH = 2 * ENGLISH
ENGLISH_WORDS = frozenset(_LISTS["english"].split())
POLISH_SIGN = re.compile(_LISTS["polish"])


def _by_entry(groups: dict[str, int]) -> dict[str, int]:
    bits: defaultdict[str, int] = defaultdict(int)
    for group, bit in groups.items():
        for entry in group.split():
            bits[entry] |= bit
    return dict(bits)


_CUES = _by_entry({group: 1 << bit for bit, group in enumerate(_CUE_GROUPS)})
_FLAGS = _by_entry(
    {_LISTS["dates"]: DATE, _LISTS["directed"]: DIRECTED, _LISTS["labels"]: LABEL, _LISTS["instalments"]: COUNTER}
)
_FORMS = _by_entry({forms: KINDS[kind] for kind, forms in (_LISTS["punctuation"] | _LISTS["sections"]).items()})
_SIGN = re.compile(f"[{''.join(_LISTS['punctuation'].values()).replace(' ', '')}]")
_TITLE_FORMS, _ADDRESS_FORMS = (
    [(re.compile(pattern, re.VERBOSE), KINDS[kind]) for kind, pattern in _LISTS[part].items()]
    for part in ("titles", "addresses")
)
_SYNONYMS = {
    entry: f"={group.split()[0]}"
    for group in [*_OUTCOMES, *_LISTS["developments"].values(), *_LISTS["synonyms"]]
    for entry in group.split()
} | {entry: str(number) for number, group in enumerate(_LISTS["numbers"], 2) for entry in group.split()}
_PHRASES = {tuple(phrase.split()): word for word, group in _LISTS["phrases"].items() for phrase in group.split(",")}
_PHRASE_ENDS = {last for _, last in _PHRASES}
_PREFIXES = {entry[:-1] for entry in (*_CUES, *_FLAGS, *_SYNONYMS) if entry.endswith("*")}
_PREFIX = re.compile("|".join(sorted(_PREFIXES, reverse=True)))
_SHORTEST_PREFIX = min(map(len, _PREFIXES))
_PREFIX_OPENINGS = {prefix[:_SHORTEST_PREFIX] for prefix in _PREFIXES}


def _entries(word: str) -> list[str]:
    """The spellings under which the lists may hold a word."""
    prefix = word[:_SHORTEST_PREFIX] in _PREFIX_OPENINGS and _PREFIX.match(word)  # the pattern is slow to refuse
    return [word, f"{prefix[0]}*"] if prefix else [word]


def token_of(word: str, stem_length: int = 5) -> int:
    """The token of a word in lower case. Words that agree in their first `stem_length` letters share a stem."""
    word = without_accents(word)
    flags, stem = CASELESS if UNSPACED.match(word) else 0, ""
    for entry in _entries(word):
        flags |= _FLAGS.get(entry, 0)
        stem = stem or _SYNONYMS.get(entry, "")
    if quantity := _QUANTITY.match(stem or word):
        flags, stem = NUMBER, quantity[1] + "000" * (word == f"{quantity[1]}k")
    elif word[-1:].isdigit():
        flags, stem = flags | NUMBER, word
    elif not stem:
        stem = _ENDING.sub("", word, 1)
        if prefix := _NEGATING_PREFIX.match(stem):
            return token_of(word[prefix.end() :], stem_length) | NEGATED
        stem = stem[:stem_length]
    return _token(stem, flags)


def without_phrases(words: list[str]) -> list[str]:
    """The words with each listed phrase replaced by its meaning, such as "resigns" for "steps down"."""
    if _PHRASE_ENDS.isdisjoint(words):
        return words
    plain = words[:1]
    for word in words[1:]:
        if meaning := _PHRASES.get((plain[-1], word)):
            plain[-1:] = meaning.split()
        else:
            plain.append(word)
    return plain


def instalment(counter: int, number: int) -> int:
    """One token for a counter and its number, so that "season 2 episode 3" is not "season 3 episode 2"."""
    return _token(f"{counter >> FLAG_BITS} {number >> FLAG_BITS}", INSTALMENT)


def _token(stem: str, flags: int) -> int:
    return crc32(stem.encode()) % (1 << STEM_BITS) << FLAG_BITS | flags


@cache
def contrasts() -> list[list[list[int]]]:
    """The stems of each alternative of each contrast."""
    return [
        [[token_of(word) >> FLAG_BITS for word in group.split()] for group in groups] for groups in _LISTS["contrasts"]
    ]


@cache
def intentions() -> Flags:
    """For each stem, whether a verb after it tells what has not happened yet."""
    return _stem_table(_LISTS["intentions"].split())


@cache
def occasions() -> Flags:
    """For each stem, whether it names something that is news once when announced and again when it happens."""
    return _stem_table(_LISTS["occasions"].split())


@cache
def ordinals() -> Flags:
    """For each stem, whether it may number the parts of a series."""
    return _stem_table([*map(str, range(1, _MOST_PARTS)), "one", "first"])


@cache
def cue_stems(cues: int) -> Flags:
    """For each stem, whether it is that of a word that gives one of these cues."""
    return _stem_table([entry.rstrip("*") for entry, bits in _CUES.items() if bits & cues])


def _stem_table(words: list[str]) -> Flags:
    table = np.zeros(1 << STEM_BITS, np.bool_)
    table[[token_of(word) >> FLAG_BITS for word in words]] = True
    return table


def cues_of_form(title: str, address: str) -> int:
    """What the title's punctuation and opening, and the address, say about the kind of piece."""
    cues = 0
    for part in _FORMS.keys() & (_SIGN.findall(title) + address.partition("?")[0].split("/")):
        cues |= _FORMS[part]
    for forms, text in ((_TITLE_FORMS, title.casefold()), (_ADDRESS_FORMS, address)):
        for pattern, bit in forms:
            if pattern.match(text):
                cues |= bit
    return cues


def _cues_of(word: str) -> int:
    cues = 0
    for entry in _entries(without_accents(word)):
        cues |= _CUES.get(entry, 0)
    return cues


class _Remembered(dict[str, int]):
    """A function's result for each word. It is looked up millions of times, and a dict is quicker than lru_cache."""

    def __init__(self, function: Callable[[str], int]) -> None:
        self._function = function

    def __missing__(self, word: str) -> int:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[word] = result = self._function(word)
        return result


WORD_TOKENS, WORD_CUES = _Remembered(token_of), _Remembered(_cues_of)
