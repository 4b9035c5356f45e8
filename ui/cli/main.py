"""The entry point: reads the command line, then runs a subcommand or opens the window."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from reader.library import Library, default_directory
from reader.messages import LANGUAGES, Message, WinnowError, set_language, tr
from reader.model.automation import PERIODS, Method, Precision
from reader.workers import collect_garbage_rarely
from ui.cli import commands
from ui.desktop.system_libraries import check_qt


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {commands.printable(message)}.\n")


def _id(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise argparse.ArgumentTypeError(tr("“{text}” is not an id", text=text))
    return int(text)


def _text(text: str) -> str:
    """Bytes that the locale cannot decode arrive as half characters, which no database stores."""
    text.encode()
    return text


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="winnow", description=tr("A feed reader that shows each story once."))
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help=tr("the folder that holds all state"))
    parser.add_argument("--demo", action="store_true", help=tr("open sample feeds in a temporary library"))
    top = parser.add_subparsers(metavar="COMMAND")

    def command(group: Any, name: str, run: commands.Command, help: str, *options: str) -> argparse.ArgumentParser:
        sub: argparse.ArgumentParser = group.add_parser(name, help=help, description=help)
        sub.set_defaults(run=run)
        if "source" in options:
            sources = "newsfeed | folder:A/B | feed:URL | monitor:NAME"
            sub.add_argument("--source", type=_text, default="newsfeed", metavar="S", help=sources)
        if "json" in options:
            sub.add_argument("--json", action="store_true", help=tr("print one JSON array"))
        return sub

    def family(name: str, help: str) -> Any:
        return top.add_parser(name, help=help, description=help).add_subparsers(metavar="COMMAND", required=True)

    sub = command(top, "add", commands.add, tr("subscribe to a feed or a site"))
    sub.add_argument("url", type=_text, metavar="URL")
    sub.add_argument("--folder", type=_text, default="", metavar="A/B")
    command(top, "remove", commands.remove, tr("unsubscribe")).add_argument("url", type=_text, metavar="URL")
    sub = command(top, "import", commands.import_opml, tr("subscribe from an OPML file, without fetching"))
    sub.add_argument("file", type=Path, metavar="FILE")
    sub = command(top, "export", commands.export_opml, tr("write the subscriptions as OPML"))
    sub.add_argument("file", type=Path, nargs="?", metavar="FILE")
    sub = command(top, "refresh", commands.refresh, tr("fetch every feed now"))
    sub.add_argument("--due", action="store_true", help=tr("only those that are due"))
    command(top, "feeds", commands.feeds, tr("list the feeds"), "json")
    sub = command(top, "articles", commands.articles, tr("list the visible articles"), "source", "json")
    sub.add_argument("--search", type=_text, default="", metavar="QUERY")
    sub = command(top, "mark", commands.mark, tr("mark articles"))
    sub.add_argument("state", choices=["read", "unread", "star", "unstar"])
    sub.add_argument("ids", type=_id, nargs="+", metavar="ID")

    filters = family("filter", tr("add, list or remove filters"))
    sub = command(filters, "add", commands.add_filter, tr("add a filter and print its id"), "source")
    kind = sub.add_mutually_exclusive_group()
    kind.add_argument("--method", choices=[method.value for method in Method])
    kind.add_argument("--remove", type=_text, metavar="TEXT", help=tr("hide articles that contain it"))
    kind.add_argument("--keep", type=_text, metavar="TEXT", help=tr("hide articles that do not contain it"))
    sub.add_argument("--precision", choices=[precision.value for precision in Precision])
    sub.add_argument("--period", choices=list(PERIODS))
    sub.add_argument("--older", action="store_true", help=tr("also check older articles"))
    command(filters, "list", commands.list_filters, tr("list the filters"), "json")
    sub = command(filters, "remove", commands.remove_filter, tr("delete a filter and release what it hid"))
    sub.add_argument("id", type=_id, metavar="ID")
    sub = command(top, "log", commands.log, tr("list originals with their filtered duplicates"), "json")
    sub.add_argument("--filter", type=_id, metavar="ID")
    sub.add_argument("--csv", type=Path, metavar="FILE", help=tr("write it to a CSV file instead"))

    sub = command(family("monitor", tr("add a monitoring feed")), "add", commands.add_monitor, tr("save a search"))
    sub.add_argument("name", type=_text, metavar="NAME")
    sub.add_argument("query", type=_text, metavar="QUERY")
    sub = command(family("rule", tr("add a rule")), "add", commands.add_rule, tr("act on new articles"), "source")
    sub.add_argument("--contains", type=_text, required=True, metavar="TEXT")
    sub.add_argument("--action", type=_text, required=True, metavar="star|read|tag:NAME")
    automation = family("automation", tr("export or import filters, rules and monitoring feeds"))
    sub = command(automation, "export", commands.export_automation, tr("write them as JSON"))
    sub.add_argument("file", type=Path, nargs="?", metavar="FILE")
    sub = command(automation, "import", commands.import_automation, tr("add those in a file"))
    sub.add_argument("file", type=Path, metavar="FILE")
    sub = top.add_parser("restore", help=tr("go back to a backup, by default the newest daily one"))
    sub.add_argument("backup", type=Path, nargs="?", metavar="FILE")
    return parser


def _with_attached_values(arguments: Sequence[str]) -> list[str]:
    """argparse takes the search “-sport” for an option, unless it is joined to its own or follows “--”."""
    attached: list[str] = []
    for argument in arguments:
        if attached and attached[-1] in ("--search", "--remove", "--keep", "--contains") and argument[:2] != "--":
            attached[-1] += f"={argument}"
        elif attached[-3:-1] == ["monitor", "add"] and argument[:1] == "-" and "--" not in (argument[:2], attached[-1]):
            attached += ["--", argument]
        else:
            attached.append(argument)
    return attached


def _run(options: argparse.Namespace) -> int:
    directory = options.data_dir.expanduser() if options.data_dir else default_directory()
    if options.demo and ("run" in options or "backup" in options):
        raise WinnowError(Message("--demo opens the window and takes no command."))
    if "backup" in options:
        commands.restore(directory, options.backup)
    elif "run" in options:
        with Library(directory) as library:
            options.run(library, options)
    else:
        check_qt()
        from ui.window.app import run

        return run(None if options.demo else directory)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads only cost start-up time
    collect_garbage_rarely()
    language = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")[:2]
    set_language(language if language in LANGUAGES else "en")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        return _run(_parser().parse_args(_with_attached_values(sys.argv[1:] if arguments is None else arguments)))
    except WinnowError as error:
        commands.complain(str(error))
        return 1
    except BrokenPipeError:  # as in `winnow articles | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
