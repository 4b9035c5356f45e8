"""The duplicate engine alone beside MinHash libraries, then with the database."""

import json
import random
import re
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from reader.automation.originals import Comparison, find_duplicates
from reader.library import Library
from reader.model.automation import TEXT_END, Method, Pool
from reader.model.subscriptions import Outline, Subscription
from tests.benchmarks.libraries import add_rows
from tests.benchmarks.measuring import median_seconds, report, seconds, winnow_seconds
from tests.benchmarks.refresh import NEAR_IDENTICAL

TEMPLATE_TITLES = 30_000
ARRIVING = 100


def pool_of(titles, times):
    """In the form in which the library gives it."""
    rows, packed = np.arange(len(titles)), b"".join(title.encode() + TEXT_END for title in titles)
    return Pool(rows, np.array(times), np.ones_like(rows), np.zeros_like(rows), packed)


def hidden_rows(pool):
    found = find_duplicates([Comparison(NEAR_IDENTICAL, pool)], pool.ids, np.empty(0, np.int64))
    return {duplicate.article_id for duplicate in found}


def templates(count):
    rng = random.Random(1)
    yield "all alike", [f"Daily weather report for the whole region number {n}" for n in range(count)]
    yield "none alike", [f"Get {n}a {n}b {n}c for less in our sale today" for n in range(count)]
    slots = ([f"{kind}{rng.randrange(200)}" for kind in "abcd"] for _ in range(count))
    yield "four slots", ["Result {} against {} at {} on {} in the league".format(*words) for words in slots]


def run(corpus, work, peers):
    titles, times = [row.title for row in corpus.rows], [row.time for row in corpus.rows]
    pool = pool_of(titles, times)
    exact, theirs, missing = hidden_rows(pool), {}, []
    with tempfile.TemporaryDirectory(dir=work) as scratch:
        articles = Path(scratch) / "articles.json"
        articles.write_text(json.dumps([titles, times]))
        for name, runs in (("rensa", 3), ("datasketch", 1)) if peers else ():
            results = [peers.job("match", name, articles, str(NEAR_IDENTICAL.period)) for _ in range(runs)]
            theirs[name] = statistics.median(duration for duration, _ in results)
            missing.append(f"{name} misses {len(exact.difference(results[0][1])) / len(exact):.1%}")
        ours = median_seconds(lambda: hidden_rows(pool))
        report(f"Near-identical, {len(titles)} titles, {len(exact)} hidden", ours, ", ".join(missing), **theirs)
        for count in (TEMPLATE_TITLES // 10, TEMPLATE_TITLES):
            for name, alike in templates(count):
                report(
                    f"  {count} titles from one template, {name}", seconds(hidden_rows, pool_of(alike, range(count)))
                )
        with_database(corpus, Path(scratch))


def with_database(corpus, directory):
    sources = {source: id for id, source in enumerate(sorted({row.source for row in corpus.rows}), 1)}

    def add(rows):
        add_rows(library, rows, lambda row: sources[row.source], lambda row: re.sub("<[^>]*>?", " ", row.summary))

    with Library(directory) as library:
        library.subscriptions.import_outline(
            Outline(tuple(Subscription(f"http://127.0.0.1:9/{n}") for n in sources.values()))
        )
        held = len(corpus.rows) - 6 * ARRIVING
        batches = iter([corpus.recent[start : start + ARRIVING] for start in range(held, len(corpus.rows), ARRIVING)])
        add(corpus.recent[:held])
        for name, method in (("Near-identical", Method.SIMILAR), ("Same story", Method.STORY)):
            filter = replace(NEAR_IDENTICAL, method=method)
            start = time.perf_counter()
            change = library.automation.save_filter(filter)
            report(f"{name}: saving the filter, {change.hidden} hidden", time.perf_counter() - start)
            report(f"{name}: storing and judging {ARRIVING} new articles", median_seconds(lambda: add(next(batches))))
            library.removal.remove(filters=[change.id])
            report(f"{name}: previewing it", seconds(library.automation.preview_filter, filter))
            if method is Method.SIMILAR:
                command = ("filter", "add", "--method", "similar", "--period", "1mo")
                report(f"{name}: winnow filter add", winnow_seconds(directory, *command))
                library.removal.remove(filters=library.catalog().filters)
