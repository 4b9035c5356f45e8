"""What filters hide is marked read on the server, and unread again once it is released."""

import time

import pytest

from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Field, Group
from tests.support.phones import post

FIRST, COPY = post("first", "News", 60), post("copy", "News", 50)


@pytest.fixture
def filter_id(phone, laptop):
    phone.publish("paper", FIRST)
    phone.publish("blog", COPY)
    filter_id = laptop.add_filter()
    laptop.sync()
    return filter_id


def test_a_duplicate_is_read_on_the_server_but_not_here(phone, laptop, filter_id):
    laptop.sync()
    assert phone.unread() == {"first"}
    assert not laptop.hidden()["copy"].read


@pytest.mark.parametrize("how", ["sync", "send"])
def test_deleting_the_filter_makes_unread_exactly_what_it_marked(phone, laptop, filter_id, how):
    phone.publish("blog", post("read-there", "News", 40), post("read-here", "News", 30))
    phone.set_read("read-there")
    laptop.sync()
    laptop.set_read("read-here")
    laptop.sync()
    assert phone.unread() == {"first"}
    laptop.library.removal.remove(filters=[filter_id])
    getattr(laptop, how)()
    assert phone.unread() == laptop.unread() == {"first", "copy"}
    laptop.add_filter()
    laptop.sync()
    assert phone.unread() == {"first"}


def test_the_echo_of_a_mark_whose_answer_was_lost_is_not_the_users_reading(phone, laptop, relay, filter_id):
    phone.publish("blog", post("second", "News", 40))
    relay.on("edit-tag", lambda call: call.forward())
    assert laptop.try_sync().failures
    laptop.sync()
    laptop.library.removal.remove(filters=[filter_id])
    laptop.sync()
    assert phone.unread() == laptop.unread() == {"first", "copy", "second"}


def test_not_a_duplicate_makes_it_unread(phone, laptop, filter_id):
    laptop.library.duplicates.not_duplicate(*laptop.ids("copy"))
    laptop.sync()
    assert phone.unread() == {"first", "copy"}


def test_a_star_from_the_phone_releases_it(phone, laptop, filter_id):
    phone.set_starred("copy")
    laptop.sync()
    assert laptop.state()["copy"] == phone.state()["copy"] == (False, True)


def test_showing_the_other_copy_swaps_the_marks(phone, laptop, filter_id):
    laptop.library.duplicates.show_instead(*laptop.ids("copy"))
    laptop.sync()
    assert phone.unread() == {"copy"}


def test_a_preferred_feeds_copy_is_the_one_left_unread(phone, laptop, filter_id):
    laptop.prefer("blog")
    laptop.sync()
    assert phone.unread() == laptop.unread() == {"copy"}


def test_one_that_the_phone_makes_unread_is_left_so(phone, laptop, filter_id):
    phone.set_read("copy", read=False)
    laptop.sync()
    laptop.sync()
    assert phone.unread() == {"first", "copy"}


def test_a_later_copy_of_what_the_phone_has_read_is_marked(phone, laptop, filter_id):
    phone.set_read("first")
    phone.publish("blog", post("later", "News", 40), post("backdated", "News", 90))
    laptop.sync()
    assert phone.unread() == laptop.unread() == set()


def test_a_preferred_copy_does_not_bring_back_a_story_that_was_read_before_it_came(phone, laptop, filter_id):
    phone.set_read("first")
    phone.publish("agency", "other")
    laptop.sync()
    laptop.prefer("agency")
    phone.publish("agency", post("preferred", "News", 40))
    laptop.sync()
    assert phone.unread() == laptop.unread() == {"other"}


def test_the_switch(phone, laptop, filter_id):
    for on, unread in [(False, {"first", "copy"}), (True, {"first"})]:
        laptop.library.accounts.set_marks_hidden_read(laptop.account.id, on)
        laptop.sync()
        assert phone.unread() == unread


def test_what_was_released_is_marked_again_although_the_phone_has_read_the_shown_copy(phone, laptop, filter_id):
    phone.set_read("first")
    time.sleep(1)  # Miniflux dates its changes in seconds
    for on, unread in [(False, {"copy"}), (True, set())]:
        laptop.library.accounts.set_marks_hidden_read(laptop.account.id, on)
        laptop.sync()
        assert phone.unread() == unread


def test_a_content_filter_marks_too(phone, laptop):
    phone.publish("paper", "sport", "news")
    sport = Group((Condition(Field.TITLE, value="sport"),))
    laptop.library.automation.save_filter(ContentFilter(conditions=sport))
    laptop.sync()
    assert phone.unread() == {"news"}


def test_a_copy_of_a_local_article_stays_unread_on_the_server(phone, laptop, stand):
    stand.publish("local", FIRST)
    phone.publish("blog", COPY)
    laptop.add_filter()
    laptop.sync()
    assert (laptop.hidden().keys(), phone.unread()) == ({"copy"}, {"copy"})


def test_episodes_that_share_a_link_are_no_duplicates_once_that_is_plain(phone, laptop):
    episodes = [post(f"e{n}", minutes_ago=60 - n, link="https://site.example/show") for n in range(6)]
    phone.publish("podcast", *episodes[:5])
    laptop.library.automation.save_filter(DuplicateFilter())
    laptop.sync()
    phone.publish("podcast", episodes[5])
    laptop.sync()
    assert len(laptop.listed()) == 6


def test_a_long_first_sync_leaves_one_copy_of_each_story(phone, laptop):
    stories = range(600)
    phone.publish("paper", *(post(f"first{n}", f"Story {n}", 700 - n) for n in stories))
    phone.publish("blog", *(post(f"copy{n}", f"Story {n}", 670 - n) for n in stories))
    laptop.add_filter()
    laptop.sync()
    assert phone.unread() == laptop.unread()
    assert len(phone.unread()) == 600
