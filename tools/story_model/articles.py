"""Rows of a stream as the matcher gets them from a library."""

import html
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from reader.automation.matching.pairs import Ints
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.sketch import sketches
from reader.content.sanitize import sanitize
from reader.model.features import Content, ContentPair
from reader.model.packed_values import PackedValues
from tests.benchmarks.streams import Row


class Articles(NamedTuple):
    """Articles with their sketches. Each field has an item for each article, oldest first."""

    contents: list[Content]
    sketches: list[bytes]
    times: Ints
    feeds: Ints

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        contents = [
            Content(html.unescape(row.title), row.url, row.url, sanitize(row.summary, row.url).text) for row in rows
        ]
        feeds = np.unique([row.source for row in rows], return_inverse=True)[1]
        return cls(contents, sketches(contents), np.array([row.time for row in rows]), feeds)

    def only(self, rows: Ints) -> Self:
        contents, sketched = ([column[row] for row in rows] for column in (self.contents, self.sketches))
        return type(self)(contents, sketched, self.times[rows], self.feeds[rows])

    def without_texts(self) -> Self:
        contents = [content._replace(text="") for content in self.contents]
        return self._replace(contents=contents, sketches=sketches(contents))

    def pairs(self, earlier: Ints, later: Ints) -> list[ContentPair]:
        seconds = (self.times[later] - self.times[earlier]).tolist()
        return [
            ContentPair(self.contents[a], self.contents[b], s) for a, b, s in zip(earlier, later, seconds, strict=True)
        ]

    def corpus(self) -> Corpus:
        return Corpus(PackedValues.of(self.sketches), self.times, self.feeds)
