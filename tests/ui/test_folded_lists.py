"""Stories in the window: folded rows, the commands on them, and Top stories."""

import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from reader.model.articles import Article
from reader.model.subscriptions import NEWSFEED, Rank, Source, SourceKind
from tests.support.user import post
from ui.article_list.canvas import Control

CTRL = Qt.KeyboardModifier.ControlModifier
TOP, UNREAD = Source(SourceKind.TOP), Source(SourceKind.UNREAD)
# Titles share no words, so that only the tests decide what is one story.
LAUNCH = {"Rocket lifts off": 10, "Booster landed safely": 20, "Countdown begins": 30}
OTHERS = {"Cheese prices": 15, "Tennis final": 40}


def merge(stand, *titles):
    stand.library.stories.merge([stand.id_of(title) for title in titles])


def publish(stand, feed, title, minutes_ago):
    stand.publish(feed, post(title, minutes_ago, "", f"https://{feed}.example/{minutes_ago}"), folder=("News",))


@pytest.fixture
def user(launch, stand):
    for feed, (title, minutes_ago) in zip("abcde", (LAUNCH | OTHERS).items(), strict=True):
        publish(stand, feed, title, minutes_ago)
    stand.refresh()
    merge(stand, *LAUNCH)
    return launch()


def rows(user):
    """The first letter of each article of each row; a member's row is indented."""
    return [" " * row.is_member + "".join(a.title[0] for a in row.articles) for row in user.list.articles.rows]


def unread(stand):
    return "".join(sorted(article.title[0] for article in stand.articles() if not article.read))


def spoken(user, number):
    return user.list.articles.index(number).data(Qt.ItemDataRole.AccessibleTextRole)


def click_hotspot(user, number, is_wanted):
    user.list.viewport().repaint()
    hotspot = next(each for each in user.list.hotspots_of(number) if is_wanted(each.target))
    user.click(user.list.viewport(), hotspot.rect.center())
    user.settle()
    return hotspot.target


def follow_up(user, stand, title="Orbit reached", of="Rocket lifts off"):
    publish(stand, title.split()[0].lower(), title, 1)
    stand.refresh()
    merge(stand, title, of)
    user.settle()


def test_a_story_is_one_row_and_counts_count_articles(user):
    assert (rows(user), user.state.counts[NEWSFEED]) == (["RBC", "C", "T"], 5)
    assert "3 articles, 3 publishers" in spoken(user, 0)


@pytest.mark.parametrize("layout", ["List", "Compact list", "Cards"])
def test_the_mouse_expands_a_story_in_place_without_reading_it(user, stand, layout):
    user.menu("View", layout)
    place = user.list.visualRect(user.list.articles.index(0))
    click_hotspot(user, 0, lambda target: target is Control.EXPAND)
    assert (rows(user), unread(stand)) == (["RBC", " R", " B", " C", "C", "T"], "BCCRT")
    assert user.list.visualRect(user.list.articles.index(0)) == place
    user.click_row(user.list, 2)
    user.settle()
    assert (user.reading(), unread(stand)) == ("Booster landed safely", "CCRT")
    click_hotspot(user, 0, lambda target: target is Control.EXPAND)
    assert (rows(user), user.list.currentIndex().row()) == (["RBC", "C", "T"], 0)


def test_the_keyboard_expands_and_collapses(user):
    user.press("J", "Right", "J", "J")
    assert (len(rows(user)), user.reading()) == (6, "Booster landed safely")
    user.press("Left", "J")
    assert (len(rows(user)), user.reading()) == (3, "Cheese prices")
    user.press("K", "X")
    assert len(rows(user)) == 6
    user.press("X")
    assert len(rows(user)) == 3


def test_opening_a_story_reads_all_of_it_until_undone(user, stand):
    user.click_row(user.list, 0)
    user.settle()
    assert (unread(stand), user.state.counts[NEWSFEED]) == ("CT", 2)
    assert user.reading() == user.titles()[0] and len(user.state.open_story.story.unread) == 3
    user.press("Ctrl+Z")
    assert (unread(stand), len(user.unread()), user.state.counts[NEWSFEED]) == ("BCCRT", 3, 5)
    user.press("J")
    assert user.state.open_story.story is None


def test_each_source_remembers_whether_it_folds(user, stand, launch):
    user.press("G", "J")
    assert (rows(user), unread(stand)) == (list("RCBCT"), "BCCT")
    user.click_source(stand.folder("News"))
    assert rows(user) == ["RBC", "C", "T"]
    user.leave()
    again = launch()
    again.click_source(NEWSFEED)
    assert rows(again) == list("RCBCT")
    again.click(again.window.middle.folded)
    again.settle()
    assert rows(again) == ["RBC", "C", "T"]


def test_a_search_does_not_fold_until_asked(user):
    user.window.middle.search.setText("rocket OR booster ")
    user.wait(lambda: rows(user) == ["R", "B"])
    user.click(user.window.middle.folded)
    user.wait(lambda: rows(user) == ["RB"])


def test_a_read_story_returns_with_what_is_new(user, stand):
    user.click_source(UNREAD)
    user.press("J")
    user.click_source(stand.source("e"))
    user.click_source(UNREAD)
    assert rows(user) == ["C", "T"]
    follow_up(user, stand)
    assert (rows(user)[0], user.titles()[0]) == ("ORBC", "Orbit reached") and "1 new" in spoken(user, 0)
    user.press("J")
    assert [article.title for article in user.state.open_story.story.unread] == ["Orbit reached"]


def test_a_story_that_was_only_partly_read_calls_nothing_new(user, stand):
    stand.library.articles.set_read([max(map(stand.id_of, LAUNCH))], True)  # feeds answer in any order
    user.settle()
    assert "2 unread" in spoken(user, 0)


def test_rows_neither_move_nor_merge_nor_split_during_a_refresh(user, stand):
    user.click_row(user.list, 2)
    user.settle()
    titles = user.titles()
    places = [user.list.visualRect(user.list.articles.index(number)) for number in range(3)]
    publish(stand, "f", "Flood warning", 25)
    follow_up(user, stand, "Gouda shortage", of="Cheese prices")
    merge(stand, "Cheese prices", "Tennis final")
    stand.library.stories.separate([stand.id_of("Countdown begins")])
    user.settle()
    assert (rows(user), user.titles()[1:]) == (["F", "RBC", "GC", "T"], titles)
    assert [user.list.visualRect(user.list.articles.index(number)) for number in (1, 2, 3)] == places
    user.click_source(stand.folder("News"))
    assert rows(user) == ["GCT", "RB", "F", "C"]


def test_the_marker_brings_a_story_that_has_gained_articles_to_the_top(user, stand):
    user.press("J")
    stand.publish("filler", *(post(f"filler{n}", 31 + n // 5) for n in range(15)))  # it is loaded, out of view
    stand.refresh()
    user.click_source(UNREAD)
    user.press("J")
    follow_up(user, stand, "Ace served", of="Tennis final")
    marker = user.list.arrivals.marker
    assert (rows(user)[0], marker.isVisible(), marker.text().strip()) == ("C", True, "1 new")
    user.click(marker)
    user.settle()
    assert (rows(user)[0], marker.isVisible(), user.reading()) == ("AT", False, "Cheese prices")


def test_the_open_story_gains_an_article_without_reading_it(user, stand):
    user.press("J")
    lead = user.reading()
    follow_up(user, stand)
    assert (user.titles()[0], user.reading(), unread(stand)) == (lead, lead, "COT")
    assert len(user.state.open_story.story.articles) == 4


@pytest.mark.parametrize("source", [NEWSFEED, UNREAD])
def test_an_article_is_taken_out_of_its_story_and_put_back(user, stand, source):
    user.click_source(source)
    user.press("J", "X", "J", "J")
    user.menu("Article", "Not part of this story")
    user.settle()
    assert [row for row in rows(user) if row[0] != " "] == ["RC", "B", "C", "T"]
    assert (user.list.current().title, user.state.open_story.story) == ("Booster landed safely", None)
    user.press("Ctrl+Z")
    assert [row for row in rows(user) if row[0] != " "] == ["RBC", "C", "T"]


@pytest.mark.parametrize("source", [NEWSFEED, UNREAD])
def test_selected_stories_are_merged_and_parted_again(user, source):
    user.click_source(source)
    user.click_row(user.list, 1)
    user.click_row(user.list, 2, CTRL)
    user.menu("Article", "Merge stories")
    user.settle()
    assert rows(user) == ["RBC", "CT"]
    user.press("Ctrl+Z")
    assert sorted(rows(user)) == ["C", "RBC", "T"]


def test_one_story_is_merged_with_one_that_is_searched_for(user):
    user.click_row(user.list, 2)
    user.menu("Article", "Merge stories")
    dialog = user.dialog()
    user.type(dialog.search, "boos")
    user.wait(lambda: dialog.table.rowCount() == 1 and dialog.confirm.isEnabled())
    user.confirm(dialog)
    assert rows(user) == ["RBCT", "C"]


@pytest.mark.parametrize("keys", [(), ("G",)])
def test_a_story_is_muted_and_unmuted(user, stand, library, keys):
    def is_muted():
        return library.stories.of_article(stand.id_of("Countdown begins")).muted

    user.press(*keys, "J", "Shift+M")
    assert (is_muted(), unread(stand)) == (True, "CT")
    user.press("Shift+M")
    assert not is_muted()
    user.press("Ctrl+Z")
    assert is_muted()


def test_the_menu_offers_what_applies_to_the_row(user):
    def offered(number):
        place = user.list.visualRect(user.list.articles.index(number)).center()
        user.qtbot.mouseClick(user.list.viewport(), Qt.MouseButton.RightButton, pos=place)
        user.list.customContextMenuRequested.emit(place)
        menu = QApplication.activePopupWidget()
        texts = {action.text() for action in menu.actions()}
        menu.close()
        return texts

    assert offered(0) - offered(1) == {"Expand story", "Not part of this story"}
    assert {"Mute story", "Merge stories", "Duplicate of…"} <= offered(1)


def test_a_star_goes_on_the_lead_and_read_on_the_whole_row(user, stand):
    user.press("J", "S", "M")
    assert ([a.title for a in stand.articles() if a.starred], unread(stand)) == (user.titles()[:1], "BCCRT")


def test_marking_older_rows_leaves_the_old_articles_of_newer_stories(user, stand):
    user.click_row(user.list, 1)
    user.menu("Article", "Mark older as read")
    user.settle()
    assert unread(stand) == "BCR"


def test_top_stories_is_a_front_page_until_one_is_opened(user, stand):
    merge(stand, "Cheese prices", "Tennis final")
    user.click_source(TOP)
    assert (rows(user), user.list.is_front_page, user.window.article.isVisible()) == (["RBC", "CT"], True, False)
    headline = click_hotspot(user, 0, lambda target: isinstance(target, Article))
    assert (user.reading(), user.window.article.isVisible(), unread(stand)) == (headline.title, True, "CT")
    user.press("Esc")
    assert user.list.is_front_page and not user.window.article.isVisible()
    user.press("Down")
    assert (user.list.currentIndex().row(), unread(stand)) == (1, "CT")
    user.press("Return")
    assert (user.list.is_front_page, unread(stand)) == (False, "")
    user.click_source(TOP)
    assert user.list.is_front_page
    user.click_source(NEWSFEED)
    assert user.window.article.isVisible()


def test_a_story_opened_from_the_front_page_can_be_expanded(user):
    user.click_source(TOP)
    user.list.setFocus()
    user.press("Down", "Return", "X")
    assert rows(user)[:4] == ["RBC", " R", " B", " C"]


def test_a_top_story_is_read_with_its_articles_from_before_the_last_day(user, stand):
    publish(stand, "f", "Weather looks fine", 30 * 60)
    stand.refresh()
    merge(stand, "Weather looks fine", "Rocket lifts off")
    user.click_source(TOP)
    assert rows(user)[0] == "RBC"
    user.press("J")
    assert (len(user.state.open_story.story.articles), unread(stand)) == (4, "CT")
    user.press("Ctrl+Z")
    assert unread(stand) == "BCCRTW"
    user.state.open_story.separation_requested.emit(stand.articles()[0])
    user.settle()
    assert len(user.state.open_story.story.articles) == 3


def test_a_read_top_story_keeps_its_headline_and_shows_the_new_one_under_it(user, stand, library):
    library.subscriptions.configure([stand.feeds["b"]], {"rank": Rank.PREFER})
    user.press("J")
    follow_up(user, stand)
    user.click_source(TOP)
    assert user.titles()[0] == "Booster landed safely" and "1 new" in spoken(user, 0)
    assert click_hotspot(user, 0, lambda target: isinstance(target, Article)).title == "Orbit reached"


def test_a_double_click_on_the_front_page_opens_one_story(user, stand, opened_links):
    user.click_source(TOP)
    place = user.list.viewport().mapTo(user.window, user.list.visualRect(user.list.articles.index(1)).center())
    QTest.mouseDClick(user.window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()
    assert (unread(stand), opened_links) == ("BCRT", [])


def test_the_front_page_is_ranked_again_only_when_asked(user, stand):
    user.click_source(TOP)
    user.list.setFocus()
    user.press("Down")
    for title in ("Ace served", "Break point", "Deuce again"):
        follow_up(user, stand, title, of="Tennis final")
    marker = user.list.arrivals.marker
    assert (rows(user)[0], marker.isVisible(), marker.text().strip()) == ("RBC", True, "3 new")
    user.press(".")
    assert (sorted(rows(user)[0]), marker.isVisible()) == (list("ABDT"), False)


@pytest.mark.parametrize(("seed", "source"), [(0, NEWSFEED), (1, UNREAD), (2, TOP)])
def test_after_any_keys_and_arrivals_each_article_is_listed_once_with_its_marks(user, stand, seed, source):
    rng = random.Random(seed)
    user.click_source(source)
    user.list.setFocus()
    for step in range(30):
        if step % 8 == 7:
            follow_up(user, stand, f"Update{step}", of=rng.choice([*LAUNCH, *OTHERS]))
        elif step % 10 == 5:
            user.window.commands["separate"].trigger()
            user.settle()
        else:
            user.press(rng.choice(["J", "J", "K", "N", "X", "M", "S", "G", "Shift+M", "Ctrl+Z", "Esc", "."]))
        listed = [article for row in user.list.articles.rows if not row.is_member for article in row.articles]
        held = {article.id: article for article in stand.articles()}
        assert listed == [held[id] for id in dict.fromkeys(article.id for article in listed)]
        assert {id for id, article in held.items() if not article.read} <= {article.id for article in listed}
