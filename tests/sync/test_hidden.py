"""What filters hide is marked read on the server, and unread again once it is released."""

import pytest

from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Field, Group
from reader.model.subscriptions import Rank
from tests.support.phones import post

FIRST, COPY = post("first", "News", 60), post("copy", "News", 50)
BACKDATED_COPY = post("copy", "News", 70)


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
    laptop.library.subscriptions.configure([laptop.feed("blog").id], {"rank": Rank.PREFER})
    laptop.sync()
    assert phone.unread() == laptop.unread() == {"copy"}


def test_one_that_the_phone_makes_unread_is_left_so(phone, laptop, filter_id):
    phone.set_read("copy", read=False)
    laptop.sync()
    laptop.sync()
    assert phone.unread() == {"first", "copy"}


def test_a_later_copy_of_what_the_phone_has_read_is_marked(phone, laptop, filter_id):
    phone.set_read("first")
    phone.publish("blog", post("later", "News", 40))
    laptop.sync()
    phone.publish("blog", post("backdated", "News", 90))
    laptop.sync()
    assert phone.unread() == set()


def test_the_switch(phone, laptop, filter_id):
    for on, unread in [(False, {"first", "copy"}), (True, {"first"})]:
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


@pytest.fixture
def disagreeing(phone, laptop, second_laptop):
    """The laptop will show the first arrival, and the second laptop, which sees both at once, the older."""
    phone.publish("paper", FIRST)
    laptop.add_filter()
    second_laptop.add_filter()
    laptop.sync()
    phone.publish("blog", BACKDATED_COPY)


@pytest.mark.parametrize("step", [1, -1])
def test_two_libraries_that_show_different_copies_leave_one_unread(phone, laptop, second_laptop, disagreeing, step):
    for each in 2 * [laptop, second_laptop][::step]:
        each.sync()
        assert len(phone.unread()) == 1
    assert laptop.hidden().keys() != second_laptop.hidden().keys()


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_two_libraries_that_mark_at_once_leave_one_unread(
    phone, laptop, second_laptop, relay, disagreeing, is_interrupted
):
    def let_the_other_go_first(call):
        second_laptop.sync()
        second_laptop.library.close()
        return call.forward() if is_interrupted else call.pass_on()

    relay.on("edit-tag", let_the_other_go_first)
    laptop.try_sync()
    if is_interrupted:
        laptop.send()
    assert phone.unread() == {"copy"}
    for each in 2 * [laptop, second_laptop]:
        each.sync()
        assert phone.unread() == {"copy"}
