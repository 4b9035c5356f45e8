"""Measures models on fitted days that they have not seen, at the shipped thresholds and at a range of others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from reader.automation.choices import choose_originals
from reader.automation.matching.pairs import Ints, PairValues, Timeline, no_values
from reader.automation.matching.same_story.arrays import PairSet
from reader.automation.matching.same_story.candidates import NARROW, WIDE
from reader.automation.matching.same_story.cross_encoder import opinions
from reader.automation.matching.same_story.matcher import StoryMatcher
from reader.automation.matching.same_story.model import Model
from reader.automation.matching.same_story.thresholds import THRESHOLDS, Thresholds
from reader.model.subscriptions import DAY
from tools.story_model.articles import Articles
from tools.story_model.examples import UNLABELLED
from tools.story_model.material import Stretch
from tools.story_model.tally import Tally


def cross_validate(unseen: Iterable[tuple[Stretch, Model]], with_opinions: bool) -> None:
    """Print the figures of each language and kind of library, given each set of days and its model."""
    shipped = {precision.value: thresholds for precision, thresholds in reversed(THRESHOLDS.items())}
    named = {
        f"{step:.1f}": Thresholds(step, step, step, WIDE if step < 1 else NARROW) for step in np.arange(-1, 4.5, 0.5)
    } | shipped
    tallies: defaultdict[tuple[str, str, str], Tally] = defaultdict(Tally)
    for stretch, model in unseen:
        for library in stretch.of_days:
            values = _remembered_opinions(library.articles) if with_opinions else no_values
            news = {row: label for row, label in enumerate(library.news.tolist()) if label != UNLABELLED}
            hidden = _hidden(library.articles, min(news), model, values, named.values())
            for name, originals in zip(named, hidden, strict=True):
                tallies[library.language, library.kind.name, name].add(news, originals)
    for (language, kind, name), tally in tallies.items():
        print(f"{language} {kind:14} {name:>8} {tally}")


def _hidden(
    articles: Articles, first_row: int, model: Model, values: PairValues, all_thresholds: Iterable[Thresholds]
) -> Iterator[dict[int, int]]:
    """At each threshold, the original of each row that a one-day filter would hide: its oldest visible match."""
    corpus, timeline = articles.corpus(), Timeline(articles.times, DAY)
    for thresholds in all_thresholds:
        yield _originals(StoryMatcher(timeline, corpus, model, thresholds, values), np.arange(first_row, len(corpus)))


def _originals(matcher: StoryMatcher, rows: Ints) -> dict[int, int]:
    proposed = PairSet()
    for pairs in matcher.propose(rows, None):
        proposed.add(*pairs)
    copies, originals = proposed.all()
    could_match = matcher.could_match(copies, originals)
    copies, originals = copies[could_match], originals[could_match]
    chosen = choose_originals(copies, originals, lambda some: matcher.confirm(copies[some], originals[some]))
    return dict(zip(copies[chosen].tolist(), originals[chosen].tolist(), strict=True))


def _remembered_opinions(articles: Articles) -> PairValues:
    known: dict[tuple[int, int], float] = {}

    def values(earlier: Ints, later: Ints) -> list[float]:
        pairs = list(zip(earlier.tolist(), later.tolist(), strict=True))
        new = [place for place, pair in enumerate(pairs) if pair not in known]
        known.update(
            zip([pairs[place] for place in new], opinions(articles.pairs(earlier[new], later[new])), strict=True)
        )
        return [known[pair] for pair in pairs]

    return values
