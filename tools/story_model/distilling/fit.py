"""Fine-tunes the teacher on labelled pairs, has it correct unlabelled ones, and fits the attention network to that."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from reader.automation.matching.pairs import Flags
from reader.automation.matching.same_story.attention import Attention, Vocabulary
from reader.automation.matching.same_story.model import Model
from tools.story_model.articles import Articles
from tools.story_model.distilling import student, teacher
from tools.story_model.distilling.pairs import DoubtfulPairs
from tools.story_model.examples import Library
from tools.story_model.pairs import labelled_pairs

# The teacher is slow to learn, so it gets only the most doubtful pairs.
_LEAST_TAUGHT, _MOST_TAUGHT = -2.2, 3.5
_SHARE_KNOWN = 0.5  # of the first two steps' score
_LENIENCY = 0.8  # log-odds by which a pair that was labelled alone is more often the same news


class LabelledPairs(NamedTuple):
    pairs: DoubtfulPairs
    is_same: Flags

    @classmethod
    def of_days(cls, library: Library, held_out: Model) -> "LabelledPairs":
        pairs = DoubtfulPairs.among(library.articles, held_out)
        return cls(pairs, library.news[pairs.earlier] == library.news[pairs.later])

    @classmethod
    def of_stream(cls, pairs: DoubtfulPairs, name: str) -> "LabelledPairs":
        labels = {(pair.earlier, pair.later): pair.is_same for pair in labelled_pairs(name)}
        found = [labels.get(rows) for rows in zip(pairs.earlier.tolist(), pairs.later.tolist(), strict=True)]
        is_labelled = np.array([label is not None for label in found])
        return cls(pairs.only(is_labelled), np.array([label for label in found if label is not None]))

    def examples(self, leniency: float = 0) -> list[teacher.Example]:
        chosen = (self.pairs.scores > _LEAST_TAUGHT) & (self.pairs.scores < _MOST_TAUGHT)
        pairs = self.pairs.only(chosen)
        return list(
            map(teacher.Example, pairs.contents(), _SHARE_KNOWN * pairs.scores + leniency, self.is_same[chosen])
        )


def distil(
    streams: Mapping[str, Articles],
    model: Model,
    taught: Sequence[LabelledPairs],
    checked: Sequence[LabelledPairs],
    is_set_aside: Callable[[int], bool],
) -> Attention:
    """The `checked` days only weigh the teacher against the score. No pair is learnt from if its time is set aside."""
    unlabelled = {name: DoubtfulPairs.among(each, model).without(is_set_aside) for name, each in streams.items()}
    examples = [example for days in taught for example in days.examples()]
    tuned = teacher.fine_tune(examples + LabelledPairs.of_stream(unlabelled["en"], "en").examples(_LENIENCY))

    def both_scores(all_pairs: Sequence[DoubtfulPairs]) -> np.ndarray:
        opinions = teacher.opinions(tuned, [contents for pairs in all_pairs for contents in pairs.contents()])
        return np.column_stack([np.concatenate([pairs.scores for pairs in all_pairs]), opinions])

    is_same = np.concatenate([days.is_same for days in checked])
    combined = LogisticRegression().fit(both_scores([days.pairs for days in checked]), is_same)
    all_pairs = list(unlabelled.values())
    scores = both_scores(all_pairs)
    words = student.common_words(all_pairs)
    vocabulary, vectors = Vocabulary(np.array(list(words))), teacher.word_vectors(tuned, list(words.values()))
    wanted = combined.decision_function(scores) - scores[:, 0]
    return student.fit_student(vocabulary, vectors, student.inputs_of(vocabulary, all_pairs), wanted)
