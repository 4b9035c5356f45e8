"""Which pairs are worth a closer look: those that share two telling title words, a headline or a piece of text.

A key that many articles share pairs each with only a few of the others, so one template's titles cost linear time.
The choice depends on the whole Timeline and never on who asks.
"""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Keys, Pairs, Timeline, spread
from reader.automation.matching.story.corpus import Corpus
from reader.automation.matching.story.lexicon import STEM_BITS
from reader.automation.matching.story.overlap import MOST_PAIRS, shared_tokens
from reader.automation.matching.story.sketch import Field
from reader.model.subscriptions import DAY

_MOST_KEY_WORDS = 10
_LEAST_KEY_WEIGHT = 0.1
_LEAST_TITLE_COSINE = 0.2
# News is retold within days. Further back, only a rare key is followed up.
_NEWS_LIFE = 2 * DAY
_RARE = 3
_CROWDED = 16
# Of a crowd, the first are the likely originals and the last are the likely copies.
_FIRST, _LAST = 3, 2


def joined(later: Ints, earlier: Ints) -> Ints:
    """One number for each pair of rows."""
    return later << 32 | earlier


def parted(pairs: Ints) -> Pairs:
    return pairs >> 32, pairs & 0xFFFFFFFF


class Candidates:
    def __init__(self, corpus: Corpus, timeline: Timeline) -> None:
        self._corpus, self._timeline = corpus, timeline
        self._first_recent = Timeline(timeline.times, min(timeline.period, _NEWS_LIFE)).first
        self._key_words = _key_words(corpus)
        keys = corpus.fields[[Field.CORE, Field.OPENING, Field.SAMPLE, Field.OTHER_SAMPLE]]
        self._field_keys = Keys(keys[keys != 0], np.nonzero(keys)[1]).packed()

    def before(self, rows: Ints) -> Pairs:
        """The (later, earlier) pairs in which one of these rows is the later."""
        is_wanted = self._corpus.flags(rows)
        by_field = self._neighbours(self._field_keys, is_wanted)
        by_words = np.setdiff1d(self._neighbours(self._word_keys(is_wanted), is_wanted), by_field, assume_unique=True)
        chunks = np.array_split(by_words, len(by_words) // MOST_PAIRS + 1)
        return parted(np.concatenate([by_field, *(pairs[self._titles_are_close(pairs)] for pairs in chunks)]))

    def sharing_a_key(self, rows: Ints, others: Ints) -> Ints:
        """Those of the others that could be paired with one of these rows."""
        is_wanted = self._corpus.flags(rows)
        keys, owners = self._unpacked(np.concatenate([self._field_keys, self._word_keys(is_wanted)]))
        return others[self._corpus.flags(owners[np.isin(keys, keys[is_wanted[owners]])])[others]]

    def _unpacked(self, packed: Ints) -> Pairs:
        rows = packed & ((1 << len(self._corpus).bit_length()) - 1)
        return packed - rows, rows

    def _word_keys(self, is_wanted: Flags) -> Ints:
        """Each pair of key words of a title, as far as the wanted rows have these words."""
        rows, stems = self._key_words
        is_useful = np.zeros(1 << STEM_BITS, np.bool_)
        is_useful[stems[is_wanted[rows]]] = True
        useful = is_useful[stems]
        rows, stems = rows[useful], stems[useful]
        following = np.arange(1, len(rows) + 1)
        counts = np.cumsum(np.bincount(rows))[rows] - following
        values = np.repeat(stems, counts) << STEM_BITS | stems[spread(following, counts)]
        return Keys(values, np.repeat(rows, counts)).packed()

    def _neighbours(self, packed: Ints, is_wanted: Flags) -> Ints:
        """Joined pairs, ascending, of a wanted row and an earlier one with the same key."""
        keys, rows = self._unpacked(packed)
        ends = np.flatnonzero((keys[1:] == keys[:-1]) & is_wanted[rows[1:]]) + 1
        keys, later = keys[ends], rows[ends]
        starts = np.searchsorted(packed, keys + self._timeline.first[later])
        starts = np.where(ends - starts <= _RARE, starts, np.searchsorted(packed, keys + self._first_recent[later]))
        crowded = ends - starts > _CROWDED
        counts = np.concatenate([np.where(crowded, _FIRST, ends - starts), np.full(crowded.sum(), _LAST)])
        earlier = rows[spread(np.concatenate([starts, ends[crowded] - _LAST]), counts)]
        later = np.repeat(np.concatenate([later, later[crowded]]), counts)
        pairs = np.sort(joined(later, earlier)[later != earlier])
        return pairs[np.diff(pairs, prepend=-1) != 0]

    def _titles_are_close(self, pairs: Ints) -> Flags:
        later, earlier = parted(pairs)
        mine = self._corpus.title_tokens(later)
        shared, _ = shared_tokens(mine, self._corpus.title_tokens(earlier))
        weights = np.bincount(mine.owners[shared], self._corpus.weights(mine.stems[shared]), len(pairs))
        totals = self._corpus.title_weights
        return weights >= _LEAST_TITLE_COSINE * np.sqrt(totals[later] * totals[earlier])


def _key_words(corpus: Corpus) -> Pairs:
    """(row, stem), ascending, for each title's rarest words among those that another article has too."""
    rows, stems, weights = corpus.title_words
    telling = (weights >= _LEAST_KEY_WEIGHT) & (corpus.counts(stems) > 1)
    rows, stems = rows[telling], stems[telling]
    commonness = ((1 - weights[telling]) * 255).astype(np.int64)
    stems = np.sort((rows << 8 | commonness) << STEM_BITS | stems) & ((1 << STEM_BITS) - 1)
    counts = np.bincount(rows)
    rarest = spread(np.zeros_like(counts), counts) < _MOST_KEY_WORDS
    return rows[rarest], np.sort(rows[rarest] << STEM_BITS | stems[rarest]) & ((1 << STEM_BITS) - 1)
