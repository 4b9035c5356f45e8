"""Adding, listing and removing accounts on sync servers."""

import getpass
import sys
from argparse import SUPPRESS, ArgumentTypeError, Namespace
from datetime import UTC, datetime
from pathlib import Path

from reader.library import Library
from reader.library.accounts import ServerLogin, account_named
from reader.library.sources import named_source
from reader.messages import Message, WinnowError, tr
from reader.model.catalog import Catalog
from reader.model.subscriptions import Source, SourceKind
from ui.cli.arguments import Commands, Parser, text
from ui.cli.output import Record, line, print_records, report_refresh


def declare(commands: Commands) -> None:
    group = commands.group("account", tr("accounts on sync servers"))
    parser = group.add("add", add, tr("add an account on Miniflux, FreshRSS or another Google Reader server"))
    parser.add_argument("name", type=text, metavar="NAME")
    parser.add_argument("url", type=text, metavar="URL")
    parser.add_argument("--user", type=text, required=True, metavar="USER")
    _add_password_file(parser)
    parser = group.add("login", log_in, tr("give an account a new password"))
    parser.add_argument("name", type=text, metavar="NAME")
    _add_password_file(parser)
    parser = group.add("set", configure, tr("change an account’s settings"))
    parser.add_argument("name", type=text, metavar="NAME")
    hidden = tr("whether hidden articles are marked read on the server")
    parser.add_argument("--mark-hidden", choices=["on", "off"], required=True, help=hidden)
    parser = group.add("move", move, tr("move local feeds to an account, with their read and starred marks"))
    parser.add_argument("name", type=text, metavar="NAME")
    parser.add_argument("sources", type=text, nargs="+", metavar="SOURCE", help="feed:URL, folder:A/B, newsfeed")
    group.add("list", accounts, tr("list the accounts")).add_json()
    parser = group.add("remove", remove, tr("remove an account, changing nothing on its server"))
    parser.add_argument("name", type=text, metavar="NAME")


def _add_password_file(parser: Parser) -> None:
    from_file = tr("read the API password from this file each time, instead of asking and using the keyring")
    parser.add_argument("--password-file", type=Path, metavar="FILE", help=from_file)
    # Or it would pass for a short form of that option, whose error would repeat the password.
    parser.add_argument("--password", "-p", type=_refuse_password, help=SUPPRESS)


def _refuse_password(_: str) -> str:
    raise ArgumentTypeError(tr("others could see a password here; leave it out to be asked, or use --password-file"))


def add(library: Library, options: Namespace) -> None:
    library.accounts.add(options.name, _login(options.url, options.user, options.password_file))


def log_in(library: Library, options: Namespace) -> None:
    account = account_named(library.catalog(), options.name)
    library.accounts.set_login(account.id, _login(account.url, account.username, options.password_file))


def configure(library: Library, options: Namespace) -> None:
    account = account_named(library.catalog(), options.name)
    library.accounts.set_marks_hidden_read(account.id, options.mark_hidden == "on")


def move(library: Library, options: Namespace) -> None:
    catalog = library.catalog()
    account = account_named(catalog, options.name)
    library.accounts.move_feeds([each for name in options.sources for each in _movable(catalog, name)], account.id)
    report_refresh(library.fetching.refresh([], account_ids=[account.id]))


def accounts(library: Library, options: Namespace) -> None:
    catalog = library.catalog()
    unsent = library.accounts.unsent(catalog)
    records: list[Record] = [
        {
            "name": account.name,
            "url": account.url,
            "user": account.username,
            "password_file": account.password_file or None,
            "mark_hidden": account.marks_hidden_read,
            "feeds": len(catalog.feeds_in(account.source)),
            "queued": unsent[account.id].marks,
            "last_sync": account.last_sync and datetime.fromtimestamp(account.last_sync, UTC).isoformat(),
            "error": account.error and str(account.error),
        }
        for account in catalog.accounts.values()
    ]
    print_records(options, records, lambda r: line(r["name"], r["url"], r["user"], r["error"] or ""))


def remove(library: Library, options: Namespace) -> None:
    library.accounts.remove(account_named(library.catalog(), options.name).id)


def _movable(catalog: Catalog, name: str) -> list[Source]:
    """The Newsfeed stands for all that is local."""
    source = named_source(catalog, name)
    if source.kind is SourceKind.NEWSFEED:
        in_accounts = {account.source for account in catalog.accounts.values()}
        return [node.source for node in catalog.children.get(None, ()) if node.source not in in_accounts]
    if source.kind not in (SourceKind.FEED, SourceKind.FOLDER):
        raise WinnowError(Message("Only feeds and folders can move to an account."))
    return [source]


def _login(address: str, username: str, file: Path | None) -> ServerLogin:
    if file:
        return ServerLogin(address, username, password_file=file)
    try:
        password = getpass.getpass(tr("API password: ")) if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
        return ServerLogin(address, username, text(password))
    except (EOFError, UnicodeError):
        raise WinnowError(Message("An account needs a user name and a password.")) from None
