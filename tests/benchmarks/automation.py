"""What 100 filters and 100 rules add to a refresh of 5,000 articles."""

import random
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from reader.library import Library
from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Field, Group, Method, Operator, Rule
from reader.model.subscriptions import NEWSFEED
from reader.text import words
from tests.benchmarks.measuring import report, shown, winnow_seconds
from tests.benchmarks.publishers import ITEMS, publishing

FEEDS = 100
RUNS = 3


def automate(library, corpus):
    """Ten duplicate filters on folders; the rest have three conditions each, one of them an expression."""
    rng = random.Random(1)
    frequencies = Counter(word for row in corpus.rows for word in words(row.title))
    uncommon = [word for word, _ in frequencies.most_common(12_000)[4000:] if len(word) > 5]
    folders = [folder.source for folder in library.catalog().folders.values()]

    def conditions():
        a, b, c, d = rng.sample(uncommon, 4)
        expression = Condition(Field.CONTENT, Operator.REGEX, rf"\b({c}|{d})\b")
        return Group((Condition(value=a), Group((Condition(Field.TITLE, value=b[:3]), expression))), needs_all=False)

    for number in range(100):
        source = rng.choice([NEWSFEED, NEWSFEED, rng.choice(folders)])
        if number < 10:
            library.automation.save_filter(DuplicateFilter(source=folders[number], method=list(Method)[number % 3]))
        else:
            library.automation.save_filter(ContentFilter(source=source, conditions=conditions()))
        library.automation.save_rule(
            Rule(source=source, conditions=conditions(), star=number % 2 == 0, tag=f"t{number % 9}")
        )


def run(corpus, work, peers):
    times = {False: [], True: []}
    with publishing(corpus, FEEDS) as publishers:
        publishers.publish(ITEMS)
        for automated in [False, True] * RUNS:
            with tempfile.TemporaryDirectory(dir=work) as scratch, Library(Path(scratch)) as library:
                library.subscriptions.import_outline(publishers.outline)
                if automated:
                    automate(library, corpus)
                times[automated].append(winnow_seconds(scratch, "refresh"))
                hidden, matched = (sum(counts.values()) for counts in library.log.counts_today(library.catalog()))
    plain, automated = (statistics.median(times[key]) for key in (False, True))
    note = f"{shown(plain)} without, {shown(automated)} with; {hidden} hidden, {matched} rule matches"
    report(f"100 filters and 100 rules add, on {FEEDS * ITEMS} articles", automated - plain, note)
