"""Every other feature, at the usual size and ten times it."""

import shutil
import tempfile
from pathlib import Path

from reader.content.opml import write_opml
from reader.library import Library
from reader.model.articles import Query
from reader.model.subscriptions import Outline, Subscription
from tests.benchmarks.libraries import built
from tests.benchmarks.measuring import report, seconds, shown, winnow_seconds
from tests.benchmarks.refresh import NEAR_IDENTICAL

SIZES = {50_000: 500, 500_000: 5000}  # articles: feeds in the OPML file


def timed(original, scratch, feeds, word):
    opml = scratch / "feeds.opml"
    outline = (Subscription(f"https://site{n}.example/feed", f"Feed {n}", folder=(f"F{n % 50}",)) for n in range(feeds))
    opml.write_bytes(write_opml(Outline(tuple(outline))))
    for arguments in (("import", opml), ("export",), ("feeds", "--json")):
        yield f"winnow {arguments[0]}, 500 or 5,000 feeds", winnow_seconds(scratch / "empty", *arguments)

    directory = shutil.copytree(original, scratch / "library")
    for command in (
        "feeds --json",
        "articles --json",
        "articles --source folder:Folder_3 --json",
        f"articles --search {word} --json",
        "mark read 1 2 3",
        "log --json",
        "filter list",
        f"monitor add Watched {word}",
        f"rule add --contains {word} --action star",
        f"filter add --remove {word}",
        "filter remove 2",
    ):
        yield f"winnow {command}", winnow_seconds(directory, *(part.replace("_", " ") for part in command.split()))
    with Library(directory) as library:
        yield "Statistics", seconds(library.log.statistics)
        changes = []
        for name, command in (
            ("Deleting the Newsfeed filter", lambda: library.removal.remove(filters=[1])),
            ("Writing mark all read", lambda: library.articles.mark_all_read(Query())),
        ):
            yield name, seconds(lambda command=command: changes.append(command()))
            yield f"  {name}: undo", seconds(library.undo.apply, changes.pop().undo)


def run(corpus, work, peers):
    word = max(corpus.rows[-1].title.lower().split(), key=lambda word: len(word) * word.isalpha())
    results = []
    for articles, feeds in SIZES.items():
        original = built(work / f"{corpus.name}-{articles}", corpus, articles, NEAR_IDENTICAL)
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            results.append(dict(timed(original, Path(scratch), feeds, word)))
    print("  At 50,000 articles, then at 500,000:")
    for name, usual in results[0].items():
        report(name, usual, f"{shown(results[1][name])} ({results[1][name] / usual:.1f}x)")
