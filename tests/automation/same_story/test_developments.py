"""A later development is shown, and its own copies hide behind it."""

import pytest

from reader.model.automation import Precision
from tests.automation.same_story.judged import Article, hidden, hidden_in_a_large_library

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
        "Shipping heir Varga, 41, takes lead in Northgate mayoral vote",
        "Northgate elects shipping heir Varga, 41, in mayoral vote",
        "Northgate elects shipping heir Varga in its mayoral vote",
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


@pytest.mark.parametrize("hours", [1, 5])
@pytest.mark.parametrize(
    ("report", "development"),
    [
        ("Varga ahead in Northgate presidential election", "Varga is Northgate's next president after election"),
        ("Ilse Varga joins protest at Halden oil summit", "Police remove Ilse Varga from Halden oil summit protest"),
        ("Norvik says it sank Halden frigate near Karsk", "Halden rejects Norvik claim it sank frigate near Karsk"),
        ("Report: Norvik in talks to buy Halden", "Norvik calls report of talks to buy Halden false"),
        ("Northgate fat bear voting opens", "Grizelda is Northgate's fat bear champion"),
        ("Norvik to launch Karsk rocket from Halden on Saturday", "Norvik launches Karsk rocket from Halden"),
        ("Norvik's Karsk rocket launches from Halden", "Norvik's Karsk rocket explodes after launch from Halden"),
        ("Halden Bank expected to hold interest rates steady", "Halden Bank holds interest rates steady"),
        ("Jury deliberates in Varga fraud trial", "Varga found guilty in fraud trial"),
        ("Dockers threaten strike at Halden and Northgate ports", "Dockers on strike at Halden and Northgate ports"),
        ("Hurricane Ilse approaches Northgate", "Hurricane Ilse makes landfall in Northgate"),
        ("Norvik in talks to acquire Halden Shipping", "Norvik completes Halden Shipping acquisition"),
        ("Ex-mayor Ilse Varga to be sentenced for Halden bribery plot", "Varga sentenced over Halden bribery plot"),
        ("Northgate court to rule on Halden deportation plan", "Court rules against Halden plan in Northgate"),
        ("Varga to learn fate of Halden deportation plan", "Court rules against Varga's Halden deportation plan"),
        ("Norvik Air halts Halden flights over computer fault", "Norvik Air resumes Halden flights after fault"),
        ("Sejm zajmie się ustawą o wiatrakach", "Sejm przyjął ustawę o wiatrakach"),
    ],
)
def test_a_development_in_other_words(report, development, hours):
    assert hidden_in_a_large_library([report, Article(development, hours=hours)], Precision.LOOSE) == {}


def test_a_report_without_the_telling_word_follows_the_development():
    titles = [
        "Ilse Varga joins climate protest outside Halden oil conference",
        "Ilse Varga arrested and led away by police at Halden oil conference climate protest",
        "Ilse Varga led away by police at Halden oil conference climate protest",
    ]
    assert hidden(titles, Precision.LOOSE) == {2: 1}
