"""What the user has opened."""

from peewee import AutoField, IntegerField

from reader.storage.models.base import Row


class OpenedRow(Row):
    """An entry of Recently read. The higher its id, the later the article was opened."""

    id = AutoField()
    article_id = IntegerField()

    class Meta:
        table_name = "opened"
