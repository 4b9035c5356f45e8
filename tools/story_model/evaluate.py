"""The quality figures of docs/duplicates.md, through the real pipeline.

    python -m tools.story_model.evaluate DATA

DATA holds streams/ and pairs/. A pair is merged when both of its articles end in one group of the log.
"""

import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from reader.model.automation import DuplicateFilter, Method, Precision
from reader.model.subscriptions import DAY, HOUR
from tests.benchmarks.streams import Row, fetched, hidden_rows, load
from tools.story_model.labelled import LABELS, Pair, labelled, table

FILTERS = [
    DuplicateFilter(method=method, precision=precision)
    for method in (Method.SIMILAR, Method.STORY)
    for precision in reversed(Precision)
]


def originals(rows, filter):
    """The number of each hidden row's original."""
    with TemporaryDirectory() as directory, closing(fetched(Path(directory), rows, [filter])) as library:
        return {number: original for number, (original, _) in hidden_rows(library).items()}


def report(name, libraries, pairs):
    """Each library is a list of rows, and a pair counts if one library has both."""
    homes = {row.number: home for home, rows in enumerate(libraries) for row in rows}
    pairs = [pair for pair in pairs if homes.get(pair.earlier, -1) == homes.get(pair.later)]
    same = sum(pair.is_same for pair in pairs)
    print(f"\n{name}: {len(pairs)} pairs, {same} the same, among {len(homes)} articles")
    for filter in FILTERS:
        group = {copy: original for rows in libraries for copy, original in originals(rows, filter).items()}
        merged = [p.is_same for p in pairs if group.get(p.earlier, p.earlier) == group.get(p.later, p.later)]
        print(
            f"  {filter.method:8}{filter.precision:9} right {sum(merged) / len(merged):6.1%} of {len(merged):4}"
            f"  recall {sum(merged) / same:6.1%}  hidden {len(group)}"
        )


def around(rows, pairs):
    """The articles from a day before the first pair to the last."""
    start, end = rows[min(p.earlier for p in pairs)].time - DAY, rows[max(p.later for p in pairs)].time
    return [row for row in rows if start <= row.time <= end]


def small_libraries(rows):
    """The thirty busiest feeds, dealt out five to a library."""
    busiest = [source for source, _ in Counter(row.source for row in rows).most_common(30)]
    return [[row for row in rows if row.source in busiest[first::6]] for first in range(6)]


def headline_pairs(path):
    """Each pair in two feeds, an hour apart, and days from any other pair. Scores from 3 to under 4 are left out."""
    rows, pairs = [], []
    for line in table(path):
        if not 3 <= float(line["score"]) < 4:
            start = 1_000_000_000 + 3 * DAY * len(pairs)
            pairs.append(Pair(len(rows), len(rows) + 1, float(line["score"]) >= 4))
            for feed, time in (("a", start), ("b", start + HOUR)):
                rows.append(Row(len(rows), line[feed], f"https://{feed}.example/{len(rows)}", feed, time, ""))
    return [rows], pairs


def report_read(rows, pairs):
    """Hidden articles that were drawn at random and read beside their originals."""
    group = originals(rows, DuplicateFilter(method=Method.STORY))
    still = [pair.is_same for pair in pairs if group.get(pair.later) == pair.earlier]
    print(f"  of {len(pairs)} hidden articles read, {len(still)} are hidden so now, {still.count(False)} wrongly")


def main(data):
    for language in ("en", "pl"):
        test = labelled(LABELS / f"test-{language}.tsv")
        rows = around(load(data / "streams" / f"{language}.jsonl.gz"), test)
        report(language, [rows], test)
        report_read(rows, labelled(LABELS / f"hidden-{language}.tsv"))
        report(f"{language}, titles only", [[row._replace(summary="") for row in rows]], test)
        report(f"{language}, five feeds", small_libraries(rows), test)
    report("STS headlines", *headline_pairs(data / "pairs" / "sts-headlines.tsv"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
