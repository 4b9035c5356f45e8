"""The full-text index. It keeps no text of its own, so removing an entry takes the words that were put in."""

import re
from collections.abc import Collection, Iterable

from playhouse import fts_parser

from reader.messages import Message, WinnowError
from reader.storage.database import EACH, Database, each
from reader.text import UNSPACED, beyond_ascii, without_accents

MAX_QUERY_LENGTH = 500
# FTS5 can only subtract from a match, so every article holds this word for "-sport" to subtract from.
_EVERY_ARTICLE = "ǁǁ"
_NOTHING = '""'
_NO_MEANING = re.compile("[\0{}\ud800-\udfff]")
_MOST_GROUPS = 8  # FTS5's parser has a short stack
_PHRASE_OR_EXCLUSION = re.compile(r""""[^"]*"?|(?<!\S)(-(?:"[^"]*"?|[^\s"])+)""")


def _searchable(text: str) -> str:
    """Each character of an unspaced script becomes a word, and a run of them in a query becomes a phrase."""
    text = without_accents(text)
    return text if text.isascii() or not UNSPACED.search(beyond_ascii(text)) else UNSPACED.sub(r"/\g<0>/", text)


def match_expression(query: str) -> str:
    if len(query) > MAX_QUERY_LENGTH:
        raise WinnowError(Message("A search can be at most {limit} characters long.", limit=MAX_QUERY_LENGTH))
    query = _NO_MEANING.sub(" ", _searchable(query))
    query = re.sub(r"(?i)\b(title|author|text):", lambda column: column[0].lower(), query)
    if query.count("(") > _MOST_GROUPS:
        query = re.sub("[()]", " ", query)
    if "(" not in query:  # an exclusion applies to the whole query, not only to its side of an OR
        wanted = _PHRASE_OR_EXCLUSION.sub(lambda part: "" if part[1] else part[0], query).replace(")", " ")
        query = " ".join([*_PHRASE_OR_EXCLUSION.findall(query), f"( {wanted}"])
    columns = ["title", "author", "text"]
    expression: str = fts_parser.parse(query, columns)
    if expression == _NOTHING and " NOT " in (subtracting := fts_parser.parse(f"{_EVERY_ARTICLE} {query}", columns)):
        return str(subtracting)
    return expression


def has_terms(query: str) -> bool:
    return match_expression(query) != _NOTHING


def among(db: Database, query: str, ids: list[int]) -> list[int]:
    """Those of these articles that match, in the same order."""
    sql = f"SELECT rowid FROM search WHERE search MATCH ? AND rowid BETWEEN ? AND ? AND +rowid IN {EACH}"
    found = set(db.column(sql, match_expression(query), min(ids, default=0), max(ids, default=0), each(ids)))
    return [id for id in ids if id in found]


def add(db: Database, articles: Iterable[tuple[int, str, str, str]]) -> None:
    """Index (id, title, author, text)."""
    _write(db, None, articles)


def remove(db: Database, ids: Collection[int]) -> None:
    """Call before the articles change or go."""
    sql = f"SELECT id, title, author, text FROM article JOIN body ON article_id = id WHERE id IN {EACH}"
    _write(db, "delete", db.run(sql, each(ids)))


def _write(db: Database, command: str | None, articles: Iterable[tuple[int, str, str, str]]) -> None:
    db.run_many(
        "INSERT INTO search (search, rowid, title, author, text) VALUES (?, ?, ?, ?, ?)",
        (
            (command, id, _searchable(title), f"{_searchable(author)} {_EVERY_ARTICLE}", _searchable(text))
            for id, title, author, text in articles
        ),
    )
