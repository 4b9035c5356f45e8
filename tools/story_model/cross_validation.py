"""Measures models on fitted days that they have not seen, at the shipped thresholds and at a range of others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from reader.automation.matching.pairs import Ints, PairValues, Timeline
from reader.automation.matching.same_story.close_calls import CloseCalls
from reader.automation.matching.same_story.cross_encoder import opinions
from reader.automation.matching.same_story.matcher import THRESHOLDS
from reader.automation.matching.same_story.matches import Matches, Thresholds
from reader.automation.matching.same_story.model import Model
from reader.automation.matching.same_story.scoring import Scores
from reader.model.subscriptions import DAY
from tools.story_model.articles import Articles
from tools.story_model.examples import UNLABELLED, Library
from tools.story_model.tally import Tally


def cross_validate(unseen: Iterable[tuple[Sequence[Library], Model]]) -> None:
    """Print the figures of each language and kind of library, given the libraries of each set of days and its model."""
    shipped = {precision.value: thresholds for precision, thresholds in reversed(THRESHOLDS.items())}
    named = {f"{step / 2:.1f}": Thresholds(step / 2, step / 2, is_wide=step < 2) for step in range(-2, 9)} | shipped
    tallies: defaultdict[tuple[str, str, str], Tally] = defaultdict(Tally)
    for libraries, model in unseen:
        for library in libraries:
            news = {row: label for row, label in enumerate(library.news.tolist()) if label != UNLABELLED}
            hidden = _hidden(library.articles, min(news), model, named.values())
            for name, originals in zip(named, hidden, strict=True):
                tallies[library.language, library.kind.name, name].add(news, originals)
    for (language, kind, name), tally in tallies.items():
        print(f"{language} {kind:14} {name:>8} {tally}")


def _hidden(
    articles: Articles, first_row: int, model: Model, all_thresholds: Iterable[Thresholds]
) -> Iterator[dict[int, int]]:
    """At each threshold, the original of each row that a one-day filter would hide: its oldest visible match."""
    corpus, timeline, remembered = articles.corpus(), Timeline(articles.times, DAY), _remembered_opinions(articles)
    for thresholds in all_thresholds:
        scores = Scores(corpus, DAY, model, CloseCalls(corpus, remembered, thresholds.english), thresholds.is_wide)
        matches = Matches(corpus, timeline, scores, thresholds).before(np.arange(first_row, len(corpus)))
        originals: dict[int, int] = {}
        for later, earlier in sorted(np.column_stack(matches).tolist()):
            if earlier >= first_row and earlier not in originals:
                originals.setdefault(later, earlier)
        yield originals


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
