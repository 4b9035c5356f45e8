"""Remove the passwords that format 1 kept in an OPML file's `htmlUrl`, or in an address that served as a title."""

import re
import sqlite3

_LOGIN = re.compile(r"(?<=//)[^\s/]*@")


def migrate(connection: sqlite3.Connection) -> None:
    for id, *texts in connection.execute("SELECT id, site_url, custom_title FROM feed").fetchall():
        clean = [_LOGIN.sub("", text) for text in texts]
        if clean != texts:
            connection.execute("UPDATE feed SET site_url = ?, custom_title = ? WHERE id = ?", (*clean, id))
