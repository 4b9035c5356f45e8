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


def items_of(corpus, characters):
    items, size = [], 0
    while size < MEGABYTES * 10**6:
        number = len(items)
        html = "".join(f"<p>{escape(text)}</p>" for text in corpus.paragraphs(number, characters))
        title = corpus.rows[number % len(corpus.rows)].title
        items.append(item(title, f"https://site.example/{number}", text=html))
        size += len(items[-1].encode())
    return items


def run(corpus, work, _):
    for characters in (2000, 200_000):
        items = items_of(corpus, characters)
        with tempfile.TemporaryDirectory(dir=work) as scratch, Server() as server:
            url = server.put("/feed", rss(*items))
            measure(f"Adding a feed of {MEGABYTES} MB with {len(items)} items", scratch, "add", url)
            server.put("/feed", rss(item("One more"), *items))
            measure("  refreshing it, with one more", scratch, "refresh")
            with Library(Path(scratch)) as library:
                assert len(library.articles.page(Query(None))) == len(items) + 1


def measure(work, directory, *arguments):
    start = time.perf_counter()
    peak = peak_memory(program.command(directory, *arguments))
    report(work, time.perf_counter() - start, f"{peak / 10**6:.0f} MB in all processes")
