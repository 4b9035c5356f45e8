"""The user's word on a story holds whichever copy of an article is shown."""

import pytest

from reader.messages import WinnowError
from reader.model.automation import DuplicateFilter, Method
from reader.model.subscriptions import DAY, Rank, Settings
from tests.stories.news import FERRY, LONE, cover, folded, id_of, publish, story_of, unread
from tests.support.server import item


@pytest.fixture(autouse=True)
def morning(stand):
    cover(stand, FERRY[:3] + LONE[:2], hours_ago=1)


def add_filter(library):
    return library.automation.save_filter(DuplicateFilter(method=Method.TITLE)).id


def test_a_copy_that_is_released_into_a_muted_story_is_read(library, stand):
    filter_id = add_filter(library)
    publish(stand, "copy", FERRY[0])
    stand.refresh()
    mute = library.stories.set_muted([id_of(stand, "Fog")], True)
    library.removal.remove(filters=[filter_id])
    assert (folded(stand), unread(stand)) == (["Ferry Ferry Fog Fuel"], ["Apple", "Bank"])
    library.undo.apply(mute.undo)
    assert unread(stand) == ["Apple", "Bank", "Ferry", "Ferry", "Fog", "Fuel"]


def test_a_feed_that_comes_back_does_not_revive_a_muted_story(library, stand):
    leaving = library.removal.remove([stand.source("fog")])
    library.stories.set_muted([id_of(stand, "Fuel")], True)
    library.undo.apply(leaving.undo)
    assert unread(stand) == ["Apple", "Bank"]


def test_undoing_a_mute_is_refused_once_some_of_its_articles_are_purged(library, stand, clock):
    library.save_settings(Settings(retention_days=1))
    library.articles.set_starred([id_of(stand, "Fog")], True)
    mute = library.stories.set_muted([id_of(stand, "Fog")], True)
    clock.now += 8 * DAY
    library.upkeep.tidy()
    with pytest.raises(WinnowError, match="no longer"):
        library.undo.apply(mute.undo)


def test_a_preferred_copy_of_a_separated_article_stays_out_too(library, stand):
    publish(stand, "copy", FERRY[0])
    stand.refresh()
    library.stories.separate([id_of(stand, "Ferry")])
    add_filter(library)
    assert folded(stand) == ["Fog Fuel"]
    library.subscriptions.configure([stand.feeds["copy"]], {"rank": Rank.PREFER})
    assert (story_of(stand, "Ferry").lead.feed_title, folded(stand)) == ("copy", ["Fog Fuel"])


def test_the_copy_that_is_shown_instead_takes_its_originals_place_in_the_story(library, stand):
    copy, original = id_of(stand, "Apple"), id_of(stand, "Bank")
    library.duplicates.duplicate_of(copy, original)
    library.stories.merge([id_of(stand, "Fog"), original])
    swap = library.duplicates.show_instead(copy)
    assert folded(stand) == ["Apple Ferry Fog Fuel"]
    library.undo.apply(swap.undo)
    assert folded(stand) == ["Bank Ferry Fog Fuel"]


def test_a_preferred_copy_that_arrives_later_takes_its_originals_place_too(library, stand, clock):
    library.automation.save_filter(DuplicateFilter(method=Method.URL, period=7 * DAY))
    address = story_of(stand, "Bank").lead.url
    library.stories.merge([id_of(stand, "Bank"), id_of(stand, "Apple")])
    clock.now += 4 * DAY  # too late to be folded into it
    stand.publish("copy", item("Why money stays dear", address, time=clock.now))
    library.subscriptions.configure([stand.feeds["copy"]], {"rank": Rank.PREFER})
    stand.refresh()
    assert folded(stand) == ["Apple Why", "Ferry Fog Fuel"]
