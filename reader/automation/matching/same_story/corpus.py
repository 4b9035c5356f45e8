"""The sketches of the articles under comparison, unpacked into arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints, spread
from reader.automation.matching.same_story.arrays import batches
from reader.automation.matching.same_story.lexicon import FLAG_BITS, KINDS
from reader.automation.matching.same_story.sketch import Field
from reader.model.packed_values import PackedValues
from reader.model.subscriptions import DAY

# How far back a feed is searched for a headline or an opening that it keeps using.
REPEAT_WINDOW = 3 * DAY
_HEADER = 2 * len(Field)  # 32-bit numbers before the tokens
_ROW_BITS = 24
_ROWS_AT_ONCE = 1000


class Tokens(NamedTuple):
    """The tokens of some rows, laid end to end."""

    owners: Ints  # indices into those rows
    places: Ints  # within the article: the title's tokens come first
    stems: Ints
    flags: Ints


class Corpus:
    """Articles as rows, oldest first."""

    def __init__(self, sketches: PackedValues, times: Ints, feeds: Ints) -> None:
        self.times, self.feeds = times, feeds
        # An empty corpus gets a blank header, to be long enough for the sliding window.
        self._numbers = np.frombuffer(sketches.buffer or bytes(4 * _HEADER), "<u4")
        starts, sizes = sketches.starts // 4, sketches.sizes // 4
        headers = np.lib.stride_tricks.sliding_window_view(self._numbers, _HEADER)[starts]
        self.fields: Ints = headers.view("<i8").T.copy()
        self.title_lengths = self.fields[Field.TITLE_LENGTH]
        self.lengths, self._starts = sizes - _HEADER, starts + _HEADER
        self._repeats: dict[Field, Ints] = {}

    def __len__(self) -> int:
        return len(self.times)

    def selection(self, rows: Ints) -> Flags:
        """A flag for each row of the corpus, set for these."""
        return np.bincount(rows, minlength=len(self)) > 0

    def first_within(self, seconds: int, rows: Ints) -> Ints:
        """For each row, the oldest one that is at most this much older."""
        return np.searchsorted(self.times, self.times[rows] - seconds)

    def tokens(self, rows: Ints) -> Tokens:
        return self._tokens(rows, self.lengths[rows])

    def title_tokens(self, rows: Ints) -> Tokens:
        return self._tokens(rows, self.title_lengths[rows])

    def stems(self, first: int, last: int) -> NDArray[np.int32]:
        """The stems of all tokens of a stretch of rows, for less time and memory than `tokens` takes."""
        starts, lengths = self._starts[first : last + 1], self.lengths[first : last + 1]
        parts = [
            self._numbers.take(spread(starts[part], lengths[part])) for part in batches(len(starts), _ROWS_AT_ONCE)
        ]
        return np.asarray((np.concatenate(parts) >> FLAG_BITS).view(np.int32))

    def repeats(self, field: Field, rows: Ints) -> Ints:
        """How often each row's feed has lately used its value of this field, the row itself included."""
        if field not in self._repeats:
            self._repeats[field] = self._count_repeats(field)
        return self._repeats[field][rows]

    def share(self, field: Field, these: Ints, those: Ints) -> Flags:
        """Which pairs have this field, and the same value in it."""
        values = self.fields[field, these]
        return np.asarray((values == self.fields[field, those]) & (values != 0))

    def have_cue(self, cues: int, rows: Ints) -> Flags:
        """Which rows have one of these cues."""
        return np.asarray(self.fields[Field.CUES, rows] & cues > 0)

    def same_publisher(self, these: Ints, those: Ints) -> Flags:
        """Which pairs come from one site, or from one feed without links."""
        sites = self.fields[Field.SITE]
        site_tells = (sites[those] != 0) & ~self.have_cue(KINDS["platform"], those)
        is_same = (sites[these] == sites[those]) & (site_tells | (self.feeds[these] == self.feeds[those]))
        return np.asarray(is_same & ~self.have_cue(KINDS["aggregator"], those))

    def share_a_phrase(self, these: Ints, those: Ints) -> Flags:
        """Which pairs have texts with the same opening, or the same sampled phrase."""
        mine, theirs = self.fields[Field.OPENING :, these], self.fields[Field.OPENING :, those]
        return np.asarray(((mine[:, None] == theirs) & (theirs != 0)).any(axis=(0, 1)))

    def _count_repeats(self, field: Field) -> Ints:
        # Sorted by a hash of value and feed and then by row, a feed's earlier uses stand right before each use.
        rows = np.flatnonzero(self.fields[field])
        uses = np.sort((self.fields[field, rows] >> _ROW_BITS ^ self.feeds[rows]) << _ROW_BITS | rows)
        again = np.flatnonzero(np.diff(uses >> _ROW_BITS) == 0) + 1
        rows = uses[again] & ((1 << _ROW_BITS) - 1)
        counts = np.ones(len(self), np.int64)
        counts[rows] += again - np.searchsorted(uses, uses[again] - rows + self.first_within(REPEAT_WINDOW, rows))
        return counts

    def _tokens(self, rows: Ints, lengths: Ints) -> Tokens:
        owners = np.repeat(np.arange(len(rows)), lengths)
        places = spread(np.zeros_like(lengths), lengths)
        tokens = self._numbers.take(np.repeat(self._starts[rows], lengths) + places).astype(np.int64)
        return Tokens(owners, places, tokens >> FLAG_BITS, tokens & ((1 << FLAG_BITS) - 1))
