"""Recognises a later title that takes a running story a step further than the earlier article had got."""

import numpy as np

from reader.automation.matching.pairs import Flags
from reader.automation.matching.same_story.background import LEAST_TELLING_WEIGHT
from reader.automation.matching.same_story.lexicon import (
    AFFIX,
    DATE,
    DEVELOPMENTS,
    END,
    KINDS,
    OUTCOMES,
    REJECTION,
    STEPS,
    WIN,
    cue_stems,
    intentions,
    occasions,
)
from reader.automation.matching.same_story.overlap import Overlap, Side

FOLLOW_UP_HOURS = 3
_NEARLY_ONE_TITLE = 0.75  # a cosine
_RESULTS = OUTCOMES | DEVELOPMENTS | KINDS["ruling"] | KINDS["winner"]
# Reports of one day in court name these steps freely, so one of them is news only beside an article that has none.
_PROSECUTION = STEPS["arrest"] | STEPS["charge"] | STEPS["sentence"] | STEPS["bail"] | STEPS["lawsuit"]


def turning_points(pairs: Overlap) -> dict[str, Flags]:
    """The developments that are news however the titles are worded, and the pairs whose later title reports each."""
    earlier = pairs.earlier.cues
    is_open = earlier & (WIN | KINDS["winner"]) == 0
    return {
        "result": is_open & pairs.only_earlier(KINDS["undecided"]) & pairs.only_later(_RESULTS),
        "victory": is_open & adds(pairs, KINDS["winner"]) & (earlier & (KINDS["ruling"] | STEPS["death"]) == 0),
        "previewed": _is_previewed(pairs),
        "denial": pairs.only_later(KINDS["denial"]) | adds(pairs, REJECTION) & (pairs.later.cues & KINDS["claim"] > 0),
        "mishap": adds(pairs, KINDS["mishap"]) & (pairs.title_cosines >= _NEARLY_ONE_TITLE),
        "resumption": adds(pairs, STEPS["repair"]) & pairs.only_earlier(END),
        "arrest": adds(pairs, STEPS["arrest"]) & (earlier & _PROSECUTION == 0),
    }


def signs_of_development(pairs: Overlap) -> dict[str, Flags]:
    """Weaker signs, for the model to weigh."""
    intended = _intend_a_shared_word(pairs)
    takes_a_step = adds(pairs, DEVELOPMENTS)
    return {
        "pending, then decided": is_decided(pairs),
        "new step": takes_a_step,
        "new step, hours later": takes_a_step & (pairs.hours >= FOLLOW_UP_HOURS),
        "new outcome": adds(pairs, OUTCOMES),
        "intended, then done": intended[0] & ~intended[1],
        "done, then intended": intended[1] & ~intended[0],
        "intention dropped": pairs.earlier.any(_is_intended(pairs.earlier) & ~pairs.earlier.in_other),
        "new subject": has_new_subject(pairs),
        "intention added": pairs.later.any(_is_intended(pairs.later) & ~pairs.later.in_other),
    }


def has_new_subject(pairs: Overlap) -> Flags:
    """The later title's first telling word is nowhere in the earlier article, as in "Savers lose out as …"."""
    title = pairs.later
    telling = np.flatnonzero((title.general_weights >= LEAST_TELLING_WEIGHT) & ~title.has(AFFIX))
    firsts = telling[np.diff(title.pairs[telling], prepend=-1) != 0]
    return np.bincount(title.pairs[firsts[~title.in_other[firsts]]], minlength=len(pairs)) > 0


def _is_previewed(pairs: Overlap) -> Flags:
    """The earlier title says that something is about to happen, and the later one no longer looks ahead."""
    earlier_intends, later_intends = _intend_a_shared_word(pairs)
    looks_ahead = later_intends | (pairs.later.cues & (KINDS["upcoming"] | KINDS["future"]) > 0)
    is_later, is_close = pairs.hours >= FOLLOW_UP_HOURS, pairs.title_cosines >= _NEARLY_ONE_TITLE
    was_upcoming = pairs.only_earlier(KINDS["upcoming"])
    was_upcoming &= is_later | is_close | earlier_intends | pairs.only_later(_RESULTS)
    # A plan is often told as done ("to cut", "cuts"), so it needs a second sign: a date, or hours gone by.
    is_dated = pairs.earlier.any(pairs.earlier.has(DATE) & ~pairs.earlier.in_other)
    was_planned = earlier_intends & (is_dated | is_later & is_close)
    title = pairs.earlier
    was_announced = title.any(_is_intended(title) & title.in_other_title & title.has_stem(occasions()))
    return np.asarray((was_upcoming | was_planned | was_announced) & ~looks_ahead)


def _intend_a_shared_word(pairs: Overlap) -> list[Flags]:
    return [side.any(_is_intended(side) & side.in_other_title) for side in pairs.sides]


def _is_intended(side: Side) -> Flags:
    """The tokens that tell what has not happened yet, as in "to appear"."""
    return np.asarray(np.roll(side.has_stem(intentions()), 1) & (side.places > 0))


def adds(pairs: Overlap, cues: int) -> Flags:
    """The later title has one of these cues, by a word that is nowhere in the earlier article."""
    return pairs.only_later(cues) & pairs.later.any(pairs.later.has_stem(cue_stems(cues)) & ~pairs.later.in_other)


def is_decided(pairs: Overlap) -> Flags:
    """The earlier title waits for something, and the later one tells how it went."""
    # A plan is also told as done ("will cut", "cuts"), so after one only a new result counts.
    is_carried_out = pairs.only_earlier(KINDS["future"]) & pairs.only_later(_RESULTS)
    return np.asarray(is_carried_out | pairs.only_earlier(KINDS["pending"]) & (pairs.later.cues & _RESULTS > 0))
