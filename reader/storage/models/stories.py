"""Which story each article is in, and what the user has said about stories."""

from peewee import BooleanField, IntegerField

from reader.storage.models.base import Row


class MemberRow(Row):
    """An article's story. One without a row is alone in the story that has the article's id."""

    article_id = IntegerField(primary_key=True)
    story_id = IntegerField()
    lead_score = IntegerField(default=0)  # the highest stands best for the story

    class Meta:
        table_name = "story_member"


class StoryChoiceRow(Row):
    """The user's word on a story. Such a story takes new articles, but is never folded into another."""

    story_id = IntegerField(primary_key=True)
    muted = BooleanField()
    separated = BooleanField()  # it began with "Not part of this story"

    class Meta:
        table_name = "story_choice"


class MutedArrivalRow(Row):
    """An article that arrived read because its story was muted."""

    article_id = IntegerField(primary_key=True)
    at = IntegerField()

    class Meta:
        table_name = "muted_arrival"


class FoldingRow(Row):
    """How far folding has come. There is one row."""

    id = IntegerField(primary_key=True)
    folded_through = IntegerField()  # an article's id
    upgraded_through = IntegerField()  # the last article from before the library had stories
    revision = IntegerField()  # counts the changes to stories

    class Meta:
        table_name = "folding"
