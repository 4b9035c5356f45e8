"""A later development is shown, and its own copies hide behind it."""

import pytest

from reader.model.automation import Precision
from tests.automation.same_story.judged import Article, hidden

# A report, a development, and the development in other words.
STORIES = [
    (
        "Judge hears arguments on gag order in Varga bribery case",
        "Judge issues gag order in Varga bribery case",
        "Judge issues a gag order in the Varga bribery case",
    ),
    (
        "Ilse Varga takes lead in Northgate mayoral election",
        "Ilse Varga wins Northgate mayoral election",
        "Northgate mayoral election won by Ilse Varga",
    ),
    (
        "Ilse Varga joins climate protest outside Halden oil conference",
        "Ilse Varga arrested at climate protest outside Halden oil conference",
        "Ilse Varga detained at Halden oil conference climate protest",
    ),
    (
        "Norvik Motors is in merger talks with Halden, newspaper claims",
        "Norvik Motors denies it is in merger talks with Halden",
        "Norvik Motors denies merger talks with Halden",
    ),
    (
        "Northgate fat bear contest gets under way",
        "Grizelda crowned winner of Northgate fat bear contest",
        "Grizelda wins Northgate fat bear contest",
    ),
    (
        "Norvik Motors set to unveil its electric van at Northgate show",
        "Norvik Motors unveils its electric van at Northgate show",
        "Norvik Motors unveils electric van at the Northgate show",
    ),
    (
        "Varga vede ve volbách primátora Kroměříže",
        "Varga vyhrál volby primátora Kroměříže",
        "Volby primátora Kroměříže vyhrál Varga",
    ),
    (
        "Ilse Varga protestuje przed konferencją naftową w Sandomierzu",
        "Ilse Varga zatrzymana przed konferencją naftową w Sandomierzu",
        "Ilse Varga zatrzymana w Sandomierzu przed konferencją naftową",
    ),
]


@pytest.mark.parametrize("precision", Precision)
@pytest.mark.parametrize("hours", [0.5, 5])
@pytest.mark.parametrize(("report", "development", "reworded"), STORIES)
def test_a_development_and_its_copies(report, development, reworded, hours, precision):
    later = [Article(title, hours=hours + n / 10) for n, title in enumerate([development, development, reworded])]
    found = hidden([report, *later], precision)
    assert found == {2: 1, 3: 1} or (precision is Precision.STRICT and found == {2: 1})


def test_a_report_without_the_telling_word_follows_the_development():
    titles = [
        "Ilse Varga joins climate protest outside Halden oil conference",
        "Ilse Varga arrested and led away by police at Halden oil conference climate protest",
        "Ilse Varga led away by police at Halden oil conference climate protest",
    ]
    assert hidden(titles, Precision.LOOSE) == {2: 1}
