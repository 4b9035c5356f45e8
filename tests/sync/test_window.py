"""An account in the window, from Add account to Remove account, with the phone on the other side."""

from functools import partial

import pytest

from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Group, Method
from reader.model.subscriptions import NEWSFEED, Subscription
from tests.support.laptop import Laptop
from tests.support.miniflux import PASSWORD
from tests.support.phones import post
from tests.ui.conftest import clock, launch  # noqa: F401
from ui.accounts import sending
from ui.automation.editors import edit

pytestmark = pytest.mark.parametrize("phone", ["2.2", "freshrss"], indirect=True)


@pytest.fixture
def user(request, phone, laptop):
    """At the window of a library that has synced."""
    phone.publish("paper", post("a", minutes_ago=1), post("b", minutes_ago=2))
    laptop.sync()
    return request.getfixturevalue("launch")()


def wait_for_sync(user):
    user.wait(lambda: not user.window.refresher.is_running)
    user.settle()


def test_add_account_says_what_is_wrong_and_then_syncs(request, phone, relay, library):
    phone.publish("paper", "a")
    user = request.getfixturevalue("launch")()
    user.menu("File", "Add account…")
    dialog = user.dialog()
    user.type(dialog.login.address, relay.url(phone.path or "/unread"))
    user.type(dialog.login.username, phone.username)
    user.type(dialog.login.password, "wrong")
    user.click(dialog.confirm)
    user.wait(dialog.error.isVisible)
    assert "did not accept the user name and password" in dialog.error.text()
    user.type(dialog.login.password, PASSWORD)
    steps = []
    user.window.refresher.progressed.connect(lambda _: steps.append(user.window.status.doing.text()))
    user.confirm(dialog)
    wait_for_sync(user)
    assert user.titles() == ["a"]
    assert "Refreshing 1 of 1…" in steps
    assert Laptop(library, phone, relay).account.marks_hidden_read


def test_marks_go_out_by_themselves_and_at_quitting(phone, user):
    user.click_row(user.list, 0)
    user.wait(lambda: phone.unread() == {"b"})
    user.window.commands["toggle_star"].trigger()
    user.leave()
    assert phone.starred() == {"a"}


def test_an_idle_window_sends_what_another_program_has_marked(request, phone, laptop, monkeypatch):
    monkeypatch.setattr(sending, "RETRY_MILLISECONDS", 20)
    user = request.getfixturevalue("user")
    sender = user.state.findChild(sending.Sender)
    user.wait(lambda: not sender._may_have_unsent and not user.state.tasks.expected)
    laptop.set_read("a")
    user.wait(lambda: phone.unread() == {"b"})


def test_a_new_filter_and_its_deletion_reach_the_phone_without_a_refresh(phone, laptop, library, user):
    phone.publish("blog", post("copy", "a"))
    laptop.sync()
    user.state.command(partial(library.automation.save_filter, DuplicateFilter(method=Method.TITLE), True))
    user.wait(lambda: phone.unread() == {"a", "b"})
    wait_for_sync(user)
    user.state.command(partial(library.removal.remove, filters=list(user.state.catalog.filters)))
    user.wait(lambda: phone.unread() == {"a", "b", "copy"})


def test_move_to_account(phone, laptop, library, user):
    library.subscriptions.add(Subscription(phone.serve("local", "c", "d"), folder=("Mine",)))
    laptop.sync()
    laptop.set_read("c")
    laptop.set_starred("d")
    user.settle()
    command = user.window.commands["move_to_account"]
    user.click_source(laptop.feed("paper").source)
    assert not command.isEnabled() and "already in “Home”" in command.toolTip()
    user.click_source(laptop.folder("Mine").source)
    user.menu("Feeds", "Move to account…")
    user.confirm(user.dialog())
    wait_for_sync(user)
    assert (phone.unread(), phone.starred(), phone.feeds()["local"]) == (set("abd"), {"d"}, ("local", "Mine"))


def test_unsubscribing_waits_for_a_second_thought(phone, laptop, user, monkeypatch):
    user.click_source(laptop.feed("paper").source)
    user.press("Del")
    user.qtbot.wait(2 * sending.GATHER_MILLISECONDS)
    user.press("Ctrl+Z")
    assert phone.feeds().keys() == laptop.feeds().keys() == {"paper"}
    monkeypatch.setattr(sending, "UNDO_SECONDS", 0)
    user.click_source(laptop.feed("paper").source)
    user.press("Del")
    user.wait(lambda: not phone.feeds())


def test_a_failure_leads_to_the_properties_where_a_new_password_mends_it(phone, user):
    phone.set_password("new")
    user.click_row(user.list, 0)
    user.wait(user.window.status.cannot_sync.isVisible)
    user.click(user.window.status.cannot_sync)
    dialog = user.dialog()
    user.settle()
    assert "did not accept" in dialog.settings.failure.text()
    assert "1 mark waits" in dialog.settings.status.text()
    user.type(dialog.settings.login.password, "new")
    user.confirm(dialog)
    user.wait(lambda: phone.unread() == {"b"})
    wait_for_sync(user)
    assert not user.window.status.cannot_sync.isVisible()


def test_remove_account_warns_of_unsent_marks(phone, laptop, relay, user):
    relay.go_offline()
    laptop.set_starred("a")
    user.click_source(laptop.account.source)
    user.press("Del")
    dialog = user.dialog()
    assert "1 mark has not" in dialog.unsent.text()
    user.confirm(dialog)
    user.click_source(NEWSFEED)
    assert (user.titles(), user.state.catalog.accounts, phone.feeds().keys()) == (["a"], {}, {"paper"})


def test_editing_a_dropped_feeds_filter_does_not_turn_it_on_the_newsfeed(user, phone, laptop, library):
    only_tides = ContentFilter(
        source=laptop.feed("paper").source, keep=True, conditions=Group((Condition(value="tide"),))
    )
    filter_id = library.automation.save_filter(only_tides).id
    phone.unsubscribe("paper")
    laptop.sync()
    user.settle()
    dialog = edit(user.window, user.state, library.catalog().filters[filter_id])
    user.click(dialog.confirm)
    user.settle()
    assert library.catalog().filters[filter_id].source == only_tides.source
    assert dialog.error.text() == "That feed or folder no longer exists."
