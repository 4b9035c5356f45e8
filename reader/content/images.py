"""Pictures and site icons: fetched within limits, and kept on disk under a cap."""

import contextlib
import hashlib
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from reader.messages import Message, WinnowError
from reader.model.subscriptions import Feed
from reader.web import limits
from reader.web.addresses import absolute

if TYPE_CHECKING:
    from reader.web.client import Web

_IMAGE_TYPES = "image/webp, image/png, image/jpeg, image/gif, image/svg+xml, image/avif;q=0.8, */*;q=0.1"
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|BM|\x00\x00\x01\x00|RIFF....WEBP|....ftyp(?:avi[fs]|mif1)", re.S)
_FIRST_ELEMENT = re.compile(rb"<(\w+)")


class ImageCache:
    """Downloaded pictures, for any thread. A file's modification time is when it was last used."""

    def __init__(self, directory: Path, max_bytes: int = limits.IMAGE_CACHE_BYTES) -> None:
        self._directory = directory
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._room = 0  # what may be written before the folder is measured again

    def cached(self, url: str) -> bytes | None:
        path = self._path(url)
        try:
            os.utime(path)
            return path.read_bytes()
        except OSError:
            return None

    def fetch(self, web: "Web", url: str, feed_url: str, user_agent: str = "") -> bytes:
        if image := self.cached(url):
            return image
        image = _download(web, url, feed_url, user_agent, limits.IMAGE_BYTES)
        with self._lock, contextlib.suppress(OSError):  # a full disk must not keep a picture from being shown
            self._store(url, image)
        return image

    def _path(self, url: str) -> Path:
        return self._directory / hashlib.sha256(url.encode(errors="replace")).hexdigest()

    def _store(self, url: str, image: bytes) -> None:
        if len(image) > self._max_bytes:
            return
        self._directory.mkdir(parents=True, exist_ok=True)
        if len(image) > self._room:
            self._make_room(len(image))
        self._room -= len(image)
        with tempfile.NamedTemporaryFile(dir=self._directory, delete=False) as partial:
            partial.write(image)
        Path(partial.name).replace(self._path(url))

    def _make_room(self, needed: int) -> None:
        files = sorted(((path.stat(), path) for path in self._directory.iterdir()), key=lambda f: f[0].st_mtime_ns)
        self._room = self._max_bytes - sum(status.st_size for status, _ in files)
        # Freeing a little extra spares the next pictures this search.
        wanted = needed + self._max_bytes // 20 if self._room < needed else 0
        for status, path in files:
            if self._room >= wanted:
                break
            path.unlink(missing_ok=True)
            self._room += status.st_size


def fetch_icon(web: "Web", feed: Feed) -> bytes | None:
    for url in _icon_addresses(web, feed):
        with contextlib.suppress(WinnowError):
            return _download(web, url, feed.url, feed.user_agent, limits.ICON_BYTES)
    return None


def _icon_addresses(web: "Web", feed: Feed) -> Iterator[str]:
    from reader.content.pages import links_of
    from reader.web.client import PAGE_TYPES, Request

    if feed.icon_url:
        yield feed.icon_url
    site = absolute(feed.site_url) or absolute("/", feed.url)
    yield absolute("/favicon.ico", site)
    with contextlib.suppress(WinnowError):
        answer, page = web.get(
            Request(site, PAGE_TYPES, limits.PAGE_BYTES, named_by=feed.url, user_agent=feed.user_agent)
        )
        links = links_of(page, answer.url, answer.charset)
        yield from [link.url for link in links if {"icon", "apple-touch-icon"} & set(link.relations)][:3]


def _download(web: "Web", url: str, feed_url: str, user_agent: str, max_bytes: int) -> bytes:
    from reader.web.client import Request

    _, image = web.get(Request(url, _IMAGE_TYPES, max_bytes, named_by=feed_url, user_agent=user_agent))
    element = _FIRST_ELEMENT.search(image, 0, 2000)
    if not _SIGNATURE.match(image) and not (element and element[1] == b"svg"):
        raise WinnowError(Message("The address does not give a picture."))
    return image
