"""Chooses the few pairs that are worth a close look, so that time grows only with the number of articles."""

from typing import NamedTuple

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Keys, Pairs, Timeline, spread
from reader.automation.matching.same_story.arrays import distinct_pairs, ranks_within
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.sketch import Field
from reader.automation.matching.same_story.word_index import WordIndex
from reader.model.subscriptions import DAY, HOUR

MOST_CANDIDATES = 10
# News is reworded within days. Further apart, only copies match.
NEWS_LIFE = 2 * DAY
_HOURS = (2, 8, 24, 48)
_LEAST_SIMILARITY_IN_FEED = 0.22
_ROWS_AT_ONCE = 200

_KEY_FIELDS = [Field.PAGE, Field.CORE, Field.RAREST_WORDS, Field.OPENING, Field.SAMPLE, Field.OTHER_SAMPLE]
_ROW_BITS = 24
_LOW_BITS = 0xFFFFF
# Of many articles with one key, the first recent ones are the likely originals and the last are the likely copies.
_FIRST, _LAST = 2, 2


class Breadth(NamedTuple):
    """How far the search for an article's candidates goes."""

    least_similarities: tuple[float, ...]  # at each of _HOURS between the two
    least_text_weight: float  # of the words that are looked up


# Less alike than this, articles hardly ever tell the same news. The few that do can pass only a low threshold.
NARROW = Breadth((0.12, 0.15, 0.2, 0.3), 0.3)
WIDE = Breadth((0.1, 0.12, 0.17, 0.25), 0.18)


def most_similar(corpus: Corpus, index: WordIndex, rows: Ints, seconds: int, breadth: Breadth) -> Pairs:
    """(row, earlier row) for the articles most like each of these in title and text, best first."""
    found, by_hours = [], breadth.least_similarities
    for part in np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1):
        later, earlier, similarities = index.similar_before(part, seconds, min(by_hours), breadth.least_text_weight)
        least = np.interp((corpus.times[later] - corpus.times[earlier]) / HOUR, _HOURS, by_hours)
        least = np.maximum(least, _LEAST_SIMILARITY_IN_FEED * (corpus.feeds[later] == corpus.feeds[earlier]))
        order = np.lexsort((earlier, -similarities, later))
        order = order[similarities[order] >= least[order]]
        best = order[ranks_within(later[order]) < MOST_CANDIDATES]
        found.append((later[best], earlier[best]))
    later, earlier = map(np.concatenate, zip(*found, strict=True))
    return later, earlier


def sharing_a_key(corpus: Corpus, timeline: Timeline, rows: Ints) -> Pairs:
    """(later, earlier) pairs within the period, one of them among these rows, that share a page, headline or phrase."""
    is_wanted = corpus.selection(rows)
    wanted = corpus.fields[:, rows][_KEY_FIELDS]
    found = [np.flatnonzero(is_among(corpus.fields[field], wanted)) for field in _KEY_FIELDS]
    values = np.concatenate([corpus.fields[field, some] for field, some in zip(_KEY_FIELDS, found, strict=True)])
    is_useful = is_repeated(values)
    keys = Keys(values[is_useful], np.concatenate(found)[is_useful])
    later, earlier = _with_earlier_uses(corpus, timeline, keys.packed())
    kept = (later != earlier) & (is_wanted[later] | is_wanted[earlier])
    return distinct_pairs(later[kept], earlier[kept])


def _with_earlier_uses(corpus: Corpus, timeline: Timeline, packed: Ints) -> Pairs:
    """Each row of some packed keys beside a few earlier rows with its key, within the period."""
    owners = packed & ((1 << _ROW_BITS) - 1)
    # Sorted by key and then by row, the earlier rows with a key stand right before each row that has it.
    ends = np.flatnonzero(np.diff(packed >> _ROW_BITS) == 0) + 1
    rows, keys = owners[ends], packed[ends] - owners[ends]
    starts = np.searchsorted(packed, keys + timeline.first[rows])
    recent_starts = np.maximum(starts, np.searchsorted(packed, keys + corpus.first_within(NEWS_LIFE, rows)))
    last_counts = np.minimum(ends - starts, _LAST)
    counts = np.concatenate([np.clip(ends - recent_starts - last_counts, 0, _FIRST), last_counts])
    places = spread(np.concatenate([recent_starts, ends - last_counts]), counts)
    return np.repeat(np.tile(rows, 2), counts), owners[places]


def is_repeated(hashes: Ints) -> Flags:
    """Which hashes are not 0 and may occur more than once."""
    ordered = np.sort(hashes)
    return is_among(hashes, ordered[1:][ordered[1:] == ordered[:-1]])


def is_among(hashes: Ints, others: Ints) -> Flags:
    """Which hashes are not 0 and may be among the others. Only their low bits are compared, which is much faster."""
    is_wanted = np.zeros(_LOW_BITS + 1, np.bool_)
    is_wanted[others & _LOW_BITS] = True
    return np.logical_and(is_wanted.take(hashes & _LOW_BITS), hashes)
