"""Same story, as the judge sees it."""

from collections.abc import Iterator, Sequence

import numpy as np

from reader.automation.matching.pairs import CHUNK, Flags, Ints, Keys, Pairs, Timeline, join
from reader.automation.matching.same_story.copies import has_own_headline, same_headline, same_text
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.overlap import Overlap
from reader.automation.matching.same_story.retellings import THRESHOLDS, Retellings, scores
from reader.automation.matching.same_story.sketch import Field
from reader.messages import Message
from reader.model.automation import Precision
from reader.model.subscriptions import DAY

# How much further back than the period a Timeline must reach, for its verdicts not to depend on where it starts.
LOOKBACK = 4 * DAY


class StoryMatcher:
    def __init__(self, timeline: Timeline, sketches: Sequence[bytes], feeds: Ints, precision: Precision) -> None:
        self._timeline = timeline
        self._corpus = Corpus(sketches, timeline.times, feeds)
        self._retellings = Retellings(self._corpus, timeline, precision)

    def propose(self, probes: Ints, targets: Ints | None) -> Iterator[Pairs]:
        others = probes if targets is None else targets
        keys = self._keys(probes, others)
        yield from join(self._timeline, keys, None if targets is None else self._keys(targets, probes))
        yield from self._retold(probes, others)
        if targets is not None and len(probes) and len(newer := targets[targets > probes[0]]):
            yield from (
                (earlier, later) for later, earlier in self._retold(self._retellings.may_retell(newer, probes), probes)
            )

    def confirm(self, copies: Ints, originals: Ints) -> Flags:
        earlier, later = np.minimum(copies, originals), np.maximum(copies, originals)
        matches = self._corpus.share(Field.PAGE, earlier, later) | same_headline(self._corpus, earlier, later)
        matches[~matches] = self._retellings.hold(later[~matches], earlier[~matches])
        return matches

    def near_certain(self, rows: Ints) -> Pairs:
        """(row, earlier row) matches that are sure enough for the row to join the group of a hidden one."""
        later, earlier = self._retellings.of(rows)
        is_sure = scores(self._corpus, later, earlier) >= THRESHOLDS[Precision.STRICT][0]
        return later[is_sure], earlier[is_sure]

    def reason(self, copy: int, original: int) -> Message:
        mine, theirs = (self._corpus.fields[:, row].tolist() for row in (copy, original))
        if mine[Field.PAGE] == theirs[Field.PAGE] != 0:
            return Message("The same page")
        if mine[Field.CORE] == theirs[Field.CORE] != 0:
            return Message("The same headline")
        rows = np.sort([[copy], [original]], axis=0)
        # The first test only spares most pairs an Overlap.
        if self._corpus.share_a_phrase(*rows)[0] and same_text(Overlap(self._corpus, *rows))[0]:
            return Message("The same text under another headline")
        return Message("The same news in other words")

    def _retold(self, rows: Ints, among: Ints) -> Iterator[Pairs]:
        later, earlier = self._retellings.of(rows)
        found = np.flatnonzero(self._corpus.flags(among)[earlier])
        for start in range(0, len(found), CHUNK):
            yield later[found[start : start + CHUNK]], earlier[found[start : start + CHUNK]]

    def _keys(self, rows: Ints, others: Ints) -> Ints:
        """Keys that all but prove a match, so that no crowd of them is cut short."""
        pages, headlines = self._corpus.fields[Field.PAGE], self._corpus.fields[Field.HEADLINE]
        paged, headed = (rows[_is_among(values[rows], values[others])] for values in (pages, headlines))
        headed = headed[has_own_headline(self._corpus, headed)]
        return Keys(np.concatenate([pages[paged], headlines[headed]]), np.concatenate([paged, headed])).packed()


def _is_among(hashes: Ints, others: Ints) -> Flags:
    """By their low bits, which lets a few through that the join then drops."""
    return np.logical_and(np.isin(hashes & 0xFFFFF, others & 0xFFFFF, kind="table"), hashes)
