"""Winnow, newsboat and Miniflux behind one interface: start a refresh, and count the articles that can be read."""

import os
import sqlite3
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import NamedTuple

import psutil

from reader.library import Library
from tests.benchmarks.measuring import flush_disk
from tests.support import miniflux, program
from tools import debian_packages

WATCH_SECONDS = 0.02
LONGEST_SECONDS = 180


class Timing(NamedTuple):
    readable: float  # until the awaited articles could be read
    ended: float
    start_up: float  # until the first connection
    processor: float  # of the reader's own processes, without a database server


class FeedReader:
    environment = os.environ

    def refresh(self, publishers, awaited, until=None):
        """Time a refresh. With `until`, it is stopped once that many articles can be read."""
        before, readable = self.count(), None
        flush_disk()
        publishers.first_contact, used, start = None, _children_seconds(), time.perf_counter()
        with subprocess.Popen(self.command(), env=self.environment, stdout=subprocess.DEVNULL) as process:
            while time.perf_counter() < start + LONGEST_SECONDS:
                has_ended = process.poll() is not None
                if (arrived := self.count() - before if until or not readable else 0) >= awaited:
                    readable = readable or time.perf_counter()
                if has_ended or (until and arrived >= until):
                    break
                time.sleep(WATCH_SECONDS)
            ended = time.perf_counter()
            process.terminate()
        assert readable, f"{type(self).__name__} stored {arrived} of {awaited} articles"
        return Timing(readable - start, ended - start, publishers.first_contact - start, _children_seconds() - used)


def _children_seconds():
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


class Winnow(FeedReader):
    """With the default settings, in which stories are on."""

    def __init__(self, folder, publishers, filter=None):
        self.directory = folder
        with Library(folder) as library:
            library.subscriptions.import_outline(publishers.outline)
            if filter:
                library.automation.save_filter(filter)

    def command(self):
        return program.command(self.directory, "refresh")

    def count(self):
        """Those that the judge has shown or hidden."""
        with closing(sqlite3.connect(self.directory / "library.db")) as connection:
            return connection.execute("SELECT count(*) FROM article WHERE state != 0").fetchone()[0]


class Newsboat(FeedReader):
    THREADS = (2, 4, 8, 32, 64, 150)

    def __init__(self, folder, publishers, threads):
        self._folder, self._counted, self.threads = folder, 0, threads
        self.environment = os.environ | {"HOME": str(folder)}
        folder.mkdir()
        (folder / "urls").write_text("\n".join(publishers.urls) + "\n")

    def command(self):
        (self._folder / "config").write_text(f"reload-threads {self.threads}\n")
        files = ["-u", self._folder / "urls", "-c", self._folder / "cache.db", "-C", self._folder / "config"]
        return [*debian_packages.command("newsboat"), *files, "-x", "reload"]

    def count(self):
        """Reads without a lock, which would make newsboat's writes fail, and so may meet a half-written file."""
        address = f"{(self._folder / 'cache.db').as_uri()}?immutable=1&mode=ro"
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as connection:
            self._counted = connection.execute("SELECT max(id) FROM rss_item").fetchone()[0] or 0
        return self._counted


class Miniflux(FeedReader):
    THREADS = (4, 16, 64, 150)
    VERSION = "2.3"

    def __init__(self, server, psql, publishers, threads):
        self._server, self._psql, self.threads = server, psql, threads
        server.sql("SET client_min_messages = warning; TRUNCATE users CASCADE")
        user = server.add_user()
        server.sql(f"""
            INSERT INTO feeds (user_id, category_id, title, feed_url, site_url)
            SELECT user_id, id, url, url, url FROM categories, unnest(ARRAY{publishers.urls}) AS url
            WHERE user_id = {user.id}""")

    @property
    def environment(self):
        settings = {"WORKER_POOL_SIZE": str(self.threads), "BATCH_SIZE": "10000", "LOG_LEVEL": "error"}
        return os.environ | self._server.environment | settings

    def refresh(self, *arguments, **options):
        self._server.sql("UPDATE feeds SET next_check_at = '2000-01-01', parsing_error_count = 0; ANALYZE")
        return super().refresh(*arguments, **options)

    def command(self):
        return [*self._server.command, "-refresh-feeds"]

    def count(self):
        print("SELECT count(*) FROM entries;", file=self._psql.stdin, flush=True)
        return int(self._psql.stdout.readline())


@contextmanager
def peer_readers():
    """For each peer that this machine has, its thread counts to try and a call (folder, publishers, threads)."""
    found = {}
    with ExitStack() as stack:
        if debian_packages.command("newsboat"):
            found["newsboat"] = Newsboat.THREADS, Newsboat
        else:
            print("  newsboat is left out; `python -m tools.debian_packages` fetches it")
        if lack := miniflux.missing(Miniflux.VERSION):
            print(f"  Miniflux is left out: {lack}")
        else:
            server = stack.enter_context(miniflux.Miniflux(stack.enter_context(miniflux.Postgres()), Miniflux.VERSION))
            command = [miniflux.postgres_programs() / "psql", "-XAtq", server.environment["DATABASE_URL"]]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            psql = stack.enter_context(subprocess.Popen(command, **pipes))
            found["Miniflux"] = Miniflux.THREADS, lambda _, *arguments: Miniflux(server, psql, *arguments)
        yield found
