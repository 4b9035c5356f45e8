"""The labelled English pairs that the cross-encoder learns from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import ranks_within
from reader.automation.matching.same_story.cross_encoder import encode
from reader.automation.matching.same_story.model import Model
from reader.automation.matching.same_story.scoring import Scores
from reader.model.subscriptions import DAY
from tools.story_model.days import LabelledDays
from tools.story_model.examples import Library
from tools.story_model.material import Stretch

# It learns slowly, so it gets the pairs in doubt, and only a few of each article.
_LEAST_SCORE, _MOST_SCORE, _MOST_PARTNERS = -2.2, 4.0, 3


class Example(NamedTuple):
    inputs: Ints
    score: float
    label: float


def is_held_out(days: LabelledDays) -> bool:
    """Whether the cross-encoder learns nothing from these days, so that they can set the English thresholds."""
    return days.stream == "en"


def examples_of(stretches: Sequence[Stretch], models: Sequence[Model]) -> list[Example]:
    """Each stretch is scored by its own model, which must not have seen it."""
    held_out = [stretch.days for stretch in stretches if is_held_out(stretch.days)]
    examples: list[Example] = []
    for (days, _, stream), model in zip(stretches, models, strict=True):
        if days.language == "en":
            is_aside = np.any([each.spans(stream.articles.times) for each in held_out], axis=0)
            examples += _in_doubt(stream, model, ~is_aside)
    return examples


def _in_doubt(library: Library, model: Model, is_usable: Flags) -> Iterator[Example]:
    articles = library.articles
    least = np.full(len(is_usable), _LEAST_SCORE)
    later, earlier, scores = Scores(articles.corpus(), DAY, model).at_least(least, np.flatnonzero(is_usable))
    order = np.lexsort((earlier, later))
    order = order[scores[order] < _MOST_SCORE]
    order = order[ranks_within(later[order]) < _MOST_PARTNERS]
    inputs = map(encode, articles.pairs(earlier[order], later[order]))
    return map(Example, inputs, scores[order].tolist(), library.labels(earlier[order], later[order]).tolist())
