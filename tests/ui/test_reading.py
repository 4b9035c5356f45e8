"""The list, the keys and undo."""

import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from reader.model.automation import Condition, ContentFilter, Field, Group
from reader.model.subscriptions import NEWSFEED, Source, SourceKind
from tests.support import program
from tests.support.server import rss
from tests.support.user import post
from ui.state.app_state import AppState
from ui.state.preferences import Preferences
from ui.window.main_window import MainWindow

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def user(launch, stand):
    stand.publish("one", post("A", 1, link="https://one.example/a"), post("B", 2, "<p>Long.</p>" * 60))
    stand.publish("two", post("C", 3), post("D", 4))
    stand.refresh()
    return launch()


@pytest.fixture
def long_list(launch, stand):
    stand.publish("one", *(post(str(n), 10 + n) for n in range(500)))
    stand.refresh()
    return launch()


def test_keys_move_mark_star_and_open(user, library, opened_links, qtmodeltester):
    user.press("J", "J", "K")
    assert (user.reading(), user.unread(), user.state.counts[NEWSFEED]) == ("A", ["C", "D"], 2)
    user.press("M", "S", "V")
    article = library.articles.by_ids([user.list.current().id])[user.list.current().id]
    assert (article.read, article.starred, opened_links) == (False, True, ["https://one.example/a"])
    qtmodeltester.check(user.list.articles)


def test_space_scrolls_then_advances_across_feeds(user, stand):
    user.click_source(stand.source("one"))
    user.press("Space", "Space", "Space")
    assert user.reading() == "B" and user.window.article.reader.browser.verticalScrollBar().value() > 0
    user.press("N")
    assert (user.window.tree.current(), user.reading()) == (stand.source("two"), "C")
    user.press("Space", "N")
    assert (user.reading(), user.window.status.message.text()) == ("D", "All caught up")


def test_next_unread_looks_past_the_rows_that_are_loaded(long_list, library, stand):
    library.articles.set_read([article.id for article in stand.articles() if article.title != "470"], True)
    long_list.settle()
    long_list.press("N")
    assert (long_list.reading(), long_list.list.currentIndex().row()) == ("470", 470)


def test_scrolling_reaches_the_end_and_can_mark_as_read(long_list):
    user, bar = long_list, long_list.list.verticalScrollBar()
    user.wait(lambda: bar.setValue(bar.maximum()) or len(user.titles()) == 500)
    assert user.state.counts[NEWSFEED] == 500
    user.state.preferences.read_on_scroll = True
    bar.setValue(0)
    bar.setValue(user.list.rect_of(3).top())
    user.settle()
    assert (user.unread()[0], user.state.counts[NEWSFEED]) == ("3", 497)
    user.menu("View", "Compact list")
    bar.setValue(bar.value() + 1)
    assert (user.list.rows_in_view().start, user.unread()[0]) == (3, "3")


def test_selection_and_position_hold_still_while_the_command_line_refreshes(long_list, stand, library):
    user = long_list
    user.list.verticalScrollBar().setValue(1234)
    user.click_row(user.list, user.list.rows_in_view().start + 2)
    place, title = user.list.visualRect(user.list.currentIndex()), user.list.current().title
    stand.publish("one", *(post(f"new {n}", 1) for n in range(150)))
    assert program.run(library.directory, "refresh").stdout == "150 new\n"
    user.wait(lambda: user.titles()[0].startswith("new") and user.state.counts[NEWSFEED] == 649)
    assert (user.list.visualRect(user.list.currentIndex()), user.list.current().title, user.reading()) == (
        place,
        title,
        title,
    )


def test_an_article_just_read_stays_in_unread_until_it_is_left(user, stand):
    unread = Source(SourceKind.UNREAD)
    user.click_source(unread)
    user.press("J", "J")
    stand.publish("two", post("E", 0))
    user.press("R")
    assert user.titles() == list("EABCD")
    user.click_source(NEWSFEED)
    user.click_source(unread)
    assert user.titles() == list("ECD")


def test_all_or_unread_order_and_density(user):
    height = user.list.rect_of(0).height()
    user.press("J")
    user.click(user.window.middle.unread_only.buttons[True])
    user.menu("View", "Oldest first")
    user.menu("View", "Compact list")
    user.settle()
    assert user.titles() == list("DCB") and user.list.rect_of(0).height() < 0.6 * height


def test_several_articles_are_marked_at_once(user):
    user.click_row(user.list, 1)
    user.click_row(user.list, 3, SHIFT)
    user.press("S")
    user.click_source(Source(SourceKind.STARRED))
    assert (user.titles(), user.unread()) == (list("BCD"), list("CD"))


@pytest.mark.parametrize(
    ("command", "left"), [("Mark above as read", "D"), ("Mark older as read", "AB"), ("Mark all as read", "")]
)
def test_marking_many_as_read_is_undone(user, command, left):
    user.click_row(user.list, 2)
    user.menu("Article", command)
    assert user.unread() == list(left)
    user.settle()
    assert (user.unread(), user.state.counts[NEWSFEED]) == (list(left), len(left))
    user.click(user.window.status.undo)
    user.settle()
    assert user.unread() == list("ABD")


def test_undo_pressed_before_the_command_has_finished_undoes_that_command(user):
    user.window.commands["mark_all"].trigger()
    user.window.commands["undo"].trigger()
    user.settle()
    assert (user.unread(), user.state.can_undo) == (list("ABCD"), False)


def test_a_refresh_shows_progress_and_can_be_cancelled(user, stand, server):
    finish = threading.Event()
    stand.publish("one", post("New", 0))
    server.put("/two", lambda handler: finish.wait(60) and handler.answer(rss()))
    status = user.window.status
    user.menu("Feeds", "Refresh all")
    user.wait(lambda: status.doing.text() == "Refreshing 1 of 2…" and "New" in user.titles())
    user.click(status.cancel)
    user.wait(status.summary.isVisible)
    finish.set()
    assert status.summary.text() == "1 new"


def test_the_timer_refreshes_only_what_is_due(user, stand, server):
    stand.publish("three", post("E", 0))
    server.requests.clear()
    user.window.refresher.start()
    user.wait(lambda: "E" in user.titles())
    assert [path for path, _ in server.requests if path in ("/one", "/two", "/three")] == ["/three"]


def test_keys_are_listed_and_remapped(user):
    user.press("?")
    user.qtbot.keyClick(user.dialog().keys.edits["next"], Qt.Key.Key_Escape)
    assert QApplication.activeModalWidget() is None
    user.press("?")
    dialog = user.dialog()
    dialog.keys.edits["next"].setKeySequence(QKeySequence("K"))
    user.click(dialog.confirm)
    assert "Next article, Previous article" in dialog.error.text()
    dialog.keys.edits["next"].setKeySequence(QKeySequence("Z"))
    user.confirm(dialog)
    user.press("J")
    assert user.reading() is None
    user.press("Z")
    assert user.reading() == "A"


def test_layout_and_selection_come_back(user, launch, stand, library, qtbot):
    user.click_source(stand.source("two"))
    user.press("J", "J", "M")
    user.window.resize(790, 500)
    user.leave()
    state = AppState(library, Preferences(library.directory))
    window = MainWindow(state)
    qtbot.addWidget(window)
    state.close()
    assert window.height() == 500
    again = launch()
    assert again.window.tree.current() == stand.source("two")
    assert (again.list.current().title, again.reading(), again.unread()) == ("D", "D", ["D"])


def test_select_all_takes_the_rows_not_yet_loaded(long_list):
    long_list.press("Ctrl+A", "M")
    assert long_list.state.counts[NEWSFEED] == 0


def test_a_right_click_does_not_mark_the_article(user):
    viewport, place = user.list.viewport(), user.list.visualRect(user.list.articles.index(1)).center()
    user.qtbot.mouseClick(viewport, Qt.MouseButton.RightButton, pos=place)
    assert (user.list.current().title, user.unread()) == ("B", list("ABCD"))
    user.click_row(user.list, 1)
    assert user.unread() == list("ACD")


@pytest.mark.parametrize(("key", "title"), [("J", "D"), ("K", "B"), ("N", "D")])
def test_keys_go_on_from_an_article_that_has_left_the_list(user, library, key, title):
    user.click_row(user.list, 2)
    library.automation.save_filter(ContentFilter(conditions=Group((Condition(Field.TITLE, value="C"),))))
    user.settle()
    user.press(key)
    assert (user.titles(), user.reading()) == (list("ABD"), title)
