"""The time and memory of saving a one-month duplicate filter over a busy month."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from reader.library import Library
from reader.model.automation import Precision
from reader.model.subscriptions import Outline, Subscription
from tests.benchmarks.libraries import add_rows
from tests.benchmarks.measuring import report
from tests.support import program

IN_A_BUSY_MONTH = 120_000


def busy_month(directory, corpus):
    """The corpus's month several times over, each with words and sites of its own."""
    if not (directory / "finished").exists():
        sources = {source: id for id, source in enumerate(sorted({row.source for row in corpus.rows}), 1)}
        rows = [
            row._replace(
                number=row.number + copy * 10**7,
                title=" ".join(word + "x" * copy if len(word) > 3 else word for word in row.title.split()),
                summary=" ".join(word + "x" * copy if len(word) > 3 else word for word in row.summary.split()),
                url=row.url.replace("://", "://" + "x" * copy),
            )
            for row in corpus.recent
            for copy in range(-(-IN_A_BUSY_MONTH // len(corpus.rows)))
        ]
        with Library(directory) as library:
            feeds = tuple(Subscription(f"http://127.0.0.1:9/{n}") for n in sources.values())
            library.subscriptions.import_outline(Outline(feeds))
            add_rows(library, rows[-IN_A_BUSY_MONTH:], lambda row: sources[row.source], lambda row: row.summary)
        (directory / "finished").touch()
    return directory


def report_command(work, directory, *arguments):
    """Its peak is read while it runs, since the figure that a parent gets afterwards includes the parent's own."""
    start, peak = time.perf_counter(), "unknown"
    with subprocess.Popen(program.command(directory, *arguments), stdout=subprocess.DEVNULL) as process:
        status = Path(f"/proc/{process.pid}/status")
        while process.poll() is None:
            if status.exists() and "VmHWM" in (text := status.read_text()):
                peak = f"{int(text.partition('VmHWM:')[2].split()[0]) >> 10} MB"
            time.sleep(0.02)
    assert process.returncode == 0
    report(work, time.perf_counter() - start, f"peak memory {peak}")


def run(corpus, work, peers):
    month = busy_month(work / f"{corpus.name}-busy-month", corpus)
    for method, precision in [("similar", "moderate"), *(("story", each.value) for each in Precision)]:
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            command = ("filter", "add", "--method", method, "--precision", precision, "--period", "1mo")
            directory = shutil.copytree(month, Path(scratch) / "library")
            report_command(f"Saving a month of {IN_A_BUSY_MONTH:,}: {method}, {precision}", directory, *command)
