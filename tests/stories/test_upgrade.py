"""A library from before Stories gets them for its last week."""

from reader.library import Library
from reader.model.subscriptions import DAY
from tests.stories.news import CHIP, FERRY, folded
from tests.support.formats import format_1
from tests.support.library import NOW, Newsstand


def stored(articles):
    """The SQL that adds (title, text, time) to format 1, each in a feed of its own."""
    return "DELETE FROM hidden; DELETE FROM rule_match; UPDATE article SET time = 0;" + "".join(
        f"""
        INSERT INTO feed (id, url, position) VALUES ({id}, 'https://paper{id}.example/feed', {id});
        INSERT INTO article (id, feed_id, time, state, own_link, title, url, author, snippet)
            VALUES ({id}, {id}, {time}, 1, 1, '{title}', 'https://paper{id}.example/1', '', '');
        INSERT INTO body VALUES ({id}, '', '[]', '{text}', '{text}', '');
        """
        for id, (title, text, time) in enumerate(articles, 10)
    )


def test_the_last_week_is_folded_on_opening_and_older_articles_are_left(tmp_path, clock, server):
    articles = [(*article, NOW - 30 * DAY) for article in CHIP] + [(*article, NOW - 6 * DAY) for article in FERRY]
    with Library(format_1(tmp_path, stored(articles)), clock) as library:
        assert folded(Newsstand(library, server)) == ["Ferry Fog Frightened Fuel"]


def test_folding_that_was_interrupted_is_done_at_the_next_start(tmp_path, clock, server, monkeypatch):
    directory = format_1(tmp_path, stored((*article, NOW - DAY) for article in CHIP))
    with monkeypatch.context() as patched:
        patched.setattr("reader.pipeline.stories.fold_arrivals", lambda *_: None)
        with Library(directory, clock) as library:
            assert folded(Newsstand(library, server)) == []
    with Library(directory, clock) as library:
        assert folded(Newsstand(library, server)) == ["Chipmaker Claims"]
