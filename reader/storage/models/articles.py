"""Articles, in three tables by how often each part is read and written: state, headline and body."""

from enum import IntEnum

from peewee import SQL, AutoField, BooleanField, CompositeKey, IntegerField, TextField, fn

from reader.storage.models.base import Row


class State(IntEnum):
    """Whether an article is listed, and if not, why. The numbers are stored."""

    PENDING = 0  # waits for the judge
    VISIBLE = 1
    HIDDEN = 2  # has a HiddenRow
    LEFT_WITH_FEED = 3  # its feed was removed
    LEFT_PENDING = 4  # its feed was removed before it was judged


class ArticleRow(Row):
    """An article's place and state. It holds no text, so that marking thousands rewrites few pages.

    Only `reader.storage.article_state` changes `state`, `read` and `starred`.
    """

    id = AutoField()
    feed_id = IntegerField()
    time = IntegerField()
    state = IntegerField(default=0)
    read = BooleanField(default=False)
    starred = BooleanField(default=False)
    not_duplicate = BooleanField(default=False)  # the user's word: no duplicate filter hides it
    restored = BooleanField(default=False)  # the user's word: no content filter hides it
    chosen = BooleanField(default=False)  # the user's word: its group shows this one
    purgeable_since = IntegerField(default=0)  # when it was last read, unstarred, untagged, regrouped or unsubscribed
    read_by = IntegerField(default=0)  # the Cause of the last change to `read`
    starred_by = IntegerField(default=0)
    content_hash = IntegerField(default=0)  # of what its features are made from; 0 for content from format 1

    class Meta:
        table_name = "article"


class HeadlineRow(Row):
    """What a list shows of an article."""

    article_id = IntegerField(primary_key=True)
    own_link = BooleanField()  # False when its link names no one article
    title = TextField()
    url = TextField()
    author = TextField()
    snippet = TextField()
    image = TextField(default="")  # the address of its lead picture
    duration = IntegerField(default=0)  # of its audio or video, in seconds

    class Meta:
        table_name = "headline"


class BodyRow(Row):
    article_id = IntegerField(primary_key=True)
    categories = TextField()  # one a line
    enclosures = TextField()  # JSON
    text = TextField()
    html = TextField()
    full_html = TextField(default="")  # from its web page, once fetched
    full_text = TextField(default="")  # the words of `full_html`
    comments = TextField(default="")  # the address of its discussion

    class Meta:
        table_name = "body"


class NewerVersionRow(Row):
    """The publisher's latest text of a starred or tagged article, which keeps the text that it had."""

    article_id = IntegerField(primary_key=True)
    text = TextField()
    html = TextField()

    class Meta:
        table_name = "newer_version"


class TaggingRow(Row):
    article_id = IntegerField()
    tag_id = IntegerField()

    class Meta:
        table_name = "tagging"
        primary_key = CompositeKey("article_id", "tag_id")


# Conditions on ArticleRow. Their values are literals, which SQLite matches to partial indexes as it prepares a query.
PENDING = ArticleRow.state == SQL(f"{State.PENDING:d}")
VISIBLE = ArticleRow.state == SQL(f"{State.VISIBLE:d}")
HIDDEN = ArticleRow.state == SQL(f"{State.HIDDEN:d}")
LEFT_WITH_FEED = ArticleRow.state >= SQL(f"{State.LEFT_WITH_FEED:d}")  # judged or not
UNREAD = VISIBLE & (ArticleRow.read == SQL("0"))
STARRED = ArticleRow.starred == SQL("1")
KEPT = STARRED | fn.EXISTS(TaggingRow.select(SQL("1")).where(TaggingRow.article_id == ArticleRow.id))
