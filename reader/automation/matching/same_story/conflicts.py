"""Differences that make two articles different news, however much else they share."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags
from reader.automation.matching.same_story.copies import is_column
from reader.automation.matching.same_story.corpus import Floats, background
from reader.automation.matching.same_story.lexicon import (
    AFFIX,
    CASELESS,
    DATE,
    DEVELOPMENTS,
    DIRECTED,
    INSTALMENT,
    KINDS,
    NEGATED,
    OPPOSITES,
    OUTCOMES,
    STEM_BITS,
    contrasts,
)
from reader.automation.matching.same_story.overlap import Overlap, Side
from reader.automation.matching.same_story.sketch import Field

# Shares of each title. A template is its fixed words and the slots that both titles fill.
_LEAST_FIXED = 0.5
_LEAST_TEMPLATE = 0.85
_NEARLY_ALL = 0.7
# Words with which two titles may name different things, where lighter ones would be synonyms.
_LEAST_SUBJECT_WEIGHT = 0.9
_LEAST_TELLING_WEIGHT = 0.15
_FOLLOW_UP_HOURS = 3


def in_conflict(pairs: Overlap) -> Flags:
    return np.asarray(np.any(list(conflicts(pairs).values()), axis=0))


def conflicts(pairs: Overlap) -> dict[str, Flags]:
    fixed, in_template = _template_shares(pairs)
    is_template = (fixed >= _LEAST_FIXED) & (in_template >= _LEAST_TEMPLATE)
    is_close = fixed >= _NEARLY_ALL
    is_variant = is_template & is_close
    is_later = pairs.hours >= _FOLLOW_UP_HOURS
    is_series = pairs.same_feed & ~pairs.share(Field.OPENING)

    names = [_may_be_name(side) & ~side.in_other & _is_headline(side, pairs) for side in pairs.sides]
    figures = [side.is_figure & ~side.in_other_title for side in pairs.sides]
    instalments = [side.any(side.has(INSTALMENT) & ~side.in_other_title) for side in pairs.sides]
    other_figures = _in_both(pairs, figures)

    only_earlier, only_later = pairs.earlier.marks & ~pairs.later.marks, pairs.later.marks & ~pairs.earlier.marks
    opposite = [(only_earlier & outcomes > 0) & (only_later & outcomes > 0) for outcomes in OPPOSITES]
    return {
        "another name": is_template & _fill_one_slot(pairs, names),
        "another subject": is_variant & (_replaced_weight(pairs) >= _LEAST_SUBJECT_WEIGHT),
        "another number": (is_series | is_close) & other_figures | is_template & _fill_one_slot(pairs, figures),
        "another date": _in_both(pairs, [side.has(DATE) & ~side.in_other for side in pairs.sides]),
        "another instalment": np.logical_and(*instalments) | is_close & np.logical_or(*instalments),
        "another edition": is_later & is_column(pairs),
        "opposite outcome": np.asarray(np.any(opposite, axis=0)),
        "contrast": (fixed >= _LEAST_FIXED) & _contrast(pairs),
        "one word changed": is_close & _change_one_word(pairs),
        "decision": is_later & is_decided(pairs),
        "negation": is_close & ((only_earlier | only_later) & KINDS["negation"] > 0) | _negate_a_word(pairs.earlier),
        "reversed roles": _reverse_roles(pairs.earlier),
        "next step": (only_later & DEVELOPMENTS > 0) & np.where(is_later, is_template | other_figures, is_variant),
    }


def is_decided(pairs: Overlap) -> Flags:
    """The earlier title waits for something, and the later one tells how it went."""
    dropped, results = pairs.earlier.marks & ~pairs.later.marks, pairs.later.marks & (OUTCOMES | DEVELOPMENTS)
    # A plan is also told as done ("will cut", "cuts"), so after one only a new result counts.
    is_carried_out = (dropped & KINDS["future"] > 0) & (results & ~pairs.earlier.marks > 0)
    return np.asarray(is_carried_out | (dropped & KINDS["pending"] > 0) & (results > 0))


@cache
def _alternatives() -> NDArray[np.uint8]:
    """For each stem, the contrast that it is in and its alternative there, counting from 1."""
    table = np.zeros((2, 1 << STEM_BITS), np.uint8)
    for contrast, alternatives in enumerate(contrasts(), 1):
        for alternative, stems in enumerate(alternatives, 1):
            table[0, stems], table[1, stems] = contrast, alternative
    return table


def _contrast(pairs: Overlap) -> Flags:
    """Such as "record high" and "record low"."""
    contrast_of, alternative_of = _alternatives()
    taken = np.zeros((2, len(pairs.hours), len(contrasts()) + 1), np.uint8)
    for side, table in zip(pairs.sides, taken, strict=True):
        own = np.flatnonzero((contrast_of[side.stems] > 0) & ~side.in_other)
        table[side.pairs[own], contrast_of[side.stems[own]]] = alternative_of[side.stems[own]]
    return np.asarray((taken.all(axis=0) & (taken[0] != taken[1])).any(axis=1))


def _in_both(pairs: Overlap, chosen: list[Flags]) -> Flags:
    return pairs.earlier.any(chosen[0]) & pairs.later.any(chosen[1])


def _fill_one_slot(pairs: Overlap, chosen: list[Flags]) -> Flags:
    return pairs.earlier.any(pairs.replaced(*chosen)[0])


def _may_be_name(side: Side) -> Flags:
    """Without capitals to go by, a title's first word is taken for who or where."""
    return np.asarray(side.is_name | side.has(CASELESS) & (side.places == 0))


def _is_headline(side: Side, pairs: Overlap) -> Flags:
    """Not the closing part in which different feeds name their publishers."""
    body_so_far = np.cumsum(~side.has(AFFIX))
    is_suffix = side.has(AFFIX) & (body_so_far > body_so_far[np.arange(len(body_so_far)) - side.places])
    return np.asarray(~is_suffix | pairs.same_feed[side.pairs])


def _template_shares(pairs: Overlap) -> tuple[Floats, Floats]:
    """The lesser share of a title that the other has too, and that share with the slots and one stray word."""
    fixed, in_template = [], []
    for side, in_slot in zip(pairs.sides, pairs.slots, strict=True):
        shared = side.total(side.in_other_title)
        length = np.maximum(side.total(side.in_other_title | _is_headline(side, pairs)), 1)
        fixed.append(shared / length)
        in_template.append((shared + side.total(in_slot) + 1) / length)
    return np.minimum(*fixed), np.minimum(*in_template)


def _replaced_weight(pairs: Overlap) -> Floats:
    earlier, later = (
        side.total(side.general_weights * (in_slot & ~side.in_other & _is_headline(side, pairs)))
        for side, in_slot in zip(pairs.sides, pairs.slots, strict=True)
    )
    return np.minimum(earlier, later)


def _change_one_word(pairs: Overlap) -> Flags:
    """No list holds every opposite, and those who reword a headline seldom stop at one word."""
    changed = ~pairs.share(Field.OPENING)
    for side, in_slot in zip(pairs.sides, pairs.slots, strict=True):
        is_telling = background().is_ordinary[side.stems] & (side.general_weights >= _LEAST_TELLING_WEIGHT)
        changed &= side.total(~side.in_other_title & _is_headline(side, pairs)) == 1
        changed &= side.any(in_slot & is_telling & ~side.in_other & _is_headline(side, pairs))
    return changed


def _negate_a_word(side: Side) -> Flags:
    return side.any(side.in_other_title & ((side.flags ^ side.other_flags) & NEGATED > 0))


def _reverse_roles(side: Side) -> Flags:
    """Such as "A beats B" and "B beats A"."""
    verb = side.in_other_title & (side.flags & side.other_flags & DIRECTED > 0)
    mine, theirs = (side.most(places * verb * 1.0)[side.pairs] for places in (side.places, side.other_places))
    parties = side.in_other_title & ~side.is_figure & (side.general_weights > _LEAST_TELLING_WEIGHT)
    forward = parties & (side.places < mine) & (side.other_places > theirs)
    backward = parties & (side.places > mine) & (side.other_places < theirs)
    return side.any(forward) & side.any(backward)
