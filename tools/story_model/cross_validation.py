"""Measures a model on fitted days that it has not seen, at the shipped thresholds and at a range of others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from reader.automation.matching.pairs import Timeline
from reader.automation.matching.same_story.matcher import THRESHOLDS
from reader.automation.matching.same_story.matches import Matches, Thresholds
from reader.automation.matching.same_story.model import Model
from reader.automation.matching.same_story.scoring import Doubt, Scores
from reader.model.subscriptions import DAY
from tools.story_model.articles import Articles
from tools.story_model.examples import UNLABELLED, Library
from tools.story_model.tally import Tally


def cross_validate(libraries: Sequence[list[Library]], held_out: Sequence[Model], doubt: Doubt | None = None) -> None:
    """Print the figures of each language and kind of library. `held_out` has a model for each day's libraries."""
    shipped = {precision.value: thresholds for precision, thresholds in reversed(THRESHOLDS.items())}
    named = {f"{step / 4:.2f}": Thresholds(step / 4, step / 4) for step in range(-3, 15)} | shipped
    tallies: defaultdict[tuple[str, str, str], Tally] = defaultdict(Tally)
    for some, model in zip(libraries, held_out, strict=True):
        for library in some:
            news = {row: label for row, label in enumerate(library.news.tolist()) if label != UNLABELLED}
            hidden = _hidden(library.articles, min(news), model, named.values(), doubt)
            for name, originals in zip(named, hidden, strict=True):
                tallies[library.language, library.kind.name, name].add(news, originals)
    for (language, kind, name), tally in tallies.items():
        print(f"{language} {kind:14} {name:>8} {tally}")


def _hidden(
    articles: Articles, first_row: int, model: Model, all_thresholds: Iterable[Thresholds], doubt: Doubt | None
) -> Iterator[dict[int, int]]:
    """At each threshold, the original of each row that a one-day filter would hide: its oldest visible match."""
    corpus, timeline = articles.corpus(), Timeline(articles.times, DAY)
    scores = Scores(corpus, DAY, model, doubt)
    for thresholds in all_thresholds:
        matches = Matches(corpus, timeline, scores, thresholds).before(np.arange(first_row, len(corpus)))
        originals: dict[int, int] = {}
        for later, earlier in sorted(np.column_stack(matches).tolist()):
            if earlier >= first_row and earlier not in originals:
                originals.setdefault(later, earlier)
        yield originals
