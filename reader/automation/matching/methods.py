"""The methods of duplicate filters: what each needs to know of articles, and its matcher."""

from typing import Any, NamedTuple

from reader.automation.matching.exact import ExactMatcher
from reader.automation.matching.pairs import Ints, Matcher, PairValues, Timeline
from reader.automation.matching.similar import SimilarMatcher
from reader.codes import automation as codes
from reader.model.automation import DuplicateFilter, Key, Method
from reader.model.features import Feature, PairFeature
from reader.text import has_words


class Needs(NamedTuple):
    """What must be read from the library for a method."""

    key: Key | Feature  # what it compares
    lookback: int = 0  # for a method that weighs the articles around a pair: how far before the period it looks
    of_pairs: PairFeature | None = None  # what it asks about some pairs


def needs_of(filter: DuplicateFilter) -> Needs:
    match filter.method:
        case Method.URL:
            return Needs(Key.URL)
        case Method.TITLE | Method.SIMILAR:
            return Needs(Key.TITLE)
        case Method.STORY:
            from reader.automation.matching.same_story.cross_encoder import OPINION
            from reader.automation.matching.same_story.matcher import LOOKBACK
            from reader.automation.matching.same_story.sketch import SKETCH_VERSION, sketches

            return Needs(Feature("sketch", SKETCH_VERSION, sketches), LOOKBACK, OPINION)


def matcher_for(filter: DuplicateFilter, timeline: Timeline, keys: Any, feeds: Ints, of_pairs: PairValues) -> Matcher:
    """The matcher of a filter's method. `keys` and `of_pairs` give, by the timeline's rows, what `needs_of` asks."""
    match filter.method:
        case Method.URL if filter.ignore_tracking:
            from reader.automation.matching.urls import without_tracking

            return ExactMatcher(timeline, [without_tracking(url) for url in keys], codes.SAME_URL())
        case Method.URL:
            return ExactMatcher(timeline, keys, codes.SAME_URL())
        case Method.TITLE:
            return ExactMatcher(timeline, [title if has_words(title) else "" for title in keys], codes.SAME_TITLE())
        case Method.SIMILAR:
            return SimilarMatcher(timeline, keys, filter.precision)
        case Method.STORY:
            from reader.automation.matching.same_story.matcher import StoryMatcher

            return StoryMatcher.fitted(timeline, keys, feeds, filter.precision, of_pairs)
