"""Mute story, Not part of this story and Merge stories: each is kept, and can be undone."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from reader.library import Library
from reader.model.changes import NO_CHANGE
from reader.pipeline import neighbourhood
from reader.pipeline import stories as step
from tests.stories.news import CHIP, FERRY, LONE, cover, folded, id_of, name, names, publish, story_of, unread


@pytest.fixture(autouse=True)
def morning(stand):
    cover(stand, FERRY[:3] + CHIP[:1] + LONE[:1], hours_ago=1)
    assert folded(stand) == ["Ferry Fog Fuel"]


def muted_log(library):
    return [name(entry.article.title) for group in library.stories.muted_log() for entry in group.entries]


def test_later_articles_of_a_muted_story_arrive_read_and_are_logged(library, stand):
    library.stories.set_muted([id_of(stand, "Fog")], True)
    cover(stand, FERRY[3:] + CHIP[1:])
    assert (unread(stand), muted_log(library)) == (["Apple", "Chipmaker", "Claims"], ["Frightened"])
    assert names(library.stories.top()[-1]) == "Ferry Fog Frightened Fuel"


def test_undoing_a_mute_makes_unread_only_what_it_marked(library, stand):
    library.articles.set_read([id_of(stand, "Ferry")], True)
    change = library.stories.set_muted([id_of(stand, "Fog")], True)
    cover(stand, FERRY[3:])
    library.undo.apply(change.undo)
    assert unread(stand) == ["Apple", "Chipmaker", "Fog", "Frightened", "Fuel"]
    assert not story_of(stand, "Fog").muted and muted_log(library) == []


def test_a_lone_article_can_be_muted_and_unmuted(library, stand):
    library.stories.set_muted([id_of(stand, "Chipmaker"), id_of(stand, "Fog")], True)
    library.stories.set_muted([id_of(stand, "Fuel")], False)
    cover(stand, FERRY[3:] + CHIP[1:])
    assert unread(stand) == ["Apple", "Frightened"]


def test_a_separated_article_stays_out_for_good(library, stand, clock):
    library.stories.separate([id_of(stand, "Ferry")])
    with Library(library.directory, clock) as stand.library:
        cover(stand, FERRY[3:])
        assert "Ferry" not in names(story_of(stand, "Fog")) and "Fuel" in names(story_of(stand, "Fog"))


def test_separating_can_be_undone_after_the_story_has_grown(library, stand):
    change = library.stories.separate([id_of(stand, "Fuel")])
    assert folded(stand) == ["Ferry Fog"]
    cover(stand, FERRY[3:])
    library.undo.apply(change.undo)
    assert folded(stand) == ["Ferry Fog Frightened Fuel"]


def test_a_merged_story_stays_whole_and_goes_on_growing(library, stand, clock):
    library.stories.merge([id_of(stand, "Fog"), id_of(stand, "Apple")])
    with Library(library.directory, clock) as stand.library:
        cover(stand, FERRY[3:])
        assert folded(stand) == ["Apple Ferry Fog Frightened Fuel"]


def test_undoing_a_merge_gives_back_both_stories_and_the_mute(library, stand):
    library.stories.set_muted([id_of(stand, "Apple")], True)
    change = library.stories.merge([id_of(stand, "Fog"), id_of(stand, "Apple")])
    assert folded(stand) == ["Apple Ferry Fog Fuel"] and not story_of(stand, "Apple").muted
    library.undo.apply(change.undo)
    assert folded(stand) == ["Ferry Fog Fuel"]
    assert (story_of(stand, "Apple").muted, story_of(stand, "Fog").muted) == (True, False)


def test_what_would_change_nothing_offers_no_undo(library, stand):
    assert library.stories.separate([id_of(stand, "Apple")]) == NO_CHANGE
    assert library.stories.merge([id_of(stand, "Fog"), id_of(stand, "Fuel")]) == NO_CHANGE
    assert library.stories.set_muted([id_of(stand, "Fog")], False) == NO_CHANGE


def test_a_choice_made_while_a_refresh_folds_is_not_overwritten(library, stand, clock, monkeypatch):
    leaving, fold = [id_of(stand, "Fuel")], step.fold

    def separate():
        with Library(library.directory, clock) as window:
            window.stories.separate(leaving)

    def interrupted(*arguments):
        with ThreadPoolExecutor() as other_thread:
            other_thread.submit(separate).result()
        monkeypatch.setattr(step, "fold", fold)
        return fold(*arguments)

    monkeypatch.setattr(step, "fold", interrupted)
    cover(stand, FERRY[3:])
    assert step.fold is fold and story_of(stand, "Fuel").id != story_of(stand, "Fog").id


def test_a_mute_outlasts_the_import_of_many_old_articles(library, stand, monkeypatch):
    monkeypatch.setattr(neighbourhood, "MOST_EARLIER", 10)
    library.stories.set_muted([id_of(stand, "Fog")], True)
    publish(stand, "archive", *((f"Old {number}", "") for number in range(20)), hours_ago=1000)
    stand.refresh()
    cover(stand, FERRY[3:])
    assert muted_log(library) == ["Frightened"]
