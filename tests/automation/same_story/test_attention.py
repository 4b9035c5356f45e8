"""The attention network, which corrects the doubtful scores of English pairs."""

import numpy as np
import pytest

from reader.automation.matching.same_story.attention import PLACES, TITLE_PLACES, fitted_attention
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.model import fitted_model
from reader.automation.matching.same_story.overlap import Overlap
from reader.automation.matching.same_story.scoring import Doubt, Scores
from reader.model.subscriptions import DAY
from tests.automation.same_story.judged import Article, columns

REPORT = "Northgate council fires its police chief over leaked files"
REWORDINGS = [
    "Police chief sacked by Northgate council over file leak",
    "Northgate dismisses top police officer after files leaked",
    "Northgate police chief is ousted over leak of files",
]
ANGLES = [
    "Wife of fired Northgate police chief pleads for privacy",
    "What the firing of Northgate's police chief means for you",
    "Union threatens strike over fired Northgate police chief",
]


def corpus_of(articles):
    times, feeds, keys = columns(articles)
    return Corpus(keys, times, feeds)


def with_the_first(articles):
    later = np.arange(1, len(articles))
    return Overlap(corpus_of(articles), np.zeros_like(later), later)


def corrections(titles):
    return fitted_attention().corrected(
        with_the_first([REPORT, *(Article(t, hours=1) for t in titles)]), np.zeros(len(titles))
    )


def test_every_rewording_gains_on_every_other_angle():
    assert min(corrections(REWORDINGS)) > max(corrections(ANGLES))


def test_a_correction_does_not_depend_on_the_other_pairs():
    titles = (REWORDINGS + ANGLES) * 25
    assert corrections(titles) == pytest.approx([corrections([title])[0] for title in titles[:6]] * 25, abs=0.0011)


def test_a_long_title_leaves_the_text_its_places():
    words = [f"{first}{second}word" for first in "bdfgk" for second in "aeiou"]
    long, bare = Article(" ".join(words), "Officials opened the bridge"), Article("Bridge opens")
    traits = fitted_attention().vocabulary.inputs(with_the_first([long, bare]), np.zeros(1)).traits[0]
    assert (traits > 0).tolist() == [[n < TITLE_PLACES + 4 for n in range(PLACES)], [n < 2 for n in range(PLACES)]]


@pytest.mark.parametrize(
    ("titles", "least", "is_corrected"),
    [
        ([REPORT, REWORDINGS[0]], -5, True),
        ([REPORT, REWORDINGS[0]], 5, False),
        (["Pożar zniszczył zabytkowy ratusz w Sandomierzu", "Zabytkowy ratusz w Sandomierzu w ogniu"], -5, False),
    ],
)
def test_only_doubtful_english_scores_are_corrected(titles, least, is_corrected):
    plain, corrected = (
        Scores(corpus_of(titles), DAY, fitted_model(), doubt).of_pairs(np.array([1]), np.array([0]))[0]
        for doubt in (None, Doubt(fitted_attention(), least, 5.5))
    )
    assert -5 < plain < 5
    assert (corrected != plain) == is_corrected
