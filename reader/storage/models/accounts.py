"""Accounts, what their servers were last known to hold, and the marks that wait to be sent.

The remote rows outlive the folder, feed or article that they name. That is how a sync learns of an unsubscription,
and why an article that retention purged is not downloaded again.
"""

from enum import IntEnum

from peewee import AutoField, BooleanField, CompositeKey, IntegerField, TextField

from reader.storage.models.base import Row


class MarkedBy(IntEnum):
    """Who in this library is behind an article's read state on the server."""

    RELEASED = -1  # a filter's mark was taken back from here
    NOBODY = 0
    USER = 1  # by hand or by a rule
    FILTER = 2  # it is hidden here, and the user has not read it
    DECLINED = 3  # it is hidden here, but another client keeps it unread, so it is left that way


class AccountRow(Row):
    id = AutoField()
    folder_id = IntegerField()  # the top-level folder that gives it its name and holds its feeds
    url = TextField()
    username = TextField()
    kind = TextField()
    password_file = TextField(default="")
    password_key = TextField(default="")
    marks_hidden_read = BooleanField(default=True)
    error = TextField(null=True)
    last_sync = IntegerField(null=True)
    last_attempt = IntegerField(default=0)
    paused_until = IntegerField(default=0)  # the server asked to be left alone

    class Meta:
        table_name = "account"


class RemoteFolderRow(Row):
    id = AutoField()
    account_id = IntegerField()
    folder_id = IntegerField()
    name = TextField()  # on the server

    class Meta:
        table_name = "remote_folder"


class RemoteFeedRow(Row):
    id = AutoField()
    account_id = IntegerField()
    remote_id = TextField()
    feed_id = IntegerField()
    folder_id = IntegerField()  # where the server has it; the account's own folder stands for none

    class Meta:
        table_name = "remote_feed"


class RemoteItemRow(Row):
    id = AutoField()
    remote_feed_id = IntegerField()
    remote_id = TextField()  # hex digits, which sort in the server's order of arrival
    article_id = IntegerField()
    read = BooleanField()  # on the server
    starred = BooleanField()
    marked_by = IntegerField(default=0)
    newest_when_read = TextField(default="")  # the server's latest arrival when this one was first seen read
    gone = BooleanField(default=False)  # the server lists it no longer

    class Meta:
        table_name = "remote_item"


class OutboxRow(Row):
    """A mark that the server has yet to confirm. Only the latest wish for an article is kept."""

    item_id = IntegerField()
    mark = IntegerField()
    value = BooleanField()

    class Meta:
        table_name = "outbox"
        primary_key = CompositeKey("item_id", "mark")
