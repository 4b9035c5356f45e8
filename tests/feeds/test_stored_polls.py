"""What polling stored in format 1, and errors under their codes."""

import gzip
import json
import pkgutil
import sqlite3
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest

from reader import codes, messages
from reader.codes import web
from reader.content.formats.memo import Memo
from reader.library import Library
from reader.messages import Message
from tests.support.library import NOW, Newsstand
from tests.support.server import item, rss


@pytest.fixture
def format_1(tmp_path):
    """Runs SQL on a library of format 1 in tmp_path."""
    stored = Path(__file__).parents[1] / "storage" / "formats" / "1.db.gz"
    (tmp_path / "library.db").write_bytes(gzip.decompress(stored.read_bytes()))

    def run(sql, *parameters):
        with closing(sqlite3.connect(tmp_path / "library.db")) as connection, connection:
            return connection.execute(sql, parameters).fetchall()

    return run


def test_a_stored_sentence_becomes_a_code_and_can_then_be_reworded(format_1, tmp_path, clock, monkeypatch):
    format_1("UPDATE feed SET error = ?", json.dumps(["Could not connect to {host}.", {"host": "a.example"}]))
    monkeypatch.setattr(web.NO_CONNECTION, "template", "{host} is away.")
    with Library(tmp_path, clock) as library:
        assert str(library.catalog().feeds[1].error) == "a.example is away."


def test_every_migrated_code_exists():
    for module in pkgutil.iter_modules(codes.__path__):
        import_module(f"reader.codes.{module.name}")
    assert set(import_module("reader.storage.migrations.0002_4_message_codes")._CODES.values()) <= set(messages._codes)


def test_an_error_is_stored_without_its_wording():
    stored = web.SERVER_ERROR(host="a.example", status=500).to_json()
    assert json.loads(stored) == ["web.server_error", {"host": "a.example", "status": 500}]
    assert Message.from_json(stored) == web.SERVER_ERROR(host="a.example", status=500)


def test_articles_of_format_1_are_recognised_on_a_new_domain(format_1, tmp_path, clock, server):
    with Library(tmp_path, clock) as library:
        remembered = set(Memo.from_bytes(format_1("SELECT memo FROM listing")[0][0]).fingerprints.values())
        assert len(remembered) == 4
        assert remembered <= set(format_1("SELECT guid, link, title, date, content, path, words FROM fingerprint"))
        moved = item("Cup final, on two.example", "https://two.example/cup", "new", NOW - 200, "Sport")
        library.subscriptions.set_address(1, server.put("/feed", rss(moved)), "")
        result = Newsstand(library, server).refresh()
        assert (result.new, result.duplicates, result.filtered) == (0, 0, 0)


def test_each_feed_of_a_batch_keeps_its_own_title_and_last_article(stand, server):
    stand.publish("a", item("Old", time=NOW - 90))
    stand.publish("b", item("New", time=NOW - 50))
    stand.refresh()
    server.put("/a", rss(title=""))
    stand.refresh()
    feeds = stand.library.catalog().feeds.values()
    assert [(feed.title, feed.last_article) for feed in feeds] == [("a", NOW - 90), ("b", NOW - 50)]
