"""Sums a story's articles up as one profile: which words they use, when they appeared and who published them."""

import numpy as np
from numpy.typing import ArrayLike

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.stories import terms as term
from reader.automation.stories.arrays import Runs, distinct, sums
from reader.automation.stories.corpus import Corpus
from reader.automation.stories.terms import STEM_BITS, Form, Header
from reader.automation.stories.vocabulary import Floats
from reader.model.subscriptions import HOUR


class Profiles:
    """The profiles of some stories, numbered in the order of `wanted`, which ascends.

    An entry is one word of one story. Entries lie end to end, sorted by story and word.
    """

    def __init__(self, corpus: Corpus, stories: Ints, wanted: Ints) -> None:
        self.corpus = corpus
        self.count = len(wanted)
        rows = np.flatnonzero(np.isin(stories, wanted, kind="table"))
        self.rows = rows[np.argsort(stories[rows], kind="stable")]  # story by story
        self.story_of_row = np.searchsorted(wanted, stories[self.rows])
        self.sizes = np.bincount(self.story_of_row)
        self._sum_words()
        self._sum_articles()

    def total(self, of_entries: Floats) -> Floats:
        """Each story's sum over its entries."""
        return self._runs.sums(of_entries)

    def mean(self, of_rows: Floats | Flags) -> Floats:
        """Each story's mean over its articles, given a value for every row of the corpus."""
        return (sums(self.story_of_row, of_rows[self.rows], self.count) / self.sizes).astype(np.float32)

    def _sum_words(self) -> None:
        corpus = self.corpus
        self.terms = corpus.terms_of(self.rows)
        story_of_term = np.repeat(self.story_of_row, corpus.lengths[self.rows])
        self.keys, self.entry_of_term = distinct(story_of_term << STEM_BITS | corpus.words[self.terms], in_runs=True)
        self.words = self.keys & ((1 << STEM_BITS) - 1)
        bounds = np.searchsorted(self.keys, np.arange(self.count + 1) << STEM_BITS)
        self.starts, self.lengths = bounds[:-1], np.diff(bounds)
        self._runs = Runs(self.lengths)

        def by_entry(of_terms: ArrayLike) -> Floats:
            return sums(self.entry_of_term, of_terms, len(self.keys))

        self.articles = np.bincount(self.entry_of_term).astype(np.float32)  # that have the word
        self.presence = np.sqrt(self.articles / np.repeat(self.sizes.astype(np.float32), self.lengths))
        self.summed_weights = by_entry(corpus.weights[self.terms])
        self.weights, length = self._runs.unit_length(self.summed_weights)
        self.cohesion = length / self.sizes  # 1 when all articles are alike
        self.title_weights, _ = self._runs.unit_length(by_entry(corpus.title_weights[self.terms]))
        # These weights favour the words that few of the day's other articles have.
        local = self.weights * np.square(corpus.local_rarity / corpus.rarity)[self.words]
        self.local_weights, _ = self._runs.unit_length(local)
        flags = np.zeros(len(self.keys), np.int64)
        flags[self.entry_of_term] = corpus.terms[self.terms]
        self.is_number, self.is_date = flags & term.NUMBER > 0, flags & term.DATE > 0
        self.is_name = corpus.known.is_name[self.words] & ~self.is_number

    def _sum_articles(self) -> None:
        corpus = self.corpus
        first, last = self._extremes(corpus.times - corpus.times[0])
        self.first_hour, self.last_hour = first / HOUR, last / HOUR
        self.mean_hour = self.mean(((corpus.times - corpus.times[0]) / HOUR).astype(np.float32))
        self.only_publisher = self._only(corpus.publishers)
        self.only_feed = self._only(corpus.feeds + 1)
        self.round_up_share = self.mean(corpus.headers[Header.FORM] == Form.ROUND_UP)
        instalments = corpus.headers[Header.INSTALMENT]
        self.instalment = np.where(self.mean(instalments > 0) >= 0.5, self._extremes(instalments)[1], 0)

    def _extremes(self, of_rows: Ints) -> tuple[Ints, Ints]:
        least, greatest = np.full(self.count, np.iinfo(np.int64).max), np.zeros(self.count, np.int64)
        np.minimum.at(least, self.story_of_row, of_rows[self.rows])
        np.maximum.at(greatest, self.story_of_row, of_rows[self.rows])
        return least, greatest

    def _only(self, of_rows: Ints) -> Ints:
        """The value that all of a story's articles have, or 0."""
        least, greatest = self._extremes(of_rows)
        return np.where(least == greatest, least, 0)
