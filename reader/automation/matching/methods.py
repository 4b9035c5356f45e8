"""The matcher for a filter's method."""

from collections.abc import Sequence
from typing import Any

from reader.automation.matching.exact import ExactMatcher
from reader.automation.matching.pairs import Ints, Matcher, Timeline
from reader.automation.matching.similar import SimilarMatcher
from reader.messages import Message
from reader.model.automation import DuplicateFilter, Method
from reader.text import has_words


def matcher_for(filter: DuplicateFilter, timeline: Timeline, keys: Sequence[Any], feeds: Ints) -> Matcher:
    """`keys` holds what the method compares: URLs, titles or story sketches."""
    match filter.method:
        case Method.URL if filter.ignore_tracking:
            from reader.automation.matching.urls import without_tracking

            return ExactMatcher(timeline, [without_tracking(url) for url in keys], Message("Same URL"))
        case Method.URL:
            return ExactMatcher(timeline, keys, Message("Same URL"))
        case Method.TITLE:
            return ExactMatcher(timeline, [title if has_words(title) else "" for title in keys], Message("Same title"))
        case Method.SIMILAR:
            return SimilarMatcher(timeline, keys, filter.precision)
        case Method.STORY:
            from reader.automation.matching.same_story.matcher import StoryMatcher

            return StoryMatcher(timeline, keys, feeds, filter.precision)
