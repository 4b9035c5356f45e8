"""Differences that make two articles different news, however much else they share."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reader.automation.matching.pairs import Flags
from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.background import LEAST_TELLING_WEIGHT, background
from reader.automation.matching.same_story.copies import REPOSTING_HOURS, is_column
from reader.automation.matching.same_story.developments import FOLLOW_UP_HOURS, adds, is_decided, turning_points
from reader.automation.matching.same_story.lexicon import (
    CASELESS,
    DATE,
    DEVELOPMENTS,
    DIRECTED,
    INSTALMENT,
    KINDS,
    NEGATED,
    OPPOSITES,
    STEM_BITS,
    contrasts,
)
from reader.automation.matching.same_story.overlap import Overlap, Side
from reader.automation.matching.same_story.series import is_another_part, is_another_post, is_variant
from reader.automation.matching.same_story.sketch import Field

# Shares of each title. A template is its fixed words and the slots that both titles fill.
_LEAST_FIXED = 0.5
_LEAST_TEMPLATE = 0.85
_NEARLY_ALL = 0.7
_MOST_SLOT_WORDS = 2  # beside names and figures; more are a rewording
# Words with which two titles may name different things, where lighter ones would be synonyms.
_LEAST_SUBJECT_WEIGHT = 0.9


class Conflicts(NamedTuple):
    """A flag for each pair."""

    found: Flags
    is_doubtful: Flags  # only a word of a later step, which unlike titles may well use of the same news


def in_conflict(pairs: Overlap) -> Flags:
    """Which pairs must stay apart. Only the cross-encoder can lift a conflict, and only a doubtful one."""
    return conflicts(pairs).found


def conflicts(pairs: Overlap) -> Conflicts:
    """The conflicts of every kind, taken together."""
    fixed, in_template = _template_shares(pairs)
    likeness = _Likeness(
        fixed >= _LEAST_FIXED, (fixed >= _LEAST_FIXED) & (in_template >= _LEAST_TEMPLATE), fixed >= _NEARLY_ALL
    )
    others = _of_one_publisher(pairs) | _of_templates(pairs, likeness) | _of_meaning(pairs, likeness)
    is_step, is_other = (np.any(list(kinds.values()), axis=0) for kinds in (_of_time(pairs, likeness), others))
    return Conflicts(is_step | is_other, is_step & ~is_other & ~likeness.is_similar)


class _Likeness(NamedTuple):
    """How much two titles have in common. The more it is, the more a small difference means."""

    is_similar: Flags
    is_template: Flags  # they differ only in a few slots
    is_close: Flags


def _of_one_publisher(pairs: Overlap) -> dict[str, Flags]:
    """Articles that one publisher makes alike on purpose."""
    return {
        "another post": is_another_post(pairs),
        "another part": is_another_part(pairs),
        "variant": is_variant(pairs),
        "another edition": (pairs.hours >= FOLLOW_UP_HOURS) & is_column(pairs),
    }


def _of_templates(pairs: Overlap, likeness: _Likeness) -> dict[str, Flags]:
    """One form of words, filled in differently."""
    _, is_template, is_close = likeness
    names = [_may_be_name(side) & ~side.in_other & _is_headline(side, pairs) for side in pairs.sides]
    figures = [side.is_figure & ~side.in_other_title for side in pairs.sides]
    instalments = [side.any(side.has(INSTALMENT) & ~side.in_other_title) for side in pairs.sides]
    is_retitled = pairs.is_renamed | pairs.share(Field.OPENING) & (pairs.hours <= REPOSTING_HOURS)
    is_series = pairs.same_feed & ~is_retitled
    other_number = is_series & _in_both(pairs, figures) | is_close & _have_other_figures(pairs)
    other_number |= is_template & _fill_one_slot(pairs, figures)
    may_name_another = is_template & ~pairs.is_renamed
    return {
        "another name": may_name_another & _fill_one_slot(pairs, names) & (is_close | ~_name_one_subject(pairs)),
        "another subject": may_name_another & is_close & (_replaced_weight(pairs) >= _LEAST_SUBJECT_WEIGHT),
        "another number": other_number,
        "another date": _in_both(pairs, [side.has(DATE) & ~side.in_other for side in pairs.sides]),
        "another instalment": np.logical_and(*instalments) | is_close & np.logical_or(*instalments),
    }


def _of_meaning(pairs: Overlap, likeness: _Likeness) -> dict[str, Flags]:
    """Titles that say opposite things."""
    opposite = [pairs.only_earlier(outcomes) & pairs.only_later(outcomes) for outcomes in OPPOSITES]
    # Unlike titles, close in time, mostly say such words of different things: "jobless rate falls", "wages jump".
    may_reverse = likeness.is_similar | (pairs.hours >= FOLLOW_UP_HOURS)
    is_negated = pairs.only_earlier(KINDS["negation"]) | pairs.only_later(KINDS["negation"])
    return {
        "opposite outcome": may_reverse & np.any(opposite, axis=0),
        "contrast": likeness.is_similar & _contrast(pairs),
        "one word changed": likeness.is_close & _change_one_word(pairs),
        "negation": likeness.is_close & is_negated | _negate_a_word(pairs.earlier),
        "reversed roles": _reverse_roles(pairs.earlier),
    }


def _of_time(pairs: Overlap, likeness: _Likeness) -> dict[str, Flags]:
    """Later developments. Any word of a step may be a mere rewording, so the model weighs it in unlike titles."""
    is_later = pairs.hours >= FOLLOW_UP_HOURS
    other_figures = _have_other_figures(pairs)
    is_next = np.where(is_later, likeness.is_template | other_figures, likeness.is_template & likeness.is_close)
    return turning_points(pairs) | {
        "decision": is_later & likeness.is_similar & is_decided(pairs),
        "next step": is_next & adds(pairs, DEVELOPMENTS),
    }


@cache
def _alternatives() -> NDArray[np.uint8]:
    """For each stem, the contrast that it is in and its alternative there, counting from 1."""
    table = np.zeros((2, 1 << STEM_BITS), np.uint8)
    for contrast, alternatives in enumerate(contrasts(), 1):
        for alternative, stems in enumerate(alternatives, 1):
            table[0, stems], table[1, stems] = contrast, alternative
    return table


def _contrast(pairs: Overlap) -> Flags:
    """Which titles take different alternatives of one contrast, such as "record high" and "record low"."""
    contrast_of, alternative_of = _alternatives()
    taken = np.zeros((2, len(pairs.hours), len(contrasts()) + 1), np.uint8)
    for side, table in zip(pairs.sides, taken, strict=True):
        own = np.flatnonzero((contrast_of[side.stems] > 0) & ~side.in_other)
        table[side.pairs[own], contrast_of[side.stems[own]]] = alternative_of[side.stems[own]]
    return np.asarray((taken.all(axis=0) & (taken[0] != taken[1])).any(axis=1))


def _in_both(pairs: Overlap, chosen: list[Flags]) -> Flags:
    return pairs.earlier.any(chosen[0]) & pairs.later.any(chosen[1])


def _have_other_figures(pairs: Overlap) -> Flags:
    """Which titles both have a figure that is nowhere in the other article."""
    return _in_both(pairs, [side.is_figure & ~side.in_other for side in pairs.sides])


def _fill_one_slot(pairs: Overlap, chosen: list[Flags]) -> Flags:
    return pairs.earlier.any(pairs.replaced(*chosen)[0])


def _name_one_subject(pairs: Overlap) -> Flags:
    """Which titles are from two publishers and share a name, so that the names that differ may be mere details."""
    title = pairs.earlier
    return np.asarray(title.any(title.is_name & title.in_other_title) & ~pairs.same_publisher)


def _may_be_name(side: Side) -> Flags:
    """The tokens that may be names. In a script without capitals, a title's first word is taken for one."""
    return np.asarray(side.is_name | side.has(CASELESS) & (side.places == 0))


def _is_headline(side: Side, pairs: Overlap) -> Flags:
    """The tokens of the headline itself, without the closing part in which different feeds name their publishers."""
    return np.asarray(~side.in_suffix | pairs.same_feed[side.pairs])


def _template_shares(pairs: Overlap) -> tuple[Floats, Floats]:
    """The lesser share of a title that the other has too, and that share with the slots and one stray word."""
    fixed, in_template = [], []
    for side, in_slot in zip(pairs.sides, pairs.slots, strict=True):
        shared = side.shared_length
        length = np.maximum(side.total(side.in_other_title | _is_headline(side, pairs)), 1)
        fixed.append(shared / length)
        is_filling = side.is_name | side.is_figure | side.has(CASELESS)
        in_slots = side.total(in_slot & is_filling) + np.minimum(side.total(in_slot & ~is_filling), _MOST_SLOT_WORDS)
        in_template.append((shared + in_slots + 1) / length)
    return np.minimum(*fixed), np.minimum(*in_template)


def _replaced_weight(pairs: Overlap) -> Floats:
    earlier, later = (
        side.total(side.general_weights * (in_slot & ~side.in_other & _is_headline(side, pairs)))
        for side, in_slot in zip(pairs.sides, pairs.slots, strict=True)
    )
    return np.minimum(earlier, later)


def _change_one_word(pairs: Overlap) -> Flags:
    """Which titles differ in one telling word. It may be an unlisted opposite, as a rewording changes more."""
    changed = ~pairs.share(Field.OPENING) & ~pairs.is_renamed
    for side, in_slot in zip(pairs.sides, pairs.slots, strict=True):
        is_telling = background().is_ordinary[side.stems] & (side.general_weights >= LEAST_TELLING_WEIGHT)
        changed &= side.total(~side.in_other_title & _is_headline(side, pairs)) == 1
        changed &= side.any(in_slot & is_telling & ~side.in_other & _is_headline(side, pairs))
    return changed


def _negate_a_word(side: Side) -> Flags:
    return side.any(side.in_other_title & ((side.flags ^ side.other_flags) & NEGATED > 0))


def _reverse_roles(side: Side) -> Flags:
    """Which titles swap who does it to whom, such as "A beats B" and "B beats A"."""
    verb = side.in_other_title & (side.flags & side.other_flags & DIRECTED > 0)
    mine, theirs = (side.most(places * verb * 1.0)[side.pairs] for places in (side.places, side.other_places))
    parties = side.in_other_title & ~side.is_figure & (side.general_weights > LEAST_TELLING_WEIGHT)
    forward = parties & (side.places < mine) & (side.other_places > theirs)
    backward = parties & (side.places > mine) & (side.other_places < theirs)
    return side.any(forward) & side.any(backward)
