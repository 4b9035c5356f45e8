"""The tree's tools, and how the panes share the window."""

import pytest
from PySide6.QtCore import QPoint, Qt

from reader.model.subscriptions import Rank, Source, SourceKind
from tests.support.user import post


def listed(user):
    """The rows in view below the built-in ones."""
    tree, names = user.window.tree, []
    item = tree.itemAt(20, 5)
    while item:
        row = tree.row_of(item)
        names += ["-" * row.depth + row.text] if not row.source or row.source.id else []
        item = tree.itemBelow(item)
    return names


@pytest.fixture
def user(launch, stand, library):
    stand.publish("zebra", post("Stripes"), folder=("Wild",))
    stand.publish("ant", post("Hills"), folder=("Wild", "Small"))
    news = stand.publish("news", post("Zprávy"))
    library.subscriptions.configure([news.id], {"custom_title": "Český rozhlas"})
    stand.refresh()
    return launch()


WHOLE = ["Feeds", "Wild", "-zebra", "-Small", "--ant", "Český rozhlas"]


def test_top_stories_and_recently_read_stand_among_the_built_in_sources(user):
    names = [row.text for row in user.window.tree.delegate.rows[:6]]
    assert names == ["Top stories", "Newsfeed", "Today", "Unread", "Starred", "Recently read"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("ROZH cesk", ["Feeds", "Český rozhlas"]),
        ("ant", ["Feeds", "Wild", "-Small", "--ant"]),
        ("wild", WHOLE[:-1]),
        ("nothing (", []),
    ],
)
def test_typing_narrows_the_tree_even_inside_collapsed_folders(user, typed, found):
    user.menu("View", "Collapse all folders")
    user.press("Ctrl+K")
    user.type(user.window.focusWidget(), typed)
    assert (listed(user), user.window.sidebar.nothing_found.isVisible()) == (found, not found)
    user.press("Esc")
    assert listed(user) == ["Feeds", "Wild", "Český rozhlas"]


def test_enter_opens_the_first_feed_found_and_leaves_it_in_view(user):
    user.menu("View", "Collapse all folders")
    user.press("Ctrl+K")
    user.type(user.window.focusWidget(), "ant")
    user.press("Return")
    assert (user.titles(), listed(user), user.window.sidebar.find_box.text()) == (["Hills"], WHOLE, "")


def test_collapsing_all_is_remembered(user, launch):
    user.menu("View", "Collapse all folders")
    user.leave()
    again = launch()
    assert listed(again) == ["Feeds", "Wild", "Český rozhlas"]
    again.menu("View", "Expand all folders")
    assert listed(again) == WHOLE


def test_sorting_by_name_can_be_undone(user):
    user.menu("Feeds", "Sort all by name")
    user.settle()
    assert listed(user) == ["Feeds", "Wild", "-Small", "--ant", "-zebra", "Český rozhlas"]
    user.press("Ctrl+Z")
    assert listed(user) == WHOLE


def test_a_hidden_sidebar_stays_hidden_and_leaves_a_rail(user, launch):
    width = user.window.article.width()
    user.press("Ctrl+B")
    assert user.window.article.width() > width + 150
    user.leave()
    again = launch()
    sidebar = again.window.sidebar
    again.click(sidebar.rail_buttons[Source(SourceKind.STARRED)])
    again.settle()
    assert (sidebar.isVisible(), again.window.middle.title.text()) == (False, "Starred")
    again.click(sidebar.show_button)
    assert (sidebar.isVisible(), sidebar.rail.isVisible()) == (True, False)


def test_a_small_window_gives_most_of_its_width_to_the_article(user):
    window = user.window
    widths = window.sidebar.width(), window.middle.width()
    window.resize(900, 600)
    user.press("J")
    assert (window.width(), window.height()) == (900, 600) and window.article.width() > 500
    user.press("Ctrl+B")
    assert window.sidebar.isVisible() and window.width() == 900
    window.resize(1280, 780)
    user.wait(lambda: (window.sidebar.width(), window.middle.width()) == widths)


@pytest.mark.parametrize("width", [1024, 1152])
def test_a_middling_window_leaves_the_article_about_half(user, width):
    user.window.resize(width, 700)
    user.press("J")
    assert user.window.sidebar.isVisible() and user.window.article.width() > 0.47 * width


def test_a_dragged_divider_is_remembered(user, launch):
    handle, width = user.window.panes.reader.handle(1), user.window.middle.width()
    user.qtbot.mousePress(handle, Qt.MouseButton.LeftButton, pos=QPoint(1, 50))
    user.qtbot.mouseMove(handle, QPoint(61, 50))
    user.qtbot.mouseRelease(handle, Qt.MouseButton.LeftButton)
    dragged = user.window.middle.width()
    user.leave()
    assert launch().window.middle.width() == dragged > width


@pytest.mark.parametrize(("key", "shown"), [("Return", "ant"), ("Esc", "Newsfeed")])
def test_a_hidden_sidebar_shows_only_while_a_feed_is_being_found(user, key, shown):
    user.press("Ctrl+B", "Ctrl+K")
    assert user.window.sidebar.isVisible()
    user.type(user.window.focusWidget(), "ant")
    user.press(key)
    assert (user.window.sidebar.isVisible(), user.window.middle.title.text()) == (False, shown)
    assert user.window.focusWidget() is user.list


def test_a_folders_feeds_are_ranked_from_the_menu(user, stand, library):
    def ranks():
        user.settle()
        return [library.catalog().feeds[stand.feeds[name]].rank for name in ("zebra", "ant", "news")]

    user.click_source(user.state.catalog.enclosing(stand.source("zebra"))[-2])
    user.menu("Feeds", "Avoid for the same news")
    assert ranks() == [Rank.AVOID, Rank.AVOID, Rank.NORMAL]
    assert user.window.tree.describe(stand.source("ant")).endswith("Avoided for the same news")
    user.click_source(stand.source("ant"))
    user.menu("Feeds", "Avoid for the same news")
    assert ranks() == [Rank.AVOID, Rank.NORMAL, Rank.NORMAL]


def test_commands_reach_the_open_feed_while_finding_hides_its_row(user, stand):
    user.click_source(stand.source("news"))
    user.type(user.window.sidebar.find_box, "ant")
    user.menu("Feeds", "Rename…")
    assert user.dialog().focusWidget().text() == "Český rozhlas"
