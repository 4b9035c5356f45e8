"""The articles that are being folded and those around them, as arrays, with a weight for each of their words."""

from collections.abc import Sequence

import numpy as np

from reader.automation.matching.pairs import Ints, spread
from reader.automation.stories import terms as term
from reader.automation.stories.arrays import Runs, sums
from reader.automation.stories.terms import STEM_BITS, Header
from reader.automation.stories.vocabulary import USUAL_REPEAT_CHANCE, Floats, look_up, rarity

_TITLE_WEIGHT = 1.35
_TITLE_AND_TEXT_WEIGHT = 1.65
_HALVING_PLACE = 150  # a word this far into the text weighs half
# The day's big event makes its own words common, so their share here counts only in part.
_LOCAL_SHARE_WEIGHT = 0.2
_FEED_TABLE_BITS = 22


class Corpus:
    """Articles are rows, oldest first. Their terms lie end to end, and each names a word by its number here."""

    def __init__(self, stored_terms: Sequence[bytes], times: Ints, feeds: Ints) -> None:
        self.times, self.feeds = times, np.unique(feeds, return_inverse=True)[1]
        numbers = np.frombuffer(b"".join(stored_terms), "<u4")
        sizes = np.fromiter(map(len, stored_terms), np.int64, len(times)) // 4
        header_places = (np.cumsum(sizes) - sizes)[:, None] + np.arange(len(Header))
        self.headers: Ints = numbers[header_places].astype(np.int64).T
        self.publishers = np.where(self.headers[Header.PUBLISHER], self.headers[Header.PUBLISHER], self.feeds + 1)
        self.lengths = sizes - len(Header)
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.rows = np.repeat(np.arange(len(times)), self.lengths)
        self.terms = np.delete(numbers, header_places.ravel()).astype(np.int64)
        self._describe_words()
        self._weigh_terms()

    def __len__(self) -> int:
        return len(self.times)

    def terms_of(self, rows: Ints) -> Ints:
        """The places of these rows' terms."""
        return spread(self.starts[rows], self.lengths[rows])

    def _describe_words(self) -> None:
        term_stems = self.terms >> term.STEM_SHIFT
        is_used = np.zeros(1 << STEM_BITS, np.bool_)
        is_used[term_stems] = True
        stems = np.flatnonzero(is_used)
        numbers = np.zeros(1 << STEM_BITS, np.int32)
        numbers[stems] = np.arange(len(stems))
        self.words: Ints = numbers[term_stems].astype(np.int64)
        self.counts = np.bincount(self.words)
        self.known = look_up(stems)
        local_shares = (self.counts - 1) / (len(self) + 300)
        self.rarity = rarity(np.maximum(self.known.shares, _LOCAL_SHARE_WEIGHT * local_shares))
        self.local_rarity = rarity((self.counts + 1000 * self.known.shares) / (len(self) + 1000))

    def _weigh_terms(self) -> None:
        """A term weighs by how rare its word is, how surely other reports repeat it, and how early it comes."""
        repeat_factor = (self.known.repeat_chances / np.float32(USUAL_REPEAT_CHANCE)) ** np.float32(0.35)
        weights = np.minimum(self.rarity[self.words], self._rarity_in_feed()) * repeat_factor[self.words]
        in_title, in_text = self.terms & term.IN_TITLE > 0, self.terms & term.IN_TEXT > 0
        by_place = np.where(
            in_title,
            np.where(in_text, _TITLE_AND_TEXT_WEIGHT, _TITLE_WEIGHT),
            _HALVING_PLACE / (_HALVING_PLACE + term.text_places(self.terms)),
        ).astype(np.float32)
        articles = Runs(self.lengths)
        self.weights, self.substance = articles.unit_length(weights * by_place)
        self.title_weights, _ = articles.unit_length(weights * in_title)
        self.summed_weights = sums(self.words, self.weights, len(self.counts))

    def _rarity_in_feed(self) -> Floats:
        """Low for a word in most of its feed's articles: a template, or a stop word of a language that is rare here."""
        feeds = self.feeds[self.rows]
        slots = (feeds * len(self.counts) + self.words) & ((1 << _FEED_TABLE_BITS) - 1)
        counts = np.zeros(1 << _FEED_TABLE_BITS, np.int32)
        np.add.at(counts, slots, np.int32(1))
        shares = (counts[slots] - 1).astype(np.float32) / (np.bincount(self.feeds) + 10).astype(np.float32)[feeds]
        return rarity(shares * shares * shares)
