"""An index of the words in a stretch of articles: how rare each was at the time, and who else had used it.

Everything about an article comes from the articles before it, so nothing that arrives later changes its verdict.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Ints, Pairs, spread
from reader.automation.matching.same_story.arrays import Floats, batches, on_two_threads
from reader.automation.matching.same_story.background import background, rarity
from reader.automation.matching.same_story.corpus import Corpus
from reader.model.subscriptions import DAY

# A word is weighed by its share of the articles in this time before its own.
WEIGHT_WINDOW = 2 * DAY
# News in general counts as this many articles, so it decides in a small library.
_PRIOR_ARTICLES = 3000
_TOKENS_AT_ONCE = 100_000
_SEARCHES_AT_ONCE = 16_000  # their answers ascend, so each batch is searched for in a short stretch
_TOKEN_BITS = 32
_TOKEN_MASK = (1 << _TOKEN_BITS) - 1

# Finding candidates: the words that are looked up, and how many of their earlier uses are taken.
_LEAST_TITLE_WEIGHT = 0.12
_FIRST_USERS, _LAST_USERS = 3, 13
_TITLE_EMPHASIS = 2.0
_PARTS = 1024  # similarities are counted in whole parts, which add up the same in any order
_PART_BITS = 16
_ROW_BITS = 24


class WordIndex:
    """Serves the rows from `first` to `last`. Their tokens are numbered from 0, in the order of their rows.

    The tokens of the window before them are only counted, and have negative numbers.
    It holds several numbers for each of a million tokens, so they are 32 bits wide.
    """

    def __init__(self, corpus: Corpus, first: int, last: int) -> None:
        self._corpus, self._first, self._last = corpus, first, last
        self._start = int(corpus.first_within(WEIGHT_WINDOW, np.array([first]))[0])
        rows = np.arange(self._start, last + 1)
        lengths = corpus.lengths[rows]
        counted_only = int(lengths[: first - self._start].sum())
        self._first_tokens = np.cumsum(lengths) - lengths - counted_only
        rows, lengths = rows[first - self._start :], lengths[first - self._start :]
        first_tokens = self._first_tokens[first - self._start :]
        self._rows = np.repeat(rows.astype(np.int32), lengths)
        title_ends = (first_tokens + corpus.title_lengths[rows]).astype(np.int32)
        self._is_in_title = np.arange(len(self._rows), dtype=np.int32) < np.repeat(title_ends, lengths)
        window_starts = corpus.first_within(WEIGHT_WINDOW, rows)
        stems = corpus.stems(self._start, last)
        self._sort_uses(stems, np.repeat(self._first_tokens[window_starts - self._start].astype(np.int32), lengths))
        articles = np.repeat((rows - window_starts + 1).astype(np.float32), lengths)
        self._weights = self._weigh(stems[counted_only:], articles)
        self._components = self._as_unit_vectors(first_tokens, lengths)

    def _sort_uses(self, stems: NDArray[np.int32], window_tokens: NDArray[np.int32]) -> None:
        """Sort the tokens by stem, so that the earlier uses of a word stand right before each use.

        A token's place in that order is noted, and the place of the first use within its window.
        """
        self._uses = stems.astype(np.int64)
        self._uses <<= _TOKEN_BITS
        self._uses += np.arange(len(window_tokens) - len(stems), len(window_tokens), dtype=np.int32)
        self._places, self._window_places = np.empty((2, len(window_tokens)), np.int32)
        if len(stems):
            self._uses.partition(len(stems) // 2)
        _in_halves(lambda start, end: self._uses[start:end].sort(), len(stems))
        _in_halves(partial(self._note_places, window_tokens), len(stems))

    def _note_places(self, window_tokens: NDArray[np.int32], start: int, end: int) -> None:
        lowest = 0
        for part in batches(end, _SEARCHES_AT_ONCE, start):
            places = np.flatnonzero(self._uses[part].astype(np.int32) >= 0) + part.start
            uses = self._uses.take(places)
            tokens = uses & _TOKEN_MASK
            found = lowest + self._uses[lowest : part.stop].searchsorted(uses - tokens + window_tokens.take(tokens))
            self._places[tokens], self._window_places[tokens] = places, found
            lowest = found[-1] if len(found) else lowest

    def _weigh(self, stems: NDArray[np.int32], articles: NDArray[np.float32]) -> NDArray[np.float32]:
        """The rarity of each token among this many articles of its window, and in news in general."""
        weights, shares = np.empty(len(stems), np.float32), background().shares

        def weigh(start: int, end: int) -> None:
            for part in batches(end, _TOKENS_AT_ONCE, start):
                uses = (self._places[part] - self._window_places[part] + 1).astype(np.float32)
                uses += _PRIOR_ARTICLES * shares.take(stems[part])
                weights[part] = rarity(uses / (articles[part] + _PRIOR_ARTICLES))

        _in_halves(weigh, len(stems))
        return weights

    def _as_unit_vectors(self, first_tokens: Ints, lengths: Ints) -> NDArray[np.float32]:
        """Each article as a vector of length 1, in which its title counts for more."""
        emphasised = np.where(self._is_in_title, self._weights * _TITLE_EMPHASIS, self._weights)
        squares = np.zeros(len(lengths), np.float32)
        squares[lengths > 0] = np.add.reduceat(emphasised**2, first_tokens[lengths > 0])
        emphasised /= np.repeat(np.sqrt(squares + 1), lengths)
        return emphasised

    def serves(self, first: int, last: int) -> bool:
        return self._first <= first and last <= self._last

    def weights(self, rows: Ints) -> Floats:
        """The weight of each token of these rows, as of its own article's time."""
        return self._weights.take(self._tokens(rows)).astype(np.float64)

    def earlier_uses(self, rows: Ints) -> Ints:
        """For each token of these rows, how many recent articles before its own have the word."""
        tokens = self._tokens(rows)
        return (self._places.take(tokens) - self._window_places.take(tokens)).astype(np.int64)

    def similar_before(
        self, rows: Ints, seconds: int, at_least: float, least_text_weight: float
    ) -> tuple[Ints, Ints, Floats]:
        """Each row with the earlier ones that share a telling word, and roughly the cosine between them.

        It looks back by `seconds`, and no further than the weight window. The index must serve all those rows.
        """
        tokens = self._tokens(rows)
        least = np.where(self._is_in_title[tokens], _LEAST_TITLE_WEIGHT, least_text_weight)
        tokens = tokens[(self._weights[tokens] >= least) & (self._places[tokens] > self._window_places[tokens])]
        mine, theirs = self._with_earlier_uses(tokens, seconds)

        # One number holds both rows and the product, so that one sort brings each pair's products together.
        products = (self._components.take(mine) * self._components.take(theirs) * _PARTS).astype(np.int64)
        later = (self._rows.take(mine) - self._start).astype(np.int64)
        packed = np.sort((later << _ROW_BITS | self._rows.take(theirs)) << _PART_BITS | products)
        pairs = packed >> _PART_BITS
        starts = np.flatnonzero(np.diff(pairs, prepend=-1))
        totals = np.add.reduceat(packed & ((1 << _PART_BITS) - 1), starts) if len(starts) else starts
        kept = totals >= at_least * _PARTS
        pairs, totals = pairs[starts[kept]], totals[kept]
        return (pairs >> _ROW_BITS) + self._start, pairs & ((1 << _ROW_BITS) - 1), totals / _PARTS

    def _with_earlier_uses(self, tokens: Ints, seconds: int) -> Pairs:
        """Each token beside earlier uses of its word. Of very many only the first and last few, to keep time linear."""
        starts, ends = self._window_places[tokens].astype(np.int64), self._places[tokens].astype(np.int64)
        if seconds < WEIGHT_WINDOW:
            first_rows = self._corpus.first_within(seconds, self._rows[tokens].astype(np.int64))
            starts = np.searchsorted(
                self._uses, self._uses[ends] - tokens + self._first_tokens[first_rows - self._start]
            )
        last_counts = np.minimum(ends - starts, _LAST_USERS)
        first_counts = np.minimum(ends - starts - last_counts, _FIRST_USERS)
        counts = np.concatenate([first_counts, last_counts])
        places = spread(np.concatenate([starts, ends - last_counts]), counts)
        return np.repeat(np.tile(tokens, 2), counts), self._uses.take(places) & _TOKEN_MASK

    def _tokens(self, rows: Ints) -> Ints:
        return spread(self._first_tokens[rows - self._start], self._corpus.lengths[rows])


def _in_halves(work: Callable[[int, int], object], tokens: int) -> None:
    """Do the work from a start to an end, for all of so many tokens."""
    if tokens < _TOKENS_AT_ONCE:
        work(0, tokens)
    else:
        on_two_threads(lambda ends: work(*ends), (0, tokens // 2), (tokens // 2, tokens))
