"""Differences that make two articles different news, however much else they share."""

import numpy as np

from reader.automation.matching.pairs import Flags
from reader.automation.matching.story.lexicon import AFFIX, DATE, DEVELOPMENTS, DIRECTED, FIRST_SIDES, KINDS, NEGATED
from reader.automation.matching.story.overlap import Overlap, Side
from reader.automation.matching.story.sketch import Field

# Titles follow one template when this share of each is common words, or stands in a slot that both fill.
_TEMPLATE_SHARE = 0.85
_LEAST_FIXED_SHARE = 0.5


def in_conflict(pairs: Overlap) -> Flags:
    return np.asarray(np.any(list(conflicts(pairs).values()), axis=0))


def conflicts(pairs: Overlap) -> dict[str, Flags]:
    is_template = _follow_one_template(pairs)
    is_series = pairs.same_feed & ~pairs.share(Field.OPENING)
    fixed_share = np.minimum(*(side.total(side.in_other_title) / (side.length + 0.01) for side in pairs.sides))
    names = [side.is_name & ~side.in_other & _is_headline(side, pairs) for side in pairs.sides]
    figures = [side.is_figure & ~side.in_other_title for side in pairs.sides]
    dates = _in_both(pairs, [side.has(DATE) & ~side.in_other for side in pairs.sides])
    earlier, later = pairs.earlier.marks, pairs.later.marks
    return {
        "another name": is_template & pairs.earlier.any(pairs.replaced(*names)[0]),
        "another number": (is_series | (fixed_share > 0.7)) & _in_both(pairs, figures),
        "replaced number": is_template & pairs.earlier.any(pairs.replaced(*figures)[0]),
        "another date": dates,
        "opposite outcome": _are_opposite(pairs),
        "negation": ((fixed_share > 0.65) & ((earlier ^ later) & KINDS["negation"] > 0))
        | _negate_a_word(pairs.earlier),
        "reversed roles": _reverse_roles(pairs),
        "next step": (later & ~earlier & DEVELOPMENTS > 0) & is_template,
    }


def _in_both(pairs: Overlap, chosen: list[Flags]) -> Flags:
    return pairs.earlier.any(chosen[0]) & pairs.later.any(chosen[1])


def _is_headline(side: Side, pairs: Overlap) -> Flags:
    """Not the closing part in which different feeds name their publishers."""
    opens = np.cumsum(~side.has(AFFIX))
    is_suffix = side.has(AFFIX) & (opens > opens[np.arange(len(opens)) - side.places])
    return ~is_suffix | pairs.same_feed[side.pairs]


def _follow_one_template(pairs: Overlap) -> Flags:
    replaced = pairs.replaced(*(np.ones_like(side.in_other) for side in pairs.sides))
    follow = np.ones_like(pairs.same_feed)
    for side, in_slot in zip(pairs.sides, replaced, strict=True):
        fixed = side.total(side.in_other_title)
        length = side.total(side.in_other_title | _is_headline(side, pairs))
        follow &= (fixed >= _LEAST_FIXED_SHARE * length) & (fixed + side.total(in_slot) >= _TEMPLATE_SHARE * length - 1)
    return follow


def _are_opposite(pairs: Overlap) -> Flags:
    earlier, later = pairs.earlier.marks, pairs.later.marks
    only_earlier, only_later = earlier & ~later, later & ~earlier
    return np.not_equal((only_earlier & only_later >> 1 | only_later & only_earlier >> 1) & FIRST_SIDES, 0)


def _negate_a_word(side: Side) -> Flags:
    return side.any(side.in_other_title & ((side.flags ^ side.other_flags) & NEGATED > 0))


def _reverse_roles(pairs: Overlap) -> Flags:
    """Such as "A beats B" and "B beats A"."""
    side = pairs.earlier
    verb = side.in_other_title & (side.flags & side.other_flags & DIRECTED > 0)
    mine, theirs = (side.most(places * verb * 1.0)[side.pairs] for places in (side.places, side.other_places))
    parties = side.in_other_title & ~side.is_figure & (side.general_weights > 0.15)
    forward = parties & (side.places < mine) & (side.other_places > theirs)
    backward = parties & (side.places > mine) & (side.other_places < theirs)
    return side.any(forward) & side.any(backward)
