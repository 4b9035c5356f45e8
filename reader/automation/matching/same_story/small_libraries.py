"""Makes a pair harder to match in a library with few articles, so that a match is as trustworthy as in a large one.

A large library has other reports to compare a pair with. A small one often holds only a report and a follow-up that
recaps it, whose texts share as many rare words as those of two copies. There, the titles must agree as well.
"""

import numpy as np

from reader.automation.matching.pairs import Flags, Ints
from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.word_index import WEIGHT_WINDOW

# Articles within the weight window.
_SMALL, _LARGE = 60, 400
# Log-odds that a small library takes off: from every pair, for each unit of cosine that its titles lack to be alike,
# and for a later title that opens with a subject of its own.
_ALWAYS = 0.25
_ALIKE, _FOR_UNLIKE_TITLES = 0.65, 5.0
_FOR_NEW_SUBJECT = 1.25


def smallness(corpus: Corpus, rows: Ints) -> Floats:
    """For each row, from 1 if few articles came shortly before it to 0 if many did."""
    recent = rows - corpus.first_within(WEIGHT_WINDOW, rows) + 1
    return np.interp(np.log(recent), np.log([_SMALL, _LARGE]), [1, 0])


def penalties(corpus: Corpus, later: Ints, title_cosines: Floats, has_new_subject: Flags) -> Floats:
    """What to take off the scores of some pairs, given their later rows."""
    lacking = np.maximum(_ALIKE - title_cosines, 0)
    doubt = _ALWAYS + _FOR_UNLIKE_TITLES * lacking + _FOR_NEW_SUBJECT * (has_new_subject & (lacking > 0))
    return np.asarray(smallness(corpus, later) * doubt)
