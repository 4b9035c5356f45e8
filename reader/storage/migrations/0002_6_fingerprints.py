"""Give the articles that feeds still list the two hashes that outlast a change of addresses."""

import json
import sqlite3
import struct

from reader.content.fingerprints import path_hash, words_hash
from reader.model.fetching import Enclosure, Item

COST = 5
_MEMO_HEAD = 8
_OLD_RECORD, _ADDED = struct.Struct("<12s5q"), struct.Struct("<2q")
_LISTED = """
    SELECT fingerprint.article_id, guid, link, fingerprint.title, date, content, url, html, text, enclosures
    FROM json_each(?) CROSS JOIN fingerprint ON fingerprint.feed_id = ? AND fingerprint.article_id = value
    JOIN headline ON headline.article_id = value JOIN body ON body.article_id = value"""


def migrate(connection: sqlite3.Connection) -> None:
    connection.execute("ALTER TABLE marks RENAME TO fingerprint")
    connection.execute("ALTER TABLE fingerprint ADD COLUMN path INTEGER NOT NULL DEFAULT 0")
    connection.execute("ALTER TABLE fingerprint ADD COLUMN words INTEGER NOT NULL DEFAULT 0")
    for feed_id, article_ids, memo in connection.execute("SELECT feed_id, article_ids, memo FROM listing").fetchall():
        added = {}
        for id, *hashes, url, html, text, files in connection.execute(_LISTED, (article_ids, feed_id)).fetchall():
            enclosures = tuple(Enclosure(*file) for file in json.loads(files))
            item = Item("", url, None, html=html, text=text, enclosures=enclosures)
            added[tuple(hashes)] = new = path_hash(url), words_hash(item)
            sql = "UPDATE fingerprint SET path = ?, words = ? WHERE feed_id = ? AND article_id = ?"
            connection.execute(sql, (*new, feed_id, id))
        connection.execute("UPDATE listing SET memo = ? WHERE feed_id = ?", (_widened(memo, added), feed_id))


def _widened(memo: bytes, added: dict[tuple[int, ...], tuple[int, int]]) -> bytes:
    """A feed's memo, which repeats the fingerprints of its items, with the two new hashes in each."""
    if len(memo) % _OLD_RECORD.size != _MEMO_HEAD:
        return b""
    records = _OLD_RECORD.iter_unpack(memo[_MEMO_HEAD:])
    return memo[:_MEMO_HEAD] + b"".join(
        _OLD_RECORD.pack(*record) + _ADDED.pack(*added.get(record[1:], (0, 0))) for record in records
    )
