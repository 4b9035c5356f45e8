"""The Same story method as the judge uses it: which articles match, and why."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from reader.automation.matching.pairs import CHUNK, Flags, Ints, Keys, Matcher, Pairs, PairValues, Timeline, join
from reader.automation.matching.same_story.candidates import NEWS_LIFE, is_among, is_repeated
from reader.automation.matching.same_story.close_calls import CloseCalls
from reader.automation.matching.same_story.copies import has_own_headline, same_headline, same_page
from reader.automation.matching.same_story.corpus import REPEAT_WINDOW, Corpus
from reader.automation.matching.same_story.matches import Matches
from reader.automation.matching.same_story.model import Model, fitted_model
from reader.automation.matching.same_story.scoring import Scores
from reader.automation.matching.same_story.sketch import Field
from reader.automation.matching.same_story.thresholds import THRESHOLDS, Thresholds
from reader.automation.matching.same_story.word_index import WEIGHT_WINDOW
from reader.codes import same_story as codes
from reader.messages import Message
from reader.model.automation import Precision
from reader.model.packed_values import PackedValues

# How much further back than the period a Timeline must reach, for its verdicts not to depend on where it starts:
# to the candidates of the oldest article within the period, and on to the articles by which those are weighed.
LOOKBACK = NEWS_LIFE + max(WEIGHT_WINDOW, REPEAT_WINDOW)


class StoryMatcher(Matcher):
    """The Matcher of Same story. A match depends only on the articles up to the pair's later, and on the opinions."""

    def __init__(
        self, timeline: Timeline, corpus: Corpus, model: Model, thresholds: Thresholds, opinions: PairValues
    ) -> None:
        self._timeline, self._corpus = timeline, corpus
        scores = Scores(self._corpus, timeline.period, model, thresholds.breadth)
        close_calls = CloseCalls(self._corpus, opinions, thresholds.of_rows(self._corpus))
        self._matches = Matches(self._corpus, timeline, scores, close_calls)

    @classmethod
    def fitted(
        cls, timeline: Timeline, sketches: PackedValues, feeds: Ints, precision: Precision, opinions: PairValues
    ) -> Self:
        """With the shipped model and thresholds."""
        return cls(timeline, Corpus(sketches, timeline.times, feeds), fitted_model(), THRESHOLDS[precision], opinions)

    def propose(self, probes: Ints, targets: Ints | None) -> Iterator[Pairs]:
        others = probes if targets is None else targets
        is_other = self._corpus.selection(others)
        later, earlier = self._matches.before(probes)
        yield from _in_chunks(later, earlier, is_other[earlier])
        if targets is not None:
            later, earlier = self._matches.after(probes, targets)
            yield from _in_chunks(earlier, later, is_other[later])
        keys = self._keys(probes, others)
        yield from join(self._timeline, keys, None if targets is None else self._keys(targets, probes))

    def could_match(self, copies: Ints, originals: Ints) -> Flags:
        could = self._share_a_key(copies, originals)
        could[~could] = self._matches.could_match(copies[~could], originals[~could])
        return could

    def confirm(self, copies: Ints, originals: Ints) -> Flags:
        matches = self._share_a_key(copies, originals)
        matches[~matches] = self._matches.confirm(copies[~matches], originals[~matches])
        return matches

    def reason(self, copy: int, original: int) -> Message:
        fields = self._corpus.fields
        if fields[Field.PAGE, copy] == fields[Field.PAGE, original] != 0:
            return codes.SAME_PAGE()
        if fields[Field.CORE, copy] == fields[Field.CORE, original] != 0:
            return codes.SAME_HEADLINE()
        if self._matches.have_same_text(copy, original):
            return codes.SAME_TEXT()
        return codes.REPEATS_A_COPY() if self._matches.is_indirect(copy, original) else codes.SAME_NEWS()

    def _share_a_key(self, copies: Ints, originals: Ints) -> Flags:
        earlier, later = np.minimum(copies, originals), np.maximum(copies, originals)
        return same_page(self._corpus, earlier, later) | same_headline(self._corpus, earlier, later)

    def _keys(self, rows: Ints, others: Ints) -> Ints:
        """Keys that all but prove a match, and so are joined in full, however many articles share one."""
        pages, headlines = self._corpus.fields[Field.PAGE], self._corpus.fields[Field.HEADLINE]
        paged, headed = (
            rows[is_repeated(values[rows]) if rows is others else is_among(values[rows], values[others])]
            for values in (pages, headlines)
        )
        headed = headed[has_own_headline(self._corpus, headed)]
        return Keys(np.concatenate([pages[paged], headlines[headed]]), np.concatenate([paged, headed])).packed()


def _in_chunks(these: Ints, those: Ints, chosen: Flags) -> Iterator[Pairs]:
    these, those = these[chosen], those[chosen]
    for start in range(0, len(these), CHUNK):
        yield these[start : start + CHUNK], those[start : start + CHUNK]
