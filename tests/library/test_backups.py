"""Backups: making them, going back to one, and the rights on the data folder's files."""

import os
import shutil
import stat
import sys

import pytest

from reader.library import Library
from reader.library.backups import list_backups, restore_backup, start_anew
from reader.messages import WinnowError
from reader.model.articles import Query
from reader.model.failures import DamagedLibraryError
from reader.model.subscriptions import DAY
from tests.support import program
from tests.support.server import item

YEAR = 365 * DAY


@pytest.fixture
def used(library, stand):
    stand.publish("one", item("First", guid="1"), item("Second", guid="2"))
    stand.refresh()
    return library


def starred(directory):
    with Library(directory) as library:
        return {article.title for article in library.articles.page(Query(None)) if article.starred}


def backups_of(library):
    return [backup.path for backup in list_backups(library.directory, library.clock())]


def damage(library):
    library.close()
    path = library.directory / "library.db"
    data = path.read_bytes()
    path.write_bytes(data[:100_000] + b"\xff" * 50_000 + data[150_000:])


def test_backups_roll_and_restore_a_damaged_library(used, stand, clock):
    used.articles.set_starred([stand.id_of("First")], True)
    for _ in range(10):
        clock.now += DAY // 2
        used.upkeep.tidy()
    assert len(backups_of(used)) == 3
    damage(used)
    assert program.run(used.directory, "restore").returncode == 0
    assert starred(used.directory) == {"First"}
    assert len(list((used.directory / "backups").glob("*-damaged.bad"))) == 1


def test_a_damaged_library_pushes_out_no_backup(used, clock):
    used.upkeep.tidy()
    good = backups_of(used)
    damage(used)
    clock.now += DAY
    with pytest.raises(WinnowError, match="damaged"):
        used.upkeep.tidy()
    assert list((used.directory / "backups").iterdir()) == good


@pytest.mark.parametrize(("lose", "cause"), [(lambda path: path.write_bytes(b""), "damaged"), (os.remove, "missing")])
def test_a_lost_library_is_not_started_anew_over_its_backups(used, stand, clock, lose, cause):
    used.articles.set_starred([stand.id_of("First")], True)
    used.upkeep.tidy()
    used.close()
    lose(used.directory / "library.db")
    for _ in range(2):
        with pytest.raises(DamagedLibraryError, match=f"{cause}.*winnow restore"):
            Library(used.directory)
    restore_backup(used.directory, None, clock.now)
    assert starred(used.directory) == {"First"}


def test_a_library_started_anew_leaves_the_old_backups_alone(used, stand, clock):
    used.articles.set_starred([stand.id_of("First")], True)
    used.upkeep.tidy()
    damage(used)
    old = start_anew(used.directory, clock.now)
    with Library(used.directory, clock) as library:
        assert library.catalog().feeds == {}
        for _ in range(4):
            clock.now += DAY
            library.upkeep.tidy()
    restore_backup(used.directory, next(old.glob("*.db")), clock.now)
    assert starred(used.directory) == {"First"}


def test_a_restore_can_itself_be_taken_back(used, stand, clock):
    used.upkeep.tidy()
    used.articles.set_starred([stand.id_of("First")], True)
    restore_backup(used.directory, None, clock.now)
    assert starred(used.directory) == set()
    used.backups.restore(backups_of(used)[0])
    assert starred(used.directory) == {"First"}


@pytest.mark.parametrize("from_outside", [False, True])
def test_marks_are_kept_after_a_damaged_library_is_restored_while_open(used, stand, clock, from_outside):
    if from_outside and sys.platform == "win32":
        pytest.skip("Windows cannot move a file that another program has open")
    used.upkeep.tidy()
    damage(used)
    used.version()
    if from_outside:
        assert program.run(used.directory, "restore").returncode == 0
    else:
        used.backups.restore(backups_of(used)[0])
    used.articles.set_starred([stand.id_of("Second")], True)
    assert starred(used.directory) == {"Second"}


def test_nothing_from_before_a_restore_can_be_undone(used, stand, clock):
    used.upkeep.tidy()
    generation, change = used.catalog().generation, used.articles.mark_all_read(Query())
    restore_backup(used.directory, None, clock.now)
    used.articles.mark_all_read(Query())
    with pytest.raises(WinnowError, match="no longer"):
        used.undo.apply(change.undo, generation)
    assert all(article.read for article in stand.articles())


def test_backups_made_by_a_clock_a_year_ahead_never_count_as_the_newest(used, stand, clock):
    today = clock.now
    used.upkeep.tidy()
    right = backups_of(used)
    for day in range(3):
        clock.now = today + YEAR + day * DAY
        used.upkeep.tidy()
        if day == 0:
            assert restore_backup(used.directory, None, today) == right[0]
    used.articles.set_starred([stand.id_of("First")], True)
    for day in (3, 4):
        clock.now = today + day * DAY
        used.upkeep.tidy()
        listed = list_backups(used.directory, clock.now)
        assert listed[0].time == clock.now and sum(backup.kind == "daily" for backup in listed) == 3
    restore_backup(used.directory, None, today + 2 * YEAR)
    assert starred(used.directory) == {"First"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [(".", "is a folder"), ("none.db", "cannot be read"), ("library.db", "itself"), ("text", "no backup")],
)
def test_what_is_no_backup_is_named_and_changes_nothing(used, clock, name, cause):
    (used.directory / "text").write_text("not a database" * 100)
    with pytest.raises(WinnowError, match=cause):
        restore_backup(used.directory, used.directory / name, clock.now)
    assert backups_of(used) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
class TestRights:
    @staticmethod
    def readable_by_others(directory):
        paths = [path for path in directory.rglob("*") if path.suffix != ".lock"]
        return [path.name for path in paths if path.stat().st_mode & 0o077]

    def test_a_new_library_in_an_open_folder_is_private(self, tmp_path, clock):
        tmp_path.chmod(0o755)
        with Library(tmp_path, clock) as library:
            library.upkeep.tidy()
            library.backups.restore(backups_of(library)[0])
            library.tree.add_folder("News")
            assert (tmp_path / "library.db-wal").exists()
            assert self.readable_by_others(tmp_path) == []
        assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o755

    def test_an_existing_library_is_made_private(self, used, tmp_path):
        used.upkeep.tidy()
        copy = shutil.copytree(used.directory, tmp_path / "copy")
        (copy / "cache").mkdir(exist_ok=True)
        for name in ("window.ini", "winnow.log", "notes.txt"):
            (copy / name).touch()
        for path in [copy, *copy.rglob("*")]:
            path.chmod(0o755 if path.is_dir() else 0o644)
        with Library(copy) as library:
            library.catalog()
            assert self.readable_by_others(copy) == ["notes.txt"]
