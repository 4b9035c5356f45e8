"""Declaring subcommands. Each module of this package declares its own, beside their handlers."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from reader.library import Library
from reader.messages import tr
from ui.cli.output import complain

Handler = Callable[[Library, argparse.Namespace], None]


class Parser(argparse.ArgumentParser):
    """A command's arguments. A mistake in them prints one line."""

    def error(self, message: str) -> NoReturn:
        complain(f"{self.prog}: {message}.")
        self.exit(2)

    def add_json(self) -> None:
        self.add_argument("--json", action="store_true", help=tr("print one JSON array"))

    def add_source(self, forms: tuple[str, ...] = ()) -> None:
        from reader.library.sources import SOURCE_FORMS  # the window and most commands start sooner without it

        self.add_argument(
            "--source", type=text, default="newsfeed", metavar="S", help=" | ".join(forms or SOURCE_FORMS)
        )


class Commands:
    """The subcommands of the program, or of a group such as `filter`."""

    def __init__(self, parser: Parser, required: bool = False) -> None:
        self._parsers = parser.add_subparsers(metavar="COMMAND", required=required)

    def add(self, name: str, handler: Handler, help: str) -> Parser:
        """Declare a command that works on the open library."""
        parser = self.add_parser(name, help)
        parser.set_defaults(handler=handler)
        return parser

    def add_unopened(self, name: str, handler: Callable[[Path, argparse.Namespace], None], help: str) -> Parser:
        """Declare a command that gets only the data folder, because the library may be beyond opening."""
        parser = self.add_parser(name, help)
        parser.set_defaults(folder_handler=handler)
        return parser

    def group(self, name: str, help: str) -> "Commands":
        return Commands(self.add_parser(name, help), required=True)

    def add_parser(self, name: str, help: str) -> Parser:
        return self._parsers.add_parser(name, help=help, description=help)


def id_number(argument: str) -> int:
    if not (argument.isdecimal() and len(argument) < 19):
        raise argparse.ArgumentTypeError(tr("“{text}” is not an id", text=argument))
    return int(argument)


def text(argument: str) -> str:
    """Any text that can be stored. Bytes that the locale cannot decode arrive as half characters, which cannot."""
    argument.encode()
    return argument
