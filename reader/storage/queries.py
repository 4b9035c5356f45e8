"""Additions to peewee's query builder for work on many rows at once."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, TypeAlias

from peewee import SQL, BaseQuery, ColumnBase, Expression, Field, Node, NodeList, Select, fn

from reader.storage.models.base import Row, current_database

Fields: TypeAlias = "Sequence[Field[Any]]"  # columns of one table
Ids: TypeAlias = Iterable[int | str]

DENSE = 0.8  # above this share of a range of ids, reading the whole range is quicker than seeking each
_LARGE_CACHE_KB = 64_000


def among(column: ColumnBase, values: Ids) -> Expression:
    """`column IN values` for any number of values, which travel as one parameter."""
    return column.in_(SQL("(SELECT value FROM json_each(?))", [json.dumps(list(values))]))


def in_batches(column: ColumnBase, ids: Iterable[int], size: int) -> Iterator[Expression]:
    """A condition for each batch of these ids, in ascending order. It may hold for a few others too."""
    ordered = sorted(ids)
    for start in range(0, len(ordered), size):
        batch = ordered[start : start + size]
        is_dense = len(batch) > (batch[-1] - batch[0]) * DENSE
        yield column.between(batch[0], batch[-1]) if is_dense else among(column, batch)


def unindexed(column: ColumnBase) -> ColumnBase:
    """The column under SQLite's unary plus, which keeps the planner from choosing an index for it."""
    return NodeList((SQL("+"), column), glue="")


def columns(query: Select, *wanted: Node) -> list[list[Any]]:
    """Whole columns of numbers or text, in no particular order, from a query without a limit or grouping.

    They cross into Python as JSON arrays, several times as fast as rows.
    """
    arrays = query.select(*(fn.json_group_array(each) for each in wanted))
    return [json.loads(array) for array in tuples(arrays).fetchone()]


def column(query: Select, wanted: Node) -> list[Any]:
    return columns(query, wanted)[0]


def prepared(build: Callable[[Ids], BaseQuery]) -> Callable[[Iterable[int]], sqlite3.Cursor]:
    """Turn a query that depends only on some ids, through `among`, into a function from ids to its rows.

    It is built once. For the few rows that a click needs, building a query takes longer than running it.
    """
    placeholder = ["the ids"]
    compiled, stand_in = cache(lambda: build(placeholder).sql()), json.dumps(placeholder)

    @wraps(build)
    def rows(ids: Iterable[int]) -> sqlite3.Cursor:
        (sql, parameters), given = compiled(), json.dumps(list(ids))
        return execute(sql, [given if each == stand_in else each for each in parameters])

    return rows


def insert_rows(fields: Fields, rows: Iterable[Sequence[object]], on_conflict: str = "ABORT") -> None:
    """Insert into the fields' table with one prepared statement, three times as fast as `insert_many`."""
    execute_many(_insert_statement(fields, on_conflict), rows)


def insert_row(fields: Fields, row: Sequence[object]) -> int:
    """Insert one row without building a query, and return its id. Other columns take the table's defaults."""
    return execute(_insert_statement(fields, "ABORT"), row).lastrowid or 0


def _insert_statement(fields: Fields, on_conflict: str) -> str:
    names = '", "'.join([field.column_name for field in fields])
    table, places = fields[0].model._meta.table_name, ", ".join("?" * len(fields))
    return f'INSERT OR {on_conflict} INTO "{table}" ("{names}") VALUES ({places})'


def update_rows(fields: Fields, rows: Iterable[Sequence[object]]) -> None:
    """Update the fields' table with one prepared statement. The first field is its key."""
    key, *others = (f'"{field.column_name}" = ?{number}' for number, field in enumerate(fields, 1))
    execute_many(f'UPDATE "{fields[0].model._meta.table_name}" SET {", ".join(others)} WHERE {key}', rows)


def execute(sql: str, parameters: Sequence[object] = ()) -> sqlite3.Cursor:
    """Raw SQL, for what the builder cannot say: FTS5, pragmas and temporary tables."""
    cursor: sqlite3.Cursor = current_database.get().execute_sql(sql, parameters)
    return cursor


def execute_many(sql: str, rows: Iterable[Sequence[object]]) -> None:
    current_database.get().cursor().executemany(sql, rows)


def tuples(query: Select) -> sqlite3.Cursor:
    """A query's rows as SQLite gives them, for scans in which building a model for each would be most of the time."""
    cursor: sqlite3.Cursor = current_database.get().execute(query)
    return cursor


@contextmanager
def large_cache() -> Iterator[None]:
    """Enlarge the page cache for a write that may touch a whole index, which would otherwise be reread often."""
    (usual,) = execute("PRAGMA cache_size").fetchone()
    execute(f"PRAGMA cache_size = -{_LARGE_CACHE_KB}")
    try:
        yield
    finally:
        execute(f"PRAGMA cache_size = {usual}")


def next_id(model: type[Row]) -> int:
    """The id that the next row of an AUTOINCREMENT table would get."""
    sql = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = ?"
    return int(execute(sql, [model._meta.table_name]).fetchone()[0])
