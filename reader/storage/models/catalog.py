"""Folders, feeds, tags, filters, rules and settings.

`removed` is when the user removed a row. It stays for a while, so that undo is exact.
"""

from peewee import AutoField, BareField, BooleanField, IntegerField, TextField

from reader.storage.models.base import Row

PAST_UNDO = 0  # as `removed` of a feed that stays only as the label of its articles


class SettingRow(Row):
    name = TextField(primary_key=True)
    value = BareField()  # JSON

    class Meta:
        table_name = "setting"


class FolderRow(Row):
    id = AutoField()
    name = TextField()
    parent_id = IntegerField(null=True)
    position = IntegerField()
    removed = IntegerField(null=True)
    account_id = IntegerField(null=True)  # None among the local feeds

    class Meta:
        table_name = "folder"


class FeedRow(Row):
    id = AutoField()
    url = TextField()
    former_url = TextField(default="")
    own_title = TextField(default="")
    custom_title = TextField(default="")
    site_url = TextField(default="")
    icon_url = TextField(default="")
    folder_id = IntegerField(null=True)
    position = IntegerField()
    interval = IntegerField(null=True)
    retention_days = IntegerField(null=True)
    user_agent = TextField(default="")
    username = TextField(default="")
    paused = BooleanField(default=False)
    in_newsfeed = BooleanField(default=True)
    full_text = BooleanField(default=False)
    error = TextField(null=True)
    last_success = IntegerField(null=True)
    last_article = IntegerField(null=True)
    removed = IntegerField(null=True)
    rank = TextField(default="normal")
    password_key = TextField(default="")  # names its keyring entry; empty for one that 0.1.0 made
    account_id = IntegerField(null=True)  # None for a local feed
    keeps_articles = BooleanField(default=False)  # though removed, because a server and not the user did that

    class Meta:
        table_name = "feed"


class MonitorRow(Row):
    id = AutoField()
    name = TextField()
    query = TextField()
    removed = IntegerField(null=True)

    class Meta:
        table_name = "monitor"


class TagRow(Row):
    id = AutoField()
    name = TextField()

    class Meta:
        table_name = "tag"


class FilterRow(Row):
    id = AutoField()
    source_kind = TextField()
    source_id = IntegerField()
    except_feeds = TextField()  # JSON
    definition = TextField()  # JSON
    removed = IntegerField(null=True)

    class Meta:
        table_name = "filter"


class RuleRow(Row):
    id = AutoField()
    source_kind = TextField()
    source_id = IntegerField()
    position = IntegerField()
    definition = TextField()  # JSON
    removed = IntegerField(null=True)

    class Meta:
        table_name = "rule"
