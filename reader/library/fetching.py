"""Commands that use the network."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from reader.accounts.local.schedule import host_is_paused, next_due
from reader.library.service import Service
from reader.messages import Message, WinnowError
from reader.model.catalog import Catalog
from reader.model.changes import Change, Refreshed
from reader.model.failures import LoginNeededError
from reader.model.subscriptions import DAY, Feed, Subscription
from reader.storage import articles, catalog, intake, marking
from reader.storage.locks import job_lock
from reader.web.addresses import host_of, normalize_address

if TYPE_CHECKING:
    from reader.content.images import ImageCache
    from reader.web.client import Web

ICON_LIFETIME = 30 * DAY
ICON_THREADS = 8


class Fetching(Service):
    def refresh(
        self,
        feed_ids: Collection[int] | None = None,
        due_only: bool = False,
        on_progress: Callable[[Refreshed], None] = lambda _: None,
        cancelled: Event | None = None,
    ) -> Refreshed:
        """Feeds asked for by id are polled even if paused or gone. A second refresh waits for the first."""
        from reader.pipeline.refresh import Refresh

        cancelled = cancelled or Event()
        with job_lock(self._directory, "refresh", cancelled) as has_lock:
            if not has_lock:
                return Refreshed()
            known = self._catalog()
            if feed_ids is None:
                feed_ids = self.pollable(known, due_only)
            feeds = [known.feeds[id] for id in sorted(feed_ids) if id in known.feeds]
            return Refresh(self._db, known, self._clock, on_progress).run(feeds, cancelled)

    def pollable(self, known: Catalog, due_only: bool) -> list[int]:
        active = {feed.id: feed.interval or known.settings.interval for feed in known.feeds.values() if not feed.paused}
        with self._db.reading():
            states = intake.poll_states(self._db, active, with_memo=False)
        due, now = {id: next_due(states[id], interval) for id, interval in active.items()}, self._clock()
        return [id for id, time in due.items() if time is not None and (time <= now or not due_only)]

    def has_work(self, known: Catalog) -> bool:
        """Whether a feed is due, or an interrupted refresh left articles to judge."""
        with self._db.reading():
            return bool(self.pollable(known, due_only=True)) or intake.awaits_judge(self._db)

    def discover(self, address: str, username: str = "", password: str = "") -> list[Subscription]:
        from reader.accounts.local.discover import discover
        from reader.web.client import LoginRequiredError

        with self._db.reading():
            if (host := host_of(normalize_address(address))) in intake.paused_hosts(self._db, self._clock()):
                raise WinnowError(host_is_paused(host))
        try:
            with self._web() as web:
                return discover(web, address, username, password)
        except LoginRequiredError as error:
            raise LoginNeededError(error.message) from None

    def full_text(self, article_id: int) -> Change:
        from reader.content.fulltext import full_text

        with self._db.reading():
            article = articles.by_ids(self._db, [article_id]).get(article_id)
        if not article or not article.url:
            raise WinnowError(Message("This article has no web page."))
        with self._web() as web:
            html, _ = full_text(web, article.url, article.feed_url)
        with self._db.writing():
            marking.set_full_text(self._db, article_id, html)
        return Change()

    def image(self, url: str, feed_url: str) -> bytes:
        return self._images.cached(url) or self._images.fetch(self._shared_web, url, feed_url)

    def icon_path(self, feed_id: int) -> Path:
        """An empty file says that the site has no icon."""
        return self._directory / "cache" / "icons" / str(feed_id)

    def fetch_icons(self, on_progress: Callable[[int], None], cancelled: Event) -> None:
        """Fetch the icons that are missing or old, and report each feed that got one."""
        from reader.content.images import fetch_icon

        def is_stale(feed: Feed) -> bool:
            path = self.icon_path(feed.id)
            return not path.exists() or path.stat().st_mtime < self._clock() - ICON_LIFETIME

        def fetch(feed: Feed) -> bytes | None:
            return None if cancelled.is_set() else fetch_icon(web, feed) or b""

        stale = [
            feed for feed in self._catalog().feeds.values() if feed.last_success and not feed.error and is_stale(feed)
        ]
        with self._web() as web, ThreadPoolExecutor(ICON_THREADS) as pool:
            for feed, icon in zip(stale, pool.map(fetch, stale), strict=True):
                with suppress(OSError):  # it is only a cache
                    if icon is not None:
                        self.icon_path(feed.id).parent.mkdir(parents=True, exist_ok=True)
                        self.icon_path(feed.id).write_bytes(icon)
                    if icon:
                        on_progress(feed.id)

    def _web(self) -> "Web":
        from reader.web.client import Web

        with self._db.reading():
            return Web(catalog.settings(self._db).demo_started)

    @cached_property
    def _shared_web(self) -> "Web":
        return self._web()

    @cached_property
    def _images(self) -> "ImageCache":
        from reader.content.images import ImageCache

        return ImageCache(self._directory / "cache" / "images")
