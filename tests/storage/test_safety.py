"""Kills, a full disk, migrations, backups, and files that must be left alone."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from reader.library import Library
from reader.library.log import LogQuery
from reader.messages import WinnowError
from reader.model.articles import Query
from reader.model.automation import Condition, DuplicateFilter, Group, Method, Rule
from reader.pipeline.refresh import Refresh
from tests.support import program
from tests.support.library import NOW
from tests.support.server import item

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

# Kills the program as it begins the n-th statement that writes or commits.
KILLER = """
import os, sqlite3, sys
from ui.cli.main import main
connect, left = sqlite3.connect, [int(sys.argv[1])]
def count(sql):
    if sql.lstrip().startswith(("INSERT INTO hidden", "INSERT INTO rule", "REPLACE", "UPDATE", "DELETE", "COMMIT")):
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), 9)
def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(count)
    return connection
sqlite3.connect = traced
main(sys.argv[2:])
"""


def post(title, minutes_ago=10, text=None):
    return item(title, None, title, NOW - 60 * minutes_ago, text)


def contents(directory):
    with Library(directory) as library:
        visible = {(a.feed_title, a.title, a.read, a.starred, a.tags) for a in library.articles.page(Query(None))}
        groups = library.log.groups(LogQuery())
        hidden = {(e.article.feed_title, e.article.title, g.original.feed_title) for g in groups for e in g.entries}
        return visible, hidden, len(library.catalog().filters)


@pytest.fixture
def used(library, stand):
    """A library with marks, whose feeds have more to bring."""
    stand.publish("one", post("Old", 90))
    stand.publish("two", post("Old", 80))
    stand.refresh()
    original = stand.articles()[0].id
    library.articles.set_read([original], True)
    library.articles.set_starred([original], True)
    library.automation.save_rule(Rule(conditions=Group((Condition(value="new"),)), tag="t"))
    stand.publish("one", post("New", 20), post("Old", 90))
    stand.publish("two", post("New", 10), post("Old", 80))
    library.close()
    return library


def test_what_an_interrupted_refresh_left_is_judged_with_what_the_next_one_brings(used, stand, monkeypatch):
    used.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    with monkeypatch.context() as patch:
        patch.setattr(Refresh, "_judge", lambda *_: None)
        used.fetching.refresh([stand.source("one").id])
    stand.refresh()
    assert ("two", "New", "one") in contents(used.directory)[1]


@posix_only
@pytest.mark.parametrize(("command", "stride"), [("refresh", 4), ("filter add --method title --older", 1)])
def test_a_kill_leaves_all_or_nothing_and_the_next_run_finishes(used, tmp_path, command, stride):
    if command == "refresh":
        used.automation.save_filter(DuplicateFilter(method=Method.TITLE))
        used.close()
    before, outcomes = contents(used.directory), []
    for moment in range(1, 500, stride):
        copy = shutil.copytree(used.directory, tmp_path / str(moment))
        arguments = [str(moment), "--data-dir", str(copy), *command.split()]
        status = subprocess.run([sys.executable, "-c", KILLER, *arguments], capture_output=True).returncode
        outcomes.append((copy, contents(copy)))
        if status != -9:
            break
    after = outcomes[-1][1]
    assert status == 0 and after != before and len(outcomes) > 4
    for copy, outcome in outcomes:
        assert outcome in (before, after)
        if command == "refresh":
            with Library(copy) as library:
                library.fetching.refresh()
            assert contents(copy) == after


@posix_only
def test_workers_end_with_a_killed_parent():
    script = "import time, reader.workers as w; one = w.Worker(); print(one.call(abs, 1)); one.call(time.sleep, 600)"
    with subprocess.Popen([sys.executable, "-uc", script], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        [child] = psutil.Process(parent.pid).children()
        parent.kill()
    for _ in range(600):
        try:
            if child.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    pytest.fail("the worker outlived its parent")


@posix_only
def test_a_full_disk_gets_a_sentence_and_loses_nothing(used, stand):
    import resource

    stand.publish("one", *(post(f"Long {n}", n, f"word{n} " * 300) for n in range(150)))
    before = contents(used.directory)
    limit = 400_000
    full = program.run(
        used.directory, "refresh", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2)
    )
    assert (full.returncode, full.stderr.count("\n")) == (1, 1) and "is full" in full.stderr
    assert contents(used.directory) == before
    assert program.run(used.directory, "refresh").stdout == "151 new\n"


def test_two_refreshes_at_once_store_each_article_once(used):
    both = [subprocess.Popen(program.command(used.directory, "refresh"), stdout=subprocess.PIPE) for _ in range(2)]
    assert sorted(process.communicate()[0].strip() for process in both) == [b"2 new", b"No new articles"]


def newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 999")


def foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE other (a)")


def overwritten(path):
    data = path.read_bytes()
    path.write_bytes(data[:100_000] + b"\xff" * 50_000 + data[150_000:])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (newer, "newer Winnow"),
        (foreign, "not a Winnow library"),
        (overwritten, "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
    ],
)
def test_a_newer_or_damaged_library_is_left_untouched(used, spoil, cause):
    path = used.directory / "library.db"
    spoil(path)
    spoilt = path.read_bytes()
    with pytest.raises(WinnowError, match=cause):
        Library(used.directory)
    assert path.read_bytes() == spoilt
