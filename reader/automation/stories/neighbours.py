"""Finds the few articles that each new one is worth comparing with.

An article's weightiest words are looked up in an index, each in only the articles nearest in time. So the work grows
with the number of new articles, however many share a word.
"""

from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, spread
from reader.automation.stories.arrays import best_of_each, distinct, sorted_with_order, sums_by_key
from reader.automation.stories.corpus import Corpus
from reader.automation.stories.vocabulary import Floats
from reader.model.stories import REACH

_KEY_WORDS = 10
_LEAST_WEIGHT = 0.06
_EARLIER, _LATER = 9, 3  # articles for each word
_LEAST_LIKENESS = 0.08
_NEIGHBOURS = 4
_ROW_BITS = 20
_ROW_MASK = (1 << _ROW_BITS) - 1


class Links(NamedTuple):
    """Pairs of rows, and how alike their key words make them."""

    rows: Ints
    neighbours: Ints
    likeness: Floats


def find_neighbours(corpus: Corpus, is_new: Flags, stories: Ints) -> Links:
    """Links each new article to the most alike articles, at most one of each story."""
    pairs, likeness = sums_by_key(*_shared_key_words(corpus, is_new))
    alike = np.flatnonzero(likeness > _LEAST_LIKENESS)
    rows, neighbours, likeness = pairs[alike] >> _ROW_BITS, pairs[alike] & _ROW_MASK, likeness[alike]
    kept = best_of_each(distinct(rows << _ROW_BITS | stories[neighbours], in_runs=True)[1], likeness, 1)
    kept = kept[best_of_each(rows[kept], likeness[kept], _NEIGHBOURS)]
    return Links(rows[kept], neighbours[kept], likeness[kept])


def _shared_key_words(corpus: Corpus, is_new: Flags) -> tuple[Ints, Floats]:
    """For each key word of a new article and each use of it nearby in time: the two rows, and the weights' product."""
    useful = np.flatnonzero((corpus.weights > _LEAST_WEIGHT) & (corpus.counts[corpus.words] > 1))
    keys = useful[is_new[corpus.rows[useful]]]
    keys = keys[best_of_each(corpus.rows[keys], corpus.weights[keys], _KEY_WORDS)]
    keys = keys[sorted_with_order(corpus.words[keys])[1]]  # searching in order is quicker
    indexed = useful[np.isin(corpus.words[useful], corpus.words[keys], kind="table")]
    index, order = sorted_with_order(corpus.words[indexed] << _ROW_BITS | corpus.rows[indexed])

    words, rows = corpus.words[keys] << _ROW_BITS, corpus.rows[keys]
    first_rows = np.searchsorted(corpus.times, corpus.times - REACH)
    end_rows = np.searchsorted(corpus.times, corpus.times + REACH, "right")
    own_places = np.searchsorted(index, words + rows)
    starts = np.maximum(np.searchsorted(index, words + first_rows[rows]), own_places - _EARLIER)
    ends = np.minimum(np.searchsorted(index, words + end_rows[rows]), own_places + _LATER + 1)
    counts = ends - starts - 1
    others = spread(starts, counts)
    others += others >= np.repeat(own_places, counts)
    pairs = np.repeat(rows << _ROW_BITS, counts) | index[others] & _ROW_MASK
    return pairs, np.repeat(corpus.weights[keys], counts) * corpus.weights[indexed[order]][others]
