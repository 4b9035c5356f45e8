"""Importing, exporting and starting anew, from the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from reader.library import Library
from reader.model.subscriptions import Source, SourceKind
from tests.library.test_kept_articles import articles, bring, inoreader, opml, whole, zipped
from tests.support.library import NOW
from tests.support.server import item, rss
from ui.dialogs.backups import BackupsDialog
from ui.state.tasks import Tasks

IMPORT = ("File", "Import feeds or starred articles…")


@pytest.fixture
def user(launch):
    return launch()


def test_a_zip_is_imported_and_its_starred_articles_are_exported(user, library, server, tmp_path, chosen_file):
    url = server.put("/tides", rss(item("Fresh", None, "2", NOW)))
    chosen_file.write_bytes(zipped(subscriptions_xml=opml(url), starred_json=inoreader(url)))
    user.menu(*IMPORT)
    user.settle()
    assert {article.title for article in articles(library)} == {"Fresh", "Ebb & flow"}
    user.click_source(Source(SourceKind.STARRED))
    assert user.titles() == ["Ebb & flow"]

    user.menu("File", "Export starred and tagged articles…")
    user.settle()
    with Library(tmp_path / "other") as other:
        bring(other, chosen_file.read_bytes())
        assert whole(other) == whole(library)[1:]


def test_a_file_of_another_kind_gets_a_sentence(user, chosen_file):
    chosen_file.write_text('{"notes": []}')
    user.menu(*IMPORT)
    user.settle()
    said = [each.text() for each in user.dialog().findChildren(QLabel)]
    assert "The file holds no starred or tagged articles." in said


def test_a_missing_library_can_be_started_anew(qtbot, library):
    library.upkeep.tidy()
    library.close()
    (library.directory / "library.db").unlink()
    tasks = Tasks()
    dialog = BackupsDialog(None, library.directory, tasks.writes, is_lost=True)
    dialog.show()
    with qtbot.waitSignal(dialog.accepted):
        qtbot.mouseClick(dialog.anew, Qt.MouseButton.LeftButton)
    tasks.close()
    Library(library.directory).close()
    assert len(list(library.directory.glob("backups-until-*/*.db"))) == 1
