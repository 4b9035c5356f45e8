"""Timing and printing."""

import os
import statistics
import subprocess
import time

from tests.support import program


def flush_disk():
    """Keeps the next timing from paying for what was written before it."""
    getattr(os, "sync", lambda: None)()


def seconds(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


def median_seconds(call, runs=3):
    return statistics.median(seconds(call) for _ in range(runs))


def process_seconds(command, **options):
    flush_disk()
    return seconds(subprocess.run, command, check=True, stdout=subprocess.DEVNULL, **options)


def winnow_seconds(directory, *arguments):
    return process_seconds(program.command(directory, *arguments))


def shown(duration):
    return f"{duration * 1000:.0f} ms" if duration < 1 else f"{duration:.2f} s"


def report(work, duration, note="", **peers):
    """A ratio above 1 says that Winnow is that many times as fast."""
    against = [f"{name} {shown(theirs)} ({theirs / duration:.1f}x)" for name, theirs in peers.items()]
    print(f"  {work:<58} {shown(duration):>9}  {', '.join([*against, *([note] if note else [])])}", flush=True)


def timed(work, call, *arguments):
    wall, processor = time.perf_counter(), time.process_time()
    result = call(*arguments)
    report(work, time.perf_counter() - wall, f"{time.process_time() - processor:.2f} s of processor time")
    return result
