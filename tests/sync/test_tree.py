"""Subscriptions and folders, both ways, and Move to account."""

import pytest

from reader.messages import WinnowError
from reader.model.articles import Query
from reader.model.automation import DuplicateFilter
from reader.model.subscriptions import DAY, Settings, Subscription
from tests.support.phones import post


@pytest.fixture(autouse=True)
def two_feeds(phone, laptop):
    phone.publish("paper", "a", "b", "c")
    phone.publish("blog", "d", folder="Blogs & <more>")
    laptop.sync()


def in_step(phone, laptop):
    """The feeds after a sync, which a second one leaves alone."""
    laptop.sync()
    feeds = laptop.feeds()
    assert phone.feeds() == feeds
    assert not any(laptop.library.accounts.unsent(laptop.library.catalog())[laptop.account.id])
    laptop.sync()
    assert phone.feeds() == laptop.feeds() == feeds
    return feeds


def test_the_servers_feeds_are_not_polled_here(phone, laptop, server):
    server.requests.clear()
    assert in_step(phone, laptop) == {"paper": ("paper", "News"), "blog": ("blog", "Blogs & <more>")}
    assert not [path for path, headers in server.requests if "Winnow" in headers["User-Agent"]]


def test_subscribing_here(phone, laptop, library):
    library.subscriptions.add(Subscription(phone.serve("new", "e"), "Mine", folder=("Home", "Věda")))
    library.subscriptions.add(Subscription(phone.serve("loose", "f"), folder=("Home",)))
    feeds = in_step(phone, laptop)
    assert feeds["new"] == ("Mine", "Věda")
    assert feeds["loose"][1] in phone.folders()
    assert laptop.unread() == set("abcdef")


def test_a_subscription_whose_answer_was_lost_is_made_once(phone, laptop, library, relay):
    library.subscriptions.add(Subscription(phone.serve("new", "e"), folder=("Home", "News")))
    relay.on("subscription/quickadd", lambda call: call.forward())
    assert laptop.try_sync().failures
    assert in_step(phone, laptop)["new"] == ("new", "News")
    assert len(library.catalog().feeds) == 3


def test_a_feed_that_the_server_refuses_says_so_and_holds_nothing_up(phone, laptop, library, server):
    library.subscriptions.add(Subscription(server.url("/missing"), folder=("Home", "News")))
    laptop.set_read("a")
    assert [url for url, _ in laptop.try_sync().failures] == [server.url("/missing")]
    assert "could not subscribe" in str(laptop.feed("missing").error)
    assert "a" not in phone.unread()
    library.tree.move([laptop.feed("missing").source], None)
    phone.serve("missing", "e")
    assert in_step(phone, laptop).keys() == {"paper", "blog"}
    assert "e" in laptop.unread()


def test_renaming_and_moving_here(phone, laptop, library):
    library.subscriptions.configure([laptop.feed("paper").id], {"custom_title": "The Q&A"})
    library.tree.rename_folder(laptop.folder("News").id, "Daily")
    new = library.tree.add_folder("Fun", laptop.account.folder_id).id
    library.tree.move([laptop.feed("blog").source], new)
    assert in_step(phone, laptop) == {"paper": ("The Q&A", "Daily"), "blog": ("blog", "Fun")}
    assert "News" not in phone.folders()
    phone.rename("paper", "Later name")
    assert in_step(phone, laptop)["paper"][0] == "Later name"


def test_a_folder_can_take_the_name_of_an_empty_one_on_the_server(phone, laptop, library):
    library.tree.rename_folder(laptop.folder("News").id, phone.default_folder)
    assert in_step(phone, laptop)["paper"] == ("paper", phone.default_folder)


def test_a_folder_renamed_there_keeps_its_filter(phone, laptop, library):
    news = laptop.folder("News")
    filter_id = library.automation.save_filter(DuplicateFilter(source=news.source)).id
    phone.rename_folder("News", "Daily")
    assert in_step(phone, laptop)["paper"] == ("paper", "Daily")
    assert library.catalog().filters[filter_id].source == laptop.folder("Daily").source


def test_a_folder_goes_when_the_server_deletes_it_and_not_when_it_is_empty(phone, laptop, library):
    phone.move("blog", "News")
    assert in_step(phone, laptop)["blog"] == ("blog", "News")
    assert len(library.catalog().folders) == 3
    phone.delete_empty_folder("Blogs & <more>")
    laptop.sync()
    assert [folder.name for folder in library.catalog().folders.values()] == ["Home", "News"]


def test_a_change_made_offline_beats_the_servers(phone, laptop, library):
    library.subscriptions.configure([laptop.feed("paper").id], {"custom_title": "Mine"})
    library.tree.move([laptop.feed("blog").source], laptop.folder("News").id)
    phone.rename("paper", "Theirs")
    phone.move("blog", "Elsewhere")
    assert in_step(phone, laptop) == {"paper": ("Mine", "News"), "blog": ("blog", "News")}


def test_deleting_a_folder_here_unsubscribes_and_undo_subscribes_again(phone, laptop, library):
    laptop.set_starred("a")
    laptop.set_read("b")
    before = laptop.state()
    undo = library.removal.remove([laptop.folder("News").source]).undo
    assert in_step(phone, laptop).keys() == {"blog"}
    assert "News" not in phone.folders()
    undo.apply(library)
    assert in_step(phone, laptop)["paper"] == ("paper", "News")
    assert phone.state() == laptop.state() == before
    assert len(laptop.listed()) == 4


def test_what_the_server_unsubscribes_follows_retention_unless_starred_or_tagged(phone, laptop, library, clock):
    laptop.set_read("a", "b", "c")
    laptop.set_starred("a")
    library.articles.set_tagged(laptop.ids("b"), "Keep", True)
    laptop.sync()
    phone.unsubscribe("paper")
    assert in_step(phone, laptop).keys() == {"blog"}
    clock.now += 60 * DAY
    library.upkeep.tidy()
    assert laptop.visible().keys() == set("abcd")
    library.save_settings(Settings(retention_days=1))
    clock.now += 60 * DAY
    library.upkeep.tidy()
    assert laptop.visible().keys() == set("abd")


def test_a_feed_that_the_phone_subscribes_to_again_has_each_article_once(phone, laptop):
    laptop.set_read("a")
    laptop.sync()
    phone.unsubscribe("paper")
    laptop.sync()
    phone.publish("paper", "e")
    in_step(phone, laptop)
    assert len(laptop.listed()) == 5
    assert laptop.unread() == phone.unread() == set("bcde")


def test_move_to_account_takes_marks_and_folders_along(phone, laptop, library):
    tracked = post("g", link="https://site.example/g?utm_source=rss")
    url = phone.serve("local", "gone", "e", post("f", minutes_ago=None), tracked, "h")
    feed_id = library.subscriptions.add(Subscription(url, "My name", folder=("Science", "Space"))).id
    laptop.sync()
    phone.serve("local", "e", post("f", minutes_ago=None), tracked, "h", "i", replace=True)
    laptop.set_read("e", "f", "gone")
    laptop.set_starred("g")
    ids = laptop.ids("e", "f", "g", "h", "gone")
    library.accounts.move_feeds([laptop.folder("Science").source], laptop.account.id)
    assert in_step(phone, laptop)["local"] == ("My name", "Space")
    assert (laptop.feed("local").id, laptop.ids("e", "f", "g", "h", "gone")) == (feed_id, ids)
    assert (phone.unread(), phone.starred()) == (set("abcdghi"), {"g"})
    assert laptop.state() == phone.state() | {"gone": (True, False)}
    assert len(laptop.listed()) == 10


def test_moving_a_feed_that_the_account_has_too_leaves_one(phone, laptop, library):
    url = phone.serve("both", "e", "f", "g")
    feed_id = library.subscriptions.add(Subscription(url)).id
    laptop.sync()
    laptop.set_read("e")
    phone.subscribe(url, "News")
    phone.set_starred("f")
    laptop.add_filter()
    laptop.sync()
    library.accounts.move_feeds([library.catalog().feeds[feed_id].source], laptop.account.id)
    assert in_step(phone, laptop)["both"] == ("both", "News")
    assert (laptop.feed("both").id, len(library.catalog().feeds), len(laptop.listed())) == (feed_id, 3, 7)
    assert laptop.state() == phone.state()
    assert (phone.unread(), phone.starred()) == (set("abcdfg"), {"f"})


@pytest.mark.parametrize("phone", ["2.2", "2.3"], indirect=True)
def test_moving_a_feed_that_redirects_to_one_of_the_accounts_leaves_one(phone, laptop, library, server):
    server.routes["/old"] = lambda handler: handler.answer(b"", 302, {"Location": server.url("/paper")})
    library.subscriptions.add(Subscription(server.url("/old")))
    laptop.sync()
    library.accounts.move_feeds([laptop.feed("old").source], laptop.account.id)
    assert in_step(phone, laptop).keys() == {"paper", "blog"}
    assert len(laptop.listed()) == 4


def test_a_folder_whose_name_differs_from_the_servers_only_in_case(phone, laptop, library):
    library.subscriptions.add(Subscription(phone.serve("new", "e"), folder=("Home", "NEWS")))
    feeds = in_step(phone, laptop)
    assert (feeds["paper"][1], feeds["new"][1].lower()) == ("News", "news")
    library.tree.rename_folder(laptop.folder("Blogs & <more>").id, phone.default_folder.upper())
    assert in_step(phone, laptop)["blog"][1].lower() == phone.default_folder.lower()


def test_what_a_server_cannot_do_is_refused_with_the_reason(laptop, library):
    paper, news = laptop.feed("paper"), laptop.folder("News")
    for attempt, reason in [
        (lambda: library.tree.add_folder("Inner", news.id), "no folders within folders"),
        (lambda: library.tree.move([paper.source], None), "would delete it on the server"),
        (lambda: library.tree.move([paper.source], laptop.account.folder_id), "keeps every feed in a folder"),
        (lambda: library.subscriptions.set_address(paper.id, paper.url + "2", ""), "this is set there"),
        (lambda: library.removal.remove([laptop.account.source]), "by itself"),
    ]:
        with pytest.raises(WinnowError, match=reason):
            attempt()


def test_removing_an_account_changes_nothing_on_the_server(phone, laptop, library, relay, keyring_file):
    laptop.set_starred("a")
    laptop.sync()
    before = phone.feeds(), phone.state()
    laptop.set_read("b")
    library.accounts.remove(laptop.account.id)
    relay.calls.clear()
    library.fetching.refresh()
    assert (relay.calls, keyring_file.read_text()) == ([], "{}")
    assert (library.catalog().feeds, library.catalog().folders, library.articles.count(Query())) == ({}, {}, 1)
    laptop.add_account().sync()
    assert (len(laptop.listed()), phone.feeds()) == (4, before[0])
    assert phone.state() == laptop.state()


def test_an_account_removed_during_a_sync_unsubscribes_nothing(phone, laptop, library, relay):
    def remove_account(call):
        library.accounts.remove(laptop.account.id)
        library.close()
        call.pass_on()

    phone.publish("third", "e")
    relay.on("subscription/list", remove_account)
    library.fetching.refresh()
    assert (len(phone.feeds()), library.catalog().feeds, library.catalog().folders) == (3, {}, {})
