"""Adding, arranging and looking after feeds."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from reader.model.subscriptions import DAY, NEWSFEED, Subscription
from tests.support.server import item, rss
from tests.support.user import post

HTML = {"Content-Type": "text/html"}


def tree_rows(user):
    tree = user.window.tree
    return [
        f"{'-' * row.depth}{row.text}"
        for row in tree.delegate.rows
        if row.source and row.source.id and not tree.item_of(row.source).isHidden()
    ]


@pytest.fixture
def user(launch, stand):
    stand.publish("a", post("A"))
    stand.publish("b", post("B"), folder=("F",))
    stand.publish("c")
    stand.refresh()
    return launch()


def add(user, address):
    user.press("Ctrl+N")
    dialog = user.dialog()
    user.type(dialog.address, address)
    user.click(dialog.confirm)
    return dialog


def test_a_site_with_several_feeds_offers_a_choice(launch, server):
    links = "".join(
        f'<link rel="alternate" type="application/rss+xml" title="{n}" href="/{n}">' for n in ("posts", "comments")
    )
    server.put("/", f"<html><head>{links}</head></html>".encode(), headers=HTML)
    server.put("/comments", rss(post("A comment"), title="Comments"))
    user = launch()
    dialog = add(user, f"  {server.url('/')} ")
    user.wait(dialog.feed.isVisible)
    dialog.feed.choose(1)
    user.confirm(dialog)
    assert (user.window.middle.title.text(), user.titles()) == ("Comments", ["A comment"])


def test_a_private_feed_asks_for_a_password(launch, server, keyring_file):
    url = server.put(
        "/private", lambda h: h.answer(rss(post("Secret"))) if h.headers["Authorization"] else h.answer(b"", 401)
    )
    user = launch()
    dialog = add(user, url)
    user.wait(dialog.password.isVisible)
    user.type(dialog.username, "ann")
    user.type(dialog.password, "s3cret")
    user.confirm(dialog)
    assert user.titles() == ["Secret"] and "s3cret" in keyring_file.read_text()


@pytest.mark.parametrize(("path", "cause"), [("/page", "not a feed"), ("/a", "already follow")])
def test_a_bad_address_gets_a_sentence_and_the_dialog_stays(user, server, path, cause):
    server.put("/page", b"<html><body>Hello</body></html>", headers=HTML)
    dialog = add(user, server.url(path))
    user.wait(lambda: cause in dialog.error.text())
    assert dialog.isVisible() and dialog.confirm.isEnabled()


def test_a_broken_opml_file_gets_a_sentence(user, chosen_file):
    chosen_file.write_text("hello")
    user.menu("File", "Import feeds or starred articles…")
    assert any("OPML" in label.text() for label in user.dialog().findChildren(QLabel))


def test_rename_move_drop_remove_and_undo(user, stand):
    tree = user.window.tree
    user.click_source(stand.source("c"))
    user.press("F2")
    user.type(user.dialog().findChild(QLineEdit), "<c>")
    user.confirm(user.dialog())
    user.press("Alt+Up")
    assert tree_rows(user) == ["a", "<c>", "F", "-b"]
    tree.drop_at(tree.visualItemRect(tree.item_of(stand.source("b"))).center(), tree.DropIndicatorPosition.BelowItem)
    user.settle()
    assert (tree_rows(user), tree.current()) == (["a", "F", "-b", "-<c>"], stand.source("c"))
    user.click_source(stand.folder("F"))
    user.press("Del")
    assert (tree_rows(user), tree.current(), user.titles()) == (["a"], NEWSFEED, ["A"])
    user.press("Ctrl+Z", "Ctrl+Z")
    assert (tree_rows(user), len(user.titles())) == (["a", "<c>", "F", "-b"], 2)


def test_a_site_icon_is_fetched_once(launch, server, library):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" fill="red"/></svg>'
    server.put("/favicon.ico", svg)
    library.subscriptions.add(Subscription(server.put("/feed", rss(post("A"), link=server.url("/")))))
    user = launch()
    user.press("R", "R")
    tree = user.window.tree
    item = tree.item_of(user.state.catalog.feeds[1].source)
    centre = tree.delegate.rects(tree.visualItemRect(item), tree.row_of(item)).icon.center()
    user.wait(lambda: tree.viewport().grab().toImage().pixelColor(centre).name() == "#ff0000")
    assert [path for path, _ in server.requests].count("/favicon.ico") == 1


def test_read_feeds_can_be_hidden(user):
    user.menu("View", "Hide read feeds")
    assert tree_rows(user) == ["a", "F", "-b"]


def test_several_feeds_are_edited_at_once(user, stand, library):
    library.subscriptions.configure([stand.feeds["a"]], {"full_text": True, "retention_days": 7})
    user.click_source(stand.source("a"))
    user.click_source(stand.source("c"), Qt.KeyboardModifier.ControlModifier)
    user.press("Ctrl+I")
    dialog = user.dialog()
    dialog.settings.choices["interval"].choose(DAY)
    user.click(dialog.settings.flags["in_newsfeed"])
    user.confirm(dialog)
    settings = [(f.interval, f.in_newsfeed, f.full_text, f.retention_days) for f in library.catalog().feeds.values()]
    assert settings == [(DAY, False, True, 7), (None, True, False, None), (DAY, False, False, None)]


def test_feed_health_explains_retries_edits_pauses_and_removes(user, stand, server):
    server.put("/a", b"", 500)
    server.put("/b", b"", 404)
    stand.publish("c", item("Ancient", time=1e9))
    user.press("R")
    assert user.window.status.failing.text().strip() == "2 feeds are failing"
    user.click(user.window.status.failing)
    health = user.dialog()

    def problems():
        return {health.table.item(n, 0).text(): health.table.item(n, 1).text() for n in range(health.table.rowCount())}

    assert "500" in problems()["a"] and "No new article since" in problems()["c"]
    stand.publish("a", post("A"))
    user.click(health.retry)
    user.settle()
    assert list(problems()) == ["b", "c"]
    user.click(health.edit)
    user.type(user.dialog().settings.address, server.put("/moved", rss(post("B"), title="b")))
    user.confirm(user.dialog())
    user.click(health.pause)
    user.settle()
    assert list(problems()) == ["c"] and problems()["c"].startswith("Paused.")
    user.click(health.remove)
    user.settle()
    assert health.empty.isVisible() and len(user.titles()) == 2


def test_a_move_in_properties_is_undone_and_quick_shifts_all_count(user, stand):
    user.click_source(stand.source("a"))
    user.press("Ctrl+I")
    user.dialog().settings.folder.choose(stand.folder("F").id)
    user.confirm(user.dialog())
    assert tree_rows(user) == ["F", "-b", "-a", "c"]
    user.press("Ctrl+Z")
    for _ in range(2):
        user.window.commands["move_down"].trigger()
    user.settle()
    assert tree_rows(user) == ["F", "-b", "c", "a"]


def test_a_restore_ends_the_refresh_and_keeps_its_dialog_until_done(user, library, server):
    library.upkeep.tidy()
    user.press("Shift+A")
    finish = threading.Event()
    server.put("/a", lambda handler: finish.wait(60))
    user.menu("Feeds", "Refresh all")
    user.menu("File", "Restore a backup…")
    dialog = user.dialog()
    user.click(dialog.confirm)
    dialog.reject()
    assert dialog.isVisible()
    user.settle()
    finish.set()
    assert (len(user.unread()), user.state.can_undo) == (2, False)
