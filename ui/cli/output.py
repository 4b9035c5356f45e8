"""What commands print: lines, JSON records and complaints."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from reader.library.passwords import without_logins
from reader.model.changes import Imported, Refreshed
from ui.cli.streams import write_error
from ui.desktop.files import write_file
from ui.text import labels

Record = dict[str, Any]


def printable(text: str) -> str:
    """Text without control characters, with which a publisher could steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def complain(text: str) -> None:
    """Say what went wrong. It may quote an address that the user typed with a password."""
    write_error(printable(without_logins(text)) + "\n")


def line(*cells: object) -> str:
    return "\t".join(printable(str(cell)) for cell in cells)


def print_records(options: Namespace, records: Iterable[Record], as_text: Callable[[Record], str]) -> None:
    if not options.json:
        sys.stdout.writelines(as_text(record) + "\n" for record in records)
        return
    encode, separator = json.JSONEncoder(ensure_ascii=False).encode, "["
    for record in records:
        sys.stdout.write(separator + encode(record))
        separator = ",\n "
    print("[]" if separator == "[" else "]")


def write_output(path: Path | None, data: bytes) -> None:
    if path and str(path) != "-":
        write_file(path, data)
    else:
        sys.stdout.write(data.decode())


def report_import(result: Imported) -> None:
    for message in result.skipped:
        complain(str(message))
    print(labels.import_summary(result))


def report_refresh(result: Refreshed) -> None:
    for url, cause in result.failures:
        complain(f"{url}: {cause}")
    print(labels.refresh_summary(result))
