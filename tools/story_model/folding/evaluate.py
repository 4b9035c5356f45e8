"""Measures Stories on labelled days that a real library with default settings fetches hour by hour.

python -m tools.story_model.folding.evaluate STREAMS --use test
"""

import argparse
from collections import defaultdict
from pathlib import Path

from reader.model.articles import Query
from tools.story_model.days import LabelledDays, labelled_days
from tools.story_model.folding.quality import Quality, quality
from tools.story_model.replay import replayed


def measured(days: LabelledDays) -> Quality:
    with replayed(days.rows) as library:
        stories = library.stories.page(Query())
    story_of = {int(article.author): story.id for story in stories for article in story.articles}
    return quality(list(story_of.values()), [days.events[number] for number in story_of])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("streams", type=Path, help="the folder that holds the streams, as NAME.jsonl.gz")
    parser.add_argument("--use", choices=["fit", "test"], required=True, help="which labelled days")
    arguments = parser.parse_args()
    by_language: defaultdict[str, Quality] = defaultdict(Quality)
    for days in labelled_days(arguments.streams, arguments.use):
        result = measured(days)
        by_language[days.language] += result
        print(f"{days.name}: {result}", flush=True)
    for language, result in by_language.items():
        print(f"{language}: {result}")


if __name__ == "__main__":
    main()
