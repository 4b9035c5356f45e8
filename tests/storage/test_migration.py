"""From format 1 to format 2: whole, in one step, and with its progress."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from reader.library import Library
from reader.library.log import LogQuery
from reader.messages import WinnowError
from reader.model.articles import Query
from reader.storage import schema
from tests.support.formats import format_1, rows
from tests.support.library import NOW, Newsstand
from tests.support.server import item

# Dies, as by a power cut, at the given report of progress.
DYING = """
import itertools, os, pathlib, sys
from reader.library import Library
reports = itertools.count()
Library(pathlib.Path(sys.argv[1]), on_progress=lambda share: next(reports) == int(sys.argv[2]) and os._exit(9))
"""


def contents(library):
    return library.catalog(), library.articles.page(Query(None)), library.log.groups(LogQuery())


def test_progress_rises_to_the_end_and_the_result_is_sound(tmp_path):
    shares, old = [], format_1(tmp_path / "old")
    Library(old, on_progress=shares.append).close()
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 10
    assert rows(old, "PRAGMA foreign_key_check") + rows(old, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("moment", [0.0, 0.3, 0.6, 0.9])
def test_a_killed_migration_leaves_format_1_and_the_next_start_finishes(tmp_path, clock, moment):
    shares = []
    with Library(format_1(tmp_path / "undisturbed"), clock, shares.append) as library:
        expected = contents(library)
    killed = format_1(tmp_path / "killed")
    before = rows(killed, "SELECT * FROM article")
    assert subprocess.run([sys.executable, "-c", DYING, killed, str(int(moment * (len(shares) - 1)))]).returncode == 9
    assert schema.version_of(killed / "library.db") == 1
    assert rows(killed, "SELECT * FROM article") == before
    with Library(killed, clock) as library:
        assert contents(library) == expected
    [backup] = (killed / "backups").iterdir()
    assert backup.name.endswith("-before-format-2.db")
    with closing(sqlite3.connect(backup)) as connection:
        assert connection.execute("SELECT * FROM article").fetchall() == before


def test_a_migration_whose_backup_fails_changes_nothing(tmp_path, clock):
    (format_1(tmp_path) / "backups").touch()
    with pytest.raises(WinnowError, match="cannot be used"):
        Library(tmp_path, clock)
    assert schema.version_of(tmp_path / "library.db") == 1


def test_only_the_end_of_a_very_busy_week_is_left_to_fold(tmp_path):
    script = """
        WITH RECURSIVE ids (id) AS (SELECT 100 UNION ALL SELECT id + 1 FROM ids WHERE id < 36000)
        INSERT INTO article SELECT id, 1, 2000000000, 1, 0, 0, 0, 0, 0, 'News', '', '', '' FROM ids"""
    schema.migrate(format_1(tmp_path, script) / "library.db", 1, schema.migrations())
    assert rows(tmp_path, "SELECT folded_through, upgraded_through FROM folding") == [(4000, 36000)]


def test_reasons_become_codes_and_read_as_before(tmp_path, clock):
    with Library(format_1(tmp_path), clock) as library:
        groups = [*library.log.groups(LogQuery()), *library.log.groups(LogQuery(rules=True))]
    reasons = [entry.reason for group in groups for entry in group.entries]
    assert "Same title" in map(str, reasons) and any("contains “" in str(reason) for reason in reasons)
    for (stored,) in rows(tmp_path, "SELECT reason FROM hidden UNION SELECT reason FROM rule_match"):
        name, values = json.loads(stored)
        assert all(
            each.startswith("automation.") for each in [name, *(v[0] for v in values.values() if type(v) is list)]
        )


def test_the_ids_of_purged_articles_stay_used(tmp_path, clock, server):
    with Library(format_1(tmp_path, "UPDATE sqlite_sequence SET seq = 70 WHERE name = 'article'"), clock) as library:
        stand = Newsstand(library, server)
        library.fetching.refresh([stand.publish("other", item("Fresh", guid="1", time=NOW)).id])
        assert stand.id_of("Fresh") == 71


def test_a_story_hidden_behind_a_feed_outside_the_newsfeed_comes_back(tmp_path, clock):
    script = """
        INSERT INTO feed (id, url, folder_id, position, in_newsfeed)
            SELECT 2, 'https://aside.example/', folder_id, 9, 0 FROM feed;
        UPDATE article SET feed_id = 2 WHERE id IN (SELECT original_id FROM hidden);
    """
    with Library(format_1(tmp_path, script), clock) as library:
        assert library.articles.page(Query()) == []
        library.fetching.refresh(feed_ids=())
        assert [article.title for article in library.articles.page(Query())] == ["Bridge opens"]
