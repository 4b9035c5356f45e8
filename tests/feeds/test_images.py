import os

import pytest

from reader.content.images import ImageCache, fetch_icon
from reader.messages import WinnowError
from reader.model.subscriptions import Feed

PICTURE = b"\x89PNG" + bytes(96)


def test_a_picture_is_fetched_once(web, server, tmp_path):
    url = server.put("/1.png", PICTURE)
    assert [ImageCache(tmp_path).fetch(web, url, url) for _ in range(2)] == [PICTURE] * 2
    assert len(server.requests) == 1


def test_the_least_recently_used_picture_makes_room(web, server, tmp_path):
    cache = ImageCache(tmp_path, max_bytes=250)
    used, unused, new = (server.put(f"/{n}.png", PICTURE) for n in range(3))
    for url in (used, unused):
        cache.fetch(web, url, url)
    for file in tmp_path.iterdir():
        os.utime(file, (1, 1))
    cache.cached(used)
    cache.fetch(web, new, new)
    assert [cache.cached(url) for url in (used, unused, new)] == [PICTURE, None, PICTURE]


def test_pages_local_files_and_private_addresses_are_refused(web, server, public_server, tmp_path):
    (tmp_path / "1.png").write_bytes(PICTURE)
    page = public_server.put("/page", b"<html><svg/>")
    for url in (page, (tmp_path / "1.png").as_uri(), server.put("/1.png", PICTURE)):
        with pytest.raises(WinnowError):
            ImageCache(tmp_path / "cache").fetch(web, url, page)
    assert server.requests == []


def test_an_icon_is_sought_in_the_feed_then_the_usual_place_then_the_page(web, server):
    feed = Feed(1, server.url("/feed"), icon_url=server.url("/named"))
    assert fetch_icon(web, feed) is None
    server.put("/", b'<link rel="shortcut icon" href="linked">')
    for path in ("/linked", "/favicon.ico", "/named"):
        server.put(path, PICTURE + path.encode())
        assert fetch_icon(web, feed) == PICTURE + path.encode()
