"""What all models share: they query the library whose transaction is open on the calling thread."""

from contextvars import ContextVar
from typing import Any

import peewee

current_database: ContextVar[peewee.SqliteDatabase] = ContextVar("current_database")


class _CurrentDatabase(peewee.DatabaseProxy):
    """Points the models at the library of the open transaction.

    peewee binds a model to one database, but a process may have several libraries open.
    """

    def __getattr__(self, name: str) -> Any:
        database = current_database.get(None)
        if database is None:
            raise AttributeError("Models can be queried only inside Database.reading() or Database.writing().")
        return getattr(database, name)


class Row(peewee.Model):
    class Meta:
        database = _CurrentDatabase()
