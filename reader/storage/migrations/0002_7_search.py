"""Let indexing lag behind new articles, and index again the few whose words now have another form."""

import re
import sqlite3
from collections.abc import Iterator

from reader.storage.search_terms import EVERY_ARTICLE, plain_form, respelled
from reader.text import beyond_ascii

COST = 35
_ARTICLES_PER_REPORT = 5000
_WRITE = "INSERT INTO search (search, rowid, title, author, text) VALUES (?, ?, ?, ?, ?)"
# All but the common letters and signs that are never respelled and never turn into part of a name such as .NET.
_UNUSUAL = re.compile(
    "[^\xa0-\xac\xae-\xd0\xd2-\u0142\u0144\u0146\u0148-\u0151\u0154-\u017f\u0386-\u04ff\u2010-\u2022…€]"
)


def migrate(connection: sqlite3.Connection) -> Iterator[float]:
    connection.execute("CREATE TABLE search_progress (indexed_through INTEGER PRIMARY KEY)")
    connection.execute("INSERT INTO search_progress SELECT coalesce(max(article_id), 0) FROM body")
    articles = connection.execute(
        "SELECT article_id, title, author, text, full_html FROM body JOIN headline USING (article_id)"
    )
    [(count,)] = connection.execute("SELECT count(*) FROM article")
    for number, (id, *texts, full_html) in enumerate(articles):
        if full_html or _has_new_form("\n".join(texts)):
            _index_again(connection, id, texts, full_html)
        if number % _ARTICLES_PER_REPORT == 0:
            yield number / count


def _has_new_form(text: str) -> bool:
    """Whether a text is now indexed differently. A first look at its signs spares most texts the comparison."""
    is_suspect = "+" in text or "#" in text or ".N" in text
    if not is_suspect and not text.isascii():
        is_suspect = "…N" in text or bool(_UNUSUAL.search(beyond_ascii(text)))
    return is_suspect and respelled(plain := plain_form(text)) != plain


def _index_again(connection: sqlite3.Connection, id: int, texts: list[str], full_html: str) -> None:
    title, author, text = map(plain_form, texts)
    connection.execute(_WRITE, ("delete", id, title, f"{author} {EVERY_ARTICLE}", text))
    if full_html:
        from reader.content.sanitize import text_of

        full_text = text_of(full_html)
        connection.execute("UPDATE body SET full_text = ? WHERE article_id = ?", (full_text, id))
        text = plain_form(f"{texts[2]} {full_text}")
    connection.execute(_WRITE, (None, id, respelled(title), f"{respelled(author)} {EVERY_ARTICLE}", respelled(text)))
