"""Time and order, hiding, saving and the log, through a loopback server."""

import threading
from dataclasses import replace

import pytest

from reader.library.log import LogQuery
from reader.model.articles import Query
from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Group, Method, Precision
from reader.model.subscriptions import DAY, HOUR, NEWSFEED
from tests.support.library import NOW
from tests.support.server import item, rss

A = "a b c d e f g h i j"
B = "a b c d e f g h y z"  # matches A and C
C = "a b c d e f w x y z"  # matches B only
SIMILAR = DuplicateFilter(method=Method.SIMILAR)


def story(title, hours_ago, link=None, guid=None):
    guid = guid or f"{title}-{hours_ago}"
    return item(title, link or f"https://news.example/{guid.replace(' ', '')}", guid, NOW - int(hours_ago * HOUR))


def save(library, filter, **changes):
    filter = replace(filter, **changes)
    return replace(filter, id=library.automation.save_filter(filter).id)


def test_only_visible_articles_are_originals(library, stand):
    save(library, SIMILAR)
    stand.publish("one", story(C, 1), story(B, 2))
    stand.publish("two", story(A, 3))
    result = stand.refresh()
    assert (result.new, result.duplicates) == (2, 1)
    assert stand.hidden() == {B: A}
    assert [(a.title, a.copies) for a in stand.articles()] == [(A, 1), (C, 0)]
    assert str(library.log.groups(LogQuery())[0].entries[0].reason) == "8 of 10 words shared"


def test_a_duplicate_is_in_no_list_or_count_and_a_search_finds_its_original(library, stand):
    save(library, SIMILAR)
    stand.publish("one", story(A, 3))
    two = stand.publish("two", story(B, 2))
    stand.refresh()
    counts = library.articles.counts(library.catalog())
    assert (counts[NEWSFEED], counts[two]) == (1, 0)
    assert (stand.titles(two), stand.titles(search="z")) == ([], [A])


def test_a_late_arrival_with_an_older_date_does_not_displace_what_was_shown(library, stand):
    filter = save(library, SIMILAR)
    stand.publish("one", story(B, 1))
    stand.refresh()
    stand.publish("two", story(A, 5))
    stand.refresh()
    assert stand.hidden() == {A: B}
    save(library, filter, name="Renamed")
    assert stand.hidden() == {A: B}


def test_ties_go_to_the_earlier_subscription_then_the_lower_item(library, stand):
    save(library, DuplicateFilter())
    link = "https://news.example/same"
    stand.publish("first", story("upper", 1, link), story("lower", 1, link))
    stand.publish("second", story("other feed", 1, link))
    stand.refresh()
    assert stand.hidden() == {"upper": "lower", "other feed": "lower"}


def test_the_period_lies_between_the_articles_so_a_sleeping_laptop_hides_the_same(library, stand):
    save(library, DuplicateFilter(method=Method.TITLE))
    stand.publish("one", story("Same", 100), story("Apart", 100))
    stand.publish("two", story("Same", 76), story("Apart", 75.99))
    stand.refresh()
    assert stand.hidden() == {"Same": "Same"}


def test_whichever_download_ends_first_the_oldest_is_the_original(library, stand, server):
    save(library, SIMILAR)
    stand.publish("slow")
    stand.publish("quick", story(B, 1))
    quick_is_stored = threading.Event()
    server.put("/slow", lambda handler: quick_is_stored.wait(4) and handler.answer(rss(story(A, 2))))
    seen = []

    def watch(so_far):
        seen.append(stand.titles())
        if so_far.done:
            quick_is_stored.set()

    library.fetching.refresh(on_progress=watch)
    assert stand.hidden() == {B: A}
    assert all(B not in titles for titles in seen)


@pytest.mark.parametrize("covered", [True, False])
def test_a_feed_that_does_not_answer_holds_no_other_back_for_long(library, stand, server, covered):
    slow = stand.publish("slow")
    stand.publish("quick", story(B, 1))
    save(library, SIMILAR, source=NEWSFEED if covered else slow)
    quick_is_shown = threading.Event()
    server.put("/slow", lambda handler: quick_is_shown.wait(20) and handler.answer(rss(story(A, 2))))
    result = library.fetching.refresh(on_progress=lambda so_far: so_far.new and quick_is_shown.set())
    assert result.failures == ()
    assert stand.hidden() == ({A: B} if covered else {})


def test_same_url_takes_the_whole_address_unless_told_to_ignore_tracking(library, stand):
    stand.publish("one", story("one", 3, "https://n.example/a?id=1"))
    stand.publish(
        "two", story("two", 2, "https://n.example/a?id=1&utm_source=x"), story("three", 1, "https://n.example/a?id=2")
    )
    stand.refresh()
    filter = save(library, DuplicateFilter())
    assert stand.hidden() == {}
    save(library, filter, ignore_tracking=True)
    assert stand.hidden() == {"two": "one"}


def test_saving_checks_the_period_before_now_unless_asked_for_more(library, stand):
    stand.publish("one", story("Old", 50), story("New", 5))
    stand.publish("two", story("Old", 49), story("New", 4))
    stand.refresh()
    filter = save(library, DuplicateFilter(method=Method.TITLE))
    assert stand.hidden() == {"New": "New"}
    library.automation.save_filter(filter, whole_history=True)
    assert stand.hidden() == {"New": "New", "Old": "Old"}


def test_a_filter_compares_only_its_own_source(library, stand):
    stand.publish("outside", story(A, 4))
    stand.publish("inside", story(A, 3), folder=("News",))
    save(library, SIMILAR, source=stand.folder("News"))
    stand.publish("later", story(B, 2), folder=("News", "Deep"))
    stand.refresh()
    assert [(a.feed_title, a.copies) for a in stand.articles()] == [("outside", 0), ("inside", 1)]
    library.tree.move([stand.source("later")], None)
    assert stand.hidden() == {}


class TestWithOneGroup:
    @pytest.fixture(autouse=True)
    def filter(self, library, stand):
        stand.publish("one", story(A, 3, guid="a"))
        stand.publish("two", story(B, 2, guid="b"))
        stand.refresh()
        library.articles.set_read([stand.id_of(A)], True)
        self.before = stand.articles()
        return save(library, SIMILAR)

    def test_deleting_restores_the_library_and_undo_the_filter(self, library, stand, filter):
        log = library.log.groups(LogQuery())
        change = library.removal.remove(filters=[filter.id])
        assert (stand.articles(), change.released) == (self.before, 1)
        library.undo.apply(change.undo)
        assert (library.log.groups(LogQuery()), library.catalog().filters) == (log, {filter.id: filter})

    def test_editing_releases_what_no_longer_matches(self, library, stand, filter):
        preview = library.automation.preview_filter(replace(filter, precision=Precision.STRICT))
        assert ([a.title for a in preview.release], preview.hidden_after, stand.hidden()) == ([B], 0, {B: A})
        save(library, filter, precision=Precision.STRICT)
        assert stand.hidden() == {}

    def test_an_excepted_feed_is_left_alone(self, library, stand, filter):
        save(library, filter, except_feeds=frozenset([stand.feeds["one"]]))
        assert stand.hidden() == {}

    def test_switched_off_it_hides_nothing_more(self, library, stand, filter):
        save(library, filter, enabled=False)
        stand.publish("three", story(A + "!", 1))
        stand.refresh()
        assert stand.hidden() == {B: A}
        save(library, filter, enabled=True)
        assert stand.hidden() == {B: A, A + "!": A}

    @pytest.mark.parametrize("way", ["star", "tag", "not a duplicate"])
    def test_a_released_article_is_not_hidden_again(self, library, stand, filter, way):
        id = stand.id_of(B)
        {
            "star": lambda: library.articles.set_starred([id], True),
            "tag": lambda: library.articles.set_tagged([id], "keep", True),
            "not a duplicate": lambda: library.duplicates.not_duplicate(id),
        }[way]()
        save(library, filter)
        save(library, SIMILAR, precision=Precision.LOOSE)
        assert stand.titles() == [A, B]

    def test_released_articles_pass_the_other_filters(self, library, stand, filter):
        other = save(library, SIMILAR, precision=Precision.LOOSE)
        library.removal.remove(filters=[filter.id])
        assert [group.filter_id for group in library.log.groups(LogQuery())] == [other.id]

    def test_when_the_original_goes_the_oldest_duplicate_takes_over(self, library, stand):
        stand.publish("three", story(B + "!", 1))
        stand.refresh()
        change = library.removal.remove([stand.source("one")])
        assert stand.hidden() == {B + "!": B}
        library.undo.apply(change.undo)
        assert stand.hidden() == {B: A, B + "!": A}

    @pytest.mark.parametrize(("feed", "guid"), [("one", "a"), ("two", "b")])
    def test_a_changed_title_has_the_group_judged_again(self, stand, feed, guid):
        stand.publish(feed, story("Something else entirely", 3 if guid == "a" else 2, guid=guid))
        assert stand.refresh().new == 0
        assert (stand.hidden(), len(stand.titles())) == ({}, 2)

    def test_removed_today_counts_since_local_midnight(self, library, clock, filter):
        assert library.log.counts_today(library.catalog())[0] == {filter.id: 1}
        clock.now += DAY
        assert library.log.counts_today(library.catalog())[0] == {filter.id: 0}
        assert library.log.groups(LogQuery(today=True)) == []
        statistics = library.log.statistics()
        assert [count for _, count in statistics.per_day[-2:]] == [1, 0]
        assert [tuple(each) for each in statistics.repetitions] == [(2, 1, 1, 1, 1)]

    def test_the_log_is_searched_by_either_article(self, library):
        assert [len(library.log.groups(LogQuery(search=word))) for word in ("j", "z", "q")] == [1, 1, 0]

    def test_marking_all_read_leaves_a_duplicate_as_it_was(self, library, stand, filter):
        library.articles.mark_all_read(Query())
        library.removal.remove(filters=[filter.id])
        assert stand.articles() == self.before


def test_an_edit_never_hides_an_article_already_shown(library, stand):
    save(library, SIMILAR)
    stand.publish("one", story("Something else", 1, guid="b"), story(A, 2))
    stand.refresh()
    stand.publish("one", story(B, 1, guid="b"), story(A, 2))
    stand.refresh()
    assert stand.titles() == [A, B]


def test_a_link_stops_counting_once_a_fifth_title_shares_it(library, stand):
    save(library, DuplicateFilter())
    episodes = [story(f"Episode {n}", 9 - n, "https://show.example/listen") for n in range(5)]
    for published, visible in ((4, 1), (5, 5)):
        stand.publish("show", *episodes[:published])
        stand.refresh()
        assert len(stand.titles()) == visible


@pytest.mark.parametrize(("limit", "hidden"), [(6, 3), (5, 2), (1, 1)])
def test_in_a_long_history_same_story_judges_the_newest_released_articles(library, stand, monkeypatch, limit, hidden):
    monkeypatch.setattr("reader.automation.filtering.MOST_AROUND_RELEASED", limit)
    titles = ["Harbour bridge opens after nine years", "Council rejects the new tram line", "Storm closes every school"]
    for feed, later in (("a", 0), ("b", 60)):
        times = [NOW - 3600 - months * 30 * 86400 + later for months in range(3)]
        stand.publish(
            feed, *(item(title, None, title, time, f"from-{feed}") for title, time in zip(titles, times, strict=True))
        )
    stand.refresh()
    content = library.automation.save_filter(ContentFilter(conditions=Group((Condition(value="from-b"),))))
    story = DuplicateFilter(method=Method.STORY)
    story_id = library.automation.save_filter(story, whole_history=True).id
    library.removal.remove(filters=[content.id])
    assert set(stand.hidden()) == set(titles[:hidden])
    library.automation.save_filter(replace(story, id=story_id), whole_history=True)
    assert set(stand.hidden()) == set(titles)
