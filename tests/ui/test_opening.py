"""Opening a library that is old, damaged or missing, and restoring one under the open window."""

import gzip
import sqlite3
import sys
import threading
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from reader.library import Library
from reader.model.articles import Query
from tests.support import program
from tests.support.user import post
from ui.dialogs.backups import BackupsDialog
from ui.state.timers import every
from ui.window import opening
from ui.window.opening import OpeningDialog, open_library

FORMAT_1 = Path(__file__).parent.parent / "storage" / "formats" / "1.db.gz"


@pytest.fixture
def when_shown(qapp):
    """Calls a function with the open dialog of a kind, for as long as one is open."""
    timers = []

    def when_shown(kind, act):
        def look():
            if isinstance(dialog := QApplication.activeModalWidget(), kind):
                act(dialog)

        timers.append(every(qapp, 10, look))
        timers[-1].start()

    yield when_shown
    for timer in timers:
        timer.stop()


@pytest.fixture
def backed_up(library, stand):
    stand.publish("one", post("A"))
    stand.refresh()
    library.upkeep.tidy()
    return library.directory / "library.db"


def test_an_upgrade_shows_its_progress(tmp_path, monkeypatch, when_shown):
    (tmp_path / "library.db").write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    seen, shown = threading.Event(), []

    def open_slowly(directory, on_progress):
        def report(share):
            on_progress(share)
            assert share < 0.5 or seen.wait(30)

        return Library(directory, on_progress=report)

    def watch(dialog):
        if dialog.bar.value() >= 50:
            shown.append(dialog.title.text())
            seen.set()

    monkeypatch.setattr(opening, "Library", open_slowly)
    when_shown(OpeningDialog, watch)
    with open_library(tmp_path) as upgraded:
        assert shown[0] == "Upgrading your library…" and upgraded.catalog().feeds


@pytest.mark.parametrize("lose", [Path.unlink, partial(Path.write_bytes, data=b"junk" * 1000)])
@pytest.mark.parametrize(("choice", "feeds"), [("confirm", 1), ("anew", 0)])
def test_a_missing_or_damaged_library_offers_its_backup(library, backed_up, when_shown, lose, choice, feeds):
    library.close()
    lose(backed_up)
    when_shown(BackupsDialog, lambda dialog: getattr(dialog, choice).click())
    with open_library(library.directory) as opened:
        assert len(opened.catalog().feeds) == feeds


def test_declining_the_backups_creates_no_library(library, backed_up, when_shown):
    library.close()
    backed_up.unlink()
    when_shown(BackupsDialog, BackupsDialog.reject)
    assert (open_library(library.directory), backed_up.exists()) == (None, False)


def damage(path):
    with closing(sqlite3.connect(path)) as other:
        other.execute("PRAGMA user_version = 2")
        other.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with path.open("r+b") as file:
        file.write(b"junk" * 20_000)


DELETED = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot delete an open file")


@pytest.mark.parametrize(("lose", "said"), [(damage, "damaged"), pytest.param(Path.unlink, "missing", marks=DELETED)])
def test_a_star_is_kept_after_a_lost_library_is_restored_under_the_window(launch, library, backed_up, lose, said):
    user = launch()
    lose(backed_up)
    user.state.reload()
    dialog = user.dialog()
    assert f"Your library is {said}" in " ".join(label.text() for label in dialog.findChildren(type(dialog.error)))
    user.confirm(dialog)
    user.press("J", "S")
    user.leave()
    with Library(library.directory) as reopened:
        assert [(article.title, article.starred) for article in reopened.articles.page(Query())] == [("A", True)]


def test_declined_backups_are_not_offered_again_by_every_poll(launch, backed_up):
    user = launch()
    damage(backed_up)
    dialog = user.dialog()
    dialog.reject()
    user.wait(lambda: not isValid(dialog))
    user.settle()
    user.window.commands["mark_all"].trigger()
    user.wait(lambda: "is damaged" in user.window.status.message.text())
    assert QApplication.activeModalWidget() is None


def test_a_restore_closes_the_open_article_whose_id_will_be_used_again(launch, backed_up, stand):
    stand.publish("one", post("Since the backup", 1))
    stand.refresh()
    user = launch()
    user.press("J")
    user.window.commands["restore"].trigger()
    user.confirm(user.dialog())
    assert user.window.status.message.text() == "The backup was restored"
    stand.publish("one", post("Another", 1))
    stand.refresh()
    user.settle()
    assert (user.titles(), user.reading()) == (["Another", "A"], None)


def test_a_restore_by_another_program_empties_the_undo_stack(launch, library, backed_up):
    user = launch()
    user.press("Shift+A")
    assert user.state.can_undo
    assert program.run(library.directory, "restore").returncode == 0
    user.settle()
    assert (user.state.can_undo, user.unread()) == (False, ["A"])
