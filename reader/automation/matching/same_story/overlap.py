"""The words of many pairs of articles, each pair set side by side, for the rules and the model to read."""

from functools import cached_property

import numpy as np

from reader.automation.matching.pairs import Flags, Ints, Pairs
from reader.automation.matching.same_story.arrays import Floats, cosine, sums
from reader.automation.matching.same_story.background import background, general_weights
from reader.automation.matching.same_story.corpus import Corpus, Tokens
from reader.automation.matching.same_story.lexicon import AFFIX, CAPITAL, DATE, IN_TEXT, NUMBER, PROPER, STEM_BITS
from reader.automation.matching.same_story.sketch import MOST_TITLE_TOKENS, Field
from reader.automation.matching.same_story.word_index import WordIndex
from reader.model.subscriptions import HOUR

# An Overlap holds every token of its pairs at once.
MOST_PAIRS = 4000
_BUCKET_BITS = 9
_INDEX_BITS = 25
_INDEX_MASK = (1 << _INDEX_BITS) - 1


def shared_tokens(mine: Tokens, theirs: Tokens) -> Pairs:
    """The indices at which both articles of a pair have one stem."""
    keys = np.concatenate([tokens.owners << STEM_BITS | tokens.stems for tokens in (mine, theirs)])
    # Sorting is what costs, so first drop the many tokens whose coarse bucket the other article leaves empty.
    buckets = keys >> (STEM_BITS - _BUCKET_BITS)
    in_mine, in_theirs = np.zeros((2, buckets.max(initial=0) + 1), np.bool_)
    in_mine[buckets[: len(mine.stems)]] = in_theirs[buckets[len(mine.stems) :]] = True
    remaining = np.flatnonzero((in_mine & in_theirs)[buckets])
    # An article has each stem once, so neighbours with one key are the two uses of a shared stem.
    packed = np.sort(keys[remaining] << _INDEX_BITS | remaining)
    firsts = np.flatnonzero((packed[1:] ^ packed[:-1]) <= _INDEX_MASK)
    return packed[firsts] & _INDEX_MASK, (packed[firsts + 1] & _INDEX_MASK) - len(mine.stems)


class Side:
    """One article of each pair. Unless named otherwise, an array has an item for each token of the titles."""

    def __init__(self, corpus: Corpus, rows: Ints, index: WordIndex | None) -> None:
        self.rows = rows
        self.cues = corpus.fields[Field.CUES, rows]
        self.length = corpus.title_lengths[rows]
        self.all_tokens = tokens = corpus.tokens(rows)
        self.all_weights = index.weights(rows) if index else general_weights(tokens.stems)
        self.all_weight = sums(tokens.owners, self.all_weights, len(rows))
        self.text_weight = sums(tokens.owners, self.all_weights * (tokens.flags & IN_TEXT), len(rows))

        self.all_in_title = tokens.places < np.repeat(self.length, corpus.lengths[rows])
        self._titles = np.flatnonzero(self.all_in_title)
        self.pairs, self.places, self.stems, self.flags = (column[self._titles] for column in tokens)
        self.weights, self.general_weights = self.all_weights[self._titles], general_weights(self.stems)
        self.is_figure = self.has(NUMBER | DATE)
        is_name = self.has(PROPER) | (self.has(CAPITAL) & ~background().is_ordinary[self.stems])
        self.is_name = is_name & ~self.is_figure

    def align(self, other: "Side", mine: Ints, theirs: Ints) -> None:
        """Note where the other article has each title word, given the indices of the tokens that they share."""
        partners = np.full(len(self.all_weights), -1)
        partners[mine] = theirs
        self.all_in_other = partners >= 0
        partners = partners[self._titles]
        self.in_other = partners >= 0
        self.other_places = np.append(other.all_tokens.places, 0)[partners]
        self.other_flags = np.append(other.all_tokens.flags, 0)[partners]
        self.in_other_title = np.append(other.all_in_title, False)[partners]

    def has(self, flag: int) -> Flags:
        return (self.flags & flag).astype(np.bool_)

    def has_stem(self, table: Flags) -> Flags:
        """Which tokens have a stem that is set in this table."""
        return table.take(self.stems)

    @cached_property
    def in_suffix(self) -> Flags:
        """The tokens of a short closing part, which may name a publisher."""
        body_so_far = np.cumsum(~self.has(AFFIX))
        return np.asarray(self.has(AFFIX) & (body_so_far > body_so_far[np.arange(len(body_so_far)) - self.places]))

    @cached_property
    def shared_length(self) -> Floats:
        """How many of each title's tokens the other title has."""
        return self.total(self.in_other_title)

    def total(self, values: Floats | Flags) -> Floats:
        """The sum over each pair's title."""
        return sums(self.pairs, values, len(self.rows))

    def any(self, chosen: Flags) -> Flags:
        """Which pairs have a chosen token in this title."""
        return np.bincount(self.pairs[chosen], minlength=len(self.rows)) > 0

    def most(self, values: Floats) -> Floats:
        """The greatest value in each pair's title, or 0."""
        greatest = np.zeros(len(self.rows))
        np.maximum.at(greatest, self.pairs, values)
        return greatest

    def gaps(self, anchors: Ints) -> Pairs:
        """For each token, the anchors of the shared words before and after it, or 0 at either end of the title.

        The first is made unique to its pair.
        """
        index = np.arange(len(self.pairs))
        before = np.maximum.accumulate(np.where(self.in_other_title, index, 0))
        after = np.minimum.accumulate(np.where(self.in_other_title, index, len(index) - 1)[::-1])[::-1]
        anchors = anchors * self.in_other_title
        left, right = (anchors[near] * (self.pairs[near] == self.pairs) for near in (before, after))
        return self.pairs * (MOST_TITLE_TOKENS + 1) + left, right


class Overlap:
    """What the two articles of each of some pairs share.

    Words are weighed by the index if there is one, and otherwise as in news in general.
    """

    def __init__(self, corpus: Corpus, earlier: Ints, later: Ints, index: WordIndex | None = None) -> None:
        self.corpus, self.index = corpus, index
        self.sides = self.earlier, self.later = Side(corpus, earlier, index), Side(corpus, later, index)
        self.shared = mine, theirs = shared_tokens(self.earlier.all_tokens, self.later.all_tokens)
        self.earlier.align(self.later, mine, theirs)
        self.later.align(self.earlier, theirs, mine)

        # These have an item for each word that the two articles of a pair share.
        self.shared_pairs = self.earlier.all_tokens.owners[mine]
        self.shared_weights = np.sqrt(self.earlier.all_weights[mine] * self.later.all_weights[theirs])
        self.shared_flags = self.earlier.all_tokens.flags[mine] & self.later.all_tokens.flags[theirs]

        self.shared_text_weight = self.total_shared(self.shared_weights * (self.shared_flags & IN_TEXT))
        self.shorter_text_weight = np.minimum(self.earlier.text_weight, self.later.text_weight)
        self.same_feed = corpus.feeds[earlier] == corpus.feeds[later]
        self.same_publisher = corpus.same_publisher(earlier, later)
        self.hours = (corpus.times[later] - corpus.times[earlier]) / HOUR

    def __len__(self) -> int:
        return len(self.earlier.rows)

    def total_shared(self, values: Floats | Flags) -> Floats:
        """The sum over each pair's shared words."""
        return sums(self.shared_pairs, values, len(self))

    def share(self, field: Field) -> Flags:
        return self.corpus.share(field, self.earlier.rows, self.later.rows)

    def only_earlier(self, cues: int) -> Flags:
        """Which pairs have one of these cues in the earlier title and not in the later."""
        return np.asarray(self.earlier.cues & ~self.later.cues & cues > 0)

    def only_later(self, cues: int) -> Flags:
        return np.asarray(self.later.cues & ~self.earlier.cues & cues > 0)

    def repeats(self, field: Field) -> Ints:
        return np.maximum(*(self.corpus.repeats(field, side.rows) for side in self.sides))

    @cached_property
    def is_renamed(self) -> Flags:
        """Which pairs are one numbered article at two addresses, as when a news site rewrites a headline."""
        return self.share(Field.ARTICLE_NUMBER) & ~self.share(Field.PAGE)

    @cached_property
    def title_cosines(self) -> Floats:
        """How alike the titles are, with words weighed as in news in general."""
        shared = self.earlier.total(self.earlier.general_weights * self.earlier.in_other_title)
        return cosine(shared, *(side.total(side.general_weights) for side in self.sides))

    @cached_property
    def slots(self) -> tuple[Flags, Flags]:
        """The unshared tokens that stand where the other title has unshared ones, as in a template."""
        return self.replaced(*(~side.in_other_title for side in self.sides))

    def replaced(self, mine: Flags, theirs: Flags) -> tuple[Flags, Flags]:
        """Of the chosen unshared tokens, those that stand where the other title has a chosen unshared one."""
        mine, theirs = mine & ~self.earlier.in_other_title, theirs & ~self.later.in_other_title
        my_gaps, their_gaps = self._gaps
        return mine & self._are_among(my_gaps, their_gaps, theirs), theirs & self._are_among(their_gaps, my_gaps, mine)

    @cached_property
    def _gaps(self) -> tuple[Pairs, Pairs]:
        """The gap that each token stands in, named by the places of the shared words around it in the earlier title."""
        return self.earlier.gaps(self.earlier.places + 1), self.later.gaps(self.later.other_places + 1)

    def _are_among(self, gaps: Pairs, others: Pairs, chosen: Flags) -> Flags:
        ends = np.full(len(self) * (MOST_TITLE_TOKENS + 1), -1, np.int8)
        ends[others[0][chosen]] = others[1][chosen]
        return np.asarray(ends[gaps[0]] == gaps[1])
