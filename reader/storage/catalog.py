"""Folders, feeds, monitoring feeds, filters, rules and settings."""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields, replace
from typing import Any

from reader.messages import Message
from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.catalog import Catalog
from reader.model.changes import Position
from reader.model.definitions import filter_from_plain, rule_from_plain, to_plain
from reader.model.subscriptions import Feed, Folder, Monitor, Settings, Source, SourceKind, Subscription, Tag
from reader.storage.database import Database, each

_FEED_FIELDS = [field.name for field in fields(Feed) if field.name not in ("rank", "account_id")]
_PARENT = {SourceKind.FEED: "folder_id", SourceKind.FOLDER: "parent_id"}


def _live(db: Database, name: str, columns: Iterable[str], order: str = "id") -> list[Any]:
    table = db.table(name)
    query = table.select(*(getattr(table.c, column) for column in columns)).where(table.c.removed.is_null())
    return list(db.peewee.execute(query.order_by(getattr(table.c, order), table.c.id)))


def _feed(row: tuple[Any, ...]) -> Feed:
    values = dict(zip(_FEED_FIELDS, row, strict=True))
    values["error"] = values["error"] and Message.from_json(values["error"])
    for flag in ("paused", "in_newsfeed", "full_text"):
        values[flag] = bool(values[flag])
    return Feed(**values)


def filters(db: Database) -> dict[int, Filter]:
    found = {}
    for id, kind, source_id, except_feeds, definition in _live(
        db, "filter", ["id", "source_kind", "source_id", "except_feeds", "definition"]
    ):
        filter = replace(filter_from_plain(json.loads(definition)), id=id, source=Source(SourceKind(kind), source_id))
        if isinstance(filter, DuplicateFilter):
            filter = replace(filter, except_feeds=frozenset(json.loads(except_feeds)))
        found[id] = filter
    return found


def rules(db: Database) -> dict[int, Rule]:
    rows = _live(db, "rule", ["id", "source_kind", "source_id", "definition"], "position")
    return {
        id: replace(rule_from_plain(json.loads(definition)), id=id, source=Source(SourceKind(kind), source_id))
        for id, kind, source_id, definition in rows
    }


def settings(db: Database) -> Settings:
    return Settings(**{name: json.loads(value) for name, value in db.table("setting").select().tuples()})


def load(db: Database) -> Catalog:
    tags = sorted((Tag(*row) for row in db.table("tag").select().tuples()), key=lambda tag: tag.name.casefold())
    return Catalog(
        folders={
            row[0]: Folder(*row) for row in _live(db, "folder", ["id", "name", "parent_id", "position"], "position")
        },
        feeds={row[0]: _feed(row) for row in _live(db, "feed", _FEED_FIELDS, "position")},
        monitors={row[0]: Monitor(*row) for row in _live(db, "monitor", ["id", "name", "query"])},
        tags={tag.id: tag for tag in tags},
        filters=filters(db),
        rules=rules(db),
        settings=settings(db),
    )


def save_settings(db: Database, settings: Settings) -> None:
    for name, value in asdict(settings).items():
        db.table("setting").replace(name=name, value=json.dumps(value)).execute()


def _save(db: Database, name: str, id: int, /, **values: object) -> int:
    """Update a row or, for id 0, add one."""
    table = db.table(name)
    if not id:
        return int(table.insert(**values).execute())
    table.update(**values).where(table.c.id == id).execute()
    return id


def next_position(db: Database) -> int:
    """After every feed and folder; the two share one order."""
    sql = "SELECT max(position) FROM (SELECT position FROM feed UNION ALL SELECT position FROM folder)"
    return int(db.value(sql) or 0) + 1


def add_folder(db: Database, name: str, parent_id: int | None, position: int) -> int:
    return _save(db, "folder", 0, name=name, parent_id=parent_id, position=position)


def rename_folder(db: Database, folder_id: int, name: str) -> None:
    _save(db, "folder", folder_id, name=name)


def add_feed(db: Database, new: Subscription, username: str, folder_id: int | None, position: int) -> int:
    sql = "INSERT INTO feed (url, custom_title, site_url, username, folder_id, position) VALUES (?, ?, ?, ?, ?, ?)"
    return db.run(sql, new.url, new.title, new.site_url, username, folder_id, position).lastrowid or 0


def update_feed(db: Database, feed_id: int, **values: object) -> None:
    _save(db, "feed", feed_id, **values)


def place(db: Database, positions: Iterable[Position]) -> None:
    for source, parent_id, position in positions:
        sql = f"UPDATE {source.kind} SET {_PARENT[source.kind]} = ?, position = ? WHERE id = ?"
        db.run(sql, parent_id, position, source.id)


def save_monitor(db: Database, monitor: Monitor) -> int:
    return _save(db, "monitor", monitor.id, name=monitor.name, query=monitor.query)


def _columns(automation: Filter | Rule) -> dict[str, object]:
    source = automation.source
    return {"source_kind": source.kind.value, "source_id": source.id, "definition": json.dumps(to_plain(automation))}


def next_filter_id(db: Database) -> int:
    return int(db.value("SELECT seq FROM sqlite_sequence WHERE name = 'filter'") or 0) + 1


def save_filter(db: Database, filter: Filter) -> None:
    """A new filter already has its id, from `next_filter_id`: the judge needs it first."""
    table = db.table("filter")
    excepted = sorted(filter.except_feeds) if isinstance(filter, DuplicateFilter) else []
    values = _columns(filter) | {"except_feeds": each(excepted)}
    if not table.update(**values).where(table.c.id == filter.id).execute():
        table.insert(id=filter.id, **values).execute()


def save_rule(db: Database, rule: Rule) -> int:
    last = {} if rule.id else {"position": (db.value("SELECT max(position) FROM rule") or 0) + 1}
    return _save(db, "rule", rule.id, **_columns(rule), **last)


def order_rules(db: Database, rule_ids: Iterable[int]) -> None:
    db.run_many("UPDATE rule SET position = ? WHERE id = ?", enumerate(rule_ids))


def rescue_strays(db: Database) -> None:
    """Undo can put something back into a folder that has gone since; it goes to the top instead."""
    for table, parent in _PARENT.items():
        gone = "(SELECT id FROM folder WHERE removed IS NOT NULL)"
        db.run(f"UPDATE {table} SET {parent} = NULL WHERE removed IS NULL AND {parent} IN {gone}")
