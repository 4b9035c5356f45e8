"""Same story, as the judge sees it."""

from collections.abc import Iterator, Sequence

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Keys, Pairs, Timeline, join
from reader.messages import Message
from reader.model.automation import Precision


class StoryMatcher:
    def __init__(self, timeline: Timeline, sketches: Sequence[bytes], feeds: Ints, precision: Precision) -> None:
        self._timeline = timeline
        self._marks = np.frombuffer(b"".join(sketches), np.uint32).reshape(-1, 2).astype(np.int64)

    def propose(self, probes: Ints, targets: Ints | None) -> Iterator[Pairs]:
        return join(self._timeline, self._keys(probes), None if targets is None else self._keys(targets))

    def confirm(self, copies: Ints, originals: Ints) -> Flags:
        mine = self._marks[copies]
        return np.asarray(((mine == self._marks[originals]) & (mine > 0)).any(axis=1))

    def reason(self, copy: int, original: int) -> Message:
        same_page = self._marks[copy, 0] == self._marks[original, 0] != 0
        return Message("The same page") if same_page else Message("The same headline")

    def _keys(self, rows: Ints) -> Ints:
        marks = self._marks[rows]
        return Keys(marks[marks > 0], rows[np.nonzero(marks)[0]]).packed()
