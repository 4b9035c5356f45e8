"""Syncing 300 feeds and 50,000 articles from a real Miniflux, beside newsboat 2.36: python -m tests.benchmarks.sync

`python -m tools.debian_packages` fetches both. Every run is a whole process, with its start-up and its login.
"""

import argparse
import compileall
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from html import escape
from pathlib import Path

from reader.library import Library
from reader.library.accounts import ServerLogin
from reader.model.articles import Query
from tests.benchmarks.corpus import Corpus
from tests.benchmarks.measuring import process_seconds, report, shown, winnow_seconds
from tests.support import miniflux
from tests.support.relay import Relay
from tools import debian_packages

FEEDS, ARTICLES = 300, 50_000
UNREAD = 10_000  # the newest
NEW, READ_ON_PHONE, READ_HERE = 600, 50, 50  # before each routine sync
TEXT_LENGTH = 1500
FIRST_RUNS = ROUTINE_RUNS = 3


class Account:
    """A Miniflux user whose articles are written straight into its database, which is much quicker than fetching."""

    def __init__(self, server, corpus):
        self._server, self._corpus, self._added = server, corpus, 0
        self.user = server.add_user(bcrypt_cost=10)
        server.sql(f"""
            INSERT INTO categories (user_id, title) SELECT {self.user.id}, 'Folder ' || n FROM generate_series(1, 15) n;
            INSERT INTO feeds (user_id, category_id, title, feed_url, site_url)
                SELECT {self.user.id}, (SELECT id FROM categories WHERE title = 'Folder ' || 1 + n % 15),
                    'Feed ' || n, 'http://127.0.0.1:9/' || n || '/feed', 'http://127.0.0.1:9/' || n || '/'
                FROM generate_series(1, {FEEDS}) n;""")
        self.add(ARTICLES - UNREAD, "read")
        self.add(UNREAD, "unread")
        server.sql("UPDATE entries SET starred = true WHERE id % 200 = 0; VACUUM ANALYZE;")

    def add(self, count, status="unread"):
        numbers = range(self._added, self._added + count)
        self._added += count
        columns = "user_id, feed_id, hash, published_at, changed_at, title, url, author, content, status, tags"
        rows = "".join(self._row(number, status) for number in numbers)
        self._server.sql(f"COPY entries ({columns}) FROM STDIN;\n{rows}\\.\n")

    def _row(self, number, status):
        rows = self._corpus.recent
        row = rows[(len(rows) - ARTICLES - NEW * (ROUTINE_RUNS + 1) + number) % len(rows)]
        paragraphs = self._corpus.paragraphs(number, TEXT_LENGTH)
        html = "".join(f'<p>{escape(text)} <a href="https://site.example/{number}">More</a></p>' for text in paragraphs)
        time = datetime.fromtimestamp(row.time, UTC).isoformat()
        cells = (self.user.id, 1 + number % FEEDS, number, time, time, row.title, row.url, "", html, status, "{}")
        return "\t".join(" ".join(str(cell).replace("\\", "/").split()) for cell in cells) + "\n"

    def read_on_phone(self):
        oldest = f"SELECT id FROM entries WHERE status = 'unread' ORDER BY id LIMIT {READ_ON_PHONE}"
        self._server.sql(f"UPDATE entries SET status = 'read' WHERE id IN ({oldest})")


class Newsboat:
    """With four threads, which is faster than its default of one."""

    def __init__(self, folder, server, user):
        folder.mkdir()
        self._folder = folder
        self._settings = (
            f'urls-source "miniflux"\nminiflux-url "{server.url}"\nminiflux-token "{user.api_key}"\nreload-threads 4\n'
        )

    def seconds(self, articles_of_each_feed):
        (self._folder / "config").write_text(f"{self._settings}miniflux-min-items {articles_of_each_feed}\n")
        files = ["-C", self._folder / "config", "-c", self._folder / "cache.db", "-u", self._folder / "urls"]
        command = [*debian_packages.command("newsboat"), *files, "-x", "reload"]
        return process_seconds(command, env={"HOME": str(self._folder), "LC_ALL": "C.UTF-8"})

    def articles(self):
        with closing(sqlite3.connect(self._folder / "cache.db")) as cache:
            return cache.execute("SELECT count(*) FROM rss_item").fetchone()[0]


def new_library(directory, url, user):
    (password := directory.parent / "password").write_text(miniflux.PASSWORD)
    with Library(directory) as library:
        library.accounts.add("Miniflux", ServerLogin(url, user.name, password_file=password))
    return directory


def use_both_sides(account, directory):
    account.add(NEW)
    account.read_on_phone()
    with Library(directory) as library:
        ids = [article.id for article in library.articles.page(Query(unread_only=True), limit=READ_HERE)]
        library.articles.set_read(ids, True)
        library.articles.set_starred(ids[:2], True)


def count_requests(account, directory, server):
    with Relay(server.port) as relay:
        with Library(directory) as library:
            [old] = library.catalog().accounts.values()
            library.accounts.set_login(old.id, ServerLogin(relay.url(""), old.username, "", Path(old.password_file)))
        use_both_sides(account, directory)
        relay.calls.clear()
        winnow_seconds(directory, "refresh")
        return len(relay.calls)


def measure(server, corpus, work):
    account = Account(server, corpus)
    ours, theirs = [], []
    for number in range(FIRST_RUNS):
        newsboat = Newsboat(work / f"newsboat-{number}", server, account.user)
        directory = new_library(work / f"library-{number}", server.url, account.user)
        theirs.append(newsboat.seconds(ARTICLES // FEEDS + 1))
        ours.append(winnow_seconds(directory, "refresh"))
    first, slowest = f"First sync of {FEEDS} feeds and {ARTICLES} articles", f"slowest {shown(max(ours))}"
    report(first, statistics.median(ours), slowest, newsboat=statistics.median(theirs))
    with Library(directory) as library:
        assert library.articles.count(Query()) == newsboat.articles() == ARTICLES
    in_window = new_library(work / "window", server.url, account.user)
    subprocess.run([sys.executable, "-m", "tests.benchmarks.sync_window", in_window], check=True)
    shutil.rmtree(in_window)
    ours, theirs = [], []
    for _ in range(ROUTINE_RUNS):
        use_both_sides(account, directory)
        ours.append(winnow_seconds(directory, "refresh"))
        theirs.append(newsboat.seconds(100))  # its default
    requests = f"{count_requests(account, directory, server)} requests"
    work = f"Routine sync: {NEW} new articles, {READ_ON_PHONE + READ_HERE} marks"
    report(work, statistics.median(ours), requests, newsboat=statistics.median(theirs))


def run(corpus, work, peers=None, version="2.2"):
    if lacking := miniflux.missing(version) or (not debian_packages.command("newsboat") and "newsboat is not there"):
        print(f"  skipped: {lacking}")
        return
    with (
        tempfile.TemporaryDirectory(dir=work) as scratch,
        miniflux.Postgres() as postgres,
        miniflux.Miniflux(postgres, version) as server,
    ):
        measure(server, corpus, Path(scratch))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--miniflux", choices=miniflux.VERSIONS, default="2.2")
    for package in ("reader", "ui"):  # as pip would have
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    run(Corpus(None, ""), None, version=parser.parse_args().miniflux)
