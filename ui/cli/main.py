"""The entry point: reads the command line, then runs a subcommand or opens the window."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from reader.library import Library, default_directory
from reader.messages import LANGUAGES, Message, WinnowError, set_language, tr
from reader.workers import collect_garbage_rarely
from ui.cli import articles, automation, backups, feeds, filters, transfers
from ui.cli.arguments import Commands, Parser
from ui.cli.output import complain
from ui.desktop.system_libraries import check_qt

# In the order of --help. Every run imports them all, so a handler imports what is slow to load itself.
SUBJECTS = (feeds, transfers, articles, filters, automation, backups)


def _parser() -> Parser:
    parser = Parser(prog="winnow", description=tr("A feed reader that shows each story once."))
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help=tr("the folder that holds all state"))
    parser.add_argument("--demo", action="store_true", help=tr("open sample feeds in a temporary library"))
    commands = Commands(parser)
    for subject in SUBJECTS:
        subject.declare(commands)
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
    if options.demo and ("handler" in options or "folder_handler" in options):
        raise WinnowError(Message("--demo opens the window and takes no command."))
    if "folder_handler" in options:
        options.folder_handler(directory, options)
    elif "handler" in options:
        with Library(directory) as library:
            options.handler(library, options)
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
        complain(str(error))
        return 1
    except BrokenPipeError:  # as in `winnow articles | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
