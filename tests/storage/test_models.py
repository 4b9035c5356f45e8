"""The models against the migrated schema, and their use with several libraries and threads."""

import pkgutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module
from pathlib import PurePosixPath, PureWindowsPath
from threading import Barrier

import pytest

from reader.storage import models, schema
from reader.storage.connections import file_uri
from reader.storage.database import Database
from reader.storage.models.base import Row
from reader.storage.models.catalog import TagRow

TYPES = {"AUTO": "INTEGER", "INT": "INTEGER", "BIGINT": "INTEGER", "BOOL": "INTEGER", "FLOAT": "REAL", "DEFAULT": ""}


def created(path):
    schema.migrate(path, 0, schema.migrations())
    return Database(path)


def tags(db):
    with db.reading():
        return [row.name for row in TagRow.select()]


def add_tag(db, name):
    with db.writing():
        TagRow.create(name=name)


def modelled_columns():
    for module in pkgutil.iter_modules(models.__path__):
        import_module(f"{models.__name__}.{module.name}")
    for model in Row.__subclasses__():
        key = [field.name for field in model._meta.get_primary_keys() if field]
        for field in model._meta.sorted_fields:
            kind = TYPES.get(field.field_type, field.field_type)
            yield model._meta.table_name, field.column_name, kind, field.null, field.default, field.name in key


def stored_columns(connection):
    tables = "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    for (table,) in connection.execute(tables).fetchall():
        for _, name, kind, required, default, key in connection.execute(f'PRAGMA table_info("{table}")').fetchall():
            value = default and connection.execute(f"SELECT {default}").fetchone()[0]
            yield table, name, kind, not required and not key, value, bool(key)


def test_the_migrated_schema_equals_the_models(tmp_path):
    with closing(sqlite3.connect(created(tmp_path / "a.db").path)) as connection:
        assert set(stored_columns(connection)) == set(modelled_columns())


def test_each_thread_queries_the_library_of_its_own_transaction(tmp_path):
    libraries, both_inside = {name: created(tmp_path / f"{name}.db") for name in "ab"}, Barrier(2)

    def write(name):
        with closing(libraries[name]) as db, db.writing():
            both_inside.wait(10)
            TagRow.create(name=name)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(write, "ab"))
    with closing(libraries["a"]) as a, closing(libraries["b"]) as b, a.reading():
        assert (tags(b), TagRow.get().name) == (["b"], "a")
    with pytest.raises(AttributeError, match="only inside"):
        TagRow.get()


@pytest.mark.parametrize("replaced_by", ["this process", "another process"])
def test_every_thread_follows_a_replaced_file(tmp_path, replaced_by):
    db, other = created(tmp_path / "a.db"), created(tmp_path / "b.db")
    with closing(db), ThreadPoolExecutor(1) as thread:
        thread.submit(add_tag, db, "old").result()
        version = db.version()
        with (db if replaced_by == "this process" else other).closed():
            assert (tmp_path / "a.db-wal").exists() == (replaced_by == "another process")
            for file in tmp_path.glob("a.db*"):
                file.rename(tmp_path / f"aside-{file.name}")
            other.path.rename(db.path)
        assert db.version() != version
        thread.submit(add_tag, db, "new").result()
        thread.submit(db.close).result()
    with closing(Database(db.path)) as reopened:
        assert tags(reopened) == ["new"]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PurePosixPath("/home/a b/100%?#/library.db"), "file:///home/a%20b/100%25%3F%23/library.db?mode=ro"),
        (PureWindowsPath(r"C:\Users\Žofie\library.db"), "file:///C:/Users/%C5%BDofie/library.db?mode=ro"),
        (PureWindowsPath(r"\\server\share\library.db"), "file:////server/share/library.db?mode=ro"),
    ],
)
def test_a_uri_names_no_host(path, uri):
    assert file_uri(path, "ro") == uri
