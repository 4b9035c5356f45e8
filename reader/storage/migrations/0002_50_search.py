"""Let indexing lag behind new articles, and index again the few whose words now have another form."""

import sqlite3

from reader.storage.search_terms import EVERY_ARTICLE, plain_form, respelled

_WRITE = "INSERT INTO search (search, rowid, title, author, text) VALUES (?, ?, ?, ?, ?)"


def migrate(connection: sqlite3.Connection) -> None:
    connection.execute("CREATE TABLE search_progress (indexed_through INTEGER PRIMARY KEY)")
    connection.execute("INSERT INTO search_progress SELECT coalesce(max(article_id), 0) FROM body")
    articles = connection.execute(
        "SELECT body.article_id, title, author, text, full_html FROM body JOIN article ON article.id = body.article_id"
    )
    for id, *texts, full_html in articles:
        plain = plain_form("\n".join(texts))
        if full_html or respelled(plain) != plain:
            _index_again(connection, id, texts, full_html)


def _index_again(connection: sqlite3.Connection, id: int, texts: list[str], full_html: str) -> None:
    title, author, text = map(plain_form, texts)
    connection.execute(_WRITE, ("delete", id, title, f"{author} {EVERY_ARTICLE}", text))
    if full_html:
        from reader.content.sanitize import text_of

        full_text = text_of(full_html)
        connection.execute("UPDATE body SET full_text = ? WHERE article_id = ?", (full_text, id))
        text = plain_form(f"{texts[2]} {full_text}")
    connection.execute(_WRITE, (None, id, respelled(title), f"{respelled(author)} {EVERY_ARTICLE}", respelled(text)))
