"""What an article or feed points to on the web: its page, pictures, attached files and the site's icon."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING

from reader.library.service import LibraryContext, Service
from reader.messages import Message, WinnowError
from reader.model.changes import Change, Changed
from reader.model.details import Progress
from reader.model.subscriptions import DAY, Feed
from reader.storage import details, headlines, polling

if TYPE_CHECKING:
    from reader.content.images import ImageCache
    from reader.web.client import Web

ICON_LIFETIME = 30 * DAY
ICON_THREADS = 8


class Media(Service):
    """What articles and feeds refer to on the web: full texts, pictures, attached files and icons."""

    def __init__(self, context: LibraryContext) -> None:
        super().__init__(context)
        self._first_use = Lock()  # since Python 3.12, threads that race for a cached_property each make their own

    def full_text(self, article_id: int) -> Change:
        """Fetch an article's page, and keep its text for reading and searching."""
        from reader.content.fulltext import full_text

        with self._db.reading():
            article = headlines.by_ids([article_id]).get(article_id)
        if not article or not article.url:
            raise WinnowError(Message("This article has no web page."))
        with self._web() as web:
            html, text = full_text(web, article.url, article.feed_url, self._user_agent(article.feed_url))
        with self._db.writing():
            details.set_full_text(article_id, html, text)
        return Change(marked=(article_id,), changed=Changed.CONTENT)

    def image(self, url: str, feed_url: str) -> bytes:
        """The file of a picture that this feed names, from the cache if it is there."""
        with self._first_use:
            images = self._images
        if image := images.cached(url):
            return image
        with self._first_use:
            web = self._shared_web
        return images.fetch(web, url, feed_url, self._user_agent(feed_url))

    def download(
        self, url: str, feed_url: str, path: Path, on_progress: Callable[[Progress], None], cancelled: Event
    ) -> bool:
        """Save a file that this feed attaches. False if cancelled. Only a whole file ever appears at `path`."""
        from reader.content.downloads import download

        with self._web() as web:
            return download(web, url, feed_url, self._user_agent(feed_url), path, on_progress, cancelled)

    def icon_path(self, feed_id: int) -> Path:
        """Where a feed's icon is cached. An empty file says that the site has none."""
        return self._directory / "cache" / "icons" / str(feed_id)

    def fetch_icons(self, on_progress: Callable[[int], None], cancelled: Event) -> None:
        """Fetch the icons that are missing or old, and report each feed that got one."""
        from reader.content.images import fetch_icon

        def is_stale(feed: Feed) -> bool:
            path = self.icon_path(feed.id)
            return not path.exists() or abs(self._clock() - path.stat().st_mtime) > ICON_LIFETIME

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

    def _user_agent(self, feed_url: str) -> str:
        with self._db.reading():
            return details.user_agent(feed_url)

    def _web(self) -> "Web":
        from reader.web.client import Web

        return Web(self._catalog().settings.demo_started, self._is_local)

    def _is_local(self, feed_url: str) -> bool:
        with self._db.reading():
            return polling.is_local(feed_url)

    @cached_property
    def _shared_web(self) -> "Web":
        return self._web()

    @cached_property
    def _images(self) -> "ImageCache":
        from reader.content.images import ImageCache

        return ImageCache(self._directory / "cache" / "images")
