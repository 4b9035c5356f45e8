"""Accounts beside the local feeds, and what their servers cannot do."""

import pytest
from PySide6.QtCore import Qt

from reader.messages import Message
from reader.model.accounts import Account, ServerKind
from reader.model.subscriptions import Subscription
from reader.storage import accounts
from tests.support.user import post


@pytest.fixture
def account(library, stand, server):
    """As a first sync leaves it. No test here talks to its server."""
    stand.publish("local", post("A"))
    stand.refresh()
    library.subscriptions.add(Subscription(server.url("/remote"), "remote", folder=("Home", "News")))
    with library._db.writing():
        accounts.add(Account(0, stand.folder("Home").id, "Home", server.url("/"), "ann", ServerKind.MINIFLUX))
    return library.catalog().accounts[1]


def remote_feed(user):
    return next(feed.source for feed in user.state.catalog.feeds.values() if feed.title == "remote")


def test_an_account_stands_under_its_own_heading_and_tells_its_failure(launch, library, account):
    with library._db.writing():
        accounts.record_failure(account.id, Message("A name cannot be empty."), 0)
    user = launch()
    tree = user.window.tree
    rows = ["-" * row.depth + row.text for row in tree.delegate.rows[6:]]
    assert rows == ["Accounts", "Home", "-News", "--remote", "On this computer", "local"]
    assert tree.describe(account.source) == "Home\nA name cannot be empty."
    assert user.window.status.cannot_sync.text().strip() == "“Home” cannot sync"
    user.click(user.window.status.cannot_sync)
    assert user.dialog().windowTitle() == "Properties – Home"


def test_what_the_server_cannot_do_is_disabled_with_the_reason(launch, stand, account):
    user = launch()
    commands = user.window.commands
    user.click_source(stand.folder("News"))
    assert not commands["add_folder"].isEnabled() and "no folders within folders" in commands["add_folder"].toolTip()
    user.click_source(account.source)
    assert (commands["add_folder"].isEnabled(), commands["move"].isEnabled()) == (True, False)
    user.click_source(stand.source("local"), Qt.KeyboardModifier.ControlModifier)
    assert not commands["remove"].isEnabled() and "alone" in commands["remove"].toolTip()

    user.click_source(remote_feed(user))
    user.press("Ctrl+I")
    settings = user.dialog().settings
    assert (settings.title.isEnabled(), settings.address.isEnabled(), settings.password.isVisible()) == (
        True,
        False,
        False,
    )
    folders = map(settings.folder.model().item, range(settings.folder.count()))
    assert [item.text() for item in folders if item.isEnabled()] == ["Home / News"]


def test_a_drop_out_of_an_account_is_refused_with_the_reason(launch, stand, library, account):
    user = launch()
    tree, before = user.window.tree, library.catalog().feeds
    user.click_source(remote_feed(user))
    target = tree.visualItemRect(tree.item_of(stand.source("local"))).center()
    tree.drop_at(target, tree.DropIndicatorPosition.BelowItem)
    user.settle()
    assert "would delete it on the server" in user.window.status.message.text()
    assert library.catalog().feeds == before


def test_the_delete_key_on_an_account_asks_first(launch, library, account):
    user = launch()
    user.click_source(account.source)
    user.press("Del")
    user.dialog().reject()
    assert library.catalog().accounts
