"""A failure is one sentence on the account, and changes nothing else."""

import json

import pytest

from reader.library.accounts import ServerLogin
from tests.support.server import Server

LOGIN_PAGE = b"<!DOCTYPE html><html><form>Log in</form></html>"


@pytest.fixture(autouse=True)
def changes_on_the_phone(phone, laptop):
    phone.publish("paper", "a", "b", "c", "d")
    phone.publish("blog", "e")
    phone.set_starred("b")
    laptop.sync()
    phone.set_read("a")
    phone.publish("paper", "f")
    phone.rename("paper", "Renamed")


def fails(laptop, phone, sentence):
    before = laptop.state(), laptop.feeds(), phone.state(), phone.feeds()
    [(name, message)] = laptop.try_sync().failures
    assert (name, message) == ("Home", laptop.account.error)
    assert sentence in str(message)
    assert (laptop.state(), laptop.feeds(), phone.state(), phone.feeds()) == before


def recovers(laptop, phone):
    laptop.sync()
    assert (laptop.state(), laptop.feeds()) == (phone.state(), phone.feeds())


def keeping(share, name):
    """Passes on a well-formed answer with only a share of one list."""

    def hook(call):
        answer = json.loads(call.forward()[0])
        call.answer(json.dumps(answer | {name: answer[name][: int(len(answer[name]) * share)]}).encode())

    return hook


def test_a_changed_password(phone, laptop):
    phone.set_password("new")
    fails(laptop, phone, "did not accept the user name and API password")
    laptop.library.accounts.set_login(laptop.account.id, ServerLogin(laptop.account.url, phone.username, "new"))
    recovers(laptop, phone)


def test_an_expired_token_is_renewed(phone, laptop, relay):
    relay.on("stream/items/contents", lambda call: (phone.set_password(), call.pass_on()))
    relay.calls.clear()
    recovers(laptop, phone)
    assert [call.name.endswith("ClientLogin") for call in relay.calls].count(True) == 2


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [
        ((b"Unauthorized", 401), "refused the session"),
        ((LOGIN_PAGE, 200), "perhaps a login page"),
        ((b"[]", 200), "not in the expected form"),
        ((b"{}", 200), "not in the expected form"),
        ((b"", 200), "not in the expected form"),
        ((b"", 502), "502"),
    ],
)
def test_a_wrong_answer_to_any_question(phone, laptop, relay, answer, sentence):
    for name in ("subscription/list", "stream/items/ids", "stream/items/contents"):
        relay.on(name, lambda call: call.answer(*answer), times=None)
        fails(laptop, phone, sentence)
    relay.mend()
    recovers(laptop, phone)


@pytest.mark.parametrize("tells_the_length", [True, False])
def test_a_cut_off_answer(phone, laptop, relay, tells_the_length):
    def cut(call):
        body = call.forward()[0]
        call.answer(body[:-9], headers={"Content-Length": len(body)} if tells_the_length else {})

    relay.on(lambda call: call.listing == "unread", cut)
    fails(laptop, phone, "broke off" if tells_the_length else "cut off")
    recovers(laptop, phone)


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_half_listing_turns_nothing_read_and_drops_nothing(phone, laptop, relay, share):
    for listing in ("unread", "starred", "all"):
        relay.on(lambda call, listing=listing: call.listing == listing, keeping(share, "itemRefs"), times=None)
        fails(laptop, phone, "listed only a part")
    relay.on("subscription/list", keeping(share, "subscriptions"), times=None)
    fails(laptop, phone, "listed only a part")
    relay.mend()
    recovers(laptop, phone)


def test_an_item_that_paging_skips_once_stays_unread(phone, laptop, relay):
    relay.on(lambda call: call.listing == "unread", keeping(0.5, "itemRefs"))
    recovers(laptop, phone)


def test_a_mark_stays_queued_until_the_server_says_ok(phone, laptop, relay):
    laptop.set_read("c")
    relay.on("edit-tag", lambda call: call.answer(b"[]"))
    laptop.send()
    assert laptop.queued() == 1
    recovers(laptop, phone)
    assert "c" not in phone.unread()


def test_after_429_the_server_is_left_alone_as_long_as_it_asks(phone, laptop, relay, clock):
    relay.on("subscription/list", lambda call: call.answer(b"", 429, {"Retry-After": "3600"}))
    fails(laptop, phone, "requests")
    relay.calls.clear()
    clock.now += 3599
    laptop.set_read("c")
    laptop.send()
    fails(laptop, phone, "requests")
    assert relay.calls == []
    clock.now += 1
    recovers(laptop, phone)


def test_an_account_is_due_every_ten_minutes(laptop, clock):
    assert laptop.library.fetching.refresh(due_only=True).new == 0
    clock.now += 600
    assert laptop.library.fetching.refresh(due_only=True).new == 1


@pytest.mark.parametrize("status", [302, 307])
def test_the_password_and_token_follow_no_redirect_to_another_origin(phone, laptop, relay, status):
    with Server() as other:
        for name in ("ClientLogin", "subscription/list"):
            away = (b"", status, {"Location": other.url("/")})
            relay.on(lambda call, name=name: call.name.endswith(name), lambda call, away=away: call.answer(*away))
            fails(laptop, phone, other.url(""))
        assert other.requests == []
