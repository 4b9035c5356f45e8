"""Describes pairs of stories to the model: what they share, and what each has that the other lacks."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import call
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags, Ints, spread
from reader.automation.stories.arrays import Runs
from reader.automation.stories.profiles import Profiles
from reader.automation.stories.terms import STEM_BITS
from reader.automation.stories.vocabulary import Floats, rarity

Features = dict[str, NDArray[np.generic]]

Mapper = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
_SIEVE_BITS = 23
_PAIRS_AT_ONCE = 4000  # whose words are looked up together, which bounds the memory


def features(profiles: Profiles, small: Ints, large: Ints, news_shares: Floats) -> Features:
    """A column for each feature, with a value for each pair of a story and one that is at least as large."""
    with ThreadPoolExecutor(2) as threads:  # NumPy lets go of the interpreter lock
        each: Mapper = threads.map if len(small) > _PAIRS_AT_ONCE else map
        shared = _SharedWords(profiles, small, large, each)
        parts = partial(_likeness, profiles, shared), partial(_of_sides, profiles, shared, small, large, news_shares)
        found: list[Features] = list(each(call, parts))
    mean_cosine = shared.cosine * profiles.cohesion[small] * profiles.cohesion[large]
    return found[0] | found[1] | _circumstances(profiles, small, large) | {"mean cosine": mean_cosine}


def _of_sides(profiles: Profiles, shared: "_SharedWords", small: Ints, large: Ints, news_shares: Floats) -> Features:
    """What each story of a pair is like, and how much of it the other lacks."""
    found: Features = {}
    character = _character(profiles) | {"news share": profiles.mean(news_shares)}
    kinds = _kinds_of_word(profiles)
    totals = {name: profiles.total(of_entries) for name, of_entries in kinds.items()}
    rivals = _rivals(shared.cosine, small, large, profiles.count)
    for side, stories, own, other, rival in (
        ("small", small, shared.in_small, shared.in_large, rivals[0]),
        ("large", large, shared.in_large, shared.in_small, rivals[1]),
    ):
        one_side: Features = {name: column[stories] for name, column in character.items()} | {"rival": rival}
        presence = profiles.presence[other]
        for name, of_entries in kinds.items():
            one_side[f"{name} lacking"] = totals[name][stories] - shared.total(of_entries[own] * presence)
        found |= {f"{name} ({side})": values for name, values in one_side.items()}
    return found


def are_same(values: Ints, small: Ints, large: Ints) -> Flags:
    return np.asarray((values[small] == values[large]) & (values[small] != 0))


class _SharedWords:
    """The entries of the words that both stories of a pair have."""

    def __init__(self, profiles: Profiles, small: Ints, large: Ints, each: Mapper) -> None:
        self._profiles = profiles
        # Most words are not shared, and a table of hashes rules them out far faster than a search.
        self._sieve = np.zeros(1 << _SIEVE_BITS, np.bool_)
        self._sieve[_hashed(profiles.keys)] = True
        parts = np.array_split(np.arange(len(small)), 1 + len(small) // _PAIRS_AT_ONCE)
        found = each(lambda pairs: self._find(pairs, small[pairs], large[pairs]), parts)
        pairs, self.in_small, self.in_large = map(np.concatenate, zip(*found, strict=True))
        self._runs = Runs(np.bincount(pairs, minlength=len(small)))
        self.words = profiles.words[self.in_small]
        self.products = self.product(profiles.weights)
        self.cosine = self.total(self.products)

    def _find(self, pairs: Ints, small: Ints, large: Ints) -> tuple[Ints, Ints, Ints]:
        """For each shared word, its pair and its entry in either story."""
        profiles, lengths = self._profiles, self._profiles.lengths[small]
        entries = spread(profiles.starts[small], lengths)
        wanted = np.repeat(large << STEM_BITS, lengths) | profiles.words[entries]
        likely = np.flatnonzero(self._sieve[_hashed(wanted)])
        places = np.minimum(np.searchsorted(profiles.keys, wanted[likely]), len(profiles.keys) - 1)
        is_shared = profiles.keys[places] == wanted[likely]
        return np.repeat(pairs, lengths)[likely[is_shared]], entries[likely[is_shared]], places[is_shared]

    def product(self, of_entries: Floats) -> Floats:
        products: Floats = of_entries[self.in_small] * of_entries[self.in_large]
        return products

    def total(self, values: Floats) -> Floats:
        """Each pair's sum over its shared words."""
        return self._runs.sums(values)


def _hashed(keys: Ints) -> Ints:
    return (keys + (keys >> STEM_BITS) * 40_503) & ((1 << _SIEVE_BITS) - 1)


def _likeness(profiles: Profiles, shared: _SharedWords) -> Features:
    """The cosine of two profiles, and the parts of it that come from different kinds of word."""
    corpus, words, products, total = profiles.corpus, shared.words, shared.products, shared.total
    cosine = shared.cosine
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


def _kinds_of_word(profiles: Profiles) -> dict[str, Floats]:
    """Each entry's part in its story, by kind of word. The model learns what it means when the other lacks them."""
    weights, titles = np.square(profiles.weights), np.square(profiles.title_weights)
    return {
        "words": weights,
        "title words": titles,
        "local words": np.square(profiles.local_weights),
        "names": weights * profiles.is_name,
        "title names": titles * profiles.is_name,
        "title numbers": titles * profiles.is_number,
        "title dates": profiles.title_weights * profiles.is_date,
        "repeated words": weights * np.square(profiles.corpus.known.repeat_chances)[profiles.words],
    }


def _character(profiles: Profiles) -> Features:
    """What each story is like by itself."""
    corpus, words, weights = profiles.corpus, profiles.words, np.square(profiles.weights)
    own = profiles.summed_weights
    elsewhere = np.maximum(corpus.summed_weights[words] - own, 0)

    def crowding(of_entries: Floats) -> Floats:
        return np.log1p(3 * profiles.total(of_entries))

    return {
        "size": np.log(profiles.sizes),
        "cohesion": profiles.cohesion,
        "substance": profiles.mean(corpus.substance),
        "round-up": profiles.round_up_share,
        "one publisher": profiles.only_publisher > 0,
        "title rarity": profiles.total(np.square(profiles.title_weights) * corpus.rarity[words]),
        "used elsewhere": profiles.total(weights * (1 - profiles.articles / corpus.counts[words].astype(np.float32))),
        "unknown words": profiles.total(weights * (corpus.known.shares == 0)[words]),
        # A topic with many events shows as many other articles that resemble the story.
        "crowding": crowding(profiles.weights * elsewhere),
        "crowding of key words": crowding(weights * profiles.weights * elsewhere),
    }


def _rivals(cosines: Floats, small: Ints, large: Ints, count: int) -> tuple[Floats, Floats]:
    """For either story of each pair, its highest cosine with any third story."""
    stories, values = np.concatenate([small, large]), np.tile(cosines, 2)
    best, second = np.zeros((2, count), np.float32)
    np.maximum.at(best, stories, values)
    is_best = values == best[stories]
    np.maximum.at(second, stories[~is_best], values[~is_best])
    rivals = np.where(is_best, second[stories], best[stories])
    return rivals[: len(small)], rivals[len(small) :]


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
