"""Same URL and Same title: two articles match when one text of theirs is identical."""

from collections.abc import Iterator, Sequence

from reader.automation.matching.pairs import Flags, Ints, Keys, Matcher, Pairs, Timeline, join, numbered
from reader.messages import Message


class ExactMatcher(Matcher):
    """The Matcher of Same URL and Same title. An empty text matches nothing."""

    def __init__(self, timeline: Timeline, texts: Sequence[str], reason: Message) -> None:
        self._timeline = timeline
        self._numbers = numbered(texts, first="")
        self._reason = reason

    def propose(self, probes: Ints, targets: Ints | None) -> Iterator[Pairs]:
        return join(self._timeline, self._keys(probes), None if targets is None else self._keys(targets))

    def confirm(self, copies: Ints, originals: Ints) -> Flags:
        same: Flags = self._numbers[copies] == self._numbers[originals]
        return same & (self._numbers[copies] > 0)

    def reason(self, copy: int, original: int) -> Message:
        return self._reason

    def _keys(self, rows: Ints) -> Ints:
        rows = rows[self._numbers[rows] > 0]
        return Keys(self._numbers[rows], rows).packed()
