"""The scores from which two articles match at each precision."""

from typing import NamedTuple

import numpy as np

from reader.automation.matching.same_story.arrays import Floats
from reader.automation.matching.same_story.candidates import NARROW, WIDE, Breadth
from reader.automation.matching.same_story.corpus import Corpus
from reader.automation.matching.same_story.lexicon import ENGLISH, POLISH
from reader.model.automation import Precision


class Thresholds(NamedTuple):
    """Log-odds, by the later article's language. English is reworded more freely, so its copies score less."""

    english: float
    polish: float
    other: float  # also for a bare title that does not show its language
    breadth: Breadth = NARROW

    def of_rows(self, corpus: Corpus) -> Floats:
        languages = [corpus.have_cue(language, np.arange(len(corpus))) for language in (ENGLISH, POLISH)]
        return np.select(languages, [self.english, self.polish], self.other)


THRESHOLDS = {
    Precision.LOOSE: Thresholds(english=-0.05, polish=0.5, other=0.4, breadth=WIDE),
    Precision.MODERATE: Thresholds(english=1.1, polish=1.55, other=1.6),
    Precision.STRICT: Thresholds(english=2.9, polish=3.6, other=3.5),
}
