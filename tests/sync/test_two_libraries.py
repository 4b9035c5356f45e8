"""Two libraries with the same filter on one account leave one copy of each story unread, and both show that one."""

import os
import random
from itertools import count

import pytest

from reader.model.subscriptions import Subscription
from tests.support.phones import post

SEEDS = range(int(os.environ.get("WINNOW_SYNC_SEEDS", 1)))
FIRST, BACKDATED_COPY = post("first", "News", 60), post("copy", "News", 70)


@pytest.fixture
def both(phone, laptop, second_laptop):
    phone.publish("paper", "paper")
    phone.publish("blog", "blog")
    phone.set_read("paper", "blog")
    for each in (laptop, second_laptop):
        each.add_filter()
        each.sync()
    return [laptop, second_laptop]


@pytest.mark.parametrize("step", [1, -1])
def test_both_show_the_servers_first_arrival_however_often_they_sync(phone, both, step):
    phone.publish("paper", FIRST)
    both[0].sync()
    phone.publish("blog", BACKDATED_COPY)
    for each in 2 * both[::step]:
        each.sync()
        assert phone.unread() == each.unread() == {"first"}


def test_a_filter_added_later_shows_the_copy_that_the_other_left_unread(phone, laptop, second_laptop):
    second_laptop.add_filter()
    phone.publish("paper", FIRST)
    phone.publish("blog", BACKDATED_COPY)
    second_laptop.sync()
    laptop.sync()
    laptop.add_filter()
    assert phone.unread() == laptop.unread() == {"first"}


def test_a_preferred_copy_replaces_the_one_that_the_other_marked_in_its_favour(phone, both):
    phone.publish("paper", FIRST)
    for each in both:
        each.prefer("blog")
        each.sync()
    phone.publish("blog", post("copy", "News", 50))
    for each in 2 * both:
        each.sync()
        assert phone.unread() == each.unread() == {"copy"}


def test_a_group_that_moves_to_the_account_follows_the_servers_order(phone, laptop, second_laptop, library):
    feeds = [
        library.subscriptions.add(Subscription(phone.serve(*each))).id for each in [("a", FIRST), ("b", BACKDATED_COPY)]
    ]
    for each in (laptop, second_laptop):
        each.add_filter()
        each.sync()
    assert laptop.unread() == {"copy"}
    library.accounts.move_feeds([library.catalog().feeds[id].source for id in feeds], laptop.account.id)
    for each in 2 * [laptop, second_laptop]:
        each.sync()
        assert phone.unread() == each.unread() == {"first"}


@pytest.mark.parametrize("how", ["preferred", "shown instead"])
def test_a_later_copy_that_only_one_shows_is_left_unread_by_the_other(phone, both, how):
    laptop, other = both
    phone.publish("paper", FIRST)
    other.sync()
    phone.publish("blog", post("copy", "News", 50))
    if how == "preferred":
        laptop.prefer("blog")
    else:
        laptop.sync()
        laptop.library.duplicates.show_instead(*laptop.ids("copy"))
    for each in 2 * both:
        each.sync()
        assert phone.unread() == laptop.unread() == {"copy"}


def test_a_second_swap_is_left_unread_by_one_that_has_long_seen_the_first_copy_read(phone, both):
    laptop, other = both
    laptop.prefer("blog")
    phone.publish("paper", FIRST)
    phone.publish("blog", post("copy", "News", 50))
    for each in both:
        each.sync()
    phone.publish("paper", post("third", "News", 40))
    laptop.sync()
    laptop.library.duplicates.show_instead(*laptop.ids("third"))
    for each in 2 * [laptop, other]:
        each.sync()
        assert phone.unread() == {"third"}


def test_a_third_copy_is_not_marked_just_as_the_other_comes_to_show_it(phone, both, relay):
    laptop, other = both
    other.prefer("blog")
    phone.publish("paper", FIRST)
    phone.publish("blog", post("copy", "News", 50))
    other.sync()
    laptop.sync()
    phone.publish("paper", post("third", "News", 40))

    def let_the_other_swap_first(call):
        other.sync()
        other.library.duplicates.show_instead(*other.ids("third"))
        other.sync()
        other.library.close()
        call.pass_on()

    relay.on("edit-tag", let_the_other_swap_first)
    laptop.sync()
    other.sync()
    assert phone.unread() == {"copy"}


@pytest.mark.parametrize("reaches_server", [False, True])
@pytest.mark.parametrize("fatal", range(3))
def test_an_interrupted_claim_leaves_the_shown_copy_unread_in_the_end(phone, laptop, relay, fatal, reaches_server):
    phone.publish("paper", FIRST)
    phone.publish("blog", "blog")
    laptop.add_filter()
    laptop.sync()
    laptop.prefer("blog")
    phone.publish("blog", post("copy", "News", 50))
    edits = count()
    relay.on(
        lambda call: call.name == "edit-tag" and next(edits) == fatal, lambda call: reaches_server and call.forward()
    )
    laptop.try_sync()
    relay.mend()
    assert phone.unread() & {"first", "copy"}
    laptop.sync()
    assert phone.unread() == laptop.unread() == {"blog", "copy"}


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_two_that_disagree_and_mark_at_once_leave_one_unread(phone, both, relay, is_interrupted):
    laptop, other = both
    laptop.prefer("blog")
    phone.publish("paper", FIRST)
    phone.publish("blog", BACKDATED_COPY)

    def let_the_other_go_first(call):
        other.sync()
        other.library.close()
        return call.forward() if is_interrupted else call.pass_on()

    relay.on("edit-tag", let_the_other_go_first)
    laptop.try_sync()
    if is_interrupted:
        laptop.send()
    left = {"first"} if phone.kind == "freshrss" else {"copy"}  # Miniflux's claim changes the read state itself
    assert phone.unread() == ({"first", *left} if is_interrupted else left)
    for each in 2 * both:
        each.sync()
        assert phone.unread() == left


@pytest.mark.parametrize("has_ranks", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_any_order_of_arrivals_and_syncs(phone, both, relay, seed, has_ranks):
    rng, story_of = random.Random(f"{seed} {phone.kind}"), {}
    for each in both * has_ranks:
        each.prefer("blog")

    def stories(names):
        return sorted(story_of[name] for name in names)

    for number in range(25):
        story_of[f"n{number}"] = story = f"Story {rng.randrange(7)}"
        phone.publish(rng.choice(["paper", "blog"]), post(f"n{number}", story, rng.randrange(99)))
        if rng.random() < 0.5:
            numbers, fatal = count(), rng.randrange(16)
            relay.on(lambda _, numbers=numbers, fatal=fatal: next(numbers) == fatal, lambda call: call.forward())
            rng.choice(both).try_sync()
            relay.mend()
            assert set(stories(phone.unread())) == set(story_of.values())
    for each in 2 * both:
        each.sync()
    assert stories(phone.unread()) == sorted(set(story_of.values()))
    assert both[0].unread() == both[1].unread() == phone.unread()


@pytest.mark.parametrize("seed", SEEDS)
def test_some_copy_stays_unread_whatever_each_one_prefers_or_shows_instead(phone, both, relay, seed):
    rng, story_of = random.Random(f"{seed} {phone.kind}"), {}
    both[0].prefer("blog")
    for number in range(20):
        story_of[f"n{number}"] = story = f"Story {rng.randrange(5)}"
        phone.publish(rng.choice(["paper", "blog"]), post(f"n{number}", story, rng.randrange(99)))
        for each in rng.sample(both, rng.randrange(3)):
            if (hidden := sorted(each.hidden())) and rng.random() < 0.5:
                each.library.duplicates.show_instead(*each.ids(rng.choice(hidden)))
            numbers, fatal = count(), rng.randrange(30)
            relay.on(lambda _, numbers=numbers, fatal=fatal: next(numbers) == fatal, lambda call: call.forward())
            each.try_sync()
            relay.mend()
            assert {story_of[name] for name in phone.unread()} == set(story_of.values())
