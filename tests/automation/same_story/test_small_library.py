"""With few articles to compare, a follow-up that recaps a report must not pass for its copy."""

import pytest

from reader.model.automation import Precision
from tests.automation.same_story.judged import Article, hidden, hidden_in_a_large_library

REPORT = Article(
    "Harbour bridge closes after inspectors find cracked cables",
    "Engineers shut the Northgate harbour bridge on Monday after an inspection found cracks in two of its main cables.",
)
RECAP = "The Northgate harbour bridge was shut on Monday when engineers found cracks in two main cables."
ANGLES = [
    ("Shopkeepers count the cost of the bridge closure", f"{RECAP} Takings on the quay have halved."),
    ("We took the ferry instead of the harbour bridge, and liked it", f"{RECAP} The crossing takes nine minutes."),
    ("Insurers brace for claims over the harbour bridge", f"Hauliers want compensation. {RECAP}"),
    ("The drone that spotted the bridge's cracks", f"A camera flew along each strand. {RECAP}"),
    ("What the bridge closure means for your commute", f"{RECAP} Allow an hour more."),
]


@pytest.mark.parametrize("precision", [Precision.STRICT, Precision.MODERATE])
@pytest.mark.parametrize(("title", "text"), ANGLES)
def test_another_angle_is_shown(title, text, precision):
    assert hidden([REPORT, Article(title, text)], precision) == {}


@pytest.mark.parametrize("precision", Precision)
def test_a_reworded_report_is_hidden(precision):
    assert hidden([REPORT, Article("Cracked cables force closure of harbour bridge", RECAP)], precision) == {1: 0}


def test_a_large_library_accepts_less_alike_titles():
    titles = REPORT.title, "Traffic diverted as cracked cables shut bridge"
    assert hidden(titles) == {}
    assert hidden_in_a_large_library(titles) == {1: 0}
