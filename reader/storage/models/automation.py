"""What filters and rules did to articles, and what they keep for their next run."""

from peewee import BlobField, BooleanField, CompositeKey, IntegerField, TextField

from reader.storage.models.base import Row


class HiddenRow(Row):
    """Why an article is hidden. The rows with one `original_id`, and that article, are a group of duplicates."""

    article_id = IntegerField(primary_key=True)
    filter_id = IntegerField(null=True)  # None when the user hid it
    original_id = IntegerField(null=True)  # the group's shown member; None when a content filter hid it
    matched_id = IntegerField(null=True)  # the member that it matched, if that is not the shown one
    is_anchor = BooleanField(default=False)  # new articles are compared with it instead of the shown member
    reason = TextField()
    at = IntegerField()
    time = IntegerField()  # the article's, which orders the log

    class Meta:
        table_name = "hidden"


class RuleMatchRow(Row):
    article_id = IntegerField()
    rule_id = IntegerField()
    reason = TextField()
    at = IntegerField()
    time = IntegerField()  # the article's, which orders the log

    class Meta:
        table_name = "rule_match"
        primary_key = CompositeKey("article_id", "rule_id")


class EditedRow(Row):
    """An article that has changed, so that the judge must look at its group again."""

    article_id = IntegerField(primary_key=True)

    class Meta:
        table_name = "edited"


class FeatureRow(Row):
    article_id = IntegerField()
    name = TextField()
    version = IntegerField()
    content_hash = IntegerField()  # the article's when this was made
    data = BlobField()

    class Meta:
        table_name = "feature"
        primary_key = CompositeKey("article_id", "name")
