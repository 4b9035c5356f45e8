"""An index of the words in a stretch of articles: how rare each was at the time, and who else had used it.

Everything about an article comes from the articles before it, so nothing that arrives later changes its verdict.
"""

import numpy as np

from reader.automation.matching.pairs import Ints, Pairs, spread
from reader.automation.matching.same_story.arrays import Floats, sums
from reader.automation.matching.same_story.background import background, rarity
from reader.automation.matching.same_story.corpus import Corpus
from reader.model.subscriptions import DAY

# A word is weighed by its share of the articles in this time before its own.
WEIGHT_WINDOW = 2 * DAY
# News in general counts as this many articles, so it decides in a small library.
_PRIOR_ARTICLES = 3000
_TOKEN_BITS = 32
_TOKEN_MASK = (1 << _TOKEN_BITS) - 1

# Finding candidates: the words that are looked up, and how many of a crowd of earlier users are taken.
_LEAST_TITLE_WEIGHT = 0.12
_LEAST_TEXT_WEIGHT = 0.3
_FIRST_USERS, _LAST_USERS = 3, 13
_TITLE_EMPHASIS = 2.0
_PARTS = 1024  # similarities are counted in whole parts, which add up the same in any order
_PART_BITS = 16
_ROW_BITS = 24


class WordIndex:
    """Serves the rows from `first` to `last`. Its tokens are numbered in the order of their rows."""

    def __init__(self, corpus: Corpus, first: int, last: int) -> None:
        self._corpus, self._first, self._last = corpus, first, last
        self._start = int(corpus.first_within(WEIGHT_WINDOW, np.array([first]))[0])
        rows = np.arange(self._start, last + 1)
        lengths, stems = corpus.lengths[rows], corpus.stems(rows)
        self._first_tokens = np.cumsum(lengths) - lengths
        self._rows = np.repeat(rows, lengths)
        self._is_in_title = spread(np.zeros_like(lengths), lengths) < np.repeat(corpus.title_lengths[rows], lengths)

        # Sorted by stem and then by token, the earlier uses of a word stand right before each use.
        self._uses = np.sort(stems << _TOKEN_BITS | np.arange(len(stems)))
        tokens = self._uses & _TOKEN_MASK
        self._places = np.empty_like(tokens)
        self._places[tokens] = np.arange(len(tokens))

        window_starts = np.maximum(corpus.first_within(WEIGHT_WINDOW, rows), self._start)
        oldest = np.repeat(self._first_tokens[window_starts - self._start], lengths)
        self._window_places = np.searchsorted(self._uses, self._uses - tokens + oldest[tokens])[self._places]
        uses, articles = self._places - self._window_places + 1, np.repeat(rows - window_starts + 1, lengths)
        self._weights = rarity(
            (uses + _PRIOR_ARTICLES * background().shares.take(stems)) / (articles + _PRIOR_ARTICLES)
        )

        # Each article as a vector of length 1, in which its title counts for more.
        emphasised = self._weights * np.where(self._is_in_title, _TITLE_EMPHASIS, 1)
        norms = np.sqrt(sums(self._rows - self._start, emphasised**2, len(rows)) + 1)
        self._components = emphasised / np.repeat(norms, lengths)

    def serves(self, first: int, last: int) -> bool:
        return self._first <= first and last <= self._last

    def weights(self, rows: Ints) -> Floats:
        """The weight of each token of these rows, as of its own article's time."""
        return self._weights.take(self._tokens(rows))

    def earlier_uses(self, rows: Ints) -> Ints:
        """For each token of these rows, how many recent articles before its own have the word."""
        tokens = self._tokens(rows)
        return self._places.take(tokens) - self._window_places.take(tokens)

    def similar_before(self, rows: Ints, seconds: int, at_least: float) -> tuple[Ints, Ints, Floats]:
        """Each row with the earlier ones that share a telling word, and roughly the cosine between them."""
        tokens = self._tokens(rows)
        least = np.where(self._is_in_title[tokens], _LEAST_TITLE_WEIGHT, _LEAST_TEXT_WEIGHT)
        tokens = tokens[(self._weights[tokens] >= least) & (self._places[tokens] > self._window_places[tokens])]
        mine, theirs = self._with_earlier_uses(tokens, seconds)

        # One number holds both rows and the product, so that one sort brings each pair's products together.
        products = (self._components.take(mine) * self._components.take(theirs) * _PARTS).astype(np.int64)
        packed = np.sort(
            ((self._rows.take(mine) - self._start) << _ROW_BITS | self._rows.take(theirs)) << _PART_BITS | products
        )
        pairs = packed >> _PART_BITS
        starts = np.flatnonzero(np.diff(pairs, prepend=-1))
        totals = np.add.reduceat(packed & ((1 << _PART_BITS) - 1), starts) if len(starts) else starts
        kept = totals >= at_least * _PARTS
        pairs, totals = pairs[starts[kept]], totals[kept]
        return (pairs >> _ROW_BITS) + self._start, pairs & ((1 << _ROW_BITS) - 1), totals / _PARTS

    def _with_earlier_uses(self, tokens: Ints, seconds: int) -> Pairs:
        """Each token beside earlier uses of its word. Of a crowd only the first and last few, to keep time linear."""
        ends = self._places[tokens]
        oldest = self._first_tokens[self._corpus.first_within(seconds, self._rows[tokens]) - self._start]
        starts = np.searchsorted(self._uses, self._uses[ends] - tokens + oldest)
        last_counts = np.minimum(ends - starts, _LAST_USERS)
        first_counts = np.minimum(ends - starts - last_counts, _FIRST_USERS)
        counts = np.concatenate([first_counts, last_counts])
        places = spread(np.concatenate([starts, ends - last_counts]), counts)
        return np.repeat(np.tile(tokens, 2), counts), self._uses.take(places) & _TOKEN_MASK

    def _tokens(self, rows: Ints) -> Ints:
        return spread(self._first_tokens[rows - self._start], self._corpus.lengths[rows])
