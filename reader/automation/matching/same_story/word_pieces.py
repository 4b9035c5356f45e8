"""Splits text into the pieces of words that the cross-encoder knows, as BERT's WordPiece does."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from reader.text import without_accents

UNKNOWN = "[UNK]"
_LONGEST_WORD = 40
_WORD_OR_SIGN = re.compile(r"[^\W_]+|\S")


@cache
def vocabulary() -> dict[str, int]:
    """The number of each piece. One that continues a word begins with ##."""
    pieces = files("resources").joinpath("same_story", "word_pieces.txt").read_text(encoding="utf-8").split()
    return {piece: number for number, piece in enumerate(pieces)}


def pieces_of(text: str) -> list[int]:
    """The numbers of a text's pieces, whatever its letter case and accents."""
    return [piece for word in _WORD_OR_SIGN.findall(without_accents(text.lower())) for piece in _pieces_of_word(word)]


@lru_cache(20_000)
def _pieces_of_word(word: str) -> tuple[int, ...]:
    """The longest known piece, again and again. A word that cannot be spelt so is one unknown piece."""
    known, found, start = vocabulary(), [], 0
    while start < len(word) <= _LONGEST_WORD:
        mark = "##" if start else ""
        end = next((end for end in range(len(word), start, -1) if mark + word[start:end] in known), None)
        if end is None:
            break
        found.append(known[mark + word[start:end]])
        start = end
    return tuple(found) if start == len(word) else (known[UNKNOWN],)
