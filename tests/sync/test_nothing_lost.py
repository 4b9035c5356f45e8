"""Tags, filters, rules and old articles, when a feed that has them is merged or dropped."""

import json

import pytest

from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Group, Rule
from reader.model.subscriptions import Subscription
from tests.support import program
from tests.support.phones import name_in

ADVERTS = Group((Condition(value="advert"),))


@pytest.fixture
def twins(phone, laptop, library):
    """One feed, followed here and in the account. Only the account has "old", which its server has since purged."""
    url = phone.serve("both", "e", "f", "g")
    local_id = library.subscriptions.add(Subscription(url)).id
    laptop.sync()
    phone.serve("both", "old")
    phone.subscribe(url, "News")
    phone.serve("both", "e", "f", "g", replace=True)
    laptop.sync()
    phone.purge("old")
    laptop.sync()
    feeds = library.catalog().feeds
    return feeds.pop(local_id), *feeds.values()


def merge(laptop, local):
    laptop.library.accounts.move_feeds([local.source], laptop.account.id)
    laptop.sync()
    laptop.sync()


def test_merging_keeps_each_article_once_with_its_tags_and_star(phone, laptop, library, twins):
    local, twin = twins
    its = {name_in(article.url): article.id for article in laptop.listed() if article.feed_id == twin.id}
    library.articles.set_tagged([its["e"]], "Later", True)
    library.articles.set_starred([its["g"]], True)
    merge(laptop, local)
    found = sorted((each.title, each.feed_id, each.starred, each.tags) for each in laptop.listed())
    assert found == [
        ("e", local.id, False, ("Later",)),
        ("f", local.id, False, ()),
        ("g", local.id, True, ()),
        ("old", local.id, False, ()),
    ]
    assert (phone.starred(), phone.unread()) == ({"g"}, set("efg"))


def test_merging_keeps_the_filters_and_rules_of_both(phone, laptop, library, twins):
    local, twin = twins
    library.automation.save_filter(ContentFilter(source=twin.source, conditions=ADVERTS))
    library.automation.save_rule(Rule(source=twin.source, conditions=Group((Condition(value="news"),)), star=True))
    sparing = library.automation.save_filter(DuplicateFilter(except_feeds=frozenset([twin.id]))).id
    merge(laptop, local)
    phone.publish("both", "advert", "news")
    laptop.sync()
    assert (laptop.hidden().keys(), phone.starred()) == ({"advert"}, {"news"})
    assert library.catalog().filters[sparing].except_feeds == {local.id}


def test_the_filters_of_a_feed_that_the_phone_drops_wait_for_its_return(phone, laptop, library):
    phone.publish("paper", "a", "advert")
    laptop.sync()
    library.automation.save_filter(ContentFilter(source=laptop.feed("paper").source, conditions=ADVERTS))
    phone.unsubscribe("paper")
    laptop.sync()
    assert laptop.visible().keys() == {"a"}
    assert json.loads(library.exchange.export_file())["filters"] == []
    assert program.run(library.directory, "filter", "list").returncode == 0
    phone.publish("paper", "advert2")
    laptop.sync()
    assert laptop.visible().keys() == {"a"}
    assert len(json.loads(library.exchange.export_file())["filters"]) == 1
