"""Storing what a poll brings: new articles as pending, edits in place, and the state for the next poll."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import fields

from reader.messages import Message
from reader.model.fetching import Entry, Fingerprint, Item, ParsedFeed, Polled, PollState
from reader.storage import search
from reader.storage.database import EACH, Database, each
from reader.storage.scope import PENDING

SNIPPET_LENGTH = 200

_STATE = [field.name for field in fields(PollState) if field.name != "memo"]
_EDITABLE = "own_link, title, url, author, categories, enclosures, text, html"


def poll_states(db: Database, feed_ids: Collection[int], with_memo: bool) -> dict[int, PollState]:
    memo = "coalesce((SELECT memo FROM listing WHERE listing.feed_id = poll.feed_id), x'')" if with_memo else "x''"
    rows = db.run(f"SELECT feed_id, {', '.join(_STATE)}, {memo} FROM poll WHERE feed_id IN {EACH}", each(feed_ids))
    stored = {id: PollState(**dict(zip([*_STATE, "memo"], values, strict=True))) for id, *values in rows}
    return {id: stored.get(id, PollState()) for id in feed_ids}


def reset_poll(db: Database, feed_id: int) -> None:
    db.run("DELETE FROM poll WHERE feed_id = ?", feed_id)
    db.run("UPDATE feed SET error = NULL WHERE id = ?", feed_id)


def paused_hosts(db: Database, now: int) -> dict[str, int]:
    return dict(db.run("SELECT host, until FROM host_pause WHERE until > ?", now).fetchall())


def is_subscribed(db: Database, feed_id: int, url: str) -> bool:
    return bool(db.value("SELECT 1 FROM feed WHERE id = ? AND url = ? AND removed IS NULL", feed_id, url))


def record_poll(db: Database, polled: Polled, now: int) -> None:
    sql = f"REPLACE INTO poll (feed_id, {', '.join(_STATE)}) VALUES (?{', ?' * len(_STATE)})"
    db.run(sql, polled.feed_id, *(getattr(polled.state, name) for name in _STATE))
    if polled.paused_host:
        db.run("REPLACE INTO host_pause VALUES (?, ?)", *polled.paused_host)
    if polled.error:
        db.run("UPDATE feed SET error = ? WHERE id = ?", polled.error.to_json(), polled.feed_id)
    else:
        db.run("UPDATE feed SET error = NULL, last_success = ? WHERE id = ?", now, polled.feed_id)
    if polled.moved_to:
        _move(db, polled.feed_id, polled.moved_to)


def _move(db: Database, feed_id: int, url: str) -> None:
    if db.value("SELECT 1 FROM feed WHERE url = ? AND removed IS NULL", url):
        twin = Message("This feed has moved to {address}, which you also follow.", address=url)
        db.run("UPDATE feed SET error = ? WHERE id = ?", twin.to_json(), feed_id)
    else:
        db.run("UPDATE feed SET url = ?, former_url = coalesce(nullif(former_url, ''), url) WHERE id = ?", url, feed_id)


def held(db: Database, feed_id: int, fetched: Sequence[Fingerprint]) -> tuple[dict[int, Fingerprint], set[int]]:
    """The articles and tombstones that share a mark with a fetch, and the ids in the fetch before."""
    marks = [each({getattr(m, name) for m in fetched} - {0}) for name in ("guid", "link", "title", "content")]
    listed = db.value("SELECT article_ids FROM listing WHERE feed_id = ?", feed_id) or "[]"
    rows = db.run(
        f"""SELECT article_id, guid, link, title, date, content FROM marks WHERE feed_id = ? AND
        (+article_id IN {EACH} OR guid IN {EACH} OR link IN {EACH} OR title IN {EACH} OR content IN {EACH})""",
        feed_id,
        listed,
        *marks,
    )
    return {row[0]: Fingerprint._make(row[1:]) for row in rows}, set(json.loads(listed))


def _editable(entry: Entry, item: Item) -> tuple[bool, str, str, str, str, str, str, str]:
    categories, enclosures = "\n".join(item.categories), json.dumps(item.enclosures) if item.enclosures else "[]"
    return entry.own_link, item.title, item.url, item.author, categories, enclosures, item.text, item.html


def add(db: Database, feed_id: int, entries: Sequence[Entry], now: int) -> list[int]:
    """Ids rise from the bottom of the file, which is how articles of the same time are ordered."""
    first = (db.value("SELECT seq FROM sqlite_sequence WHERE name = 'article'") or 0) + 1
    new = [(id, entry, entry.item) for id, entry in enumerate(reversed(entries), first) if entry.item]
    articles, bodies = [], []
    for id, entry, item in new:
        values = _editable(entry, item)
        time = now if item.published is None else min(item.published, now)
        articles.append((id, feed_id, time, *values[:4], item.text[:SNIPPET_LENGTH]))
        bodies.append((id, *values[4:]))
    sql = "INSERT INTO article (id, feed_id, time, own_link, title, url, author, snippet) VALUES (?,?,?,?,?,?,?,?)"
    db.run_many(sql, articles)
    db.run_many("INSERT INTO body (article_id, categories, enclosures, text, html) VALUES (?,?,?,?,?)", bodies)
    search.add(db, ((id, item.title, item.author, item.text) for id, _, item in new))
    set_marks(db, feed_id, {id: entry.marks for id, entry, _ in new})
    return [id for id, _, _ in new]


def set_marks(db: Database, feed_id: int, marks: Mapping[int, Fingerprint]) -> None:
    db.run_many("REPLACE INTO marks VALUES (?,?,?,?,?,?,?)", ((feed_id, id, *m) for id, m in marks.items()))


def update(db: Database, entries: Mapping[int, Entry]) -> None:
    """Apply the publisher's edits. The time and all that the user set stay, and a tombstone stays one."""
    # An entry that was not parsed again may have come to share its link with newer ones.
    sharing = each(id for id, entry in entries.items() if not (entry.item or entry.own_link))
    _note_edits(db, db.column(f"UPDATE article SET own_link = 0 WHERE own_link AND id IN {EACH} RETURNING id", sharing))
    fetched = {id: _editable(entry, entry.item) for id, entry in entries.items() if entry.item}
    if not fetched:
        return
    stored = db.run(
        f"SELECT id, {_EDITABLE} FROM article JOIN body ON article_id = id WHERE id IN {EACH}", each(fetched)
    )
    changed = {row[0]: fetched[row[0]] for row in stored if row[1:] != fetched[row[0]]}
    search.remove(db, changed)
    db.run_many(
        "UPDATE article SET (own_link, title, url, author, snippet) = (?,?,?,?,?) WHERE id = ?",
        ((*values[:4], values[6][:SNIPPET_LENGTH], id) for id, values in changed.items()),
    )
    db.run_many(
        "UPDATE body SET (categories, enclosures, text, html) = (?,?,?,?) WHERE article_id = ?",
        ((*values[4:], id) for id, values in changed.items()),
    )
    search.add(db, ((id, values[1], values[3], values[6]) for id, values in changed.items()))
    _note_edits(db, changed)


def _note_edits(db: Database, ids: Collection[int]) -> None:
    if ids:
        db.run(f"DELETE FROM sketch WHERE article_id IN {EACH}", each(ids))
        db.run("INSERT OR IGNORE INTO edited SELECT value FROM json_each(?)", each(ids))


def record_listing(db: Database, polled: Polled, parsed: ParsedFeed, article_ids: Collection[int]) -> None:
    db.run("REPLACE INTO listing VALUES (?, ?, ?)", polled.feed_id, each(article_ids), polled.state.memo)
    db.run(
        """UPDATE feed SET own_title = coalesce(nullif(?, ''), own_title), site_url = coalesce(nullif(?, ''), site_url),
        icon_url = ?, last_article = coalesce((SELECT max(time) FROM article WHERE feed_id = feed.id), last_article)
        WHERE id = ?""",
        parsed.title,
        parsed.site_url,
        parsed.icon_url,
        polled.feed_id,
    )


def awaits_judge(db: Database) -> bool:
    return bool(
        db.value(f"SELECT EXISTS (SELECT 1 FROM article AS a WHERE {PENDING}) OR EXISTS (SELECT 1 FROM edited)")
    )
