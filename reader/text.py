"""What a word is, and what it means to ignore accents."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Thai, Lao, Myanmar, Khmer, kana and Han: scripts written without spaces.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]"
)
TEXT_END = "\0"

_ASCII = bytes(range(128))
_FEW_CHANGES = 40  # up to here, one replace for each is quicker than translate
_FEW_FOREIGN = 60  # characters beyond ASCII; with so few, a text is spaced twice as fast as bytes
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\ufe0e\ufe0f]")  # the last two style an emoji
# Letters whose stroke Unicode does not decompose, and the quotation marks that keyboards lack.
_PLAIN = str.maketrans("łŁøØđĐħĦı‘’“”„", 'lLoOdDhHi\'\'"""') | str.maketrans({"ß": "ss"})


class _Spacing(dict[int, str]):
    """A str.translate table after which white space alone separates words."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.category(character)[0] not in "LNM":
            character = " "
        elif UNSPACED.match(character):
            character = f" {character} "
        self[code] = character
        return character


_SPACING = _Spacing()
_SPACING_OF_MANY = _Spacing({ord(TEXT_END): TEXT_END})


def _caseless(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def spaced(text: str) -> str:
    """The text without case, and with white space alone between its words."""
    if not text.isascii():
        text = _caseless(text)
        if len(foreign := beyond_ascii(text)) > _FEW_FOREIGN:
            return text.translate(_SPACING)
        for character in set(foreign):
            text = text.replace(character, _SPACING[ord(character)])
    return text.replace(TEXT_END, " ").encode(errors="replace").translate(_ascii_spacing()).decode()


def words(text: str) -> list[str]:
    """Runs of letters, digits and marks after NFKC and case folding; in unspaced scripts, each character."""
    return spaced(text).split()


def has_words(text: str) -> bool:
    return text[:1].isalpha() or bool(words(text))


def words_of_many(texts: Sequence[str]) -> list[str]:
    """The words of all texts in one list, with TEXT_END after each text."""
    # One long ASCII string translates many times faster than many short ones.
    texts = [text if text.isascii() and TEXT_END not in text else spaced(text) for text in texts]
    joined = f" {TEXT_END} ".join([*texts, ""]).encode()
    return joined.translate(_ascii_spacing()).decode().split()


@lru_cache(1)
def _ascii_spacing() -> bytes:
    folded = _caseless(_ASCII.decode()).translate(_SPACING_OF_MANY)
    return folded.encode() + bytes(range(128, 256))


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where the words stand in the text as displayed."""
    kinds = "".join(" " if _SPACING[ord(c)] == " " else "U" if UNSPACED.match(c) else "w" for c in text)
    return [match.span() for match in re.finditer("w+|U", kinds)]


def beyond_ascii(text: str) -> str:
    """Only the characters that are not ASCII, found many times faster than a pattern would."""
    return text.encode(errors="ignore").translate(None, _ASCII).decode()


@lru_cache(8192)
def _unaccented(character: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", character))).translate(_PLAIN)


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    changes = {c: plain for c in set(beyond_ascii(text)) if (plain := _unaccented(c)) != c}
    if len(changes) > _FEW_CHANGES:
        text = text.translate(str.maketrans(changes))
    else:
        for character, plain in changes.items():
            text = text.replace(character, plain)
    return unicodedata.normalize("NFC", text)
