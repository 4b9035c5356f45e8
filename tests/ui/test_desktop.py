"""Starting, themes, errors, accessibility and the desktop around the window."""

import logging
import os
import subprocess
import sys
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QWidget,
)

from reader.library import Library
from reader.library.demo import fill_demo
from reader.library.log import LogQuery
from reader.messages import trn
from reader.model.automation import DuplicateFilter, Method
from tests.support import program
from tests.support.user import post
from tools.screenshots import tour
from ui.desktop import launcher
from ui.desktop.crashes import report_errors
from ui.desktop.single_instance import SingleInstance
from ui.dialogs.prompts import tell
from ui.style import widgets
from ui.style.theme import DARK, LIGHT, colours
from ui.text import dates
from ui.text.language import apply_language


def test_the_demo_has_copies_for_each_method(tmp_path):
    with Library(tmp_path) as library:
        fill_demo(library)
        assert library.fetching.refresh().failures == ()
        assert max(len(group.entries) for group in library.log.groups(LogQuery())) == 3
        hidden = [library.automation.preview_filter(DuplicateFilter(1, method=m), True).hidden_after for m in Method]
        assert min(hidden) > 0 and len(set(hidden)) > 2


def test_the_demo_opens_fetches_and_leaves_nothing_behind(tmp_path):
    script = """
import sys
from PySide6.QtWidgets import QApplication
from ui.article_list.model import ArticleModel
from ui.cli.main import main
reset = ArticleModel._reset
def reset_and_quit(self, stretch):
    reset(self, stretch)
    if self.rows:
        print(len(self.rows))
        QApplication.quit()
ArticleModel._reset = reset_and_quit
sys.exit(main(sys.argv[1:]))
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script, "--demo"], capture_output=True, env=environment, timeout=120)
    assert (done.returncode, b"Traceback" in done.stderr, list(tmp_path.iterdir())) == (0, False, [])
    assert int(done.stdout.split()[0]) > 20


def test_a_second_launch_raises_the_open_window(qtbot, library):
    first = SingleInstance(library.directory)
    assert first.claim()
    with qtbot.waitSignal(first.called, timeout=60_000):
        second = subprocess.Popen(program.command(library.directory))
    assert second.wait(60) == 0
    first.release()


def test_an_unexpected_error_shows_a_dialog_and_is_logged(launch, tmp_path, monkeypatch):
    user = launch()
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    handler = report_errors(tmp_path)
    user.state.tasks.reads.run(lambda: 1 / 0)
    assert any("winnow.log" in label.text() for label in user.dialog().findChildren(QLabel))
    logging.getLogger().removeHandler(handler)
    handler.close()
    assert "ZeroDivisionError" in (tmp_path / "winnow.log").read_text()


def test_preferences_change_the_theme_the_tray_and_the_library(launch, stand, library):
    stand.publish("one", post("A"))
    stand.refresh()
    user = launch()
    assert colours() is LIGHT
    user.menu("Edit", "Preferences…")
    dialog = user.dialog()
    dialog.choices["theme"].choose("dark")
    dialog.retention.choose(90)
    user.click(dialog.flags["tray"])
    user.confirm(dialog)
    assert (colours(), library.catalog().settings.retention_days) == (DARK, 90)
    assert user.window.tray.isVisible() and user.window.tray.toolTip() == "Winnow: 1 unread"


def test_the_theme_follows_the_system(launch, monkeypatch, qapp):
    launch()
    for scheme, expected in ((Qt.ColorScheme.Dark, DARK), (Qt.ColorScheme.Light, LIGHT)):
        monkeypatch.setattr(qapp.styleHints(), "colorScheme", lambda scheme=scheme: scheme)
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        assert colours() is expected


@pytest.mark.parametrize(("system", "choice"), [("cs_CZ", "system"), ("de_DE", "cs")])
def test_czech_is_chosen_by_the_system_or_in_preferences(launch, monkeypatch, request, system, choice):
    request.addfinalizer(lambda: apply_language("en"))
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(system))
    apply_language(choice)
    assert launch().window.commands["log"].text() == "Zobrazit protokol"
    assert dates.long(1_700_049_600).partition(". ")[2].startswith("listopadu 2023")


@pytest.mark.parametrize(("language", "written"), [("en", "12,345 days"), ("cs", "12\u00a0345 dní")])
def test_the_window_separates_the_thousands_of_counts(qapp, request, language, written):
    request.addfinalizer(lambda: apply_language("en"))
    apply_language(language)
    assert trn("{n} day", "{n} days", 12345) == written


def test_every_control_of_every_window_has_an_accessible_name(launch, library):
    fill_demo(library)
    library.fetching.refresh()
    user, checked = launch(), 0
    for name, window in tour(user.window):
        for widget in window.findChildren(QWidget):
            is_control = isinstance(widget, QAbstractButton | QLineEdit | QComboBox | QAbstractItemView)
            is_part = isinstance(widget, QHeaderView) or widget.objectName() or isinstance(widget.parent(), QLineEdit)
            if is_control and widget.isVisible() and not is_part:
                checked += 1
                assert widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()), (
                    name,
                    widget,
                )
    assert checked > 200


@pytest.mark.skipif(sys.platform != "linux", reason="a desktop entry")
def test_the_launcher_entry_names_this_installation(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    launcher.install()
    assert f'Exec="{sys.executable}" "-P" "-m" "ui"' in (tmp_path / "applications" / "winnow.desktop").read_text()
    assert (tmp_path / "icons/hicolor/scalable/apps/winnow.svg").exists()


def test_the_launcher_entry_of_a_frozen_build_names_its_program(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "/opt/my winnow/winnow")
    monkeypatch.setattr(launcher.platformdirs, "user_data_path", lambda: tmp_path)
    launcher.install()
    assert 'Exec="/opt/my winnow/winnow"\n' in (tmp_path / "applications" / "winnow.desktop").read_text()


def test_the_shortcut_names_the_program_where_pip_put_it(tmp_path, monkeypatch):
    """After `pip install --user` on Windows, that is not beside the interpreter."""
    record = tmp_path / "site-packages" / "winnow_reader-1.dist-info" / "RECORD"
    record.parent.mkdir(parents=True)
    record.write_text("../Scripts/winnow.exe,,\n../Scripts/winnow-gui.exe,,\n")
    (record.parent / "METADATA").write_text("Name: winnow-reader\nVersion: 1\n")
    (tmp_path / "Scripts").mkdir()
    (tmp_path / "Scripts" / "winnow-gui.exe").touch()
    monkeypatch.syspath_prepend(record.parent.parent)
    assert launcher.window_program() == (tmp_path / "Scripts" / "winnow-gui.exe").resolve()


def test_a_tray_icon_shown_for_a_notification_stays_while_it_does(launch, monkeypatch):
    user = launch()
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        user.window.tray.notify("1 article", "A")
    user.settle()
    assert user.window.tray.isVisible()
    user.window.tray.notice_timer.start(0)
    user.wait(lambda: not user.window.tray.isVisible())


@pytest.mark.parametrize(("system", "feeds_left"), [("darwin", 0), ("linux", 1)])
def test_backspace_removes_a_feed_only_on_a_mac(launch, stand, monkeypatch, system, feeds_left):
    source = stand.publish("one")
    user = launch()
    user.click_source(source)
    monkeypatch.setattr(widgets, "sys", SimpleNamespace(platform=system))
    user.press("Backspace")
    assert len(user.state.catalog.feeds) == feeds_left


def test_every_command_is_declared_with_a_key_of_its_own(launch):
    commands = launch().window.commands
    keys = Counter(key.toString() for each in commands.declared.values() for key in each.default_keys())
    assert (commands.undeclared, [key for key, uses in keys.items() if uses > 1]) == (set(), [])


def test_typing_narrows_the_list_of_keys(launch):
    user = launch()
    user.menu("Help", "Keyboard shortcuts")
    keys = user.dialog().keys
    user.type(keys.search, "FOLD collaps")
    assert [name for name, line in keys.lines.items() if line.isVisible()] == ["collapse_all"]


def test_a_dialog_grows_with_the_systems_font(qapp, request):
    request.addfinalizer(partial(qapp.setFont, qapp.font()))
    widths = []
    for pixels in (12, 18):
        font = qapp.font()
        font.setPixelSize(pixels)
        qapp.setFont(font)
        dialog = tell(None, "Done")
        widths.append(dialog.width())
        dialog.reject()
    assert widths == [440, 660]


def test_qt_calls_do_not_lose_references_to_none(qapp):
    """Some builds of PySide6 do, until Python aborts."""
    label = QLabel()
    before = sys.getrefcount(None)
    for _ in range(500):
        label.setText("a")
    assert sys.getrefcount(None) > before - 100
