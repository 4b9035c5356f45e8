"""Which pairs are worth a closer look: those that share two telling title words, a headline or a piece of text.

A key that many articles share pairs each with only a few of the others, so one template's titles cost linear time.
The choice depends on the whole Timeline and never on who asks.
"""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Keys, Pairs, Timeline, spread
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.lexicon import STEM_BITS
from reader.automation.matching.same_story.overlap import title_cosines
from reader.automation.matching.same_story.sketch import Field
from reader.model.automation import Precision
from reader.model.subscriptions import DAY, HOUR

_MOST_KEY_WORDS = 10
_LEAST_KEY_WEIGHT = 0.1
_WEIGHT_BITS = 12
_STEM_MASK = (1 << STEM_BITS) - 1
# Less alike than this, titles hardly ever score well: by the hours between them, and within one feed.
_HOURS, _LEAST_COSINES = (6, 24, 48), (0.2, 0.27, 0.38)
_LEAST_COSINE_IN_FEED = 0.38
_MARGIN_ABOVE_LOOSE = 0.07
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
    def __init__(self, corpus: Corpus, timeline: Timeline, precision: Precision) -> None:
        self._corpus, self._timeline = corpus, timeline
        self._margin = 0 if precision is Precision.LOOSE else _MARGIN_ABOVE_LOOSE
        self._first_recent = Timeline(timeline.times, min(timeline.period, _NEWS_LIFE)).first
        self._key_words = _key_words(corpus)
        keys = corpus.fields[[Field.CORE, Field.OPENING, Field.SAMPLE, Field.OTHER_SAMPLE]]
        self._field_keys = Keys(keys[keys != 0], np.nonzero(keys)[1]).packed()

    def before(self, rows: Ints) -> Pairs:
        """The (later, earlier) pairs in which one of these rows is the later."""
        is_wanted = self._corpus.flags(rows)
        return self._close(*(self._neighbours(keys, is_wanted) for keys in self._keys(is_wanted)))

    def after(self, rows: Ints) -> Pairs:
        """The (later, earlier) pairs in which one of these rows is the earlier."""
        is_wanted = self._corpus.flags(rows)
        found = []
        for packed in self._keys(is_wanted):
            keys, owners = self._unpacked(packed)
            runs = np.cumsum(np.diff(keys, prepend=0) != 0)
            pairs = self._neighbours(packed[np.bincount(runs, is_wanted[owners])[runs] > 0], np.ones_like(is_wanted))
            found.append(pairs[is_wanted[parted(pairs)[1]]])
        return self._close(*found)

    def _keys(self, is_wanted: Flags) -> tuple[Ints, Ints]:
        return self._field_keys, self._word_keys(is_wanted)

    def _close(self, by_field: Ints, by_words: Ints) -> Pairs:
        by_words = np.setdiff1d(by_words, by_field, assume_unique=True)
        return parted(np.concatenate([by_field, by_words[self._titles_are_close(by_words)]]))

    def _unpacked(self, packed: Ints) -> Pairs:
        rows = packed & ((1 << len(self._corpus).bit_length()) - 1)
        return packed - rows, rows

    def _word_keys(self, is_wanted: Flags) -> Ints:
        """Each pair of key words of a title, as far as the wanted rows have these words."""
        rows, stems = self._key_words
        is_useful = np.zeros(1 << STEM_BITS, np.bool_)
        is_useful[stems[is_wanted[rows]]] = True
        useful = np.flatnonzero(is_useful.take(stems))
        rows, stems = rows.take(useful), stems.take(useful)
        following = np.arange(1, len(rows) + 1)
        counts = np.cumsum(np.bincount(rows))[rows] - following
        firsts, seconds = np.repeat(stems, counts), stems[spread(following, counts)]
        values = np.minimum(firsts, seconds) << STEM_BITS | np.maximum(firsts, seconds)
        rows = np.repeat(rows, counts)
        # Most of these pair the words of two different wanted rows, and need no sorting.
        buckets = (firsts + seconds) & _STEM_MASK
        is_useful[:] = False
        is_useful[buckets[is_wanted.take(rows)]] = True
        useful = np.flatnonzero(is_useful.take(buckets))
        return Keys(values.take(useful), rows.take(useful)).packed()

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
        pairs: Ints = np.sort(joined(later, earlier)[later != earlier])
        return pairs.compress(np.diff(pairs, prepend=-1) != 0)

    def _titles_are_close(self, pairs: Ints) -> Flags:
        later, earlier = parted(pairs)
        times, feeds = self._corpus.times, self._corpus.feeds
        by_time = np.interp((times[later] - times[earlier]) / HOUR, _HOURS, _LEAST_COSINES)
        least = np.where(feeds[later] == feeds[earlier], _LEAST_COSINE_IN_FEED, by_time) + self._margin
        return title_cosines(self._corpus, later, earlier) >= least


def _key_words(corpus: Corpus) -> Pairs:
    """(row, stem) for each title's rarest words among those that another article has too."""
    rows, stems, weights = corpus.title_words
    telling = np.flatnonzero((weights >= _LEAST_KEY_WEIGHT) & (corpus.counts(stems) > 1))
    rows, stems = rows.take(telling), stems.take(telling)
    counts = np.bincount(rows)
    long = np.flatnonzero(np.repeat(counts > _MOST_KEY_WORDS, counts))
    commonness = ((1 - weights[telling[long]]) * 2**_WEIGHT_BITS).astype(np.int64)
    # Sorting one packed number is faster than argsort.
    stems[long] = np.sort((rows[long] << _WEIGHT_BITS | commonness) << STEM_BITS | stems[long]) & _STEM_MASK
    kept = spread(np.cumsum(counts) - counts, np.minimum(counts, _MOST_KEY_WORDS))
    return rows.take(kept), stems.take(kept)
