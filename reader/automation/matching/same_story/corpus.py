"""The sketches of one Timeline as arrays, with a weight for each word."""

import math
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints, spread
from reader.automation.matching.same_story.lexicon import FLAG_BITS, STEM_BITS
from reader.automation.matching.same_story.sketch import Field

Floats = NDArray[np.float64]

# What is known of words in general counts as this many articles, so it decides in a small library.
PRIOR_ARTICLES = 3000
RAREST = 1 / 4000
_HEADER = 2 * len(Field)  # 32-bit numbers before the tokens
USUAL_PERSISTENCE = 0.65


class Background(NamedTuple):
    """News in general, by stem."""

    shares: NDArray[np.float32]  # of the articles that have it
    is_ordinary: Flags  # it is usually written in lower case
    weights: NDArray[np.float32]  # which ignore what the library's own feeds write about
    persistence: NDArray[np.float32]  # the chance that a retelling has this word of a title too


@cache
def background() -> Background:
    with files("resources").joinpath("same_story", "background.npz").open("rb") as file:
        stored = dict(np.load(file))
    stems = stored["stems"]
    shares, weights, persistence = (np.full(1 << STEM_BITS, unseen, np.float32) for unseen in (0, 1, USUAL_PERSISTENCE))
    shares[stems], persistence[stems] = stored["shares"], stored["persistence"]
    weights[stems] = _rarity(shares[stems].astype(np.float64))
    is_ordinary = np.zeros(1 << STEM_BITS, np.bool_)
    is_ordinary[stored["ordinary"]] = True
    return Background(shares, is_ordinary, weights, persistence)


class Tokens(NamedTuple):
    """The tokens of some rows, laid end to end."""

    owners: Ints  # indices into those rows
    places: Ints
    stems: Ints
    flags: Ints


class Corpus:
    def __init__(self, sketches: Sequence[bytes], times: Ints, feeds: Ints) -> None:
        self.times, self.feeds = times, feeds
        # The spare header keeps an empty corpus long enough for the window.
        self._numbers = np.frombuffer(bytearray().join([*sketches, bytes(4 * _HEADER)]), "<u4")
        sizes = np.fromiter(map(len, sketches), np.int64, len(sketches)) // 4
        starts = np.cumsum(sizes) - sizes
        windows = np.lib.stride_tricks.sliding_window_view(self._numbers, _HEADER, writeable=True)
        self.fields: Ints = windows[starts].view("<i8").T.copy()
        self.title_lengths = self.fields[Field.TITLE_LENGTH]
        self.lengths, self._starts = sizes - _HEADER, starts + _HEADER
        # Blanking the headers and taking them off stem 0 is faster than cutting them out.
        windows[starts] = 0
        self._counts = np.zeros(1 << STEM_BITS, np.int32)
        np.add.at(self._counts, self._numbers >> FLAG_BITS, np.int32(1))
        self._counts[0] -= _HEADER * (len(sketches) + 1)
        stems = np.flatnonzero(self._counts > 0)
        self._weights = np.zeros(1 << STEM_BITS)
        self._weights[stems] = _rarity(
            (self._counts[stems] + PRIOR_ARTICLES * background().shares[stems]) / (len(self) + PRIOR_ARTICLES)
        )
        self._repeats: dict[Field, Ints] = {}

    def __len__(self) -> int:
        return len(self.times)

    def flags(self, rows: Ints) -> Flags:
        return np.bincount(rows, minlength=len(self)) > 0

    def tokens(self, rows: Ints) -> Tokens:
        return self._tokens(rows, self.lengths[rows])

    def title_tokens(self, rows: Ints) -> Tokens:
        return self._tokens(rows, self.title_lengths[rows])

    @cached_property
    def title_words(self) -> tuple[Ints, Ints, Floats]:
        """The row, stem and weight of every title's tokens."""
        stems = (self._numbers.take(spread(self._starts, self.title_lengths)) >> FLAG_BITS).astype(np.int64)
        return np.repeat(np.arange(len(self)), self.title_lengths), stems, self.weights(stems)

    @cached_property
    def title_weights(self) -> Floats:
        rows, _, weights = self.title_words
        return sums(rows, weights, len(self))

    def counts(self, stems: Ints) -> NDArray[np.int32]:
        """How many of these articles have each stem."""
        return self._counts.take(stems)

    def weights(self, stems: Ints) -> Floats:
        """Near 0 for a word that most articles have, and 1 for one that hardly any has."""
        return self._weights.take(stems)

    def repeats(self, field: Field, rows: Ints) -> Ints:
        """How many articles of each row's own feed have its value of this field."""
        if field not in self._repeats:
            self._repeats[field] = np.sort(self.fields[field] ^ self.feeds)
        ordered, values = self._repeats[field], self.fields[field, rows]
        wanted = values ^ self.feeds[rows]
        counts: Ints = np.where(values, np.searchsorted(ordered, wanted, "right") - np.searchsorted(ordered, wanted), 1)
        return counts

    def share(self, field: Field, these: Ints, those: Ints) -> Flags:
        """Which pairs have this field, and the same value in it."""
        values = self.fields[field, these]
        return np.asarray((values == self.fields[field, those]) & (values != 0))

    def share_a_phrase(self, these: Ints, those: Ints) -> Flags:
        mine, theirs = self.fields[Field.OPENING :, these], self.fields[Field.OPENING :, those]
        return np.asarray(((mine[:, None] == theirs) & (theirs != 0)).any(axis=(0, 1)))

    def _tokens(self, rows: Ints, lengths: Ints) -> Tokens:
        owners = np.repeat(np.arange(len(rows)), lengths)
        places = spread(np.zeros_like(lengths), lengths)
        tokens = self._numbers.take(np.repeat(self._starts[rows], lengths) + places).astype(np.int64)
        return Tokens(owners, places, tokens >> FLAG_BITS, tokens & ((1 << FLAG_BITS) - 1))


def sums(owners: Ints, values: Floats | Flags, count: int) -> Floats:
    return np.asarray(np.bincount(owners, values, count), np.float64)


def general_weights(stems: Ints) -> Floats:
    return background().weights[stems].astype(np.float64)


def _rarity(shares: Floats) -> Floats:
    return np.square(np.log(np.minimum(shares + RAREST, 0.9)) / math.log(RAREST))
