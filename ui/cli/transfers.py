"""Importing and exporting subscriptions and kept articles."""

from argparse import Namespace
from pathlib import Path

from reader.library import Library
from reader.library.imports import import_export
from reader.messages import tr
from reader.model.kept import EXPORT_BYTES
from ui.cli.arguments import Commands
from ui.cli.output import complain, write_output
from ui.desktop.files import read_file
from ui.text.imports import file_summary


def declare(commands: Commands) -> None:
    parser = commands.add("import", import_file, tr("add subscriptions or starred articles from OPML, JSON or a ZIP"))
    parser.add_argument("file", type=Path, metavar="FILE")
    parser = commands.add("export", export_file, tr("write the subscriptions as OPML"))
    parser.add_argument("--kept", action="store_true", help=tr("write the starred and tagged articles as JSON instead"))
    parser.add_argument("file", type=Path, nargs="?", metavar="FILE")


def import_file(library: Library, options: Namespace) -> None:
    result = import_export(library, read_file(options.file, EXPORT_BYTES))
    for message in result.skipped:
        complain(str(message))
    print(file_summary(result))


def export_file(library: Library, options: Namespace) -> None:
    write_output(options.file, library.kept.export() if options.kept else library.subscriptions.export_opml())
