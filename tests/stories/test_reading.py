"""What folded lists, Top stories, the timeline and `winnow stories` show."""

import json
import time

import pytest

from reader.model.articles import Query
from reader.model.automation import DuplicateFilter, Method
from reader.model.subscriptions import HOUR, Rank
from tests.stories.news import CHIP, FERRY, LONE, cover, folded, id_of, name, names, publish, story_of
from tests.support import program


def test_a_list_folds_only_the_articles_of_its_source(stand):
    publish(stand, "inside", FERRY[0], folder=("Coast",))
    publish(stand, "also", FERRY[1], folder=("Coast",))
    cover(stand, FERRY[2:])
    assert folded(stand, stand.folder("Coast")) == ["Ferry Fog"]
    assert folded(stand, stand.source("inside")) == []


def test_top_stories_rank_by_publishers_not_by_feeds(library, stand):
    for feed, site, article in zip("abc", ["www.post.com", "news.post.com", "post.co.uk"], FERRY, strict=False):
        publish(stand, feed, article, site=site)
    cover(stand, CHIP + LONE[:1])
    ranked = [(names(story), story.publishers) for story in library.stories.top()]
    assert ranked == [("Chipmaker Claims", 2), ("Ferry Fog Fuel", 1), ("Apple", 1)]
    assert [library.stories.top(limit) for limit in range(1, 5)] == [library.stories.top()[:n] for n in range(1, 5)]


def test_each_channel_of_a_platform_is_a_publisher(stand):
    for feed, article in zip("ab", CHIP, strict=True):
        publish(stand, feed, article, site="www.youtube.com")
    stand.refresh()
    assert story_of(stand, "Claims").publishers == 2


def test_top_stories_cover_the_last_day(library, stand):
    cover(stand, FERRY, hours_ago=25)
    cover(stand, CHIP, hours_ago=23)
    assert list(map(names, library.stories.top())) == ["Chipmaker Claims"]


def test_a_hidden_copy_counts_and_stands_under_the_article_that_it_repeats(library, stand):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    cover(stand, FERRY[:1], hours_ago=2)
    cover(stand, FERRY[1:2], hours_ago=1)
    publish(stand, "copier", FERRY[0])
    stand.refresh()
    story = story_of(stand, "Ferry")
    assert (names(story), story.size, story.publishers) == ("Ferry Fog", 3, 3)
    timeline = [
        (name(each.article.title), [c.feed_id for c in each.copies]) for each in library.stories.coverage(story)
    ]
    assert timeline == [("Fog", []), ("Ferry", [stand.feeds["copier"]])]


def test_a_report_leads_rather_than_its_preview(stand):
    preview = "What to expect from the Veltrix Aurora 9 laptop processor", CHIP[0][1]
    cover(stand, [preview], hours_ago=1)
    cover(stand, CHIP[:1])
    story = story_of(stand, "What")
    assert (names(story), name(story.lead.title)) == ("Chipmaker What", "Chipmaker")


def test_a_preferred_feed_leads_and_an_avoided_one_does_not(library, stand):
    cover(stand, FERRY)
    usual = story_of(stand, "Ferry").lead
    library.subscriptions.configure([usual.feed_id], {"rank": Rank.AVOID})
    assert story_of(stand, "Ferry").lead != usual
    for feed in ("fuel", "frightened"):
        library.subscriptions.configure(stand.feeds.values(), {"rank": Rank.NORMAL})
        library.subscriptions.configure([stand.feeds[feed]], {"rank": Rank.PREFER})
        assert story_of(stand, "Ferry").lead.feed_id == stand.feeds[feed]


def test_a_read_story_returns_with_its_new_articles(library, stand, clock):
    cover(stand, FERRY[:2])
    assert story_of(stand, "Ferry").new == 0
    library.articles.mark_all_read(Query())
    assert library.stories.page(Query(unread_only=True)) == []
    clock.now += HOUR
    cover(stand, FERRY[2:])
    (story,) = library.stories.page(Query(unread_only=True))
    assert (story.new, len(story.articles), story.lead.read) == (2, 4, False)


def test_the_command_lists_each_visible_article_once(library, stand):
    cover(stand, FERRY + CHIP + LONE)
    stories, articles = (
        json.loads(program.run(library.directory, command, "--json").stdout) for command in ("stories", "articles")
    )
    listed = [article for story in stories for article in story["articles"]]
    assert sorted(listed, key=lambda article: article["id"]) == sorted(articles, key=lambda article: article["id"])
    assert all(set(story) == {"id", "lead", "articles", "publishers"} for story in stories)
    assert all(story["lead"] in story["articles"] for story in stories)
    assert sorted(story["publishers"] for story in stories) == [1, 1, 1, 1, 2, 4]


def test_the_command_ranks_the_last_day_and_takes_a_source(library, stand, clock):
    clock.now = int(time.time())
    cover(stand, CHIP + FERRY)
    cover(stand, LONE[:1], hours_ago=30)
    top = json.loads(program.run(library.directory, "stories", "--top", "--json").stdout)
    assert [len(story["articles"]) for story in top] == [4, 2]
    lines = program.run(library.directory, "stories", "--top").stdout.splitlines()
    assert lines[0].endswith("4 publishers") and [line.startswith("  ") for line in lines] == [0, 1, 1, 1, 0, 1]
    one_feed = program.run(library.directory, "stories", "--source", "feed:" + stand.server.url("/fog"), "--json")
    assert [story["lead"]["id"] for story in json.loads(one_feed.stdout)] == [id_of(stand, "Fog")]


@pytest.mark.parametrize(
    "poor",
    [
        (FERRY[0][0] + " \u2013 podcast", FERRY[0][1]),
        (FERRY[0][0], ""),
        (f"{FERRY[0][0]}. {FERRY[1][1]} {FERRY[2][1]}", FERRY[0][1]),
    ],
    ids=["recording", "stub", "paragraph as a title"],
)
def test_a_readable_report_leads_though_another_is_more_typical(stand, poor):
    cover(stand, [poor, *FERRY[1:]])
    story = story_of(stand, "Ferry")
    assert (len(story.articles), name(story.lead.title) == "Ferry") == (4, False)
