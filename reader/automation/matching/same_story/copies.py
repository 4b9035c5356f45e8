"""Recognises the copies that need no model: one page, one headline or one text."""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import sums
from reader.automation.matching.same_story.background import general_weights
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.lexicon import AFFIX, IN_TEXT, KINDS
from reader.automation.matching.same_story.overlap import Overlap, Side
from reader.automation.matching.same_story.series import is_product_name
from reader.automation.matching.same_story.sketch import Field
from reader.model.subscriptions import DAY, HOUR

# Anything less may well be written twice: "Morning briefing", "Alan Wake review".
_LEAST_HEADLINE_TOKENS = 5
_LEAST_HEADLINE_WEIGHT = 0.7
_HEADLINE_LIFE = 3 * DAY
_LEAST_EDITED_SHARE = 0.8
# A feed that repeats a headline or an opening more often has a column, or a standard text.
_MOST_REPEATS = 2
_LEAST_TEXT_WEIGHT = 3.0
_LEAST_SHORT_TEXT_WEIGHT = 1.0
_LEAST_TEXT_SHARE = 0.85
_LEAST_RELATED_SHARE = 0.05
_RETITLING_HOURS = 24
REPOSTING_HOURS = 12
# The share of a title that its text must have, to be about it.
_LEAST_RELEVANCE = 0.15
# Of titles this long that have less in common with their text, one in three tells other news. A short one is a teaser.
_LONG_TITLE_TOKENS, _LEAST_FITTING_SHARE = 8, 0.1


def same_page(corpus: Corpus, earlier: Ints, later: Ints) -> Flags:
    """Which pairs have one address. Forums may link each post to its thread, so one with its own text is no copy."""
    texts = corpus.fields[Field.TEXT]
    in_thread = corpus.share(Field.TITLE, earlier, later) | corpus.have_cue(KINDS["reply"], later)
    in_thread &= corpus.feeds[earlier] == corpus.feeds[later]
    is_another_post = in_thread & (texts[earlier] != texts[later]) & (texts[earlier] != 0) & (texts[later] != 0)
    return np.asarray(corpus.share(Field.PAGE, earlier, later) & ~is_another_post)


def has_own_headline(corpus: Corpus, rows: Ints) -> Flags:
    """Which articles have a headline that stands for one piece of news."""
    tokens = corpus.title_tokens(rows)
    is_own = sums(tokens.owners, general_weights(tokens.stems), len(rows)) >= _LEAST_HEADLINE_WEIGHT
    is_own &= corpus.title_lengths[rows] >= _LEAST_HEADLINE_TOKENS
    # Everyone calls a review of one thing the same.
    is_own &= ~corpus.have_cue(KINDS["review"] | KINDS["reply"], rows)
    is_own &= corpus.repeats(Field.HEADLINE, rows) <= _MOST_REPEATS
    return is_own


def same_headline(corpus: Corpus, earlier: Ints, later: Ints) -> Flags:
    """One headline, bare or with a publisher's part, in different feeds or over the same text."""
    headlines, cores = corpus.fields[Field.HEADLINE], corpus.fields[Field.CORE]
    same: Flags = (headlines[earlier] == headlines[later]) | (headlines[earlier] == cores[later])
    same |= cores[earlier] == headlines[later]
    earlier, later = earlier[same], later[same]
    same_publisher = corpus.same_publisher(earlier, later)
    same_feed = same_publisher & (corpus.feeds[earlier] == corpus.feeds[later])
    # One site may put the next day's edition of a column into another of its feeds.
    life = np.where(same_publisher & ~corpus.share(Field.TEXT, earlier, later), REPOSTING_HOURS * HOUR, _HEADLINE_LIFE)
    is_soon = corpus.times[later] - corpus.times[earlier] <= life
    is_reposted = _repeats_its_own_text(corpus, earlier, later)
    is_copy = np.where(same_feed, is_reposted & corpus.share(Field.TEXT, earlier, later), is_reposted | is_soon)
    # What a publisher puts around its own headline names no other publisher: it may be a colour or a size.
    may_be_variant = same_feed | same_publisher & is_product_name(corpus, later)
    is_copy &= corpus.share(Field.TITLE, earlier, later) | ~may_be_variant
    same[same] = is_copy & has_own_headline(corpus, earlier) & has_own_headline(corpus, later)
    return same


def edited_headline(pairs: Overlap) -> Flags:
    """Nearly the same headline in two feeds."""
    earlier, later = pairs.sides
    shares = [
        side.total(side.weights * side.in_other_title)
        / (side.total(side.weights * (side.in_other_title | ~side.has(AFFIX))) + 0.01)
        for side in pairs.sides
    ]
    are_own = has_own_headline(pairs.corpus, earlier.rows) & has_own_headline(pairs.corpus, later.rows)
    return np.asarray((np.minimum(*shares) >= _LEAST_EDITED_SHARE) & are_own & ~pairs.same_feed)


def is_column(pairs: Overlap) -> Flags:
    """A headline that one site uses again much later, or one feed often or over an unrelated text; no repost."""
    shorter = pairs.shorter_text_weight
    is_unrelated = (shorter >= _LEAST_SHORT_TEXT_WEIGHT) & (pairs.shared_text_weight < _LEAST_RELATED_SHARE * shorter)
    recurs: Flags = pairs.same_feed & (is_unrelated | (pairs.repeats(Field.HEADLINE) > _MOST_REPEATS))
    recurs |= (pairs.same_feed | pairs.same_publisher) & (pairs.hours > REPOSTING_HOURS)
    recurs &= pairs.share(Field.HEADLINE)
    recurs[recurs] = ~_repeats_its_own_text(pairs.corpus, pairs.earlier.rows[recurs], pairs.later.rows[recurs])
    return recurs


def _repeats_its_own_text(corpus: Corpus, earlier: Ints, later: Ints) -> Flags:
    """Which pairs open with one text that is about the title, unlike a column's standard text."""
    tokens = corpus.title_tokens(later)
    weights = general_weights(tokens.stems)
    in_text = sums(tokens.owners, weights * (tokens.flags & IN_TEXT), len(later))
    is_relevant = in_text >= _LEAST_RELEVANCE * sums(tokens.owners, weights, len(later))
    return corpus.share(Field.OPENING, earlier, later) & is_relevant


def same_text(pairs: Overlap) -> Flags:
    """One text is the other, or its beginning, and it is about what the titles say."""
    shorter = pairs.shorter_text_weight
    least = np.where(pairs.share(Field.OPENING), _LEAST_SHORT_TEXT_WEIGHT, _LEAST_TEXT_WEIGHT)
    same = (shorter >= least) & (pairs.shared_text_weight >= _LEAST_TEXT_SHARE * shorter)
    # A short text may share its few rare words with any report of its subject.
    same &= pairs.corpus.share_a_phrase(pairs.earlier.rows, pairs.later.rows)
    same &= pairs.repeats(Field.OPENING) <= _MOST_REPEATS
    # A live page borrows the text of its latest news, and a site may add a reaction under the old text.
    same &= (pairs.earlier.cues | pairs.later.cues) & KINDS["live"] == 0
    same &= (pairs.earlier.cues ^ pairs.later.cues) & KINDS["reaction"] == 0
    # A page that has moved on to other news may still serve its old summary.
    same &= ~np.logical_or(*map(_strays_from_its_text, pairs.sides))
    # A title must say something of the text that the other title does not: a show's name is in all of them.
    relevance = np.maximum(
        *(
            side.total(side.weights * (side.has(IN_TEXT) & ~side.in_other_title)) / (side.total(side.weights) + 0.01)
            for side in pairs.sides
        )
    )
    # A feed's standard text may have a slot, which the title fills too.
    fill_slots = [side.any(side.has(IN_TEXT) & ~side.in_other) for side in pairs.sides]
    within_feed = (relevance >= _LEAST_RELEVANCE) & pairs.share(Field.OPENING) & ~np.logical_or(*fill_slots)
    # Days later, it is a photograph's caption or the introduction to a series.
    within_feed &= pairs.hours <= _RETITLING_HOURS
    between_feeds = (relevance >= _LEAST_RELEVANCE / 3) & ~np.logical_and(*fill_slots)
    return np.asarray(same & np.where(pairs.same_feed, within_feed, between_feeds))


def _strays_from_its_text(title: Side) -> Flags:
    """A long title that has next to nothing in common with its text, or with the other article."""
    known = title.total(title.weights * (title.has(IN_TEXT) | title.in_other))
    is_unknown = known < _LEAST_FITTING_SHARE * title.total(title.weights)
    return np.asarray(is_unknown & (title.length >= _LONG_TITLE_TOKENS))
