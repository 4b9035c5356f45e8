"""Passwords of feeds: each has its own keyring entry, and none is written anywhere else."""

import base64
import shutil
import sqlite3
from contextlib import closing

import pytest

from reader.library import Library
from reader.library.passwords import without_logins
from reader.library.subscriptions import login_for
from reader.messages import WinnowError
from reader.model.subscriptions import DAY, Source, SourceKind, Subscription
from reader.web.credentials import get_password, set_password
from tests.support.formats import format_1
from tests.support.keyring import FileKeyring
from tests.support.server import item, rss


def locked(server, path, login):
    expected = "Basic " + base64.b64encode(login.encode()).decode()
    body = rss(item(path))
    return server.put(path, lambda h: h.answer(body) if h.headers["Authorization"] == expected else h.answer(b"", 401))


def test_feeds_and_libraries_with_one_host_and_user_keep_their_own_passwords(library, server, tmp_path):
    library.subscriptions.add(Subscription(locked(server, "/a", "ann:one")), "ann", "one")
    library.subscriptions.add(Subscription(locked(server, "/b", "ann:two")), "ann", "two")
    with Library(tmp_path / "other") as other:
        other.subscriptions.add(Subscription(server.url("/a")), "ann", "three")
    assert library.fetching.refresh().new == 2


def test_a_copy_of_a_library_uses_the_password_but_never_changes_it(library, server, tmp_path):
    url = locked(server, "/a", "ann:one")
    feed_id = library.subscriptions.add(Subscription(url), "ann", "one").id
    library.close()
    with Library(shutil.copytree(library.directory, tmp_path / "copy")) as copy:
        assert copy.fetching.refresh().new == 1
        copy.subscriptions.set_address(feed_id, url, "ann", "other")
        copy.subscriptions.set_address(feed_id, url, "")
    assert library.fetching.refresh().new == 1


def test_a_password_stored_by_the_first_release_is_found_and_left_alone(library, server, keyring_file):
    urls = [locked(server, "/a", "ann:old"), locked(server, "/b", "ann:new")]
    set_password(urls[0], "ann", "old")
    assert f"Winnow {server.url('')} ann" in keyring_file.read_text()
    ids = [library.subscriptions.add(Subscription(url)).id for url in urls]
    for id in ids:
        library.subscriptions.configure([id], {"username": "ann"})
    library.subscriptions.set_address(ids[1], urls[1], "ann", "new")
    assert library.fetching.refresh().new == 2


def test_a_password_is_forgotten_once_nothing_can_need_it(library, clock, keyring_file):
    first, second = (
        library.subscriptions.add(Subscription(f"https://a.example/{n}"), "ann", f"pw{n}").id for n in "12"
    )
    library.subscriptions.set_address(first, "https://a.example/1", "")
    library.removal.remove([Source(SourceKind.FEED, second)])
    assert "pw1" not in keyring_file.read_text() and "pw2" in keyring_file.read_text()
    clock.now += 8 * DAY
    library.upkeep.tidy()
    assert keyring_file.read_text() == "{}"


def test_a_password_does_not_follow_its_feed_to_another_host(library):
    feed_id = library.subscriptions.add(Subscription("https://a.example/"), "ann", "s3cret").id
    library.subscriptions.set_address(feed_id, "https://b.example/", "ann")
    feed = library.catalog().feeds[feed_id]
    assert get_password(feed.url, feed.username, feed.password_key) is None


@pytest.mark.parametrize(
    ("typed", "found", "is_sent"),
    [
        ("ann:pw@a.example", "https://a.example/rss", True),
        ("ann:pw@a.example", "http://a.example/rss", False),
        ("https://ann:pw@a.example", "http://a.example/rss", False),
        ("http://ann:pw@a.example", "http://a.example/rss", True),
        ("https://ann:pw@a.example", "https://b.example/rss", False),
    ],
)
def test_a_typed_password_goes_only_to_its_host_and_never_drops_to_http(typed, found, is_sent):
    assert login_for(found, typed) == (("ann", "pw") if is_sent else ("", ""))


def test_the_library_can_be_written_while_the_keyring_is_asked(library, clock, monkeypatch):
    calls, stored = [], FileKeyring.stored

    def stored_while_writing(keyring):
        with closing(sqlite3.connect(library.directory / "library.db", timeout=0)) as connection:
            calls.append(connection.execute("BEGIN IMMEDIATE"))
        return stored(keyring)

    monkeypatch.setattr(FileKeyring, "stored", stored_while_writing)
    feed_id = library.subscriptions.add(Subscription("https://a.example/"), "ann", "one").id
    library.subscriptions.set_address(feed_id, "https://b.example/", "bob", "two")
    imported = library.subscriptions.import_opml(b'<opml><outline xmlUrl="https://cy:three@c.example/"/></opml>')
    assert (imported.added, imported.skipped) == (1, ()) and len(calls) >= 4


def test_any_failure_of_the_keyring_gets_a_sentence_and_adds_nothing(library, monkeypatch):
    def fail(*_):
        raise OSError(1312, "CredWrite", "A specified logon session does not exist.")

    monkeypatch.setattr(FileKeyring, "set_password", fail)
    with pytest.raises(WinnowError, match="keyring"):
        library.subscriptions.add(Subscription("https://a.example/"), "ann", "s3cret")
    assert library.catalog().feeds == {}


def test_no_password_in_an_opml_file_reaches_the_library_or_a_message(library):
    imported = library.subscriptions.import_opml(
        b"""<opml><body><outline text="A" xmlUrl="https://a.example/rss" htmlUrl="https://ann:s3cret@a.example/"/>
        <outline text="feed://ann:s3cret@b.example/" xmlUrl="feed://ann:s3cret@b.example/"/>
        <outline text="ann:s3cret@c.example" xmlUrl="ann:s3cret@c.example"/>
        <outline text="ftp://ann:s3cret@d.example/" xmlUrl="ftp://ann:s3cret@d.example/"/></body></opml>"""
    )
    assert imported.added == 3 and "s3cret" not in repr(imported)
    assert b"s3cret" not in library.subscriptions.export_opml()
    assert not any(b"s3cret" in path.read_bytes() for path in library.directory.rglob("*") if path.is_file())


def test_an_upgrade_removes_the_passwords_that_opml_files_left_in_the_library(tmp_path):
    address = "'https://ann:s3cret@a.example/'"
    format_1(tmp_path, f"UPDATE feed SET site_url = {address}, custom_title = {address}")
    with Library(tmp_path) as library:
        assert {(f.site_url, f.title) for f in library.catalog().feeds.values()} == {("https://a.example/",) * 2}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("no https://ann:p@ss@a.example/feed.", "no https://a.example/feed."),
        ("no https://ann:p/s#s@a.example/feed.", "no https://a.example/feed."),
        ("https://[::1]:80/@ann", "https://[::1]:80/@ann"),
        ("“ann:pw@a.example/feed”", "“a.example/feed”"),
        ("https://a.example:8080/@ann and ann@a.example", "https://a.example:8080/@ann and ann@a.example"),
    ],
)
def test_a_sentence_loses_only_its_logins(text, shown):
    assert without_logins(text) == shown


@pytest.mark.parametrize("address", ["https://ann:s3/cret@a.example/feed", "ann:s3#cret@a.example", "ann:s3?cret@a.b"])
def test_a_password_that_breaks_its_address_is_named_as_the_cause(library, address):
    with pytest.raises(WinnowError, match="write a password’s / as %2F"):
        library.discovery.discover(address)
