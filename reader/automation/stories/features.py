"""Describes pairs of stories to the model: what they share, and what each has that the other lacks."""

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints, spread
from reader.automation.stories.arrays import sums
from reader.automation.stories.profiles import Profiles
from reader.automation.stories.terms import STEM_BITS
from reader.automation.stories.vocabulary import Floats, rarity

Features = dict[str, NDArray[np.generic]]

_SIEVE_BITS = 23


def features(profiles: Profiles, small: Ints, large: Ints, news_shares: Floats) -> Features:
    """A column for each feature, with a value for each pair of a story and one that is at least as large."""
    shared = _SharedWords(profiles, small, large)
    found = _likeness(profiles, shared) | _circumstances(profiles, small, large)
    found["mean cosine"] = shared.total(shared.products) * profiles.cohesion[small] * profiles.cohesion[large]
    for side, stories, own, other in (
        ("small", small, shared.in_small, shared.in_large),
        ("large", large, shared.in_large, shared.in_small),
    ):
        one_side = _coverage(profiles, shared, stories, own, other) | _character(profiles, stories)
        one_side["news share"] = profiles.mean(news_shares)[stories]
        found |= {f"{name} ({side})": values for name, values in one_side.items()}
    return found


def are_same(values: Ints, small: Ints, large: Ints) -> Flags:
    return np.asarray((values[small] == values[large]) & (values[small] != 0))


class _SharedWords:
    """The entries of the words that both stories of a pair have."""

    def __init__(self, profiles: Profiles, small: Ints, large: Ints) -> None:
        self._count = len(small)
        entries = spread(profiles.starts[small], profiles.lengths[small])
        pairs = np.repeat(np.arange(len(small)), profiles.lengths[small])
        wanted = large[pairs] << STEM_BITS | profiles.words[entries]
        # Most words are not shared, and a table of hashes rules them out far faster than a search.
        sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
        sieve[_hashed(profiles.keys)] = True
        likely = np.flatnonzero(sieve[_hashed(wanted)])
        places = np.minimum(np.searchsorted(profiles.keys, wanted[likely]), len(profiles.keys) - 1)
        is_shared = profiles.keys[places] == wanted[likely]
        self._pairs, self.in_small, self.in_large = (
            pairs[likely[is_shared]],
            entries[likely[is_shared]],
            places[is_shared],
        )
        self.words = profiles.words[self.in_small]
        self.products = self.product(profiles.weights)

    def product(self, of_entries: Floats) -> Floats:
        products: Floats = of_entries[self.in_small] * of_entries[self.in_large]
        return products

    def total(self, values: Floats) -> Floats:
        """Each pair's sum over its shared words."""
        return sums(self._pairs, values, self._count)


def _hashed(keys: Ints) -> Ints:
    return (keys + (keys >> STEM_BITS) * 40_503) & ((1 << _SIEVE_BITS) - 1)


def _likeness(profiles: Profiles, shared: _SharedWords) -> Features:
    """The cosine of two profiles, and the parts of it that come from different kinds of word."""
    corpus, words, products, total = profiles.corpus, shared.words, shared.products, shared.total
    cosine = total(products)
    rare, is_name = corpus.rarity[words], profiles.is_name[shared.in_small]
    repeat_chance = corpus.known.repeat_chances[words]
    presence = shared.product(profiles.presence)
    # 1 for a word that no other article has.
    exclusive = (profiles.articles[shared.in_small] + profiles.articles[shared.in_large]) / corpus.counts[words]
    exclusive = exclusive.astype(np.float32)
    return {
        "cosine": cosine,
        "title cosine": total(shared.product(profiles.title_weights)),
        "local cosine": total(shared.product(profiles.local_weights)),
        "from names": total(products * is_name),
        "from numbers": total(products * profiles.is_number[shared.in_small]),
        "from exclusive words": total(products * exclusive),
        "from very exclusive words": total(products * exclusive * exclusive * exclusive),
        "from words of the day": total(products * (rare - corpus.local_rarity[words])),
        "from words that reports repeat": total(products * repeat_chance),
        "rarity": total(products * rare) / (cosine + 1e-6),
        "general rarity": total(products * rarity(corpus.known.shares)[words]) / (cosine + 1e-6),
        "evenness": np.log1p(cosine * cosine / (total(products * products) + 1e-9)),
        "words": np.log1p(total(presence * rare * rare)),
        "ordinary words": np.log1p(total(presence * rare * rare * ~is_name)),
        "exclusive words": np.log1p(total(presence * rare * exclusive)),
        "words that reports vary": np.log1p(total(presence * rare * (1 - repeat_chance))),
    }


def _coverage(profiles: Profiles, shared: _SharedWords, stories: Ints, own: Ints, other: Ints) -> Features:
    """How much of one story's words the other has too, and what it lacks."""
    presence = profiles.presence[other]
    weights, titles = np.square(profiles.weights), np.square(profiles.title_weights)

    def covered(of_entries: Floats) -> Floats:
        return shared.total(of_entries[own] * presence)

    def lacking(of_entries: Floats) -> Floats:
        return profiles.total(of_entries)[stories] - covered(of_entries)

    return {
        "covered": covered(weights),
        "title covered": covered(titles),
        "locally covered": covered(np.square(profiles.local_weights)),
        "names lacking": lacking(weights * profiles.is_name),
        "title names lacking": lacking(titles * profiles.is_name),
        "title numbers lacking": lacking(titles * profiles.is_number),
        "title dates lacking": lacking(profiles.title_weights * profiles.is_date),
        "repeated words lacking": lacking(weights * np.square(profiles.corpus.known.repeat_chances)[profiles.words]),
    }


def _character(profiles: Profiles, stories: Ints) -> Features:
    """What one story is like by itself."""
    corpus, weights = profiles.corpus, np.square(profiles.weights)
    columns = {
        "size": np.log(profiles.sizes),
        "cohesion": profiles.cohesion,
        "substance": profiles.mean(corpus.substance),
        "round-up": profiles.round_up_share,
        "one publisher": profiles.only_publisher > 0,
        "title rarity": profiles.total(np.square(profiles.title_weights) * corpus.rarity[profiles.words]),
        "used elsewhere": profiles.total(weights * (1 - profiles.articles / corpus.counts[profiles.words])),
        "unknown words": profiles.total(weights * (corpus.known.shares == 0)[profiles.words]),
    }
    return {name: column[stories] for name, column in columns.items()}


def _circumstances(profiles: Profiles, small: Ints, large: Ints) -> Features:
    first, last = profiles.first_hour, profiles.last_hour
    gap = np.maximum(first[small] - last[large], first[large] - last[small])
    return {
        "hours apart": np.log1p(abs(profiles.mean_hour[small] - profiles.mean_hour[large])),
        "hours between": np.log1p(np.maximum(gap, 0)),
        "hours in all": np.log1p(np.maximum(last[small], last[large]) - np.minimum(first[small], first[large])),
        "same publisher": are_same(profiles.only_publisher, small, large),
        "same feed": are_same(profiles.only_feed, small, large),
    }
