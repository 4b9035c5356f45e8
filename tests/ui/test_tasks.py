"""Background work: what workers are given, and what happens to changes at quitting."""

import os
import sys
import threading
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QLabel

from reader import program, workers
from reader.library import Library
from reader.library.calls import LibraryCall
from reader.messages import Message, WinnowError
from reader.model.articles import Query
from reader.model.automation import DuplicateFilter
from reader.storage.locks import job_lock
from tests.support.library import Clock
from tests.support.user import post
from ui.state import tasks as tasks_module
from ui.state.tasks import Tasks
from ui.window.app import close_state


def time_and_folders(library):
    return library.clock(), [folder.name for folder in library.catalog().folders.values()]


def standard_input():
    return sys.stdin.read()


def refuse():
    raise WinnowError(Message("A name cannot be empty."))


@pytest.fixture
def worker():
    worker = workers.Worker()
    yield worker
    worker.close()


def test_a_worker_uses_the_librarys_clock_as_it_is_at_each_call(tmp_path, worker):
    clock = Clock(1000)
    with Library(tmp_path, clock) as library:
        worker.call(LibraryCall.of(library, partial(library.tree.add_folder, "News")).run)
        assert worker.call(LibraryCall.of(library, partial(time_and_folders, library)).run) == (1000, ["News"])
        clock.now = 2000
        assert worker.call(LibraryCall.of(library, partial(time_and_folders, library)).run)[0] == 2000


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_idle_worker_holds_no_library_file(library, worker):
    worker.call(LibraryCall.of(library, library.catalog).run)
    files = [os.path.realpath(each) for each in Path(f"/proc/{worker.call(os.getpid)}/fd").iterdir()]
    assert files and not [name for name in files if "library.db" in name]


def test_requests_do_not_travel_on_the_standard_streams(worker):
    assert worker.call(standard_input) == ""
    assert worker.call(os.write, 1, b"a stray print") == 13
    assert worker.call(abs, -1) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="a shell script stands in for the frozen program")
def test_a_frozen_build_starts_its_own_program_as_a_worker(tmp_path, monkeypatch):
    frozen = tmp_path / "winnow"
    entry = "import sys; sys.frozen = True; import ui.__main__"
    frozen.write_text(f'#!/bin/sh\n[ "$1" = --worker ] && exec "{sys.executable}" -c "{entry}" "$@"\n')
    frozen.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(frozen))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    worker = workers.Worker()
    assert worker.call(abs, -1) == 1
    worker.close()
    assert program.command("ui", "--demo") == [str(frozen), "--demo"]


def test_only_workers_inherit_a_frozen_builds_paths(monkeypatch):
    bundle = {"LD_LIBRARY_PATH": f"/opt/w{os.pathsep}/opt/wine", "QT_PLUGIN_PATH": f"/opt/w{os.sep}qt", "_PYI_X": "1"}
    for name, value in bundle.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "_MEIPASS", "/opt/w", raising=False)
    monkeypatch.setattr(program, "_bundle_variables", {})
    program.restore_system_environment()
    assert [os.environ.get(name) for name in bundle] == ["/opt/wine", None, None]
    assert program.worker_environment().items() >= bundle.items()


def test_an_idle_worker_ends(qtbot, monkeypatch):
    monkeypatch.setattr(tasks_module, "WORKER_IDLE_SECONDS", 0)
    tasks, pids = Tasks(), []
    for count in (1, 2):
        tasks.web.run(os.getpid, pids.append)
        qtbot.waitUntil(lambda count=count: len(pids) == count and not tasks.is_running, timeout=30_000)
        tasks.web.end_idle_worker()
    tasks.close()
    assert pids[0] != pids[1]


@pytest.mark.parametrize("events_still_run", [False, True])
def test_a_change_that_fails_while_quitting_is_reported(launch, library, capsys, events_still_run):
    user, quitting, shown = launch(), threading.Event(), []
    user.state.write(lambda: quitting.wait() and refuse())
    user.state.write(partial(library.tree.add_folder, "Kept"))
    user.window.close()
    quitting.set()
    if events_still_run:
        user.wait(lambda: user.state.is_settled)

    def read_and_close():
        dialog = QApplication.activeModalWidget()
        shown.extend(label.text() for label in dialog.findChildren(QLabel))
        dialog.accept()

    QTimer.singleShot(0, read_and_close)
    assert not close_state(user.state)
    assert {"Your last changes could not be saved.", "A name cannot be empty."} <= set(shown)
    assert "could not be saved" in capsys.readouterr().err
    assert [folder.name for folder in library.catalog().folders.values()] == ["Kept"]


def test_marks_and_their_undoing_do_not_wait_for_a_command(launch, library, stand):
    stand.publish("one", post("A"), post("B"))
    stand.refresh()
    user = launch()
    with job_lock(library.directory, "judge"):
        user.state.command(partial(library.automation.save_filter, DuplicateFilter()))
        user.window.commands["mark_all"].trigger()
        user.wait(lambda: all(article.read for article in library.articles.page(Query())))
        user.window.commands["undo"].trigger()
        user.wait(lambda: len(user.unread()) == 2)
        user.wait(user.window.status.working.isVisible)
        assert library.catalog().filters == {}
    user.wait(lambda: library.catalog().filters and not user.window.status.working.isVisible())
