"""Recognises one publisher's look-alikes: a thread's posts, a series' parts and a product's variants."""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import Floats, sums
from reader.automation.matching.same_story.background import LEAST_TELLING_WEIGHT
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.lexicon import AFFIX, CAPITAL, INSTALMENT, KINDS, NUMBER, ordinals
from reader.automation.matching.same_story.overlap import Overlap, Side
from reader.automation.matching.same_story.sketch import Field

_LEAST_REPOSTED_SHARE = 0.85
# The name of a series or a product has this many tokens, and is this share of the shorter title.
_LEAST_NAME_LENGTH = 2
_LEAST_NAME_SHARE = 0.5
# Tokens of a revised headline.
_LEAST_KEPT_LENGTH, _MOST_REVISED_LENGTH = 5, 2


def is_another_post(pairs: Overlap) -> Flags:
    """A reply, or one feed's title over another text."""
    has_reply = (pairs.earlier.cues | pairs.later.cues) & KINDS["reply"] > 0
    earlier_text, later_text = (pairs.corpus.fields[Field.TEXT, side.rows] for side in pairs.sides)
    longer = np.maximum(pairs.earlier.text_weight, pairs.later.text_weight)
    is_new = (earlier_text != later_text) & (pairs.shared_text_weight <= _LEAST_REPOSTED_SHARE * longer)
    has_one_title = pairs.same_feed & pairs.same_publisher & pairs.share(Field.CORE)
    return np.asarray(has_reply | has_one_title & is_new & ~_is_revised_news(pairs))


def is_another_part(pairs: Overlap) -> Flags:
    """One name, with a number in one title that the other lacks, as between an introduction and its parts."""
    is_contained = pairs.earlier.shared_length == _shorter_length(pairs)
    has_instalment, has_ordinal, has_number = np.zeros((3, len(pairs)), np.bool_)
    for side in pairs.sides:
        is_own = ~side.in_other_title
        has_instalment |= side.any(is_own & side.has(INSTALMENT))
        has_ordinal |= side.any(is_own & side.has_stem(ordinals()) & _adjoins_shared(side))
        has_number |= side.any(is_own & side.has(NUMBER))
    in_one_series = pairs.same_publisher & (has_instalment | has_ordinal & _share_one_phrase(pairs.earlier))
    in_one_series |= is_contained & (has_instalment | pairs.same_publisher & has_number)
    return np.asarray(in_one_series & _is_name(pairs, pairs.earlier.shared_length))


def is_variant(pairs: Overlap) -> Flags:
    """One name with another ending, opening or label, such as a colour, a size or a chapter's subject."""
    earlier = pairs.earlier
    opening, ending = _common_ends(pairs)
    is_between = (earlier.places >= opening[earlier.pairs]) & (_places_to_end(earlier) >= ending[earlier.pairs])
    is_shared_between = is_between & earlier.in_other_title & (earlier.general_weights >= LEAST_TELLING_WEIGHT)
    differ_in_one_place = _is_name(pairs, opening + ending) & ~earlier.any(is_shared_between)

    differ_in_labels = differ_in_slots = _is_name(pairs, earlier.shared_length)
    for side, in_slot in zip(pairs.sides, pairs.slots, strict=True):
        differ_in_labels = differ_in_labels & ~side.any(~side.in_other_title & ~side.has(CAPITAL | NUMBER))
        differ_in_slots = differ_in_slots & ~side.any(~side.in_other_title & ~in_slot)

    varies = differ_in_one_place & ((opening == 0) | (ending == 0) | differ_in_labels)
    varies |= differ_in_slots & differ_in_labels
    # Between a site's feeds, a headline is reworded more often than a product is listed again.
    is_own = pairs.same_publisher & (pairs.same_feed | is_product_name(pairs.corpus, pairs.later.rows))
    return np.asarray(varies & is_own & ~pairs.share(Field.TITLE) & ~_is_revised_news(pairs))


def _is_revised_news(pairs: Overlap) -> Flags:
    """A renamed article, or a news report under nearly its former headline with no other number, label or subtitle."""
    is_revised: Flags = pairs.earlier.cues & pairs.later.cues & KINDS["news"] > 0
    is_revised &= pairs.earlier.shared_length >= _LEAST_KEPT_LENGTH
    for side in pairs.sides:
        is_own = ~side.in_other_title
        is_revised &= (side.total(is_own) <= _MOST_REVISED_LENGTH) & ~side.any(is_own & side.has(AFFIX | NUMBER))
    return is_revised | pairs.is_renamed


def is_product_name(corpus: Corpus, rows: Ints) -> Flags:
    """Which titles are only capitalised words and numbers."""
    tokens = corpus.title_tokens(rows)
    return np.asarray(sums(tokens.owners, tokens.flags & (CAPITAL | NUMBER) == 0, len(rows)) == 0)


def _shorter_length(pairs: Overlap) -> Ints:
    return np.asarray(np.minimum(pairs.earlier.length, pairs.later.length))


def _is_name(pairs: Overlap, length: Floats) -> Flags:
    """Whether this many tokens of a pair's titles are enough to name what they belong to."""
    shorter = _shorter_length(pairs)
    return np.asarray(length >= np.maximum(np.minimum(_LEAST_NAME_LENGTH, shorter), _LEAST_NAME_SHARE * shorter))


def _common_ends(pairs: Overlap) -> tuple[Floats, Floats]:
    """How many tokens both titles open with, and how many both end with."""
    side = pairs.earlier
    to_end, other_to_end = _places_to_end(side), pairs.later.length[side.pairs] - 1 - side.other_places
    breaks_opening = ~side.in_other_title | (side.places != side.other_places)
    breaks_ending = ~side.in_other_title | (to_end != other_to_end)
    opening = side.length - side.most((to_end + 1.0) * breaks_opening)
    return opening, side.length - side.most((side.places + 1.0) * breaks_ending)


def _places_to_end(side: Side) -> Ints:
    return np.asarray(side.length[side.pairs] - 1 - side.places)


def _adjoins_shared(side: Side) -> Flags:
    """The tokens that open a title, or stand next to a token of the other title."""
    follows, precedes = (np.roll(side.in_other_title, step) for step in (1, -1))
    return np.asarray((side.places == 0) | follows | precedes & (_places_to_end(side) > 0))


def _share_one_phrase(side: Side) -> Flags:
    """Which pairs share one unbroken phrase and no other telling word."""
    continues = np.roll(side.in_other_title, 1) & (side.other_places == np.roll(side.other_places, 1) + 1)
    starts_phrase = side.in_other_title & ~(continues & (side.places > 0))
    phrases = np.cumsum(starts_phrase)
    is_telling = side.in_other_title & (side.general_weights >= LEAST_TELLING_WEIGHT)
    firsts = np.flatnonzero(is_telling)[np.diff(phrases[is_telling], prepend=-1) != 0]
    return np.asarray(np.bincount(side.pairs[firsts], minlength=len(side.rows)) <= 1)
