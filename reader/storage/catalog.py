"""Reading and saving folders, feeds, monitoring feeds, filters, rules and settings."""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields, replace
from typing import Any

from peewee import BooleanField, fn

from reader.messages import Message
from reader.model.automation import DuplicateFilter, Filter, Rule
from reader.model.catalog import Catalog
from reader.model.changes import Position
from reader.model.definitions import filter_from_plain, rule_from_plain, to_plain
from reader.model.subscriptions import Feed, Folder, Monitor, Rank, Settings, Source, SourceKind, Tag
from reader.storage import accounts
from reader.storage.models.catalog import FeedRow, FilterRow, FolderRow, MonitorRow, RuleRow, SettingRow, TagRow
from reader.storage.queries import insert_row, next_id, tuples

GENERATION = "generation"

_FEED_FIELDS = {field.name: getattr(FeedRow, field.name) for field in fields(Feed)}
_FEED_FLAGS = [name for name, field in _FEED_FIELDS.items() if isinstance(field, BooleanField)]


def load() -> Catalog:
    folders = FolderRow.select().where(FolderRow.removed.is_null()).order_by(FolderRow.position, FolderRow.id)
    monitors = MonitorRow.select().where(MonitorRow.removed.is_null()).order_by(MonitorRow.id)
    return Catalog(
        folders={row.id: Folder(row.id, row.name, row.parent_id, row.position) for row in folders},
        feeds=feeds(),
        monitors={row.id: Monitor(row.id, row.name, row.query) for row in monitors},
        tags={row.id: Tag(row.id, row.name) for row in sorted(TagRow.select(), key=lambda row: row.name.casefold())},
        filters=filters(),
        rules=rules(),
        settings=settings(),
        accounts=accounts.load(),
        generation=stored_value(GENERATION, 0),
    )


def feeds(removed: bool = False) -> dict[int, Feed]:
    """The feeds that are followed or, with `removed`, the others."""
    query = FeedRow.select(*_FEED_FIELDS.values()).where(FeedRow.removed.is_null(not removed))
    rows = tuples(query.order_by(FeedRow.position, FeedRow.id))  # every command reads these, and models take far longer
    return {feed.id: feed for feed in (_feed(dict(zip(_FEED_FIELDS, row, strict=True))) for row in rows)}


def _feed(values: dict[str, Any]) -> Feed:
    for name in _FEED_FLAGS:
        values[name] = bool(values[name])
    values["error"] = Message.from_json(values["error"]) if values["error"] else None
    values["rank"] = Rank(values["rank"])
    return Feed(**values)


def filters() -> dict[int, Filter]:
    found = {}
    for row in FilterRow.select().where(FilterRow.removed.is_null()).order_by(FilterRow.id):
        filter = replace(filter_from_plain(json.loads(row.definition)), id=row.id, source=_source(row))
        if isinstance(filter, DuplicateFilter):
            filter = replace(filter, except_feeds=frozenset(json.loads(row.except_feeds)))
        found[row.id] = filter
    return found


def rules() -> dict[int, Rule]:
    rows = RuleRow.select().where(RuleRow.removed.is_null()).order_by(RuleRow.position, RuleRow.id)
    return {
        row.id: replace(rule_from_plain(json.loads(row.definition)), id=row.id, source=_source(row)) for row in rows
    }


def _source(row: FilterRow | RuleRow) -> Source:
    return Source(SourceKind(row.source_kind), row.source_id)


def settings() -> Settings:
    rows = SettingRow.select().where(SettingRow.name.in_([field.name for field in fields(Settings)]))
    return Settings(**{row.name: json.loads(row.value) for row in rows})


def save_settings(settings: Settings) -> None:
    for name, value in asdict(settings).items():
        store_value(name, value)


def stored_value(name: str, default: Any) -> Any:
    """A value that the library keeps for itself, beside the user's settings."""
    row = SettingRow.get_or_none(SettingRow.name == name)
    return json.loads(row.value) if row else default


def store_value(name: str, value: object) -> None:
    SettingRow.insert(name=name, value=json.dumps(value)).on_conflict_replace().execute()


def _save(model: type[MonitorRow | RuleRow], id: int, **values: object) -> int:
    """Update a row or, for id 0, add one."""
    if not id:
        return int(model.insert(**values).execute())
    model.update(**values).where(model.id == id).execute()
    return id


def _last_position(model: type[FeedRow | FolderRow | RuleRow]) -> int:
    return int(model.select(fn.max(model.position)).scalar() or 0)


def next_position() -> int:
    """The position after every feed and folder, which share one order."""
    return max(_last_position(FeedRow), _last_position(FolderRow)) + 1


def add_folder(name: str, parent_id: int | None, position: int) -> int:
    return int(FolderRow.insert(name=name, parent_id=parent_id, position=position).execute())


def rename_folder(folder_id: int, name: str) -> None:
    FolderRow.update(name=name).where(FolderRow.id == folder_id).execute()


def add_feed(**values: object) -> int:
    """An import adds thousands, and the query builder would take three quarters of its time."""
    return insert_row([getattr(FeedRow, name) for name in values], list(values.values()))


def update_feed(feed_id: int, **values: object) -> None:
    FeedRow.update(**values).where(FeedRow.id == feed_id).execute()


def place(positions: Iterable[Position]) -> None:
    for source, parent_id, position in positions:
        if source.kind is SourceKind.FEED:
            update_feed(source.id, folder_id=parent_id, position=position)
        else:
            FolderRow.update(parent_id=parent_id, position=position).where(FolderRow.id == source.id).execute()


def lift_out_of_removed_folders() -> None:
    """Move to the top whatever undo has put back into a folder that has gone since."""
    gone = FolderRow.select(FolderRow.id).where(FolderRow.removed.is_null(False))
    FeedRow.update(folder_id=None).where(FeedRow.removed.is_null(), FeedRow.folder_id.in_(gone)).execute()
    FolderRow.update(parent_id=None).where(FolderRow.removed.is_null(), FolderRow.parent_id.in_(gone)).execute()


def save_monitor(monitor: Monitor) -> int:
    return _save(MonitorRow, monitor.id, name=monitor.name, query=monitor.query)


def _columns(automation: Filter | Rule) -> dict[str, object]:
    source = automation.source
    return {"source_kind": source.kind.value, "source_id": source.id, "definition": json.dumps(to_plain(automation))}


def next_filter_id() -> int:
    return next_id(FilterRow)


def save_filter(filter: Filter) -> None:
    """Add or update a filter. A new one already has its id, from `next_filter_id`: the judge needs it first."""
    excepted = sorted(filter.except_feeds) if isinstance(filter, DuplicateFilter) else []
    values = _columns(filter) | {"except_feeds": json.dumps(excepted)}
    if not FilterRow.update(**values).where(FilterRow.id == filter.id).execute():
        FilterRow.insert(id=filter.id, **values).execute()


def save_rule(rule: Rule) -> int:
    last = {} if rule.id else {"position": _last_position(RuleRow) + 1}
    return _save(RuleRow, rule.id, **_columns(rule), **last)


def order_rules(rule_ids: Iterable[int]) -> None:
    for position, rule_id in enumerate(rule_ids):
        _save(RuleRow, rule_id, position=position)
