import argparse
import errno
import json
import shlex
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path

import pytest

from reader import __version__
from tests.support import program
from tests.support.server import item, rss
from ui.cli.arguments import Commands, Parser
from ui.cli.dispatch import SUBJECTS
from ui.cli.main import main
from ui.desktop.system_libraries import debian_package


@pytest.fixture
def winnow(tmp_path, capsys):
    def run(*arguments, fails=False):
        try:
            status = main(["--data-dir", str(tmp_path / "data"), *map(str, arguments)])
        except SystemExit as exit:
            status = exit.code
        out, err = capsys.readouterr()
        assert bool(status) == fails, err
        return err if fails else json.loads(out) if "--json" in arguments else out + err

    return run


@pytest.fixture
def feeds(server):
    now = int(time.time())
    one = rss(
        item("Bridge opens", "https://n.example/1", "1", now - 600),
        item("Cup final", None, "2", 1e9, "Sport"),
        title="One",
    )
    two = rss(item("Bridge opens", "https://m.example/1", "1", now - 300), title="Two")
    return server.put("/one", one), server.put("/two", two)


def titles(winnow, *options):
    return [article["title"] for article in winnow("articles", *options, "--json")]


@pytest.mark.parametrize("subject", SUBJECTS)
def test_each_command_is_listed_under_the_module_that_declares_it(subject):
    parser = Parser()
    import_module(f"ui.cli.{subject}").declare(Commands(parser))
    (commands,) = (action for action in parser._actions if action.nargs == argparse.PARSER)
    assert tuple(commands.choices) == SUBJECTS[subject]


def test_help_and_a_mistyped_command_name_every_command(winnow):
    for said in (winnow("--help"), winnow("--help", "feeds"), winnow("fedes", "feeds", fails=True)):
        assert all(command in said for commands in SUBJECTS.values() for command in commands)


def test_the_version_is_printed_without_making_a_library(winnow, tmp_path):
    assert winnow("--version") == f"Winnow {__version__}\n"
    assert not (tmp_path / "data").exists()


def test_articles_with_their_content(winnow, server):
    extra = """<author>Ann</author><comments>https://n.example/talk</comments>
        <enclosure url="https://n.example/1.mp3" type="audio/mpeg" length="9"/>"""
    text = '<p>High <b>water</b></p><img src="https://n.example/p.jpg" width="600" height="400">'
    winnow("add", server.put("/a", rss(item("Whole", None, "1", 2e6, text, extra), item("Bare", None, "2", 1e6))))
    whole, bare = winnow("articles", "--json", "--content")
    assert whole == winnow("articles", "--json")[0] | {
        "html": whole["html"],
        "text": "High water",
        "author": "Ann",
        "image": "https://n.example/p.jpg",
        "comments": "https://n.example/talk",
        "enclosures": [{"url": "https://n.example/1.mp3", "type": "audio/mpeg", "size": 9, "title": ""}],
    }
    assert "<b>water</b>" in whole["html"]
    assert [bare[key] for key in ("html", "text", "image", "comments", "enclosures")] == ["", "", None, None, []]
    assert "needs --json" in winnow("articles", "--content", fails=True)


def test_starred_and_tags_can_be_listed_but_not_filtered(winnow, feeds):
    winnow("rule", "add", "--contains", "bridge", "--action", "tag:Town news")
    winnow("add", feeds[0])
    winnow("mark", "star", 1)
    assert titles(winnow, "--source", "starred") == ["Cup final"]
    assert titles(winnow, "--source", "tag:Town news") == ["Bridge opens"]
    assert "no tag “x”" in winnow("articles", "--source", "tag:x", fails=True)
    assert "no account “x”" in winnow("articles", "--source", "account:x", fails=True)
    assert "work on the Newsfeed" in winnow("filter", "add", "--source", "starred", fails=True)


def test_a_preferred_feed_stands_for_its_duplicates(winnow, feeds):
    winnow("filter", "add", "--method", "title")
    for url in feeds:
        winnow("add", url)
    for rank, shown in (("prefer", feeds[1]), ("avoid", feeds[0])):
        winnow("feed", feeds[1], "--rank", rank)
        assert [article["feed"] for article in winnow("articles", "--search", "bridge", "--json")] == [shown]


def test_a_site_that_refuses_us_is_added_under_another_user_agent(winnow, server):
    body = rss(item("Let in"))
    url = server.put("/a", lambda h: h.answer(body) if h.headers["User-Agent"] == "Other" else h.answer(b"", 403))
    assert "--user-agent" in winnow("add", url, fails=True)
    assert winnow("add", url, "--user-agent", "Other") == "1 new\n"


def test_from_subscribing_to_the_log(winnow, feeds, tmp_path):
    assert winnow("add", feeds[0], "--folder", "A/B") == "2 new\n"
    filter_id = int(winnow("filter", "add", "--source", "folder:A", "--method", "title", "--period", "1w"))
    assert winnow("add", feeds[1], "--folder", "A") == "No new articles, 1 duplicate removed\n"
    assert winnow("feeds", "--json")[0] == {
        "url": feeds[0],
        "title": "One",
        "folder": "A/B",
        "unread": 2,
        "error": None,
    }
    old = winnow("articles", "--source", f"feed:{feeds[0]}", "--json")[1]
    assert old == {
        "id": 1,
        "feed": feeds[0],
        "title": "Cup final",
        "url": "",
        "time": "2001-09-09T01:46:40Z",
        "read": False,
        "starred": False,
        "tags": [],
    }
    [group] = winnow("log", "--filter", filter_id, "--json")
    [copy] = group["duplicates"]
    assert (group["filter"], group["original"]["feed"], copy["feed"], copy["reason"]) == (
        filter_id,
        *feeds,
        "Same title",
    )
    assert "Same title" in winnow("log") and "folder:A" in winnow("filter", "list")
    winnow("log", "--csv", tmp_path / "log.csv")
    assert "Bridge opens" in (tmp_path / "log.csv").read_text(encoding="utf-8")
    assert "Bridge opens" in winnow("log", "--csv", "-")
    assert winnow("filter", "list", "--json")[0]["removed_today"] == 1

    winnow("mark", "read", 1, 2)
    winnow("mark", "star", 1)
    winnow("filter", "remove", filter_id)
    assert [(a["read"], a["starred"]) for a in winnow("articles", "--json")] == [
        (False, False),
        (True, False),
        (True, True),
    ]
    winnow("remove", feeds[0])
    assert titles(winnow) == ["Bridge opens", "Cup final"]


def test_import_fetches_nothing_and_refresh_reports_failing_feeds(winnow, feeds, server, tmp_path):
    outlines = "".join(f'<outline xmlUrl="{url}"/>' for url in (*feeds, server.url("/missing")))
    (tmp_path / "in.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    assert (winnow("import", tmp_path / "in.opml"), server.requests) == ("3 added\n", [])
    report = winnow("refresh")
    assert report.startswith("3 new\n") and "/missing: " in report and "404" in report
    assert (winnow("refresh", "--due"), len(server.requests)) == ("No new articles\n", 3)
    winnow("export", tmp_path / "in.opml")
    assert winnow("export") == winnow("export", "-") == (tmp_path / "in.opml").read_text()
    assert winnow("import", tmp_path / "in.opml") == "0 added, 3 already there\n"


def test_monitors_rules_and_content_filters(winnow, feeds, tmp_path):
    winnow("monitor", "add", "Other", "-bridge")
    winnow("monitor", "add", "Bridges", "bridge*")
    winnow("rule", "add", "--source", "monitor:Bridges", "--contains", "OPENS", "--action", "tag:civic")
    winnow("add", feeds[0])
    assert [a["tags"] for a in winnow("articles", "--source", "monitor:Bridges", "--json")] == [["civic"]]
    assert titles(winnow, "--search", "-bridge") == ["Cup final"]
    winnow("filter", "add", "--remove", "sport")
    assert titles(winnow) == ["Bridge opens"]
    assert winnow("log", "--json")[0]["original"] is None
    winnow("automation", "export", tmp_path / "a.json")
    assert winnow("automation", "import", tmp_path / "a.json") == "0 added, 4 already there\n"


def test_a_folder_with_a_slash_in_its_name_is_found(winnow, feeds, tmp_path):
    (tmp_path / "in.opml").write_text(
        f'<opml><body><outline text="A/B"><outline xmlUrl="{feeds[0]}"/></outline></body></opml>'
    )
    winnow("import", tmp_path / "in.opml")
    winnow("add", feeds[1], "--folder", "A/B")
    assert titles(winnow, "--source", "folder:A/B") == ["Bridge opens"]


def test_a_password_goes_to_the_keyring_only(winnow, server, tmp_path, keyring_file):
    body = rss(item("Members only"))
    url = server.put("/private", lambda h: h.answer(body) if h.headers["Authorization"] else h.answer(b"", 401))
    assert winnow("add", url.replace("//", "//ann:s3cret@")) == "1 new\n"
    assert "s3cret" in keyring_file.read_text() and "s3cret" not in winnow("export") + winnow("feeds")
    assert not any(b"s3cret" in path.read_bytes() for path in (tmp_path / "data").rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add http://127.0.0.1:1/feed", "127.0.0.1"),
        ("add ftp://a.example/", "not an http"),
        ("remove https://a.example/", "do not follow"),
        ("import nowhere.opml", "cannot be read"),
        ("export no/such/folder.opml", "cannot be written"),
        ("articles --source folder:X", "no folder"),
        ("articles --source X", "is no source"),
        ("mark read 7", "no article 7"),
        ("mark read 99999999999999999999", "not an id"),
        ("filter add --period 9d", "invalid choice"),
        ("filter add --remove a --period 1d", "belong to duplicate filters"),
        ("filter add --keep=", "Type the text"),
        ("filter remove 3", "no filter 3"),
        ("log --filter 3", "no filter 3"),
        ("monitor add M ???", "needs words"),
        ("rule add --contains a --action tag:", "is no action"),
        ("restore", "no backup"),
    ],
)
def test_a_mistake_prints_one_sentence(winnow, arguments, cause):
    sentence = winnow(*arguments.split(), fails=True)
    assert cause in sentence and sentence.count("\n") == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "remove ann:s3cret@a.example/feed",
        "remove feed://ann:s3cret@a.example/feed",
        "articles --source https://ann:s3cret@a.example/",
        "import https://ann:s3cret@a.example/list.opml",
        "feeds https://ann:s3cret@a.example/",
        "feeds https://ann:s3cret/#1@a.example/",
        "https://ann:s3cret@a.example/",
    ],
)
def test_a_mistake_never_repeats_a_password(winnow, arguments):
    assert "s3cret" not in winnow(*arguments.split(), fails=True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a POSIX shell")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export >/dev/full", "No space left"),
        ("--help >/dev/full", "No space left"),
        ("feeds --json >&-", "closed"),
        ("--data-dir '~nobody2/x' feeds", "no home folder for ~nobody2"),
        ("--data-dir /dev/null/x feeds", "Not a directory"),
        (f"--data-dir {shlex.quote(__file__)} feeds", "is a file"),
        ("--data-dir /dev/null feeds", "is a file"),
        ("--data-dir '' feeds", "name is empty"),
    ],
)
def test_unusable_output_or_folder_gets_one_sentence(tmp_path, line, cause):
    done = subprocess.run(
        f"{shlex.join(program.command(tmp_path))} {line}", shell=True, capture_output=True, text=True, cwd=tmp_path
    )
    assert done.returncode and cause in done.stderr and done.stderr.count("\n") == 1


def test_a_subcommand_loads_no_qt_and_nothing_that_only_a_refresh_needs(tmp_path):
    script = "import sys; from ui.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, "--data-dir", tmp_path, "feeds"], text=True).split()
    assert "peewee" in loaded and not {"PySide6", "numpy", "httpx2", "feedparser", "keyring"} & set(loaded)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks them")
def test_a_missing_qt_library_is_named_with_its_package(winnow, monkeypatch):
    def fail(name):
        raise ImportError("libEGL.so.1: cannot open shared object file: No such file or directory")

    monkeypatch.setattr("ui.desktop.system_libraries.importlib.import_module", fail)
    assert "libEGL.so.1 from the package libegl1" in winnow(fails=True)
    assert [debian_package("libdbus-1", "3"), debian_package("libxcb-cursor", "0")] == ["libdbus-1-3", "libxcb-cursor0"]


@pytest.mark.parametrize("option", [["--password", "s3cret"], ["--password=s3cret"], ["-p", "s3cret"]])
def test_a_password_given_as_an_option_is_refused_and_not_repeated(winnow, option):
    for command in (["add", "Home", "http://127.0.0.1:1", "--user", "me"], ["login", "Home"]):
        said = winnow("account", *command, *option, fails=True)
        assert "--password-file" in said and "s3cret" not in said


def test_an_export_never_overwrites_the_library(winnow, tmp_path):
    assert "is a database" in winnow("export", "--kept", tmp_path / "data" / "library.db", fails=True)
    assert winnow("feeds", "--json") == []


def test_an_export_that_fails_leaves_no_part_of_a_file(winnow, tmp_path, monkeypatch):
    def write_half(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert "No space left" in winnow("export", "--kept", tmp_path / "kept.json", fails=True)
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
