"""The duplicate filter that the window proposes."""

from reader.model.automation import DuplicateFilter, Method, Precision
from reader.model.subscriptions import NEWSFEED, Source


def suggested_filter(source: Source = NEWSFEED) -> DuplicateFilter:
    """What a new duplicate filter starts as in the window."""
    return DuplicateFilter(source=source, method=Method.STORY, precision=Precision.STRICT)
