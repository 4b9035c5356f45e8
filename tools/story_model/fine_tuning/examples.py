"""The labelled pairs that the cross-encoder learns from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from reader.automation.matching.pairs import Flags
from reader.automation.matching.same_story.arrays import ranks_within
from reader.automation.matching.same_story.candidates import WIDE
from reader.automation.matching.same_story.model import Model
from reader.automation.matching.same_story.scoring import Scores
from reader.model.features import Content, ContentPair
from reader.model.subscriptions import DAY, HOUR
from tools.story_model.days import LabelledDays
from tools.story_model.examples import Library
from tools.story_model.material import Stretch

# It learns slowly, so it gets the pairs in doubt, and only a few of each article.
_LEAST_SCORE, _MOST_SCORE, _MOST_PARTNERS = -2.4, 4.0, 3
# Closer in time than this, either article could as well have been the first.
_AT_ONE_TIME = HOUR // 2
_SHARE_CUT, _CUT_LENGTHS = 0.35, (-30, 170)  # in characters; below 0, no text is left
# Sets of days, all from the autumn, by language and first day.
_HELD_OUT = {
    "en": "0905 0907 0913 1005 1012 1021 1024 1031 1102 1108 1115 1121 1207 1213 1219",
    "pl": "1024 1107 1212",
}


class Example(NamedTuple):
    pair: ContentPair
    score: float
    label: float
    language: str

    def varied(self, rng: np.random.Generator) -> Self:
        """The example as other feeds might have served it, so that a second pass does not learn it by heart."""
        earlier, later = (_perhaps_cut(article, rng) for article in (self.pair.earlier, self.pair.later))
        if self.pair.seconds < _AT_ONE_TIME and rng.random() < 0.5:
            earlier, later = later, earlier
        return self._replace(pair=ContentPair(earlier, later, self.pair.seconds))


def _perhaps_cut(article: Content, rng: np.random.Generator) -> Content:
    if rng.random() >= _SHARE_CUT:
        return article
    return article._replace(text=article.text[: max(int(rng.integers(*_CUT_LENGTHS)), 0)].rpartition(" ")[0])


def is_held_out(days: LabelledDays) -> bool:
    """Whether the cross-encoder learns from these days only after they have measured it, and set the thresholds."""
    return days.first_day in _HELD_OUT[days.language].split()


def examples_of_streams(stretches: Sequence[Stretch], models: Sequence[Model]) -> list[Example]:
    """Each stretch is scored by its own model, which must not have seen it."""
    examples: list[Example] = []
    for (days, _, stream), model in zip(stretches, models, strict=True):
        is_usable = np.ones(len(stream.news), np.bool_)
        for other in (each.days for each in stretches if each.days.stream == days.stream and is_held_out(each.days)):
            is_usable &= ~other.spans(stream.articles.times)
        examples += _in_doubt(stream, model, is_usable)
    return examples


def examples_of_days(stretch: Stretch, model: Model) -> list[Example]:
    """Far fewer than its stream gives, but labelled with the whole day in view."""
    library = stretch.of_days[0]
    return list(_in_doubt(library, model, np.ones(len(library.news), np.bool_)))


def _in_doubt(library: Library, model: Model, is_usable: Flags) -> Iterator[Example]:
    articles = library.articles
    least = np.full(len(is_usable), _LEAST_SCORE)
    scored = Scores(articles.corpus(), DAY, model, WIDE).at_least(least, np.flatnonzero(is_usable))
    later, earlier, scores, *_ = scored.only(~scored.is_barred)
    order = np.lexsort((earlier, later))
    order = order[scores[order] < _MOST_SCORE]
    order = order[ranks_within(later[order]) < _MOST_PARTNERS]
    pairs, labels = articles.pairs(earlier[order], later[order]), library.labels(earlier[order], later[order])
    for pair, score, label in zip(pairs, scores[order].tolist(), labels.tolist(), strict=True):
        yield Example(pair, score, label, library.language)
