"""Polish as the cross-encoder gets it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reader.automation.matching.same_story.glossary import glossed, is_polish


@pytest.mark.parametrize(
    ("polish", "english"),
    [
        ("Policja zatrzymała 3 osoby w Warszawie!", "police arrested 3 people in warsaw!"),
        ("wygra, wygrywa, WYGRAŁA", "will win, wins, won"),
        ("restauracjom", "restaurant"),  # only other endings are listed
        ("Northgate Zzyzx aaaa żżżżżż", "northgate zzyzx aaaa żżżżżż"),
    ],
)
def test_each_known_word_is_replaced(polish, english):
    assert glossed(polish) == english


@given(st.text(st.characters(exclude_categories=["L", "N"]) | st.sampled_from("0123456789")))
def test_figures_and_signs_stay(text):
    assert glossed(text) == text.lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Spłonął ratusz", True),
        ("Twórcy „The Crown” pokazali już zwiastun finału", True),
        ("Wałęsa says that the strike is over", False),
        ("Radnice v Olomouci vyhořela", False),
        ("", False),
    ],
)
def test_polish_is_told_from_its_neighbours_and_from_english_with_polish_names(text, expected):
    assert is_polish(text) is expected
