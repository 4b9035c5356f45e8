"""Reading the command line, then running a subcommand or opening the window."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from reader import __version__
from reader.library import Library, default_directory
from reader.messages import LANGUAGES, Message, WinnowError, set_language, tr
from ui.cli.arguments import Commands, Parser
from ui.cli.output import complain
from ui.cli.streams import MigrationProgress, checked_output

# The modules of this package that declare commands, in the order of --help.
SUBJECTS = {
    "feeds": ("add", "remove", "feeds", "feed", "refresh"),
    "transfers": ("import", "export"),
    "articles": ("articles", "mark"),
    "stories": ("stories",),
    "duplicates": ("duplicate",),
    "filters": ("filter", "log"),
    "automation": ("monitor", "rule", "automation"),
    "accounts": ("account",),
    "backups": ("restore",),
}


def _subjects_needed(arguments: Sequence[str]) -> list[str]:
    """The modules to load: none for the window, one for a command, and all for help or a mistake."""
    first = arguments[2:3] if arguments and arguments[0] == "--data-dir" else arguments[:1]
    if not first:
        return []
    return [subject for subject, commands in SUBJECTS.items() if first[0] in commands] or list(SUBJECTS)


def _parsed(arguments: Sequence[str]) -> argparse.Namespace:
    parser = Parser(prog="winnow", description=tr("A feed reader that shows each story once."))
    parser.add_argument("--data-dir", type=_folder_name, metavar="DIR", help=tr("the folder that holds all state"))
    parser.add_argument("--demo", action="store_true", help=tr("open sample feeds in a temporary library"))
    parser.add_argument("--version", action="store_true", help=tr("print the version"))
    commands = Commands(parser)
    for subject in _subjects_needed(arguments):
        import_module(f"ui.cli.{subject}").declare(commands)
    return parser.parse_args(_with_attached_values(arguments))


def _folder_name(argument: str) -> Path:
    """The data folder's argument. An unset variable in a script must not start a library in the current folder."""
    if not argument:
        raise argparse.ArgumentTypeError(tr("the folder’s name is empty"))
    return Path(argument)


def _with_attached_values(arguments: Sequence[str]) -> list[str]:
    """Protect a value such as the search “-sport”, which argparse would take for an option."""
    attached: list[str] = []
    for argument in arguments:
        if attached and attached[-1] in ("--search", "--remove", "--keep", "--contains") and argument[:2] != "--":
            attached[-1] += f"={argument}"
        elif attached[-3:-1] == ["monitor", "add"] and argument[:1] == "-" and "--" not in (argument[:2], attached[-1]):
            attached += ["--", argument]
        else:
            attached.append(argument)
    return attached


def _data_folder(named: Path | None) -> Path:
    try:
        return (named.expanduser() if named else default_directory()).absolute()
    except RuntimeError as error:
        user = named.parts[0] if named else "~"
        raise WinnowError(Message("There is no home folder for {user}.", user=user)) from error
    except FileNotFoundError as error:
        raise WinnowError(Message("The current folder no longer exists.")) from error


def _run(options: argparse.Namespace) -> int:
    if options.version:
        print("Winnow", __version__)
        return 0
    directory = _data_folder(options.data_dir)
    if options.demo and ("handler" in options or "folder_handler" in options):
        raise WinnowError(Message("--demo opens the window and takes no command."))
    if "folder_handler" in options:
        options.folder_handler(directory, options)
    elif "handler" in options:
        with Library(directory, on_progress=MigrationProgress()) as library:
            options.handler(library, options)
    else:
        from ui.desktop.system_libraries import check_qt

        check_qt()
        from ui.window.app import run

        return run(None if options.demo else directory)
    return 0


def dispatch(arguments: Sequence[str] | None) -> int:
    """Run what the arguments ask for, and return the exit status."""
    language = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")[:2]
    set_language(language if language in LANGUAGES else "en")
    try:
        with checked_output():
            return _run(_parsed(sys.argv[1:] if arguments is None else arguments))
    except WinnowError as error:
        complain(str(error))
        return 1
    except BrokenPipeError:  # as in `winnow articles | head`
        return 0
    except KeyboardInterrupt:
        return 130
