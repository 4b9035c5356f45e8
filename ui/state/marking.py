"""Marking articles from the window: views and counts change at once, and the library follows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from reader.messages import tr, trn
from reader.model.articles import Article, Portion
from reader.model.changes import Change
from reader.model.subscriptions import NEWSFEED, Source, SourceKind

if TYPE_CHECKING:
    from ui.state.app_state import AppState

_WHOLE_FEEDS = (SourceKind.NEWSFEED, SourceKind.UNREAD, SourceKind.FOLDER, SourceKind.FEED)


class Marking:
    def __init__(self, state: "AppState") -> None:
        self._state = state
        self._articles = state.library.articles

    def set_read(self, articles: Sequence[Article], read: bool) -> None:
        """Marking several can be undone."""
        changing = [article for article in articles if article.read != read]
        undo = _marked(len(changing), read) if len(changing) > 1 else ""
        self._set_read(changing, read, undo)

    def pass_by(self, articles: Sequence[Article]) -> None:
        """Mark as read what has scrolled out of view, without filling the undo stack."""
        self._set_read([article for article in articles if not article.read], True)

    def open(self, article: Article, with_others: Sequence[Article] = ()) -> None:
        """Read an article and remember it in Recently read. Reading a whole story can be undone."""
        unread = [each for each in with_others or [article] if not each.read]
        self._set_read(unread, True, _marked(len(unread), True) if len(with_others) > 1 else "")
        self._state.write(partial(self._articles.note_opened, article.id))

    def set_starred(self, articles: Sequence[Article], starred: bool) -> None:
        self._state.write(partial(self._articles.set_starred, [article.id for article in articles], starred))
        self._state.marked.emit([article._replace(starred=starred) for article in articles])

    def mark_all_read(self, portions: Sequence[Portion], loaded: Sequence[Article], spared: Sequence[Article]) -> None:
        """As one step to undo. `loaded` are the listed articles that this marks; it leaves the `spared` unread."""
        state, unread = self._state, [article for article in loaded if not article.read]

        def mark() -> Change:
            change = self._articles.set_read([article.id for article in unread], True)
            for portion in portions:
                change += self._articles.mark_portion_read(portion, [article.id for article in spared])
            return change

        state.marked.emit([article._replace(read=True) for article in unread])
        self._adjust_for(unread, -1)
        for portion in portions:
            query = portion.query
            if query.source and not (portion.beyond or query.search or query.hidden or spared):
                self._clear_count(query.source)
        state.counts_changed.emit()
        state.write(mark, lambda _: state.reload(), undo=tr("Marked as read"))  # last, or it would slow all the above

    def _set_read(self, changing: Sequence[Article], read: bool, undo: str = "") -> None:
        if changing:
            self._adjust_for(changing, -1 if read else 1)
            self._state.write(partial(self._articles.set_read, [article.id for article in changing], read), undo=undo)
            self._state.marked.emit([article._replace(read=read) for article in changing])
            self._state.counts_changed.emit()

    def _clear_count(self, source: Source) -> None:
        counts = self._state.counts
        feeds = self._state.catalog.feeds_in(source) if source.kind in _WHOLE_FEEDS else ()
        self._adjust({feed.id: -counts.get(feed.source, 0) for feed in feeds if feed.in_newsfeed or source.id})
        if source.kind is not SourceKind.STARRED:
            counts[source] = 0

    def _adjust_for(self, articles: Sequence[Article], each_by: int) -> None:
        by_feed = Counter(article.feed_id for article in articles if not article.hidden)
        self._adjust({feed_id: count * each_by for feed_id, count in by_feed.items()})

    def _adjust(self, by_feed: Mapping[int, int]) -> None:
        """The counts that follow from these feeds'. The rest catch up when the library is next read."""
        catalog, counts = self._state.catalog, self._state.counts
        changes: Counter[Source] = Counter()
        by_folder: Counter[int | None] = Counter()
        in_newsfeed = 0
        for feed_id, by in by_feed.items():
            if by and (feed := catalog.feeds.get(feed_id)):
                changes[feed.source] = by
                by_folder[feed.folder_id] += by
                in_newsfeed += by * feed.in_newsfeed
        changes[NEWSFEED] = changes[Source(SourceKind.UNREAD)] = in_newsfeed
        for folder_id, by in by_folder.items():
            changes.update({folder.source: by for folder in catalog.lineage(folder_id)})
        counts.update({source: max(0, counts.get(source, 0) + by) for source, by in changes.items() if by})


def _marked(count: int, read: bool) -> str:
    if read:
        return trn("Marked {n} article as read", "Marked {n} articles as read", count)
    return trn("Marked {n} article as unread", "Marked {n} articles as unread", count)
