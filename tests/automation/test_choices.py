"""Confirming only the pairs that could count, against confirming them all."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reader.automation.choices import choose_originals

pairs = st.tuples(st.integers(0, 9), st.integers(0, 9)).filter(lambda pair: pair[0] > pair[1])


def chosen_and_asked(verdicts):
    """`verdicts` tells whether each (copy, original) matches."""
    ordered, asked = sorted(verdicts), []

    def confirm(places):
        asked.extend(ordered[place] for place in places)
        return np.array([verdicts[ordered[place]] for place in places])

    places = choose_originals(*np.array(ordered, np.int64).reshape(-1, 2).T, confirm)
    return dict(ordered[place] for place in places), asked


@given(st.dictionaries(pairs, st.booleans(), max_size=30))
def test_the_choice_equals_confirming_every_pair_and_none_is_asked_twice(verdicts):
    expected = {}
    for copy, original in sorted(verdicts):
        if verdicts[copy, original] and original not in expected:
            expected.setdefault(copy, original)
    chosen, asked = chosen_and_asked(verdicts)
    assert chosen == expected and len(asked) == len(set(asked))


def test_hidden_originals_and_second_choices_are_not_confirmed():
    verdicts = {(1, 0): True, (3, 1): True, (4, 0): True, (4, 2): True}
    assert chosen_and_asked(verdicts) == ({1: 0, 4: 0}, [(1, 0), (4, 0)])
