"""The form in which the search index holds words, and a user's search as an FTS5 expression.

Removing an article from the index takes the very words that were put in. A change to `indexed_form` therefore needs a
migration that indexes the affected articles again.
"""

import re

from playhouse import fts_parser

from reader.messages import Message, WinnowError
from reader.text import UNSPACED, beyond_ascii, without_accents

MAX_QUERY_LENGTH = 500
# FTS5 can only subtract from a match, so every article holds this word for "-sport" to subtract from.
EVERY_ARTICLE = "ǁǁ"
_COLUMNS = ["title", "author", "text"]
_NOTHING = '""'
_NO_MEANING = re.compile("[\0{}\ud800-\udfff]")
_MOST_GROUPS = 8  # FTS5's parser has a short stack
_PHRASE_OR_EXCLUSION = re.compile(r""""[^"]*"?|(?<!\S)(-(?:"[^"]*"?|[^\s"])+)""")

# Punctuation that belongs to a name, as in C++, Disney+, F# and .NET. Each becomes a word beside the name.
_SYMBOLS = {
    "+": (re.compile(r"\+(?<=[^\W_]\+)(?:\+|(?![\w%]))"), lambda signs: "/ǁplus" * len(signs[0]) + "/"),
    "#": (re.compile(r"#(?<=\b[A-Za-z]#)(?![^\W\d])"), lambda _: "/ǁsharp/"),
    ".N": (re.compile(r"\.(?:NET|(?<!\w\.)Net)\b"), lambda _: "/ǁdot/net"),
}
# Spellings that writers use interchangeably: Arabic and Persian letter forms and digits, the marks that are usually
# left out of Arabic and Hebrew, the French ligature, and the soft hyphen.
_SPELLINGS = str.maketrans(
    "أإآٱؤئىیكةۀ٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹",
    "ااااوييي" + "کهه" + "0123456789" * 2,
    "\u0640\u0670\u05bf\u05c1\u05c2\u05c7\xad",
) | str.maketrans({"œ": "oe", "Œ": "OE"})
_RESPELLED = re.compile(f"[{''.join(map(chr, _SPELLINGS))}]")
_HANGUL = re.compile("[가-힣]")
_PARTICLE_AFTER_LATIN = re.compile("(?<=[A-Za-z])(?=[가-힣])")

_TERM = re.compile(r'"([^"]*)"(\*?)')
# Articles, conjunctions and prepositions that are written as part of the next word.
_ATTACHED = (
    (re.compile("[\u0621-\u064a\u06a9]{3,}"), ("ال", "وال", "بال", "لل", "فال", "و", "ب", "ل")),
    (re.compile("[א-ת]{3,}"), ("ה", "ו", "ב", "ל", "מ", "ש", "וה", "שה", "מה", "וב", "ול")),
)


def plain_form(text: str) -> str:
    """A text without accents, and with each character of an unspaced script as a word, so that a run is a phrase."""
    text = without_accents(text)
    return text if text.isascii() or not UNSPACED.search(beyond_ascii(text)) else UNSPACED.sub(r"/\g<0>/", text)


def respelled(text: str) -> str:
    """A text with one spelling for each word, and with the symbols in names as words."""
    for sign, (pattern, words) in _SYMBOLS.items():
        if sign in text:
            text = pattern.sub(words, text)
    if not text.isascii():
        foreign = beyond_ascii(text)
        if _RESPELLED.search(foreign):
            text = text.translate(_SPELLINGS)
        if _HANGUL.search(foreign):
            text = _PARTICLE_AFTER_LATIN.sub("/", text)
    return text


def indexed_form(text: str) -> str:
    return respelled(plain_form(text))


def match_expression(query: str) -> str:
    if len(query) > MAX_QUERY_LENGTH:
        raise WinnowError(Message("A search can be at most {limit} characters long.", limit=MAX_QUERY_LENGTH))
    query = re.sub(r"(?i)(?:(?<!\w)|(?<=\b(?:asp|ado))|(?<=\bvb))\.net\b", ".NET", query)
    query = _NO_MEANING.sub(" ", indexed_form(query)).replace("/*", "*")
    query = re.sub(r"(?i)\b(title|author|text):", lambda column: column[0].lower(), query)
    if query.count("(") > _MOST_GROUPS:
        query = re.sub("[()]", " ", query)
    if "(" not in query:  # an exclusion applies to the whole query, not only to its side of an OR
        wanted = _PHRASE_OR_EXCLUSION.sub(lambda part: "" if part[1] else part[0], query).replace(")", " ")
        query = " ".join([*_PHRASE_OR_EXCLUSION.findall(query), f"( {wanted}"])
    expression: str = fts_parser.parse(query, _COLUMNS)
    if expression == _NOTHING and " NOT " in (subtracting := fts_parser.parse(f"{EVERY_ARTICLE} {query}", _COLUMNS)):
        expression = subtracting
    return expression if expression.isascii() else _TERM.sub(_with_attached_words, expression)


def has_terms(query: str) -> bool:
    return match_expression(query) != _NOTHING


def _with_attached_words(term: re.Match[str]) -> str:
    """Let a term match with the particles that Korean puts after a word, and Arabic and Hebrew before it."""
    text, star = term.groups()
    if _HANGUL.search(text):
        words = re.findall(r"\w+", text)
        phrase = " + ".join(f'"{word}"*' if _HANGUL.match(word[-1]) else f'"{word}"' for word in words)
        return phrase if phrase.endswith("*") else phrase + star
    for word, prefixes in _ATTACHED:
        if word.fullmatch(text):
            return "(" + " OR ".join(f'"{prefix}{text}"{star}' for prefix in ("", *prefixes)) + ")"
    return term[0]
