"""Scores how well each article stands for its story. The highest score leads, among feeds of the same rank."""

import numpy as np

from reader.automation.matching.pairs import Ints
from reader.automation.stories.arrays import sums
from reader.automation.stories.corpus import Corpus
from reader.automation.stories.profiles import Profiles
from reader.automation.stories.terms import Form, Header
from reader.model.subscriptions import HOUR

# A score is a cosine in these units. It grows with the article's time, so that a story's lead follows its news.
_UNIT = 10_000
_BONUS_PER_HOUR = 0.005
_PENALTIES = {Form.REPORT: 0, Form.ROUND_UP: 0.2, Form.PREVIEW: 0.4, Form.COMMENT: 0.15}


def lead_scores(corpus: Corpus, stories: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The rows of the wanted stories, which ascend, and their scores."""
    profiles = Profiles(corpus, stories, wanted)
    rows, terms, entries = profiles.rows, profiles.terms, profiles.entry_of_term
    # The title counts as much as the whole, since it is what the row shows.
    products = (corpus.weights[terms] + corpus.title_weights[terms]) * profiles.weights[entries] / 2
    likeness = sums(corpus.rows[terms], products, len(corpus))[rows]
    penalties = np.array([_PENALTIES[form] for form in Form])[corpus.headers[Header.FORM, rows]]
    return rows, (_UNIT * (likeness - penalties + _BONUS_PER_HOUR * corpus.times[rows] / HOUR)).astype(np.int64)
