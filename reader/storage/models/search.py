"""How far the search index has got. The index itself is an FTS5 table, which raw SQL reads and writes."""

from peewee import IntegerField

from reader.storage.models.base import Row


class SearchProgressRow(Row):
    """How far the search index has got. It is the only row of its table."""

    indexed_through = IntegerField(primary_key=True)  # every article up to this id is in the index, and no later one

    class Meta:
        table_name = "search_progress"
