"""What one poll of a feed leaves for the next."""

from peewee import BlobField, BooleanField, CompositeKey, IntegerField, TextField

from reader.storage.models.base import Row


class PollRow(Row):
    feed_id = IntegerField(primary_key=True)
    etag = TextField()
    last_modified = TextField()
    last_full_fetch = IntegerField()
    body_hash = BlobField()
    ttl = IntegerField()
    last_poll = IntegerField()
    not_before = IntegerField()
    failures = IntegerField()
    gone = BooleanField()
    unreachable = BooleanField(default=False)
    is_local = BooleanField(default=False)
    redirect = TextField(default="")
    doubted_since = IntegerField(default=0)

    class Meta:
        table_name = "poll"


class ListingRow(Row):
    """What the last parsed fetch of a feed held."""

    feed_id = IntegerField(primary_key=True)
    article_ids = TextField()  # JSON
    memo = BlobField()

    class Meta:
        table_name = "listing"


class HostPauseRow(Row):
    host = TextField(primary_key=True)
    until = IntegerField()
    since = IntegerField(default=0)

    class Meta:
        table_name = "host_pause"


class FingerprintRow(Row):
    """What an article is recognised by. The row outlives it as a tombstone, so that a purged article never returns."""

    feed_id = IntegerField()
    article_id = IntegerField()
    guid = IntegerField()
    link = IntegerField()
    title = IntegerField()
    date = IntegerField()
    content = IntegerField()
    path = IntegerField(default=0)
    words = IntegerField(default=0)

    class Meta:
        table_name = "fingerprint"
        primary_key = CompositeKey("feed_id", "article_id")
