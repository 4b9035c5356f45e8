"""Articles and their read and starred marks, both ways."""

import subprocess
import threading
from contextlib import closing

import pytest

from reader.model.articles import Query
from reader.model.automation import Condition, Field, Group, Rule
from reader.model.subscriptions import DAY, Settings, Source, SourceKind
from reader.pipeline.sync.connection import Connection
from tests.support import program
from tests.support.phones import post

pytestmark = pytest.mark.usefixtures("three_articles")


@pytest.fixture
def three_articles(phone, laptop):
    phone.publish("paper", "a", "b", "c")
    laptop.sync()


def lose_the_answer(call):
    call.forward()


def test_articles_arrive_with_their_text_and_marks(phone, laptop):
    phone.publish("blog", post("d", "R&D <b>wins</b>: 1 < 2", text="<p>Hello<script>x()</script></p>"), "e")
    phone.set_read("e")
    phone.set_starred("e")
    assert laptop.sync().new == 2
    assert laptop.state() == phone.state()
    assert laptop.visible()["d"].title == "R&D wins: 1 < 2"
    assert [each.title for each in laptop.library.articles.page(Query(search="hello"))] == ["R&D wins: 1 < 2"]
    assert laptop.sync().new == 0


def test_marks_travel_both_ways_and_back(phone, laptop):
    phone.set_read("a")
    phone.set_starred("b")
    laptop.set_read("c")
    laptop.set_starred("c")
    laptop.sync()
    assert laptop.state() == phone.state() == {"a": (True, False), "b": (False, True), "c": (True, True)}
    laptop.set_read("a", read=False)
    laptop.set_starred("b", False)
    phone.set_read("c", read=False)
    phone.set_starred("c", False)
    laptop.sync()
    assert laptop.state() == phone.state() == dict.fromkeys("abc", (False, False))


@pytest.mark.parametrize("how", ["sync", "send"])
def test_a_mark_that_both_sides_made_does_not_toggle(phone, laptop, how):
    for side in (phone, laptop):
        side.set_read("a")
        side.set_starred("a")
    getattr(laptop, how)()
    assert phone.state()["a"] == (True, True)
    assert laptop.queued() == 0


@pytest.mark.parametrize("how", ["sync", "send"])
def test_a_mark_whose_answer_was_lost_is_not_sent_blindly_again(phone, laptop, relay, how):
    laptop.set_read("a")
    relay.on("edit-tag", lose_the_answer)
    laptop.send()
    assert laptop.queued() == 1
    assert laptop.account.error
    seen = []

    def note_before_answering(call):
        answer = call.forward()
        seen.append(phone.state()["a"])
        call.answer(*answer)

    relay.hook = note_before_answering
    getattr(laptop, how)()
    assert set(seen) == {(True, False)}
    assert (laptop.queued(), laptop.account.error) == (0, None)


def test_a_mark_that_the_phone_makes_in_the_same_moment_stays(phone, laptop, relay):
    laptop.set_read("a")
    relay.on("edit-tag", lambda call: (phone.set_read("a"), call.pass_on()))
    laptop.sync()
    assert phone.unread() == laptop.unread() == {"b", "c"}


@pytest.mark.parametrize("moment", ["subscription/list", "stream/items/ids", "stream/items/contents", "edit-tag"])
def test_a_mark_made_during_a_sync_does_not_revert(phone, laptop, relay, moment):
    laptop.set_read("a", "b")

    def change_mind(call):
        answer = call.forward()
        laptop.set_read("a", read=False)
        laptop.set_read("c")
        laptop.library.close()
        call.answer(*answer)

    relay.on(moment, change_mind)
    laptop.sync()
    assert laptop.unread() == {"a"}
    laptop.sync()
    assert laptop.unread() == phone.unread() == {"a"}


def test_marks_made_offline_wait_and_beat_the_server(phone, laptop, relay):
    laptop.set_read("a")
    laptop.set_read("a", read=False)
    laptop.set_starred("b")
    phone.set_read("a", "c")
    relay.go_offline()
    assert laptop.try_sync().failures
    relay.mend()
    laptop.sync()
    assert laptop.state() == phone.state() == {"a": (False, False), "b": (False, True), "c": (True, False)}


@pytest.mark.parametrize("reaches_server", [False, True])
def test_marks_survive_a_kill(phone, laptop, relay, reaches_server):
    laptop.set_read("a")
    laptop.set_starred("b")
    arrived, killed = threading.Event(), threading.Event()
    relay.on("edit-tag", lambda call: (reaches_server and call.forward(), arrived.set(), killed.wait(60)))
    with subprocess.Popen(program.command(laptop.library.directory, "refresh")) as process:
        assert arrived.wait(60)
        process.kill()
    killed.set()
    laptop.sync()
    assert laptop.state() == phone.state() == {"a": (True, False), "b": (False, True), "c": (False, False)}


def test_sending_before_quitting_gives_up_on_a_silent_server(phone, laptop, relay):
    laptop.set_read("a")
    over = threading.Event()
    relay.hook = lambda call: over.wait(60)
    laptop.library.accounts.send_before_quitting(0.2)
    assert (laptop.queued(), laptop.account.error) == (1, None)
    relay.mend()
    laptop.library.accounts.send_before_quitting(60)
    over.set()
    assert phone.unread() == {"b", "c"}


def test_a_rule_marks_on_the_server_and_tags_stay_here(phone, laptop):
    about_d = Group((Condition(Field.TITLE, value="d"),))
    laptop.library.automation.save_rule(Rule(name="D", conditions=about_d, mark_read=True, star=True, tag="Later"))
    phone.publish("paper", "d")
    laptop.sync()
    assert phone.state()["d"] == (True, True)
    assert "Later" not in phone.folders()


def test_thousands_of_articles_and_marks(phone, laptop):
    """More than a page of ids, than PHP reads fields, and than one download; and ids that differ in hex."""
    phone.publish("archive", *(f"n{number}" for number in range(2100)))
    assert laptop.sync().new == 2100
    laptop.set_read(*(f"n{number}" for number in range(0, 2100, 2)))
    phone.set_read("n0", "n1")
    laptop.send()
    laptop.sync()
    assert laptop.unread() == phone.unread() == {*"abc", *(f"n{number}" for number in range(3, 2100, 2))}


def test_a_backdated_article_and_a_new_feed_are_not_missed(phone, laptop):
    phone.publish("paper", post("old", minutes_ago=500_000))
    phone.publish("blog", post("older", minutes_ago=600_000))
    laptop.sync()
    assert laptop.unread() == {*"abc", "old", "older"}


def test_a_feed_subscribed_to_during_a_sync_comes_whole(phone, laptop, relay):
    def subscribe_afterwards(call):
        answer = call.forward()
        phone.publish("blog", "d")
        call.answer(*answer)

    relay.on("subscription/list", subscribe_afterwards)
    laptop.sync()
    assert laptop.unread() == set("abcd")


def test_an_edit_keeps_the_article_and_its_marks(phone, laptop):
    laptop.set_read("a")
    before = laptop.ids("a")
    phone.publish("paper", post("a", "Corrected"), "b", "c", replace=True)
    assert laptop.sync().new == 0
    assert (laptop.ids("a"), laptop.visible()["a"].title, laptop.unread()) == (before, "Corrected", {"b", "c"})


def test_what_the_server_purges_stays_as_it_was(phone, laptop):
    laptop.set_starred("a")
    laptop.set_read("b")
    phone.purge("a", "b", "c")
    expected = laptop.state()
    laptop.sync()
    assert laptop.state() == expected
    laptop.set_starred("a", False)
    laptop.set_read("c")
    laptop.send()
    assert (laptop.queued(), laptop.account.error) == (0, None)


@pytest.mark.parametrize("phone", ["freshrss"], indirect=True)
def test_a_purged_item_that_returns_under_a_new_id_is_the_same_article(phone, laptop):
    laptop.set_read("a")
    laptop.sync()
    phone.purge("a")
    phone.fetch("paper")
    assert laptop.sync().new == 0
    assert (len(laptop.listed()), phone.unread()) == (3, {"b", "c"})


def test_what_retention_purges_returns_only_if_the_phone_wants_it(phone, laptop, clock):
    laptop.library.save_settings(Settings(retention_days=1))
    laptop.set_read("a", "b")
    laptop.sync()
    clock.now += 30 * DAY
    laptop.library.upkeep.tidy()
    laptop.sync()
    assert laptop.visible().keys() == {"c"}
    phone.set_starred("a")
    laptop.sync()
    assert laptop.state() == {"a": (True, True), "c": (False, False)}
    assert laptop.library.articles.count(Query(Source(SourceKind.STARRED))) == 1


@pytest.mark.parametrize("phone", ["2.2"], indirect=True)
def test_a_routine_sync_takes_at_most_ten_requests(phone, laptop, relay):
    laptop.add_filter()
    for number in range(12):
        phone.publish(f"feed{number}", f"n{number}")
    laptop.sync()
    phone.publish("feed1", "d", post("copy", "d"))
    phone.set_read("a")
    laptop.set_read("b")
    laptop.set_starred("c")
    relay.calls.clear()
    assert laptop.sync().duplicates == 1
    assert len(relay.calls) <= 10


class SlowlyReadEvent(threading.Event):
    """As another thread reads an event on a busy computer: it is held up between deciding to look and looking."""

    def __init__(self):
        super().__init__()
        self.being_read, self.was_read = threading.Event(), threading.Event()

    def is_set(self):
        if threading.current_thread() is threading.main_thread():
            return super().is_set()
        self.being_read.set()
        self.wait(0.2)
        self.was_read.set()
        return super().is_set()


def test_stopping_a_finished_pull_does_not_cancel_the_push(laptop, clock):
    stop = SlowlyReadEvent()
    with closing(Connection(laptop.library._db, laptop.account, clock)) as connection:
        assert connection.run(lambda api, _: stop.being_read.wait(), stop) is None
        stop.set()
        stop.was_read.wait()
        assert connection.run(lambda api, _: api.feeds(), threading.Event()) is None
