"""Reading and marking articles. None of these waits for the judge."""

from array import array
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reader.library.service import Service, clean_name
from reader.library.undo import too_late
from reader.messages import Message, WinnowError
from reader.model.articles import Article, Horizon, Place, Portion, Query
from reader.model.catalog import Catalog
from reader.model.causes import Cause
from reader.model.changes import NO_CHANGE, Change, Changed, UndoStep
from reader.model.subscriptions import Source
from reader.storage import article_state, counts, headlines, lists, opened, tags

if TYPE_CHECKING:
    from reader.library import Library

MOST_MARKED = 1000  # beyond this, reading the lists again is cheaper than patching their rows


@dataclass(frozen=True)
class SetMark(UndoStep):
    """Puts one mark back on the articles that a command changed."""

    ids: Sequence[int]
    mark: Changed  # READ, STARRED or TAGS
    value: bool
    tag: str = ""
    tag_id: int = 0  # finds the tag if it has been renamed since

    def apply(self, library: "Library") -> Change:
        return library.articles.put_mark_back(self)


class Articles(Service):
    """Lists and counts of articles, and their read state, stars and tags."""

    def page(
        self, query: Query, after: Place | None = None, limit: int | None = None, until: Place | None = None
    ) -> list[Article]:
        """A stretch of a list: what follows one place, up to a number of articles or through another place."""
        with self._db.reading():
            return lists.page(query, self._today(), after, limit, until)

    def by_ids(self, ids: Collection[int]) -> dict[int, Article]:
        """These articles, whether visible or hidden."""
        with self._db.reading():
            return headlines.by_ids(ids)

    def counts(self, catalog: Catalog) -> dict[Source, int]:
        with self._db.reading():
            return counts.unread(catalog, self._today())

    def count(self, query: Query) -> int:
        with self._db.reading():
            return lists.count(query, self._today())

    def horizon(self) -> Horizon:
        """Which articles have arrived so far. Take it before reading a list, to tell later what has arrived since."""
        with self._db.reading():
            return lists.horizon()

    def arrived_since(self, horizon: Horizon, query: Query) -> list[int]:
        """The unread articles of a list that were not there yet."""
        with self._db.reading():
            return lists.arrived_since(horizon, query, self._today())

    def note_opened(self, article_id: int) -> Change:
        """Put an article at the top of Recently read."""
        with self._db.writing():
            opened.add(article_id)
            article_state.postpone_purge([article_id], self._clock())
        return NO_CHANGE

    def require(self, ids: Collection[int]) -> None:
        for id in sorted(set(ids) - self.by_ids(ids).keys()):
            raise WinnowError(Message("There is no article {id}.", id=id))

    def set_read(self, ids: Collection[int], read: bool) -> Change:
        with self._db.writing():
            return self._set(SetMark(tuple(ids), Changed.READ, read))

    def set_starred(self, ids: Collection[int], starred: bool) -> Change:
        with self._db.writing():
            return self._set(SetMark(tuple(ids), Changed.STARRED, starred))

    def set_tagged(self, ids: Collection[int], name: str, tagged: bool) -> Change:
        with self._db.writing():
            return self._set(SetMark(tuple(ids), Changed.TAGS, tagged, clean_name(name)))

    def put_mark_back(self, step: SetMark) -> Change:
        with self._db.writing():
            if not article_state.all_exist(step.ids):
                raise too_late()
            if step.tag:
                step = replace(step, tag=tags.name_of(step.tag_id) or step.tag)
                if not step.value and not tags.id_of(step.tag):  # it was merged into another
                    raise too_late()
            return replace(self._set(step), undo=None)

    def mark_all_read(self, query: Query, beyond: Place | None = None) -> Change:
        """Mark a whole list as read, or what follows a place in it."""
        return self.mark_portion_read(Portion(query, beyond))

    def mark_portion_read(self, portion: Portion, spared: Collection[int] = ()) -> Change:
        with self._db.writing():
            unread = lists.unread_in(portion, spared, self._today())
            marked = article_state.set_read_where(unread, True, Cause.USER, self._clock())
        return Change(undo=SetMark(array("q", marked), Changed.READ, False) if marked else None, changed=Changed.LISTS)

    def rename_tag(self, tag_id: int, name: str) -> Change:
        with self._db.writing():
            tags.rename(tag_id, clean_name(name))
        return Change()

    def _set(self, wanted: SetMark) -> Change:
        ids, now, changed = wanted.ids, self._clock(), wanted.mark
        released = article_state.hidden_among(ids) if wanted.value and wanted.mark is not Changed.READ else []
        if wanted.mark is Changed.READ:
            done = article_state.set_read(ids, wanted.value, Cause.USER, now)
        elif wanted.mark is Changed.STARRED:
            done = article_state.set_starred(ids, wanted.value, Cause.USER, now)
        else:
            done = tags.add(ids, wanted.tag) if wanted.value else tags.remove(ids, wanted.tag, now)
            changed |= Changed.CATALOG  # the tag may be new
            wanted = replace(wanted, tag_id=tags.id_of(wanted.tag))
        is_many = len(ids) > MOST_MARKED
        return Change(
            released=len(released),
            marked=() if is_many else tuple(ids),
            undo=replace(wanted, ids=array("q", done), value=not wanted.value) if done else None,
            changed=changed | Changed.LISTS if released or is_many else changed,
        )
