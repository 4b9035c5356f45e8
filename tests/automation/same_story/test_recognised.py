import pytest

from reader.model.automation import Precision
from reader.model.subscriptions import DAY
from tests.automation.same_story.judged import Article, hidden, hidden_in_a_large_library, reasons

HEADLINE = "Harbour bridge closes after inspectors find cracked cables"
TEXT = (
    "Engineers shut the harbour bridge on Monday after a routine inspection found cracks in two of its main cables. "
    "Ferries will run every ten minutes until the repairs are finished, the transport authority said, and drivers "
    "were told to use the northern tunnel."
)
every_precision = pytest.mark.parametrize("precision", Precision)


@every_precision
def test_the_same_page_under_any_title(precision):
    articles = [
        Article("Bridge shut", url="http://www.post.example/news/bridge?utm_source=rss"),
        Article("What commuters can do now", url="https://post.example/news/bridge/amp"),
    ]
    assert reasons(articles, precision) == ["The same page"]


@every_precision
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (HEADLINE, HEADLINE),
        (HEADLINE, HEADLINE.title()),
        (HEADLINE, f"{HEADLINE} - The Evening Courier"),
        (f"{HEADLINE} | Reuters", f"{HEADLINE} – Northgate Herald"),
        (HEADLINE, f"Northgate Herald: {HEADLINE}"),
        (f"Northgate Herald | {HEADLINE}", HEADLINE),
        (f"BBC News: {HEADLINE}", f"[Video] {HEADLINE}"),
        (f"Northgate Herald: {HEADLINE}", f"{HEADLINE} - The Evening Courier"),
        (HEADLINE, f"{HEADLINE} (Reuters)"),
        ("Vláda schválila stavbu nové nemocnice", "Vláda schválila stavbu nové nemocnice - Zprávy24.cz"),
        ("央行宣布下调存款准备金率", "央行宣布下调存款准备金率_北方晚报"),
        ("央行宣布下调存款准备金率", "【北方都市晚报】央行宣布下调存款准备金率"),
    ],
)
def test_the_same_headline_with_a_publishers_part(first, second, precision):
    assert reasons([first, second], precision) == ["The same headline"]


@every_precision
@pytest.mark.parametrize("feed", [1, 2])
@pytest.mark.parametrize("title", ["Cracks send commuters to the ferries", "A long way round"])
def test_the_same_text_under_another_headline(title, feed, precision):
    articles = [Article(HEADLINE, TEXT, feed=1), Article(title, TEXT, feed=feed)]
    assert reasons(articles, precision) == ["The same text under another headline"]


@every_precision
def test_a_text_cut_short_and_given_a_dateline(precision):
    articles = [Article(HEADLINE, TEXT), Article("Ferries step in", f"NORTHGATE (Wire) - {TEXT[:190]}")]
    assert reasons(articles, precision) == ["The same text under another headline"]


def test_a_text_of_one_sentence():
    text = "The city council voted on Tuesday to approve a new budget for public transport."
    assert hidden([Article("Council approves transport budget", text), Article("More money for buses", text)]) == {1: 0}


@pytest.mark.parametrize("feed", [1, 2])
def test_a_copy_weeks_later(feed):
    articles = [Article(HEADLINE, TEXT, feed=1), Article(HEADLINE, TEXT, feed=feed, hours=20 * 24)]
    assert hidden(articles, period=30 * DAY) == {1: 0}
    assert hidden(articles, period=14 * DAY) == {}


def test_a_headline_alone_weeks_later():
    assert hidden([HEADLINE, Article(HEADLINE, hours=20 * 24)], period=30 * DAY) == {1: 0}


def test_a_feed_posts_an_article_again():
    assert hidden([Article(HEADLINE, feed=1), Article(HEADLINE, feed=1)]) == {1: 0}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (HEADLINE, "Cracked cables force closure of harbour bridge"),
        (
            "Norvik Motors to cut 4,000 jobs as electric car sales slow",
            "Norvik Motors cuts 4000 jobs amid slow EV sales",
        ),
        ("Three killed as tourist boat capsizes off Crete", "Tourist boat capsizes near Crete, leaving 3 dead"),
        ("Novelist Ilse Varga dies at 91", "Ilse Varga, prize-winning novelist, dead at 91"),
        ("Ilse Varga resigns as mayor over harbour bribes", "Mayor Ilse Varga steps down over harbour bribes"),
        ("Halden Bank breach exposes 665,000 customers", "Halden Bank says breach exposes 665k customers"),
        ("Central bank raises interest rates to 5.5%", "Central bank hikes interest rate to 5.5 percent"),
        (
            "Vláda schválila zvýšení důchodů o 500 korun",
            "Důchody se zvýší o 500 korun, schválila to vláda",
        ),
        (
            "Požár zničil historickou radnici v Kroměříži",
            "Historická radnice v Kroměříži byla zničena požárem",
        ),
        (
            "Pożar zniszczył zabytkowy ratusz w Sandomierzu",
            "Zabytkowy ratusz w Sandomierzu zniszczony w pożarze",
        ),
        (
            "Rząd przyjął projekt ustawy o dopłatach do kredytów",
            "Dopłaty do kredytu. Projekt ustawy przyjęty przez rząd",
        ),
        (
            "Lokführer kündigen bundesweiten Streik für Mittwoch an",
            "Bundesweiter Streik der Lokführer am Mittwoch angekündigt",
        ),
        (
            "Großbrand zerstört historisches Rathaus in Bamberg",
            "Bamberg: Historisches Rathaus bei Brand zerstört",
        ),
        ("央行宣布下调存款准备金率0.5个百分点", "中国央行：存款准备金率下调0.5个百分点"),
        ("神舟飞船成功发射 三名航天员进入空间站", "三名航天员搭乘神舟飞船发射成功，进入空间站"),
    ],
)
def test_the_same_news_in_other_words(first, second):
    assert reasons([first, second]) == ["The same news in other words"]


def test_summaries_settle_what_titles_leave_open():
    other = "Inspectors found cracks in the main cables of the harbour bridge on Monday. Extra ferries and the tunnel"
    titles = HEADLINE, "Commuters face weeks of delays without harbour bridge"
    assert hidden_in_a_large_library(titles) == {}
    assert hidden_in_a_large_library([Article(titles[0], TEXT), Article(titles[1], other)]) == {1: 0}


def test_strict_leaves_a_rewording_that_moderate_hides():
    titles = HEADLINE, "Traffic diverted as cracked cables shut bridge"
    assert hidden_in_a_large_library(titles, Precision.STRICT) == {}
    assert hidden_in_a_large_library(titles, Precision.MODERATE) == {1: 0}


def test_words_of_opposite_outcomes_may_be_said_of_different_things():
    text = (
        "Norvik Motors made a profit of 620 million in the third quarter, and will buy back shares worth 350 million."
    )
    titles = (
        "Norvik posts 620m profit as car prices rise",
        "Shareholder windfall at Norvik despite a fall in its profit",
    )
    articles = [
        Article(titles[0], text),
        Article(
            titles[1], "The carmaker's third quarter profit was 620 million. It will buy back 350 million of shares."
        ),
    ]
    assert hidden_in_a_large_library(articles, Precision.LOOSE) == {1: 0}


@every_precision
def test_a_polish_round_up_is_no_certain_copy_of_the_report_that_it_opens_with(precision):
    text = (
        "Inżynierowie zamknęli w poniedziałek most portowy w Lipowie, gdy kontrola wykazała pęknięcia w sześciu linach."
    )
    articles = [Article("Most portowy zamknięty po kontroli", text), Article("Najważniejsze wydarzenia dnia", text)]
    assert "The same text under another headline" not in reasons(articles, precision)
