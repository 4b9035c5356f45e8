"""Which pairs a real library puts to the cross-encoder, and how long it keeps the opinions."""

from dataclasses import replace

import pytest

from reader.automation import filtering
from reader.automation.matching.same_story import cross_encoder
from reader.model.automation import DuplicateFilter, Method, Precision
from reader.model.subscriptions import HOUR
from tests.support.library import NOW
from tests.support.server import item

FILTER = DuplicateFilter(method=Method.STORY, precision=Precision.MODERATE)
REPORT = "Northgate council fires its police chief over leaked files"
ANGLE = "Who leaked the files of Northgate's police chief"  # by its words alone, a copy
REWORDING = "Northgate council ousts top cop over leak"
SEIZURE = "Police seize Halden mayor Ilse Marrow in dawn raid over harbour bribes"
PROTEST = "Crowds protest against Halden mayor Ilse Marrow over harbour bribes"
ARREST = "Ilse Marrow, mayor of Halden, arrested in corruption case"


@pytest.fixture
def read(monkeypatch):
    """The titles of each pair that the cross-encoder reads."""
    titles, encode = [], cross_encoder.encode

    def noted(pair):
        titles.append((pair.earlier.title, pair.later.title))
        return encode(pair)

    monkeypatch.setattr(cross_encoder, "encode", noted)
    return titles


def publish(stand, *titles):
    """Each in a feed of its own, half an hour after the one before."""
    for number, title in enumerate(titles):
        link, time = f"https://site{number}.example/news", NOW - 5 * HOUR + number * HOUR // 2
        stand.publish(f"feed{number}", item(title, link, str(number), time))
    stand.refresh()


@pytest.mark.parametrize(("title", "hidden"), [(ANGLE, {}), (REWORDING, {REWORDING: REPORT})])
def test_a_close_call_is_settled_by_reading_it(library, stand, read, title, hidden):
    library.automation.save_filter(FILTER)
    publish(stand, REPORT, title)
    assert read == [(REPORT, title)] and stand.hidden() == hidden


@pytest.mark.parametrize(
    "titles",
    [
        (REPORT, REPORT),
        (REPORT, "Lindale airport shuts its runway after a fuel spill"),
        ("Požár zničil historickou radnici v Olomouci", "Historická radnice v Olomouci je v plamenech"),
    ],
)
def test_clear_cases_and_other_languages_are_not_read(library, stand, read, titles):
    library.automation.save_filter(FILTER)
    publish(stand, *titles)
    assert read == []


def test_a_close_call_is_not_read_with_a_hidden_article(library, stand, read):
    library.automation.save_filter(FILTER)
    publish(stand, REPORT, f"{REPORT}, says mayor", ANGLE)
    assert stand.hidden() == {f"{REPORT}, says mayor": REPORT}
    assert [pair for pair in read if pair[1] == ANGLE] == [(REPORT, ANGLE)]


def test_a_polish_close_call_is_read(library, stand, read):
    titles = "Pożar zniszczył zabytkowy ratusz w Sandomierzu", "Spłonął zabytkowy ratusz w Sandomierzu"
    library.automation.save_filter(FILTER)
    publish(stand, *titles)
    assert read == [titles]


@pytest.mark.parametrize(("first", "hidden"), [(SEIZURE, {ARREST: SEIZURE}), (PROTEST, {})])
def test_reading_tells_a_later_step_from_another_word_for_the_first(library, stand, first, hidden):
    library.automation.save_filter(replace(FILTER, precision=Precision.LOOSE))
    publish(stand, first, ARREST)
    assert stand.hidden() == hidden


def test_a_later_step_that_is_not_read_stays_apart(library, stand, monkeypatch):
    monkeypatch.setattr(filtering, "MOST_READ_OF_HISTORY", 1)
    publish(stand, SEIZURE, ARREST, "Rain is expected on the coast")
    library.automation.save_filter(replace(FILTER, precision=Precision.LOOSE))
    assert stand.hidden() == {}


def test_a_save_reuses_the_opinions_of_its_preview(library, stand, read):
    publish(stand, REPORT, ANGLE)
    assert library.automation.preview_filter(FILTER).hide_count == 0
    library.automation.save_filter(FILTER)
    assert read == [(REPORT, ANGLE)] and stand.hidden() == {}


def test_a_save_leaves_older_close_calls_to_their_scores(library, stand, read, monkeypatch):
    monkeypatch.setattr(filtering, "MOST_READ_OF_HISTORY", 1)
    publish(stand, REPORT, ANGLE, "Rain is expected on the coast")
    library.automation.save_filter(FILTER)
    assert read == [] and stand.hidden() == {ANGLE: REPORT}


def test_every_arrival_is_read_and_keeps_its_verdict_when_it_is_old(library, stand, read, monkeypatch):
    monkeypatch.setattr(filtering, "MOST_READ_OF_HISTORY", 1)
    saved = library.automation.save_filter(FILTER)
    publish(stand, REPORT, ANGLE, "Rain is expected on the coast")
    library.automation.save_filter(replace(FILTER, id=saved.id, period=12 * HOUR), whole_history=True)
    assert read == [(REPORT, ANGLE)] and stand.hidden() == {}


@pytest.mark.parametrize("edited", [(f"{REPORT} today", REWORDING), (REPORT, f"{REWORDING} today")])
def test_a_pair_is_read_again_when_either_article_changes(library, stand, read, edited):
    library.automation.save_filter(FILTER)
    publish(stand, REPORT, REWORDING)
    publish(stand, *edited)
    assert read == [(REPORT, REWORDING), edited]
