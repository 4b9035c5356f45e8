"""Finds the copies of an article anywhere within the period, through the hashes in its sketch."""

import numpy as np

from reader.automation.matching.pairs import Ints, Timeline
from reader.automation.matching.same_story.arrays import PairSet, batches
from reader.automation.matching.same_story.candidates import NEWS_LIFE, sharing_a_key
from reader.automation.matching.same_story.conflicts import in_conflict
from reader.automation.matching.same_story.copies import edited_headline, same_headline, same_page, same_text
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.overlap import MOST_PAIRS, Overlap


class CopySearch:
    """The pairs with one page, headline or text. Rows are searched when first asked about, and remembered."""

    def __init__(self, corpus: Corpus, timeline: Timeline) -> None:
        self._corpus, self._timeline = corpus, timeline
        self._is_searched = np.zeros(len(corpus), np.bool_)
        self.found = PairSet()
        self.by_text = PairSet()  # those of them that have the same text

    def search(self, rows: Ints) -> PairSet:
        """The copies found so far, among them all those of these rows, before and after them."""
        rows = rows[~self._is_searched[rows]]
        if len(rows):
            self._is_searched[rows] = True
            later, earlier = sharing_a_key(self._corpus, self._timeline, rows)
            for part in batches(len(later), MOST_PAIRS):
                self._compare(later[part], earlier[part])
        return self.found

    def _compare(self, later: Ints, earlier: Ints) -> None:
        corpus = self._corpus
        is_plain = same_page(corpus, earlier, later) | same_headline(corpus, earlier, later)
        self.found.add(later[is_plain], earlier[is_plain])

        later, earlier = later[~is_plain], earlier[~is_plain]
        pairs = Overlap(corpus, earlier, later)
        by_text = same_text(pairs)
        # Closer together, the model decides about headlines that differ.
        is_edited = edited_headline(pairs) & (corpus.times[later] - corpus.times[earlier] > NEWS_LIFE)
        chosen = np.flatnonzero(by_text | is_edited)
        if not len(chosen):
            return
        chosen = chosen[~in_conflict(Overlap(corpus, earlier[chosen], later[chosen]))]
        self.found.add(later[chosen], earlier[chosen])
        self.by_text.add(later[chosen[by_text[chosen]]], earlier[chosen[by_text[chosen]]])
