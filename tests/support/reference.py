"""The duplicate filters written the slow and obvious way, to check the engine against."""

import unicodedata
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from reader.model.automation import Method, Precision


class Plain(NamedTuple):
    """Sorts into judging order."""

    time: int
    feed: int
    id: int
    title: str
    url: str


def words(title):
    def kind(numbered):
        position, character = numbered
        if unicodedata.category(character)[0] not in "LNM":
            return None
        return position if unicodedata.name(character).startswith(("CJK", "HIRAGANA", "THAI")) else "run"

    runs = groupby(enumerate(unicodedata.normalize("NFKC", title).casefold()), kind)
    return ["".join(character for _, character in run) for key, run in runs if key is not None]


def near_identical(first, second, precision):
    a, b = words(first), words(second)
    short, long = sorted([len(a), len(b)])
    shared = (Counter(a) & Counter(b)).total()
    percent = {Precision.LOOSE: 70, Precision.MODERATE: 80, Precision.STRICT: 90}[precision]
    return (
        short > 0
        and shared * 100 >= percent * short
        and (long - short) * 100 <= 30 * long
        and (short > (7 if precision is Precision.STRICT else 5) or short == long)
    )


def matches(filter, a, b):
    if abs(a.time - b.time) > filter.period:
        return False
    if filter.method is Method.URL:
        return a.url == b.url != ""
    if filter.method is Method.TITLE:
        return a.title == b.title and bool(words(a.title))
    return near_identical(a.title, b.title, filter.precision)


def judged(filters, covers, shown, arriving, immune=(), outside_newsfeed=(), anchors=None):
    """For each arrival that is hidden, (its filter, the article that it matched), by id.

    `anchors` has, by the id of a shown article, the hidden one that stands in for it wherever a filter covers that.
    """
    visible, hidden, anchors = list(shown), {}, anchors or {}

    def compared(filter, other):
        return anchors[other.id] if other.id in anchors and covers(filter, anchors[other.id]) else other

    for article in sorted(arriving):
        found = [
            (other, filter.id)
            for filter in filters
            for original in visible
            if article.feed in outside_newsfeed or original.feed not in outside_newsfeed
            for other in [compared(filter, original)]
            if covers(filter, article) and covers(filter, other) and matches(filter, article, other)
        ]
        if found and article.id not in immune:
            original, filter_id = min(found)
            hidden[article.id] = filter_id, original.id
        else:
            visible.append(article)
    return hidden
