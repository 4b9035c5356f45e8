"""Bringing articles into the library. The pipeline is loaded on first use, which most commands never come to."""

from collections.abc import Callable, Collection, Mapping, Sequence
from threading import Event

from reader.library.service import Service, require
from reader.model.catalog import Catalog
from reader.model.changes import Refreshed
from reader.model.fetching import Entry, ParsedFeed
from reader.model.subscriptions import Source, SourceKind
from reader.storage import catalog, folding, intake
from reader.storage.locks import job_lock


class Fetching(Service):
    """Refreshing feeds and accounts."""

    def refresh(
        self,
        feed_ids: Collection[int] | None = None,
        due_only: bool = False,
        on_progress: Callable[[Refreshed], None] = lambda _: None,
        cancelled: Event | None = None,
        account_ids: Collection[int] = (),
        chore: Callable[[], object] = lambda: None,
    ) -> Refreshed:
        """Fetch, store and judge new articles.

        Feeds asked for by id are polled even if paused or gone. A second refresh waits for the first.
        A large one leaves a core idle near its end, when its articles are shown; only then is the `chore` tried.
        """
        from reader.accounts.local.schedule import Due
        from reader.pipeline.backends import Wanted, backends
        from reader.pipeline.polling import local_feeds
        from reader.pipeline.refresh import Refresh

        cancelled = cancelled or Event()
        with job_lock(self._directory, "refresh", cancelled) as has_lock:
            if not has_lock:
                return Refreshed()
            wanted = Wanted(Due.SOON if due_only else Due.ANY, feed_ids, account_ids)
            known = self._catalog()
            accounts = backends(self._db, known, self._clock, wanted)
            never_fetched = {feed.id for feed in local_feeds(known) if not feed.last_success}
            imported = {id for account in accounts for id in never_fetched.intersection(account.feed_ids)}
            return Refresh(self._db, self._clock, on_progress, imported, chore).run(accounts, cancelled)

    def ingest(self, entries: Mapping[int, Sequence[Entry]]) -> Refreshed:
        """Take entries that are at hand, by feed id and newest first, as one refresh that had fetched them would."""
        from reader.pipeline.ingest import store_entries

        with self._db.writing():
            known = catalog.load()
            for feed_id in entries:
                require(known, Source(SourceKind.FEED, feed_id))
            store_entries({id: ParsedFeed("", "", "", tuple(its)) for id, its in entries.items()}, self._clock())
        return self.refresh(feed_ids=())

    def has_work(self, known: Catalog) -> bool:
        """Whether a feed or account is due, or an interrupted refresh left articles to judge or fold."""
        from reader.accounts.local.schedule import Due
        from reader.pipeline.backends import Wanted, backends

        with self._db.reading():
            is_unfinished = intake.awaits_judge() or folding.last_shown_unfolded() > 0
            return is_unfinished or bool(backends(self._db, known, self._clock, Wanted(Due.NOW)))
