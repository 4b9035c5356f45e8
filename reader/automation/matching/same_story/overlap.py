"""The words of pairs of articles, set against each other."""

from functools import cached_property

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Pairs
from reader.automation.matching.same_story.corpus import Corpus, Floats, Tokens, background, general_weights, sums
from reader.automation.matching.same_story.lexicon import CAPITAL, DATE, IN_TEXT, NUMBER, PROPER, STEM_BITS
from reader.automation.matching.same_story.sketch import MOST_TITLE_TOKENS, Field
from reader.model.subscriptions import HOUR

_BUCKET_BITS = 9
_INDEX_BITS = 25
_INDEX_MASK = (1 << _INDEX_BITS) - 1
# An Overlap holds every token of its pairs at once.
MOST_PAIRS = 2000


def shared_tokens(mine: Tokens, theirs: Tokens) -> tuple[Ints, Ints]:
    """The indices at which both articles of a pair have one stem."""
    keys = np.concatenate([tokens.owners << STEM_BITS | tokens.stems for tokens in (mine, theirs)])
    # Sorting is what costs, and most tokens are alone in their bucket.
    buckets = keys >> (STEM_BITS - _BUCKET_BITS)
    in_mine, in_theirs = np.zeros((2, buckets.max(initial=0) + 1), np.bool_)
    in_mine[buckets[: len(mine.stems)]] = in_theirs[buckets[len(mine.stems) :]] = True
    crowded = np.flatnonzero((in_mine & in_theirs)[buckets])
    packed = np.sort(keys[crowded] << _INDEX_BITS | crowded)
    firsts = np.flatnonzero((packed[1:] ^ packed[:-1]) <= _INDEX_MASK)
    return packed[firsts] & _INDEX_MASK, (packed[firsts + 1] & _INDEX_MASK) - len(mine.stems)


def title_cosines(corpus: Corpus, these: Ints, those: Ints) -> Floats:
    """How alike the titles of pairs are, far more cheaply than by an Overlap."""
    cosines = np.zeros(len(these))
    for start in range(0, len(these), MOST_PAIRS):
        part = slice(start, start + MOST_PAIRS)
        mine = corpus.title_tokens(these[part])
        shared, _ = shared_tokens(mine, corpus.title_tokens(those[part]))
        cosines[part] = sums(mine.owners[shared], corpus.weights(mine.stems[shared]), len(these[part]))
    cosines /= np.sqrt(corpus.title_weights[these] * corpus.title_weights[those]) + 1e-9
    return cosines


class Side:
    """One article of each pair. Its arrays have an item for each token of the title."""

    def __init__(self, corpus: Corpus, rows: Ints, tokens: Tokens, other: Tokens, partners: Ints, others: Ints) -> None:
        self.rows = rows
        self.marks = corpus.fields[Field.MARKS, rows]
        self.length = corpus.title_lengths[rows]
        self.all_weights = corpus.weights(tokens.stems)
        self.all_weight = sums(tokens.owners, self.all_weights, len(rows))
        self.text_weight = sums(tokens.owners, self.all_weights * (tokens.flags & IN_TEXT), len(rows))

        in_title = tokens.places < self.length[tokens.owners]
        titles = np.flatnonzero(in_title)
        self.pairs, self.places, self.stems, self.flags = (column[titles] for column in tokens)
        self.weights, self.general_weights = self.all_weights[titles], general_weights(self.stems)
        self.text_words = tokens.owners[~in_title], tokens.stems[~in_title]
        partners = partners[titles]
        self.in_other = partners >= 0
        self.other_places = np.append(other.places, 0)[partners]
        self.other_flags = np.append(other.flags, 0)[partners]
        self.in_other_title = self.in_other & (self.other_places < corpus.title_lengths[others][self.pairs])

        self.is_figure = self.has(NUMBER | DATE)
        is_name = self.has(PROPER) | (self.has(CAPITAL) & ~background().is_ordinary[self.stems])
        self.is_name = is_name & ~self.is_figure

    def has(self, flag: int) -> Flags:
        return (self.flags & flag).astype(np.bool_)

    def total(self, values: Floats | Flags) -> Floats:
        """The sum over each pair's title."""
        return sums(self.pairs, values, len(self.rows))

    def any(self, chosen: Flags) -> Flags:
        return np.bincount(self.pairs[chosen], minlength=len(self.rows)) > 0

    def most(self, values: Floats) -> Floats:
        greatest = np.zeros(len(self.rows))
        np.maximum.at(greatest, self.pairs, values)
        return greatest

    def gaps(self, anchors: Ints) -> tuple[Ints, Ints]:
        """For each token, the anchors of the shared words before and after it, or 0 at either end of the title."""
        index = np.arange(len(self.pairs))
        before = np.maximum.accumulate(np.where(self.in_other_title, index, 0))
        after = np.minimum.accumulate(np.where(self.in_other_title, index, len(index) - 1)[::-1])[::-1]
        anchors = anchors * self.in_other_title
        left, right = (anchors[near] * (self.pairs[near] == self.pairs) for near in (before, after))
        return self.pairs * (MOST_TITLE_TOKENS + 1) + left, right


class Overlap:
    def __init__(self, corpus: Corpus, earlier: Ints, later: Ints) -> None:
        self.corpus = corpus
        first, second = corpus.tokens(earlier), corpus.tokens(later)
        mine, theirs = shared_tokens(first, second)
        first_partners, second_partners = np.full(len(first.stems), -1), np.full(len(second.stems), -1)
        first_partners[mine], second_partners[theirs] = theirs, mine
        self.earlier = Side(corpus, earlier, first, second, first_partners, later)
        self.later = Side(corpus, later, second, first, second_partners, earlier)
        self.sides = self.earlier, self.later

        pairs, weights = first.owners[mine], self.earlier.all_weights[mine]
        in_texts = first.flags[mine] & second.flags[theirs] & IN_TEXT
        self.shared_weight = sums(pairs, weights, len(earlier))
        self.shared_text_weight = sums(pairs, weights * in_texts, len(earlier))
        self.shorter_text_weight = np.minimum(self.earlier.text_weight, self.later.text_weight)
        self.shared_numbers = sums(pairs, weights * (first.flags[mine] & NUMBER > 0), len(earlier))
        self.same_feed = corpus.feeds[earlier] == corpus.feeds[later]
        self.hours = (corpus.times[later] - corpus.times[earlier]) / HOUR

    def share(self, field: Field) -> Flags:
        return self.corpus.share(field, self.earlier.rows, self.later.rows)

    def repeats(self, field: Field) -> Ints:
        return np.maximum(*(self.corpus.repeats(field, side.rows) for side in self.sides))

    @cached_property
    def slots(self) -> tuple[Flags, Flags]:
        """The unshared tokens that stand where the other title has unshared ones."""
        return self.replaced(*(~side.in_other_title for side in self.sides))

    def replaced(self, mine: Flags, theirs: Flags) -> tuple[Flags, Flags]:
        """Of the chosen unshared tokens, those that stand where the other title has a chosen unshared one."""
        mine, theirs = mine & ~self.earlier.in_other_title, theirs & ~self.later.in_other_title
        my_gaps, their_gaps = self._gaps
        return mine & self._are_among(my_gaps, their_gaps, theirs), theirs & self._are_among(their_gaps, my_gaps, mine)

    @cached_property
    def _gaps(self) -> tuple[Pairs, Pairs]:
        return self.earlier.gaps(self.earlier.places + 1), self.later.gaps(self.later.other_places + 1)

    def _are_among(self, gaps: Pairs, others: Pairs, chosen: Flags) -> Flags:
        ends = np.full(len(self.hours) * (MOST_TITLE_TOKENS + 1), -1, np.int8)
        ends[others[0][chosen]] = others[1][chosen]
        return np.asarray(ends[gaps[0]] == gaps[1])
