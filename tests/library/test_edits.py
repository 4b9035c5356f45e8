"""What a publisher's edit may change, and what it may not take away."""

import pytest

from tests.support.library import NOW
from tests.support.server import item

TITLE, TEXT = "The bridge opens", "It took nine years to build."
AUDIO = '<enclosure url="https://news.example/a.mp3" type="audio/mpeg" length="1"/>'


def publish(stand, title=TITLE, text=TEXT, extra=""):
    stand.publish("news", item(title, "https://news.example/bridge", "1", NOW - 100, text, extra))
    stand.refresh()
    [article] = stand.articles()
    return stand.library.details.of(article.id)


@pytest.mark.parametrize(
    "text",
    [
        None,
        " ",
        "<p>&nbsp;</p>",
        "…",
        "[removed]",
        "<p>[deleted]</p> submitted by <a href='https://forum.example/u'>someone</a> [link] [comments]",
        "[ Removed by moderator ]",
        "This post has been deleted.",
        "[smazáno]",
        "<p>undefined</p>",
        '<img src="https://news.example/logo.png">',
    ],
)
def test_no_edit_empties_an_article(stand, text):
    publish(stand, extra=AUDIO)
    after = publish(stand, text=text)
    assert (after.content.text, after.article.snippet, len(after.content.enclosures)) == (TEXT, TEXT, 1)
    assert stand.titles(search="nine") == [TITLE]


@pytest.mark.parametrize("title", [None, "[removed]", "[deleted by user]", "[entfernt]", "-"])
def test_no_edit_empties_a_title(stand, title):
    publish(stand)
    assert publish(stand, title=title).article.title == TITLE


@pytest.mark.parametrize(
    "text", ["It took ten years.", "Removed from office, the mayor missed it.", "[Update] It is open."]
)
def test_a_correction_replaces_the_text(stand, text):
    publish(stand)
    after = publish(stand, "Bridge open", text)
    assert (after.article.title, after.content.text, after.newer_html) == ("Bridge open", text, "")
    assert stand.titles(search="nine") == []


@pytest.mark.parametrize("way", ["star", "tag"])
def test_a_kept_article_keeps_its_text_and_offers_the_newer(library, stand, way):
    id = publish(stand).article.id
    library.articles.set_starred([id], True) if way == "star" else library.articles.set_tagged([id], "t", True)
    assert publish(stand, text="[removed]").newer_html == ""
    publish(stand, text="Subscribe.")
    after = publish(stand, text="Subscribe to read.")
    assert (after.content.text, after.newer_html) == (TEXT, "Subscribe to read.")
    assert stand.titles(search="nine") == [TITLE]
    assert publish(stand).newer_html == "", "the publisher went back to the kept text"


def test_once_unstarred_the_next_edit_applies(library, stand):
    id = publish(stand).article.id
    library.articles.set_starred([id], True)
    publish(stand, text="Second.")
    library.articles.set_starred([id], False)
    after = publish(stand, text="Third.")
    assert (after.content.text, after.newer_html) == ("Third.", "")
