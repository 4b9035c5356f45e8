"""The time and memory that one very large feed takes."""

import subprocess
import tempfile
import time
from contextlib import suppress
from html import escape
from pathlib import Path

import psutil

from reader.library import Library
from reader.model.articles import Query
from reader.model.subscriptions import Subscription
from tests.benchmarks.measuring import report
from tests.support import program
from tests.support.server import Server, item, rss

MEGABYTES = 52


def peak_memory(command):
    """The most that a command's processes held together, in bytes."""
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.02)
    return peak


def run(corpus, work, _):
    for characters in (2000, 200_000):
        items, size = [], 0
        while size < MEGABYTES * 10**6:
            number = len(items)
            html = "".join(f"<p>{escape(text)}</p>" for text in corpus.paragraphs(number, characters))
            items.append(item(corpus.rows[number].title, f"https://site.example/{number}", text=html))
            size += len(items[-1].encode())
        with tempfile.TemporaryDirectory(dir=work) as scratch, Server() as server, Library(Path(scratch)) as library:
            library.subscriptions.add(Subscription(server.put("/feed", rss(*items))))
            start = time.perf_counter()
            peak = peak_memory(program.command(scratch, "refresh"))
            seconds = time.perf_counter() - start
            assert len(library.articles.page(Query(None))) == len(items)
        report(f"A feed of {MEGABYTES} MB with {len(items)} items", seconds, f"{peak / 10**6:.0f} MB in all processes")
