"""Subscribing, listing and refreshing feeds."""

from argparse import Namespace
from dataclasses import replace

from reader.library import Library
from reader.library.discovery import BROWSER_USER_AGENT, AgentRefusedError
from reader.library.sources import folder_path, named_source
from reader.library.subscriptions import check_user_agent, login_for
from reader.messages import Message, WinnowError, tr
from reader.model.subscriptions import Rank
from ui.cli.arguments import Commands, text
from ui.cli.output import line, print_records, report_refresh


def declare(commands: Commands) -> None:
    parser = commands.add("add", add, tr("subscribe to a feed or a site"))
    parser.add_argument("url", type=text, metavar="URL")
    parser.add_argument("--folder", type=text, default="", metavar="A/B")
    parser.add_argument("--user-agent", type=text, default="", metavar="TEXT", help=tr("for a site that refuses ours"))
    commands.add("remove", remove, tr("unsubscribe")).add_argument("url", type=text, metavar="URL")
    commands.add("feeds", feeds, tr("list the feeds")).add_json()
    parser = commands.add("feed", configure, tr("change a feed’s settings"))
    parser.add_argument("url", type=text, metavar="URL")
    parser.add_argument("--rank", choices=[rank.value for rank in Rank], required=True)
    parser = commands.add("refresh", refresh, tr("fetch every feed now"))
    parser.add_argument("--due", action="store_true", help=tr("only those that are due"))


def add(library: Library, options: Namespace) -> None:
    check_user_agent(options.user_agent)
    try:
        found = library.discovery.discover(options.url, user_agent=options.user_agent)
    except AgentRefusedError as error:
        if options.user_agent:
            raise
        advice = Message("{cause} It may let in --user-agent “{agent}”.", cause=error.message, agent=BROWSER_USER_AGENT)
        raise WinnowError(advice) from error
    if len(found) > 1:
        addresses = ", ".join(feed.url for feed in found)
        raise WinnowError(Message("The page offers several feeds; add one of {addresses}.", addresses=addresses))
    login = login_for(found[0].url, options.url)
    change = library.subscriptions.add(
        replace(found[0], title="", folder=folder_path(library.catalog(), options.folder)), *login
    )
    report_refresh(library.fetching.refresh([change.id]))


def remove(library: Library, options: Namespace) -> None:
    library.removal.remove([named_source(library.catalog(), f"feed:{options.url}")])
    library.accounts.send_before_quitting()


def feeds(library: Library, options: Namespace) -> None:
    catalog = library.catalog()
    counts = library.articles.counts(catalog)
    records = (
        {
            "url": feed.url,
            "title": feed.title,
            "folder": "/".join(catalog.path(feed.folder_id)),
            "unread": counts[feed.source],
            "error": feed.error and str(feed.error),
        }
        for feed in catalog.feeds.values()
    )
    print_records(options, records, lambda r: line(r["unread"], r["folder"], r["title"], r["url"], r["error"] or ""))


def refresh(library: Library, options: Namespace) -> None:
    result = library.fetching.refresh(due_only=options.due, chore=library.upkeep.back_up)
    try:
        report_refresh(result)
    finally:
        library.upkeep.tidy()


def configure(library: Library, options: Namespace) -> None:
    feed = named_source(library.catalog(), f"feed:{options.url}")
    library.subscriptions.configure([feed.id], {"rank": Rank(options.rank)})
