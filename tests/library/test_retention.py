"""What is deleted for good, and how long that waits."""

import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from reader.library import Library, upkeep
from reader.library.log import LogQuery
from reader.messages import WinnowError
from reader.model.articles import Query
from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Group, Method
from reader.model.subscriptions import DAY, Settings, Source, SourceKind
from reader.storage import removal, search
from reader.storage.queries import execute
from tests.support.library import NOW
from tests.support.server import item

WEEK = 7 * DAY


def post(title, days_ago=0, text=None):
    return item(title, None, title, NOW - days_ago * DAY - 60, text)


@pytest.fixture
def tidy_after(library, clock):
    def tidy(days):
        clock.now += days * DAY
        library.upkeep.tidy()

    return tidy


@pytest.fixture
def keeping_a_month(library, clock):
    clock.now -= 2 * WEEK
    library.save_settings(Settings(retention_days=30))
    clock.now += 2 * WEEK


def test_by_default_nothing_is_purged_even_when_it_leaves_the_feed(library, stand, tidy_after):
    stand.publish("a", post("read", 2), post("unread", 1))
    stand.refresh()
    library.articles.set_read([stand.id_of("read")], True)
    stand.publish("a", post("new"))
    stand.refresh()
    tidy_after(5000)
    assert stand.titles() == ["read", "unread", "new"]


@pytest.mark.parametrize("for_one_feed", [False, True])
def test_a_shorter_retention_takes_effect_after_a_week(library, stand, tidy_after, for_one_feed):
    feed = stand.publish("a", post("read", 40))
    stand.refresh()
    library.articles.mark_all_read(Query())
    tidy_after(20)
    if for_one_feed:
        library.subscriptions.configure([feed.id], {"retention_days": 7})
    else:
        library.save_settings(Settings(retention_days=7))
    tidy_after(6)
    assert stand.titles() == ["read"]
    tidy_after(2)
    assert stand.titles() == []


@pytest.mark.usefixtures("keeping_a_month")
class TestWithRetention:
    def test_only_old_read_articles_go_and_they_stay_gone(self, library, stand, tidy_after):
        posts = [post(title, 44 - n) for n, title in enumerate(["read", "unread", "starred", "tagged"])]
        stand.publish("a", *posts, post("recent", 1))
        stand.refresh()
        library.articles.set_read([a.id for a in stand.articles() if a.title != "unread"], True)
        library.articles.set_starred([stand.id_of("starred")], True)
        library.articles.set_tagged([stand.id_of("tagged")], "t", True)
        tidy_after(8)
        stand.publish("a", posts[0].replace("</item>", "<category>edited</category></item>"), post("new"))
        stand.refresh()
        assert stand.titles() == ["unread", "starred", "tagged", "recent", "new"]
        assert stand.titles(search="read") == []

    def test_marking_all_read_can_be_undone_for_a_week(self, library, stand, tidy_after):
        stand.publish("a", *(post(str(n), n) for n in range(100)))
        stand.refresh()
        before, change = stand.articles(), library.articles.mark_all_read(Query())
        tidy_after(6)
        library.undo.apply(change.undo)
        assert stand.articles() == before

    def test_undo_says_so_when_its_articles_are_gone(self, library, stand, tidy_after):
        stand.publish("a", post("old", 40), post("new"))
        stand.refresh()
        change = library.articles.mark_all_read(Query())
        tidy_after(8)
        with pytest.raises(WinnowError, match="no longer"):
            library.undo.apply(change.undo)

    def test_a_lost_star_or_tag_starts_the_week_anew(self, library, stand, tidy_after):
        stand.publish("a", post("starred", 42), post("tagged", 41), post("tag deleted", 40))
        stand.refresh()
        starred, tagged, other = (article.id for article in stand.articles())
        library.articles.mark_all_read(Query())
        library.articles.set_starred([starred], True)
        library.articles.set_tagged([other], "deleted", True)
        library.articles.set_tagged([tagged], "t", True)
        tidy_after(20)
        library.articles.set_starred([starred], False)
        library.articles.set_tagged([tagged], "t", False)
        library.removal.remove([Source(SourceKind.TAG, min(library.catalog().tags))])
        tidy_after(6)
        assert len(stand.titles()) == 3
        tidy_after(2)
        assert stand.titles() == []

    def test_the_open_article_stays_however_long_it_is_open(self, library, stand, tidy_after):
        stand.publish("a", post("closed", 41), post("open", 40))
        stand.refresh()
        library.articles.mark_all_read(Query())
        for title in ("closed", "open"):
            library.articles.note_opened(stand.id_of(title))
        tidy_after(30)
        assert stand.titles() == ["open"]

    def test_a_content_filter_does_not_expose_unread_articles(self, library, stand, tidy_after):
        stand.publish("a", post("unread", 40))
        stand.refresh()
        change = library.automation.save_filter(ContentFilter(conditions=Group((Condition(value="typo"),)), keep=True))
        tidy_after(8)
        library.removal.remove(filters=[change.id])
        assert stand.titles() == ["unread"]

    def test_a_group_goes_whole_or_stays(self, library, stand, tidy_after):
        library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
        stand.publish("a", post("Same", 40))
        copy = stand.publish("b", post("Same", 40))
        stand.refresh()
        for read, days, left in ((False, None, 1), (True, 90, 1), (True, None, 0)):
            library.articles.set_read([stand.articles()[0].id], read)
            library.subscriptions.configure([copy.id], {"retention_days": days})
            tidy_after(8)
            assert (len(stand.titles()), len(stand.hidden())) == (left, left)

    @pytest.mark.parametrize("way", ["not a duplicate", "deleting the filter"])
    def test_breaking_up_a_group_starts_the_week_anew(self, library, stand, tidy_after, way):
        filter_id = library.automation.save_filter(DuplicateFilter(method=Method.TITLE)).id
        stand.publish("a", post("Same", 40))
        library.subscriptions.configure([stand.publish("b", post("Same", 40)).id], {"retention_days": 0})
        stand.refresh()
        library.articles.mark_all_read(Query())
        tidy_after(8)
        if way == "not a duplicate":
            change = library.duplicates.not_duplicate(library.log.groups(LogQuery())[0].entries[0].article.id)
        else:
            change = library.removal.remove(filters=[filter_id])
        tidy_after(1)
        library.undo.apply(change.undo)
        assert (stand.titles(), stand.hidden()) == (["Same"], {"Same": "Same"})

    def test_a_clock_a_year_ahead_deletes_nothing(self, library, stand, tidy_after):
        stand.publish("a", post("read", 1))
        left = stand.publish("b", post("left"))
        stand.refresh()
        library.articles.mark_all_read(Query())
        change = library.removal.remove([left])
        for days in (0, 365, 1, 1, -366):
            tidy_after(days)
        library.undo.apply(change.undo)
        assert stand.titles() == ["read", "left"]
        tidy_after(40)
        assert stand.titles() == []

    @pytest.mark.parametrize("purged", [90, 290])
    def test_the_space_returns_and_search_finds_exactly_the_rest(self, library, stand, tidy_after, purged):
        texts = (f"w{n}x5 " + "the tide comes in " * 300 for n in range(300))
        stand.publish("a", *(post(f"post {n}", 40 if n < purged else 0, text) for n, text in enumerate(texts)))
        stand.refresh()
        library.articles.mark_all_read(Query())
        library.close()
        size = (library.directory / "library.db").stat().st_size
        tidy_after(8)
        assert len(stand.titles()) == len(stand.titles(search="post")) == 300 - purged
        with library._db.reading():
            assert execute("PRAGMA foreign_key_check").fetchall() == []
            assert execute("PRAGMA foreign_keys").fetchall() == [(1,)]
        assert (stand.titles(search="w0x5"), stand.titles(search="w299x5")) == ([], ["post 299"])
        library.close()
        assert (library.directory / "library.db").stat().st_size < size * (0.4 if purged > 200 else 0.85)

    def test_rebuilding_leaves_the_same_rows_as_deleting(self, library, stand, clock, tmp_path_factory, monkeypatch):
        library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
        for feed in "ab":
            stand.publish(feed, *(post(f"post {n}", n * 5) for n in range(20)))
        stand.refresh()
        library.articles.mark_all_read(Query())
        library.articles.set_tagged([stand.id_of("post 12")], "t", True)
        library.articles.note_opened(stand.id_of("post 15"))
        library.close()
        clock.now += 8 * DAY
        left = []
        for share in (0, 1):
            monkeypatch.setattr(upkeep, "REBUILDS_ABOVE", share)
            folder = shutil.copytree(library.directory, tmp_path_factory.mktemp("copy") / "library")
            with Library(folder, clock) as copy:
                copy.upkeep.tidy()
                assert copy.articles.count(Query()) == copy.articles.count(Query(search="post")) == 7
            with closing(sqlite3.connect(folder / "library.db")) as file:
                tables = file.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'se%'")
                left.append({name: file.execute(f"SELECT * FROM {name}").fetchall() for (name,) in tables.fetchall()})
        assert left[0] == left[1] and all(left[0][table] for table in ("body", "hidden", "tagging", "opened"))

    def test_a_purge_that_is_cut_short_misleads_no_search(self, library, stand, tidy_after, monkeypatch):
        stand.publish("a", *(post(f"old post {n}", 40) for n in range(9)), post("new post"))
        stand.refresh()
        library.articles.mark_all_read(Query())
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(search, "rebuild", sys.exit)
            tidy_after(8)
        assert (stand.titles(search="post"), library.articles.count(Query(search="post"))) == (["new post"], 1)
        tidy_after(0)
        with library._db.reading():
            assert execute("SELECT count(*) FROM search('post')").fetchall() == [(1,)]


class TestAFeedThatWasLeft:
    @pytest.fixture
    def tag(self, library, stand, tidy_after):
        feed = stand.publish("a", post("tagged", 2), post("plain", 1))
        stand.refresh()
        library.articles.set_tagged([stand.id_of("tagged")], "t", True)
        library.removal.remove([feed])
        tidy_after(30)
        return Source(SourceKind.TAG, *library.catalog().tags)

    def test_deleting_its_tag_can_be_undone_for_a_week(self, library, stand, tidy_after, tag):
        before, change = stand.articles(), library.removal.remove([tag])
        tidy_after(0)
        tidy_after(6)
        library.undo.apply(change.undo)
        assert stand.articles() == before and before[0].tags == ("t",)

    def test_later_its_articles_go_and_undo_says_so(self, library, stand, tidy_after, tag):
        change = library.removal.remove([tag])
        tidy_after(8)
        assert stand.titles() == []
        tidy_after(8)
        with pytest.raises(WinnowError, match="no longer"):
            library.undo.apply(change.undo)
        assert library.catalog().tags == {}

    def test_its_unstarred_article_gives_way_to_the_copy_that_it_hid(self, library, stand, tidy_after):
        library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
        gone, _ = stand.publish("a", post("Same", 1)), stand.publish("b", post("Same"))
        stand.refresh()
        original = stand.id_of("Same")
        library.articles.set_starred([original], True)
        library.removal.remove([gone])
        library.articles.set_starred([original], False)
        tidy_after(8)
        assert [article.feed_title for article in stand.articles()] == ["b"]

    def test_one_that_a_server_dropped_keeps_its_articles_until_retention(self, library, stand, clock, tidy_after):
        feed = stand.publish("a", post("read", 2), post("unread", 1))
        stand.refresh()
        library.articles.set_read([stand.id_of("read")], True)
        with library._db.writing():
            removal.remove_keeping_articles([feed.id], clock.now)
        for _ in range(3):
            tidy_after(20)
        assert (library.catalog().feeds, stand.titles()) == ({}, ["read", "unread"])
        library.save_settings(Settings(retention_days=30))
        tidy_after(8)
        assert stand.titles() == ["unread"]


def test_a_removal_becomes_final_on_time_between_two_daily_rounds(library, stand, clock):
    stand.publish("a", post("leaving"))
    stand.refresh()
    (feed,) = library.catalog().feeds.values()
    library.removal.remove([feed.source])
    stored = []
    for seconds in (WEEK - 60, 120):
        clock.now += seconds
        library.upkeep.tidy()
        with closing(sqlite3.connect(library.directory / "library.db")) as connection:
            stored += connection.execute("SELECT count(*) FROM article").fetchone()
    assert stored == [1, 0]
