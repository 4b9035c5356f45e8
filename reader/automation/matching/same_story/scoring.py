"""Scores each article against the recent ones that may tell the same news."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import Floats, batches, on_two_threads
from reader.automation.matching.same_story.candidates import MOST_CANDIDATES, NARROW, NEWS_LIFE, Breadth, most_similar
from reader.automation.matching.same_story.conflicts import Conflicts, conflicts
from reader.automation.matching.same_story.copies import same_headline, same_text
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.features import features
from reader.automation.matching.same_story.model import Model
from reader.automation.matching.same_story.neighbours import ALMOST_CERTAIN, CERTAIN, Neighbours
from reader.automation.matching.same_story.overlap import MOST_PAIRS, Overlap
from reader.automation.matching.same_story.word_index import WordIndex
from reader.memory import return_free_pages

# One word index serves at most this many rows, which bounds the memory.
_BLOCK_ROWS = 10_000
_MANY_ROWS = 2000  # as when a filter is saved, rather than in a refresh


class Scored(NamedTuple):
    """Some pairs of rows."""

    later: Ints
    earlier: Ints
    scores: Floats  # log-odds, or NaN where the earlier row is no candidate of the later
    penalties: Floats  # what a small library has taken off them
    is_barred: Flags  # by a conflict, which the cross-encoder may lift if the pair has kept its score

    def only(self, chosen: Flags) -> "Scored":
        return Scored._make(column[chosen] for column in self)


class Scores:
    """The log-odds of each row and its candidates.

    Rows are worked out when first asked about, and remembered. Arrays of rows are ascending.
    """

    def __init__(self, corpus: Corpus, period: int, model: Model, breadth: Breadth = NARROW) -> None:
        self._corpus, self._reach, self._model = corpus, min(period, NEWS_LIFE), model
        self._neighbours, self._breadth = Neighbours(corpus), breadth
        self._is_compared, self._is_scored = np.zeros((2, len(corpus)), np.bool_)
        self._scores = np.full((len(corpus), MOST_CANDIDATES), -CERTAIN, np.float32)
        self._index: WordIndex | None = None
        # The index of a refresh's arrivals outlasts those of old articles that they copy.
        self._of_arrivals: WordIndex | None = None
        self._first_near_arrivals = 0

    def at_least(self, thresholds: Floats, rows: Ints) -> Scored:
        """The pairs of these rows that reach their row's threshold, of one for each corpus row."""
        self._score(rows)
        lines, columns = np.nonzero(self._scores[rows] >= thresholds[rows, None])
        return self._of_cells(rows[lines], columns)

    def of_pairs(self, later: Ints, earlier: Ints) -> Scored:
        self._score(np.unique(later))
        is_pair = self._neighbours.partners(later) == earlier[:, None]
        found, is_known = self._of_cells(later, is_pair.argmax(axis=1)), is_pair.any(axis=1)
        scores = np.where(is_known, found.scores, np.nan)
        return found._replace(earlier=earlier, scores=scores, is_barred=found.is_barred & is_known)

    def may_repeat(self, rows: Ints, others: Ints) -> Ints:
        """Those of these rows that could match one of the others before them, so that a late arrival costs little."""
        oldest = self._corpus.first_within(self._reach, rows)
        rows = rows[np.searchsorted(others, rows) > np.searchsorted(others, oldest)]
        is_other = self._corpus.selection(others)
        found = [rows[self._is_scored[rows]]]
        for block in self._blocks(rows[~self._is_scored[rows]]):
            found.append(self._score_those_near(block, is_other))
        return np.sort(np.concatenate(found))

    def _of_cells(self, later: Ints, columns: Ints) -> Scored:
        neighbours, cells = self._neighbours, (later, columns)
        scores, penalties = self._scores[cells].astype(np.float64), neighbours.small_library_penalties(*cells)
        return Scored(later, neighbours.partners(*cells), scores, penalties, neighbours.is_barred(*cells))

    def _score_those_near(self, block: Ints, is_other: Flags) -> Ints:
        """Score the rows of a block that have one of the others as a candidate, and return them."""
        index = self._index_for(block)
        later, earlier = most_similar(self._corpus, index, block, self._reach, self._breadth)
        rows = np.unique(later[is_other[earlier]])
        self._score_block(rows, index)
        return rows

    def _score(self, rows: Ints) -> None:
        rows = rows[~self._is_scored[rows]]
        blocks = list(self._blocks(rows))
        if len(blocks) == 1 and not self._is_scored.any():
            self._index_arrivals(rows)
        for block in blocks:
            self._score_block(block, self._index_for(block))
        if len(rows) > _BLOCK_ROWS:
            self._index = None  # what follows needs its memory more
            return_free_pages()

    def _blocks(self, rows: Ints) -> Iterator[Ints]:
        """The rows in runs that are close in time, so that one word index serves each."""
        while len(rows):
            gaps = np.flatnonzero(np.diff(self._corpus.times[rows]) > 3 * NEWS_LIFE) + 1
            older = np.searchsorted(rows, self._first_near_arrivals) or len(rows)
            length = min([*gaps[:1], older, np.searchsorted(rows, rows[0] + _BLOCK_ROWS)])
            yield rows[:length]
            rows = rows[length:]

    def _index_for(self, block: Ints) -> WordIndex:
        first, last = self._oldest_needed(block[0]), block[-1]
        if self._of_arrivals and self._of_arrivals.serves(first, last):
            return self._of_arrivals
        if not (self._index and self._index.serves(first, last)):
            self._index = None  # two at once would double the memory
            self._index = WordIndex(self._corpus, first, last)
        return self._index

    def _index_arrivals(self, arrivals: Ints) -> None:
        """The index also serves what is asked next: the rows that these repeat, and those that may repeat them."""
        times, last = self._corpus.times, int(arrivals[-1])
        if len(arrivals) < _MANY_ROWS:
            last = int(np.searchsorted(times, times[last] + self._reach, "right")) - 1
        self._first_near_arrivals = self._oldest_candidate(arrivals[0])
        self._of_arrivals = WordIndex(self._corpus, self._oldest_needed(self._first_near_arrivals), last)

    def _oldest_candidate(self, row: int) -> int:
        return int(self._corpus.first_within(self._reach, np.array([row]))[0])

    def _oldest_needed(self, row: int) -> int:
        """The oldest row whose words are read to score this one: its candidates must be compared with their own."""
        oldest = self._oldest_candidate(row)
        return oldest if self._is_compared[oldest:row].all() else self._oldest_candidate(oldest)

    def _score_block(self, rows: Ints, index: WordIndex) -> None:
        self._compare(rows, index)
        partners = np.unique(self._neighbours.partners(self._neighbours.promising(rows)[0]))
        self._compare(partners[partners >= 0], index)
        _on_two_threads_if_many(self._score_in_context, rows)
        self._is_scored[rows] = True

    def _score_in_context(self, rows: Ints) -> None:
        neighbours = self._neighbours
        later, columns = neighbours.promising(rows)
        for part in batches(len(later), MOST_PAIRS):
            cells = later[part], columns[part]
            scores = np.minimum(self._model.in_context.scores(neighbours.features(*cells)), ALMOST_CERTAIN)
            scores -= neighbours.small_library_penalties(*cells)
            scores[neighbours.follow_a_conflict(*cells)] = -CERTAIN
            scores[neighbours.is_copy(*cells)] = CERTAIN
            self._scores[cells] = scores

    def _compare(self, rows: Ints, index: WordIndex) -> None:
        """Score these rows with their candidates, each pair alone."""
        rows = rows[~self._is_compared[rows]]
        self._is_compared[rows] = True
        _on_two_threads_if_many(partial(self._compare_part, index), rows)

    def _compare_part(self, index: WordIndex, rows: Ints) -> None:
        for pairs in candidate_pairs(self._corpus, index, rows, self._reach, self._breadth):
            found, is_copy, barred = examine(pairs)
            self._neighbours.add(pairs, self._model.alone.scores(pairs, found), is_copy, barred)


def _on_two_threads_if_many(work: Callable[[Ints], None], rows: Ints) -> None:
    """The work must write only to the lines of the rows that it is given."""
    if len(rows) < _MANY_ROWS:
        work(rows)
    else:
        on_two_threads(work, rows[::2], rows[1::2])


def candidate_pairs(
    corpus: Corpus, index: WordIndex, rows: Ints, seconds: int, breadth: Breadth = NARROW
) -> Iterator[Overlap]:
    """These rows beside their candidates, in batches that keep each row's pairs together."""
    if len(rows):
        later, earlier = most_similar(corpus, index, rows, seconds, breadth)
        cuts = np.searchsorted(later, later[MOST_PAIRS::MOST_PAIRS])
        for these, those in zip(np.split(earlier, cuts), np.split(later, cuts), strict=True):
            if len(these):
                yield Overlap(corpus, these, those, index)


def examine(pairs: Overlap) -> tuple[dict[str, Floats], Flags, Conflicts]:
    """The features of pairs, which are copies whatever they score, and which must stay apart whatever they score."""
    is_barred, is_doubtful = conflicts(pairs)
    is_copy = same_text(pairs) & ~is_barred | same_headline(pairs.corpus, pairs.earlier.rows, pairs.later.rows)
    barred = Conflicts(is_barred & ~is_copy, is_doubtful & ~is_copy)
    return features(pairs) | {"conflict": is_barred.astype(np.float64)}, is_copy, barred
