"""Invented news for the tests of Stories, and a way to publish it."""

from zlib import crc32

from reader.model.articles import Query
from reader.model.subscriptions import HOUR
from tests.support.server import item

# Each article is a title and a text. The titles of one event start with the same letter.
FERRY = [
    (
        "Ferry runs aground off Skelby with 300 passengers on board",
        "The ferry Nordlys ran aground in thick fog near Skelby harbour. Lifeboats are taking the passengers ashore.",
    ),
    (
        "Fog blamed as passengers are rescued from grounded Skelby ferry",
        "All 300 passengers of the Nordlys were brought ashore by lifeboats after the ferry ran aground off Skelby.",
    ),
    (
        "Fuel leak feared from ferry Nordlys, aground near Skelby",
        "Tugs stood by the grounded ferry off Skelby harbour after lifeboats rescued its passengers in the fog.",
    ),
    (
        "Frightened passengers describe rescue from the Skelby ferry",
        "Passengers of the Nordlys told how lifeboats found them in the fog after the ferry ran aground.",
    ),
]
CHIP = [
    (
        "Chipmaker Veltrix unveils Aurora 9 laptop processor",
        "Veltrix says that its Aurora 9 processor doubles the battery life of thin laptops. It ships in spring.",
    ),
    (
        "Claims of doubled laptop battery life for Veltrix Aurora 9",
        "The Aurora 9 processor, unveiled by chipmaker Veltrix, will be in thin laptops from spring.",
    ),
]
LONE = [
    ("Apple harvest is the smallest in a decade", "Growers blame a late frost for the thin crop in the orchards."),
    ("Bank keeps its interest rate at four percent", "Inflation has slowed, but the committee wants more evidence."),
    ("Dockers in Skelby vote to strike over pensions", "The union says that talks on retirement pay have broken down."),
    ("Eight ways to use up stale bread", "From pudding to dumplings, these recipes waste nothing in the kitchen."),
]


def publish(stand, feed, *articles, hours_ago=0, site=None, folder=()):
    """Each article has an address of its own at the feed's site, and is a minute older than the one before it."""
    items = []
    for minutes, (title, text) in enumerate(articles):
        address = f"https://{site or feed + '.example'}/{crc32(f'{feed}{title}'.encode())}"
        items.append(item(title, address, address, stand.library.clock() - hours_ago * HOUR - 60 * minutes, text))
    return stand.publish(feed, *items, folder=folder)


def cover(stand, articles, hours_ago=0):
    """Each article comes from a publisher of its own, whose feed is named by the title's first word."""
    for article in articles:
        publish(stand, name(article[0]).lower(), article, hours_ago=hours_ago)
    return stand.refresh()


def name(title):
    return title.split()[0]


def names(story):
    return " ".join(sorted(name(article.title) for article in story.articles))


def folded(stand, source=None):
    """The first words of the titles of each story that has several."""
    return sorted(names(story) for story in stand.library.stories.page(Query(source)) if len(story.articles) > 1)


def id_of(stand, first_word):
    return next(article.id for article in stand.articles() if name(article.title) == first_word)


def story_of(stand, first_word):
    return stand.library.stories.of_article(id_of(stand, first_word))


def unread(stand):
    return sorted(name(article.title) for article in stand.articles() if not article.read)
