"""The front page drops a site's name from a headline, and everything else from a feed's title."""

import pytest

from reader.model.articles import Article
from ui.article_list.site_names import bare_headline, short_feed_title


def article(title="", feed_title="", url="https://www.harbourpost.example/1"):
    return Article(1, 1, feed_title, "", title, url, 0, "", "", False, False, False, 0, ())


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Ferry sinks - Harbour Post", "Ferry sinks"),
        ("Ferry sinks – live | The Harbour Post", "Ferry sinks – live"),
        ("Ferry sinks - HarbourPost.example", "Ferry sinks"),
        ("Ferry sinks – live", "Ferry sinks – live"),
        ("Paper of the year: Harbour Post", "Paper of the year: Harbour Post"),
    ],
)
def test_only_the_name_of_its_own_site_leaves_a_headline(title, shown):
    assert bare_headline(article(title)) == shown


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("World news | The Harbour Post", "The Harbour Post"),
        ("Harbour Post News: Top stories", "Harbour Post News"),
        ("Latest & Breaking News on Harbour Post", "Harbour Post"),
        ("HARBOUR > Top stories", "HARBOUR"),
        ("Harbour Post Sailing", "Harbour Post Sailing"),
        ("Sport - Sailing", "Sport - Sailing"),
    ],
)
def test_a_feed_goes_by_the_part_of_its_title_that_names_the_site(title, shown):
    assert short_feed_title(article(feed_title=title)) == shown
