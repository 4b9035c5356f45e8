"""Reading and marking articles. None of these waits for the judge."""

from collections.abc import Collection
from dataclasses import replace

from reader.library.service import Service, clean_name
from reader.messages import Message, WinnowError
from reader.model.articles import Article, ArticleDetail, Horizon, Place, Query
from reader.model.catalog import Catalog
from reader.model.changes import NO_CHANGE, Change, Undo
from reader.model.subscriptions import Source
from reader.storage import articles, counts, headlines, lists, marking, opened
from reader.storage.models.articles import ArticleRow
from reader.storage.queries import column


class Articles(Service):
    def page(
        self, query: Query, after: Place | None = None, limit: int | None = None, until: Place | None = None
    ) -> list[Article]:
        """A stretch of a list: what follows one place, up to a number of articles or through another place."""
        with self._db.reading():
            return lists.page(query, self._today(), after, limit, until)

    def by_ids(self, ids: Collection[int]) -> dict[int, Article]:
        """Hidden ones too."""
        with self._db.reading():
            return headlines.by_ids(ids)

    def detail(self, article_id: int) -> ArticleDetail | None:
        with self._db.reading():
            return articles.detail(self._db, article_id)

    def counts(self, catalog: Catalog) -> dict[Source, int]:
        with self._db.reading():
            return counts.unread(catalog, self._today())

    def count(self, query: Query) -> int:
        with self._db.reading():
            return lists.count(query, self._today())

    def horizon(self) -> Horizon:
        """Take it before reading a list, to tell later what has arrived since."""
        with self._db.reading():
            return lists.horizon()

    def note_opened(self, article_id: int) -> Change:
        """Put an article at the top of Recently read."""
        with self._db.writing():
            opened.add(article_id)
        return NO_CHANGE

    def require(self, ids: Collection[int]) -> None:
        for id in sorted(set(ids) - self.by_ids(ids).keys()):
            raise WinnowError(Message("There is no article {id}.", id=id))

    def set_read(self, ids: Collection[int], read: bool) -> Change:
        with self._db.writing():
            marking.set_read(self._db, ids, read)
        return Change(marked=tuple(ids))

    def mark_all_read(self, query: Query, beyond: Place | None = None) -> Change:
        """The whole list, or what follows a place in it."""
        with self._db.writing():
            unread = lists.listed(replace(query, unread_only=True), self._today())
            marked = column(
                ArticleRow.select().where(unread & lists.beyond(beyond, query) if beyond else unread), ArticleRow.id
            )
            marking.set_read(self._db, marked, True)
        return Change(undo=Undo(unread=marked) if marked else None)

    def set_starred(self, ids: Collection[int], starred: bool) -> Change:
        with self._db.writing():
            return Change(released=marking.set_starred(self._db, ids, starred))

    def set_tagged(self, ids: Collection[int], name: str, tagged: bool) -> Change:
        with self._db.writing():
            if tagged:
                return Change(released=marking.add_tag(self._db, ids, clean_name(name)))
            marking.remove_tag(self._db, ids, name)
        return Change()

    def rename_tag(self, tag_id: int, name: str) -> Change:
        with self._db.writing():
            marking.rename_tag(self._db, tag_id, clean_name(name))
        return Change()
