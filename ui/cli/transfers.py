"""Importing and exporting subscriptions and kept articles."""

from argparse import Namespace
from pathlib import Path

from reader.library import Library
from reader.messages import tr
from ui.cli.arguments import Commands
from ui.cli.output import report_import, write_output
from ui.desktop.files import read_file


def declare(commands: Commands) -> None:
    parser = commands.add("import", import_opml, tr("subscribe from an OPML file, without fetching"))
    parser.add_argument("file", type=Path, metavar="FILE")
    parser = commands.add("export", export_opml, tr("write the subscriptions as OPML"))
    parser.add_argument("file", type=Path, nargs="?", metavar="FILE")


def import_opml(library: Library, options: Namespace) -> None:
    report_import(library.subscriptions.import_opml(read_file(options.file)))


def export_opml(library: Library, options: Namespace) -> None:
    write_output(options.file, library.subscriptions.export_opml())
