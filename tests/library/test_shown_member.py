"""Which member a group of duplicates shows: the user's own word, feed ranks, and the Newsfeed."""

import json
import subprocess

import pytest

from reader.library.log import LogQuery
from reader.messages import WinnowError
from reader.model.automation import BY_USER, Condition, ContentFilter, DuplicateFilter, Group, Method
from reader.model.subscriptions import NEWSFEED, Rank
from tests.library.test_duplicate_filters import SIMILAR, A, B, C, save, story
from tests.support import program

D = "x y c d e f g h i j"  # matches A only
OTHER = "quite another piece of news"


@pytest.fixture
def filter(library, stand):
    """B of the feed "blog" is hidden behind A of "wire"."""
    saved = save(library, SIMILAR)
    stand.publish("wire", story(A, 5))
    stand.publish("blog", story(B, 4))
    stand.refresh()
    assert stand.hidden() == {B: A}
    return saved


def configure(stand, name, **values):
    return stand.library.subscriptions.configure([stand.feeds[name]], values)


def arrive(stand, name, title, hours_ago=1):
    stand.publish(name, story(title, hours_ago))
    return stand.refresh()


@pytest.mark.usefixtures("filter")
class TestShowThisOneInstead:
    def test_it_swaps_the_group_and_can_be_undone(self, library, stand):
        arrive(stand, "third", D)
        change = library.duplicates.show_instead(stand.id_of(B))
        assert (stand.titles(), stand.hidden()) == ([B], {A: B, D: B})
        library.undo.apply(change.undo)
        assert (stand.titles(), stand.hidden()) == ([A], {B: A, D: A})

    def test_new_articles_are_still_compared_with_the_oldest(self, library, stand):
        library.duplicates.show_instead(stand.id_of(B))
        arrive(stand, "third", D)
        arrive(stand, "fourth", C)
        assert (stand.titles(), stand.hidden()) == ([B, C], {A: B, D: B})

    def test_it_outlasts_ranks_and_saving_the_filter(self, library, stand, filter):
        library.duplicates.show_instead(stand.id_of(B))
        configure(stand, "wire", rank=Rank.PREFER)
        library.automation.save_filter(filter, whole_history=True)
        assert stand.hidden() == {A: B}

    def test_starring_the_oldest_takes_its_copies_along(self, library, stand):
        arrive(stand, "third", D)
        library.duplicates.show_instead(stand.id_of(B))
        library.articles.set_starred([stand.id_of(A)], True)
        assert stand.hidden() == {D: A}

    def test_a_starred_original_stays_visible(self, library, stand):
        library.articles.set_starred([stand.id_of(A)], True)
        library.duplicates.show_instead(stand.id_of(B))
        assert stand.titles() == [A, B]

    def test_deleting_the_filter_shows_all(self, library, stand, filter):
        library.duplicates.show_instead(stand.id_of(B))
        library.removal.remove(filters=[filter.id])
        assert (stand.titles(), stand.hidden()) == ([A, B], {})

    def test_undo_says_so_when_it_cannot_hide_the_article_again(self, library, stand):
        change = library.duplicates.show_instead(stand.id_of(B))
        library.articles.set_starred([stand.id_of(B)], True)
        with pytest.raises(WinnowError, match="no longer"):
            library.undo.apply(change.undo)
        assert stand.hidden() == {A: B}


@pytest.mark.usefixtures("filter")
class TestRanks:
    @pytest.mark.parametrize(("feed", "rank"), [("blog", Rank.PREFER), ("wire", Rank.AVOID)])
    def test_a_rank_swaps_existing_groups_until_it_is_taken_back(self, stand, feed, rank):
        configure(stand, feed, rank=rank)
        assert stand.hidden() == {A: B}
        configure(stand, feed, rank=Rank.NORMAL)
        assert stand.hidden() == {B: A}

    def test_a_preferred_arrival_takes_the_place_and_is_no_new_story(self, stand):
        stand.publish("favourite")
        configure(stand, "favourite", rank=Rank.PREFER)
        result = arrive(stand, "favourite", D)
        assert stand.hidden() == {A: D, B: D}
        assert (result.new, result.duplicates) == (0, 1)

    @pytest.mark.parametrize("mark", ["read", "star", "tag", "the copy is read"])
    def test_what_the_user_has_touched_stays(self, library, stand, mark):
        articles, id = library.articles, stand.id_of(A)
        {
            "read": lambda: articles.set_read([id], True),
            "star": lambda: articles.set_starred([id], True),
            "tag": lambda: articles.set_tagged([id], "keep", True),
            "the copy is read": lambda: articles.set_read([stand.id_of(B)], True),
        }[mark]()
        configure(stand, "blog", rank=Rank.PREFER)
        assert stand.hidden() == {B: A}

    def test_a_copy_that_a_content_filter_would_remove_is_not_shown(self, library, stand):
        library.automation.save_filter(ContentFilter(conditions=Group((Condition(value="y z"),))))
        configure(stand, "blog", rank=Rank.PREFER)
        assert stand.titles() == [A]


@pytest.mark.usefixtures("filter")
class TestDuplicateOf:
    def test_it_hides_an_article_with_its_copies_and_can_be_undone(self, library, stand):
        arrive(stand, "third", OTHER)
        change = library.duplicates.duplicate_of(stand.id_of(A), stand.id_of(OTHER))
        assert stand.hidden() == {A: OTHER, B: OTHER}
        [group] = library.log.groups(LogQuery([BY_USER]))
        assert [(e.article.title, str(e.reason)) for e in group.entries] == [(A, "You marked it as a duplicate")]
        library.undo.apply(change.undo)
        assert stand.hidden() == {B: A}

    def test_it_needs_no_filter_and_no_rank_reverses_it(self, library, stand, filter):
        arrive(stand, "third", OTHER)
        library.duplicates.duplicate_of(stand.id_of(OTHER), stand.id_of(B))
        configure(stand, "third", rank=Rank.PREFER)
        library.removal.remove(filters=[filter.id])
        assert stand.hidden() == {OTHER: A}

    def test_the_article_returns_when_its_original_goes(self, library, stand):
        arrive(stand, "third", OTHER)
        library.duplicates.duplicate_of(stand.id_of(A), stand.id_of(OTHER))
        library.removal.remove([stand.source("third")])
        assert (stand.titles(), stand.hidden()) == ([A], {B: A})

    def test_naming_its_own_copy_swaps_the_group(self, library, stand):
        library.duplicates.duplicate_of(stand.id_of(A), stand.id_of(B))
        assert stand.hidden() == {A: B}

    def test_what_cannot_be_done_is_refused(self, library, stand):
        arrive(stand, "third", OTHER)
        a, other = stand.id_of(A), stand.id_of(OTHER)
        library.articles.set_starred([other], True)
        configure(stand, "third", in_newsfeed=False)
        for pair, cause in {
            (a, a): "itself",
            (a, 99): "no article",
            (other, a): "starred",
            (a, other): "Newsfeed",
        }.items():
            with pytest.raises(WinnowError, match=cause):
                library.duplicates.duplicate_of(*pair)
        assert stand.hidden() == {B: A}


@pytest.mark.usefixtures("filter")
class TestNotADuplicate:
    def test_its_own_copies_follow_it_and_it_can_be_undone(self, library, stand, filter):
        arrive(stand, "third", B + "!")
        arrive(stand, "fourth", A + "!")
        change = library.duplicates.not_duplicate(stand.id_of(B))
        assert stand.hidden() == {B + "!": B, A + "!": A}
        library.undo.apply(change.undo)
        assert stand.hidden() == {B: A, B + "!": A, A + "!": A}
        library.undo.apply(library.removal.remove(filters=[filter.id]).undo)
        assert B in stand.hidden(), "the exemption went with the undo"

    def test_a_visible_article_is_refused(self, library, stand):
        with pytest.raises(WinnowError, match="not hidden"):
            library.duplicates.not_duplicate(stand.id_of(A))


class TestFeedsOutsideTheNewsfeed:
    def test_one_is_never_the_original_of_what_the_newsfeed_shows(self, library, stand):
        save(library, DuplicateFilter(method=Method.TITLE))
        for name, hours_ago in {"aside": 5, "main": 4, "aside2": 3, "main2": 2}.items():
            stand.publish(name, story(A, hours_ago))
            configure(stand, name, in_newsfeed="main" in name)
        stand.refresh()
        assert [(a.feed_title, a.copies) for a in stand.articles()] == [("aside", 1), ("main", 1)]

    def test_taking_a_feed_out_releases_what_it_hid(self, stand, filter):
        configure(stand, "wire", in_newsfeed=False)
        assert stand.titles(NEWSFEED) == [B]

    def test_its_rank_does_not_make_it_the_original(self, stand, filter):
        configure(stand, "blog", in_newsfeed=False, rank=Rank.PREFER)
        assert stand.hidden() == {B: A}


def test_the_log_counts_a_feeds_own_hidden_articles(library, stand, clock, filter):
    counts = [library.log.count(LogQuery(source=stand.source(name), today=True)) for name in ("wire", "blog")]
    assert counts == [0, 1]
    clock.now -= 365 * 86400
    assert library.log.count(LogQuery(today=True)) == 0, "an entry dated in the future is not today's"


def test_the_command_line(library, stand, filter):
    def winnow(*arguments):
        return subprocess.run(program.command(library.directory, *arguments), capture_output=True, text=True)

    a, b = stand.id_of(A), stand.id_of(B)
    assert winnow("duplicate", b, "--show").returncode == 0
    assert [article["id"] for article in json.loads(winnow("articles", "--json").stdout)] == [b]
    assert winnow("duplicate", a, "--not").returncode == 0
    assert stand.hidden() == {}
    assert winnow("duplicate", b, "--of", a).returncode == 0
    assert stand.hidden() == {B: A}
    assert "You marked it as a duplicate" in winnow("log").stdout
    assert [group["filter"] for group in json.loads(winnow("log", "--json").stdout)] == [None]
    refused = winnow("duplicate", b, "--of", 99)
    assert (refused.returncode, refused.stderr.count("\n"), "no article" in refused.stderr) == (1, 1, True)
