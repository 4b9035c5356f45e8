"""Chooses one original for each copy, and confirms no pair that could not count."""

from collections.abc import Callable

import numpy as np

from reader.automation.matching.pairs import Flags, Ints


def choose_originals(copies: Ints, originals: Ints, confirm: Callable[[Ints], Flags]) -> Ints:
    """The places of the pairs that count: each copy's first that matches, and whose original is not hidden itself.

    Pairs come by copy, oldest first, and each copy's in order of preference. `confirm` tells which of some places
    match. It may be slow, so it gets only pairs that would count if all that it has not seen matched.
    """
    places, is_confirmed = np.arange(len(copies)), np.zeros(len(copies), np.bool_)
    while True:
        firsts: dict[int, int] = {}
        for place, copy, original in zip(*(each.tolist() for each in (places, copies, originals)), strict=True):
            if copy not in firsts and original not in firsts:
                firsts[copy] = place
        chosen = np.fromiter(firsts.values(), np.int64, len(firsts))
        asked = chosen[~is_confirmed[chosen]]
        if len(asked):
            is_confirmed[asked] = confirm(asked)
        if is_confirmed[asked].all():
            return chosen
        is_left = ~np.isin(places, asked[~is_confirmed[asked]])
        places, copies, originals = places[is_left], copies[is_left], originals[is_left]
