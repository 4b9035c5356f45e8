"""Scores how well each article stands for its story. The highest score leads, among feeds of the same rank."""

import numpy as np

from reader.automation.matching.pairs import Ints
from reader.automation.stories.arrays import sums
from reader.automation.stories.corpus import Corpus
from reader.automation.stories.profiles import Profiles
from reader.automation.stories.terms import IN_TEXT, IN_TITLE, Form, Header
from reader.model.subscriptions import HOUR

# A score is a cosine in these units. It grows with the article's time, so that a story's lead follows its news.
_UNIT = 10_000
_BONUS_PER_HOUR = 0.003
# A long title makes a poor headline and a stub a poor read, though both tend to resemble the rest closely.
_USUAL_TITLE_WORDS, _USUAL_TEXT_WORDS, _PENALTY_PER_WORD = 13, 22, 0.02
_PENALTIES = {Form.REPORT: 0, Form.ROUND_UP: 0.2, Form.PREVIEW: 0.4, Form.COMMENT: 0.15}


def lead_scores(corpus: Corpus, stories: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The rows of the wanted stories, which ascend, and their scores."""
    profiles = Profiles(corpus, stories, wanted)
    rows, terms, entries = profiles.rows, profiles.terms, profiles.entry_of_term
    # The title counts as much as the whole, since it is what the row shows.
    products = (corpus.weights[terms] + corpus.title_weights[terms]) * profiles.weights[entries] / 2
    likeness = sums(corpus.rows[terms], products, len(corpus))[rows]
    penalties = np.array([_PENALTIES[form] for form in Form])[corpus.headers[Header.FORM, rows]]
    title_words, text_words = (
        sums(corpus.rows[terms], corpus.terms[terms] & flag > 0, len(corpus))[rows] for flag in (IN_TITLE, IN_TEXT)
    )
    penalties += _PENALTY_PER_WORD * np.maximum(title_words - _USUAL_TITLE_WORDS, 0)
    penalties += _PENALTY_PER_WORD * np.maximum(_USUAL_TEXT_WORDS - text_words, 0)
    return rows, (_UNIT * (likeness - penalties + _BONUS_PER_HOUR * corpus.times[rows] / HOUR)).astype(np.int64)
