"""Choose a lead picture for the newest articles and the starred ones. Doing all would make a large library wait."""

import json
import sqlite3

from reader.model.fetching import Enclosure

_NEWEST = 30_000


def migrate(connection: sqlite3.Connection) -> None:
    articles = connection.execute(
        """SELECT article_id, html, enclosures FROM body WHERE article_id IN (
            SELECT * FROM (SELECT id FROM article ORDER BY id DESC LIMIT ?)
            UNION SELECT id FROM article WHERE starred = 1
        ) AND (enclosures != '[]' OR instr(html, '<img'))""",
        [_NEWEST],
    )
    connection.executemany(
        "UPDATE headline SET image = ? WHERE article_id = ?",
        [(_picture(html, enclosures), id) for id, html, enclosures in articles],
    )


def _picture(html: str, enclosures: str) -> str:
    from reader.content.lead_picture import lead_picture  # a new library needs none of the sanitiser

    return lead_picture(html, [Enclosure(*fields) for fields in json.loads(enclosures)])
