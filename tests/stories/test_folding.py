"""Which articles a refresh folds together, with default settings."""

import pytest

from reader.library import Library
from reader.model.articles import Query
from reader.model.subscriptions import DAY, HOUR
from reader.pipeline import neighbourhood
from tests.stories.news import CHIP, FERRY, LONE, cover, folded, publish, story_of
from tests.support.server import item

EVENTS = ["Chipmaker Claims", "Ferry Fog Frightened Fuel"]

OTHER_LANGUAGES = {
    "Czech": [
        ("U Lhotky vykolejil rychlík, zranilo se dvanáct cestujících", "Trať u Lhotky je po nehodě rychlíku uzavřená."),
        ("Po vykolejení rychlíku u Lhotky je dvanáct zraněných", "Hasiči evakuovali cestující, trať zůstává uzavřena."),
        ("Sklizeň chmele bude letos slabší", "Pěstitelé viní sucho a nedostatek brigádníků."),
    ],
    "Polish": [
        ("Pożar hali w Zalesinie. Ewakuowano mieszkańców", "Z ogniem w hali z chemikaliami walczy stu strażaków."),
        ("Płonie hala z chemikaliami w Zalesinie", "Strażacy ewakuowali mieszkańców. Pożar widać z daleka."),
        ("Ceny masła znów rosną", "Mleczarnie tłumaczą podwyżki kosztami energii."),
    ],
    "Greek": [
        ("Σεισμός 5,8 Ρίχτερ ανοιχτά της Καρπάθου", "Ο σεισμός έγινε αισθητός στη Ρόδο, χωρίς ζημιές στην Κάρπαθο."),
        ("Ισχυρός σεισμός ταρακούνησε την Κάρπαθο", "Η δόνηση των 5,8 Ρίχτερ έγινε αισθητή στη Ρόδο, χωρίς ζημιές."),
        ("Ακριβότερο φέτος το ελαιόλαδο", "Οι παραγωγοί μιλούν για μικρή σοδειά."),
    ],
    "Chinese": [
        ("青川大桥今日正式通车 全长十二公里", "青川大桥历时五年建成，通车后两岸车程缩短至二十分钟。"),
        ("全长十二公里的青川大桥建成通车", "两岸车程缩短至二十分钟，大桥建设历时五年。"),
        ("茶叶出口价格小幅上涨", "茶农表示今年春茶产量有所下降。"),
    ],
}
TEMPLATE = "Support the channel and join our community for early videos, plans and behind the scenes photos."
SERIES = {
    "threads": [(f"Re: Kernel panic after upgrade to {v}", "Same here, any fix?") for v in ("6.1", "6.2", "6.3")],
    "chapters": [(f"Writing a compiler in Rust, part {n}", "We go on with our Rust compiler.") for n in (1, 2, 3)],
    "videos": [(f"Workshop diary: {what}", TEMPLATE) for what in ("the lathe", "the roof", "the stove")],
    "days": [(f"Daily puzzle hints and answers for June {n}", "Stuck? Here are the hints.") for n in (4, 5, 6)],
}


def test_each_event_becomes_one_story_and_the_rest_stand_alone(stand):
    cover(stand, FERRY + CHIP + LONE)
    assert folded(stand) == EVENTS
    assert len(stand.articles()) == 10 and stand.hidden() == {}


def test_articles_that_come_hour_by_hour_join_the_same_stories(stand, clock):
    for article in [FERRY[0], *LONE, CHIP[0], *FERRY[1:], CHIP[1]]:
        clock.now += HOUR
        cover(stand, [article])
    assert folded(stand) == EVENTS


def test_a_story_keeps_its_id_through_a_restart_and_as_it_grows(library, stand, clock):
    cover(stand, FERRY[:2])
    before = story_of(stand, "Ferry")
    with Library(library.directory, clock) as stand.library:
        assert story_of(stand, "Ferry") == before
        cover(stand, FERRY[2:])
        assert (story_of(stand, "Fuel").id, folded(stand)) == (before.id, EVENTS[1:])


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_words_fold_any_language(stand, language):
    first, second, other = OTHER_LANGUAGES[language]
    publish(stand, "one", first, other)
    publish(stand, "two", second)
    stand.refresh()
    stories = [{article.title for article in story.articles} for story in stand.library.stories.page(Query())]
    assert sorted(stories, key=len) == [{other[0]}, {first[0], second[0]}]


@pytest.mark.parametrize("kind", SERIES)
@pytest.mark.parametrize("at_once", [True, False])
def test_a_template_is_no_event(stand, clock, kind, at_once):
    cover(stand, FERRY + LONE)
    for articles in [SERIES[kind]] if at_once else [[article] for article in SERIES[kind]]:
        clock.now += HOUR
        publish(stand, "series", *articles)
        stand.refresh()
    assert folded(stand) == EVENTS[1:]


def test_the_next_instalment_stays_apart_in_another_feed_too(stand):
    text = "Here is what we know of the siege of Varnholt today."
    publish(stand, "world", ("Siege of Varnholt: what we know on day 41", text), hours_ago=20)
    publish(stand, "front", ("Siege of Varnholt: what we know on day 42", text))
    stand.refresh()
    assert folded(stand) == []


def test_one_page_in_two_feeds_is_one_story_under_any_title(stand, clock):
    stand.publish("site", item("Notes on a slow afternoon", "https://blog.example/notes", "1", clock.now - HOUR))
    stand.publish("links", item("Worth reading", "http://www.blog.example/notes?utm_source=links", "1", clock.now))
    stand.refresh()
    assert folded(stand) == ["Notes Worth"]


def test_a_like_event_a_week_later_is_another_story(stand):
    cover(stand, FERRY[:2], hours_ago=7 * 24)
    cover(stand, FERRY[2:])
    assert folded(stand) == ["Ferry Fog", "Frightened Fuel"]


def test_a_story_does_not_go_on_for_ever(stand, clock):
    for day in range(8):
        clock.now += DAY
        publish(stand, f"paper{day}", FERRY[day % len(FERRY)])
        stand.refresh()
    assert [len(story.articles) for story in stand.library.stories.page(Query())] == [4, 4]


def test_articles_without_words_stand_alone(stand, clock):
    for feed in "ab":
        stand.publish(feed, item("", None, "1", clock.now, "<img src='x.png'>"), item("…", None, "2", clock.now))
    stand.refresh()
    assert [len(story.articles) for story in stand.library.stories.page(Query())] == [1, 1, 1, 1]


def test_a_refresh_too_large_for_one_step_is_folded_in_several(stand, monkeypatch):
    monkeypatch.setattr(neighbourhood, "MOST_NEW", 3)
    cover(stand, FERRY + CHIP + LONE)
    assert folded(stand) == EVENTS


def test_every_article_of_a_feed_too_large_for_one_step_meets_the_other_feeds(stand, monkeypatch):
    monkeypatch.setattr(neighbourhood, "MOST_OF_A_FEED", 2)
    cover(stand, FERRY[:2] + CHIP[:1])
    publish(stand, "archive", FERRY[2], *LONE, CHIP[1])
    stand.refresh()
    sizes = sorted(len(story.articles) for story in stand.library.stories.page(Query()))
    assert sizes == [*[1] * len(LONE), 2, 3]


def test_a_story_of_hundreds_is_one_row(stand):
    for paper in range(30):
        publish(stand, f"paper{paper}", *((f"{title}, says {chr(0x561 + paper) * 5}", text) for title, text in FERRY))
    cover(stand, LONE)
    assert sorted(len(story.articles) for story in stand.library.stories.page(Query())) == [1, 1, 1, 1, 120]
