import pytest

from reader.model.automation import Precision
from reader.model.subscriptions import DAY
from tests.automation.same_story.judged import Article, hidden

pytestmark = pytest.mark.parametrize("precision", Precision)

SERIES = [
    ("Siege of Karsk: list of key events, day 610", "Siege of Karsk: list of key events, day 611"),
    ("Letterbox hints and answers for Monday, March 4", "Letterbox hints and answers for Tuesday, March 5"),
    ("Today's Letterbox hints and answers for March 4", "Today's Tilework hints and answers for March 4"),
    ("Building a compiler from scratch, part one", "Building a compiler from scratch, part two"),
    ("Building a compiler from scratch, part II", "Building a compiler from scratch, part III"),
    ("Building a compiler from scratch", "Building a compiler from scratch, part 2"),
    ("The Lighthouse Keepers season 2 episode 3 recap", "The Lighthouse Keepers season 3 episode 2 recap"),
    ("Fernleaf 4.1.2 released with security fixes", "Fernleaf 4.1.3 released with security fixes"),
    ("Válka o Karsk, den 610: přehled hlavních událostí", "Válka o Karsk, den 611: přehled hlavních událostí"),
    ("Horoskop na poniedziałek dla wszystkich znaków", "Horoskop na wtorek dla wszystkich znaków"),
    ("Die Lottozahlen vom Mittwoch im Überblick", "Die Lottozahlen vom Samstag im Überblick"),
    ("3月4日晚间上市公司重要公告汇总", "3月5日晚间上市公司重要公告汇总"),
    ("Inside the harbour archives: the first chapter", "Inside the harbour archives: the final chapter"),
    ("Norvik Motors reports first-quarter results", "Norvik Motors reports second-quarter results"),
    ("Learning to weld the hard way (1/3)", "Learning to weld the hard way (3/3)"),
    ("古城考古发掘纪实第三集", "古城考古发掘纪实第四集"),
]
TEMPLATES = [
    ("Best solar panel installers in Oregon for 2024", "Best solar panel installers in Vermont for 2024"),
    ("Save 30% on Sonaro wireless headphones today", "Save 30% on Brightwave wireless headphones today"),
    ("This robot vacuum is down to its lowest price ever", "This espresso machine is down to its lowest price ever"),
    (
        "Magnitude 5.1 earthquake strikes off the coast of Chile",
        "Magnitude 5.1 earthquake strikes off the coast of Japan",
    ),
    ("Apple Reports Record Third-Quarter Revenue", "Amazon Reports Record Third-Quarter Revenue"),
    ("Chile: dozens killed as wildfires spread along coast", "Greece: dozens killed as wildfires spread along coast"),
    ("Norvik Motors recalls 12,000 cars over faulty brakes", "Norvik Motors recalls 85,000 cars over faulty brakes"),
    (
        "How to watch Ashford vs Brindle: live stream and kick-off",
        "How to watch Calder vs Dunmore: live stream and kick-off",
    ),
    ("Ashford women win hockey cup semi-final", "Ashford men win hockey cup semi-final"),
    ("Man jailed for murder of wife in Northgate", "Woman jailed for murder of husband in Northgate"),
    ("Nehoda uzavřela dálnici u Brna, tvoří se kolony", "Nehoda uzavřela dálnici u Plzně, tvoří se kolony"),
    ("Polizei sucht Zeugen nach Einbruch in Kassel", "Polizei sucht Zeugen nach Einbruch in Erfurt"),
    ("北京发布暴雨橙色预警信号", "上海发布暴雨橙色预警信号"),
]
OPPOSITES = [
    ("Senate passes offshore wind subsidy bill", "Senate rejects offshore wind subsidy bill"),
    ("Copper prices rise as Chilean miners strike", "Copper prices fall as Chilean miners strike"),
    ("Central bank raises interest rates despite slowdown", "Central bank holds interest rates despite slowdown"),
    ("Former mayor found guilty in harbour bribery trial", "Former mayor found not guilty in harbour bribery trial"),
    ("Former mayor convicted in harbour bribery trial", "Former mayor acquitted in harbour bribery trial"),
    ("Norvik Motors confirms merger talks with Halden", "Norvik Motors denies merger talks with Halden"),
    ("Ashford beat Brindle to reach the cup final", "Brindle beat Ashford to reach the cup final"),
    ("Judge rules harbour tax constitutional", "Judge rules harbour tax unconstitutional"),
    ("Ashford 2-1 Brindle: league match report", "Ashford 1-2 Brindle: league match report"),
    ("Court upholds Northgate harbour tax", "Court strikes down Northgate harbour tax"),
    ("Dockers vote to accept Halden pay offer", "Dockers vote against Halden pay offer"),
    ("Copper exports hit record high in March", "Copper exports hit record low in March"),
    ("Government tightens visa rules for foreign students", "Government eases visa rules for foreign students"),
    ("Critics praise the new Northgate opera house", "Critics mock the new Northgate opera house"),
    ("Prezydent podpisał ustawę o ochronie lasów", "Prezydent zawetował ustawę o ochronie lasów"),
    ("Sněmovna schválila novelu stavebního zákona", "Sněmovna neschválila novelu stavebního zákona"),
    ("Sejm przyjął ustawę o ochronie lasów", "Sejm odrzucił ustawę o ochronie lasów"),
    ("Mieten in deutschen Großstädten steigen deutlich", "Mieten in deutschen Großstädten sinken deutlich"),
    ("国际原油期货价格周一大幅上涨", "国际原油期货价格周一大幅下跌"),
]
FOLLOW_UPS = [
    ("Police hunt suspect in Northgate museum jewel theft", "Police arrest suspect in Northgate museum jewel theft"),
    ("Man arrested over Northgate museum jewel theft", "Man charged over Northgate museum jewel theft"),
    ("Hiker missing in Tatra mountains after storm", "Missing hiker found dead in Tatra mountains after storm"),
    ("Northgate factory fire kills 3 workers", "Death toll in Northgate factory fire rises to 11"),
    ("Outage hits Halden Bank mobile app", "Halden Bank mobile app restored after outage"),
    ("Senate to vote on offshore wind subsidy bill", "Senate passes offshore wind subsidy bill"),
    ("Regulator could approve Halden malaria vaccine", "Regulator approves Halden malaria vaccine"),
    ("Mayor Varga faces calls to quit over harbour bribes", "Varga resigns as mayor over harbour bribes"),
    ("Poslanci budou hlasovat o stavebním zákonu", "Poslanci schválili stavební zákon"),
    ("Policie pátrá po lupiči z brněnské banky", "Policie zadržela lupiče z brněnské banky"),
]


@pytest.mark.parametrize("feed", [1, 2])
@pytest.mark.parametrize(("first", "second"), SERIES + TEMPLATES + OPPOSITES)
def test_look_alikes(first, second, feed, precision):
    assert hidden([Article(first, feed=1), Article(second, feed=feed)], precision) == {}


@pytest.mark.parametrize("feed", [1, 2])
@pytest.mark.parametrize(("first", "second"), FOLLOW_UPS)
def test_follow_ups(first, second, feed, precision):
    assert hidden([Article(first, feed=1), Article(second, feed=feed, hours=5)], precision) == {}


@pytest.mark.parametrize("title", ["Morning briefing", "What you need to know before the markets open in Northgate"])
@pytest.mark.parametrize("hours", [6, 23])
def test_a_column_with_new_contents(title, hours, precision):
    articles = [
        Article(title, "Copper climbs, a shipping merger stalls and the harbour tax returns to court.", 1),
        Article(title, "Wheat slips on a record harvest while airlines warn of costly fuel.", 1, hours),
    ]
    assert hidden(articles, precision) == {}


@pytest.mark.parametrize("text", ["", "Our editors pick the stories that matter most to readers around the region."])
def test_a_daily_column(text, precision):
    articles = [Article("Northgate news roundup: what happened overnight", text, 1, 24 * day) for day in range(5)]
    assert hidden(articles, precision, 7 * DAY) == {}


def test_a_feeds_standard_text(precision):
    text = "Support our independent journalism by subscribing to the weekly newsletter, and follow us for more videos."
    articles = [Article("Why glaciers sing", text, 1), Article("A history of the paper clip", text, 1)]
    assert hidden(articles, precision) == {}


def test_a_caption_used_again(precision):
    caption = "Mayor Ilse Varga speaks to reporters outside the Northgate town hall after a council meeting in March."
    articles = [Article("Varga promises cheaper buses", caption, 1), Article("Northgate sells its zoo", caption, 1, 72)]
    assert hidden(articles, precision, 7 * DAY) == {}


def test_numbered_parts_do_not_meet_through_each_other(precision):
    parts = [Article(f"Learning to weld the hard way ({part}/3)", feed=1) for part in (1, 2, 3)]
    assert hidden(parts, precision) == {}


def test_articles_without_words_or_links(precision):
    assert hidden([Article(title, url="") for title in ("", "", "***", "***")], precision) == {}


BORROWED = (
    "Engineers shut the Northgate harbour bridge on Monday after an inspection found cracks in two of its main "
    "cables, leaving commuters to queue for the Lindale ferry."
)


@pytest.mark.parametrize(
    "title",
    [
        "Storm Edda live: ferries stop as winds rise",
        "Mayor slams the ferry company",
        "Halden hospital will cut 300 nursing jobs before spring, union says",
    ],
)
def test_a_live_page_a_reaction_or_other_news_is_no_certain_copy_of_the_text_that_it_borrows(title, precision):
    report = Article("Harbour bridge closes after inspectors find cracked cables", BORROWED)
    assert hidden([report, Article(title, BORROWED)], precision) == {}
    assert hidden([report, Article("Commuters queue for the ferry", BORROWED)], precision) == {1: 0}


def test_a_live_page_that_has_moved_on_is_no_certain_copy_of_its_former_state(precision):
    titles = "Live: harbour bridge shut over cracked cables", "Live: storm stops ferries"
    assert hidden([Article(title, BORROWED) for title in titles], precision) == {}
