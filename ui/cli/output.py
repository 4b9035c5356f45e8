"""What commands print: lines, JSON records and complaints."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from reader.model.changes import Imported, Refreshed
from ui.desktop.files import write_file
from ui.text import labels

Record = dict[str, Any]


def printable(text: str) -> str:
    """A publisher's text must not steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr)


def line(*cells: object) -> str:
    return "\t".join(printable(str(cell)) for cell in cells)


def print_records(options: Namespace, records: Iterable[Record], as_text: Callable[[Record], str]) -> None:
    if not options.json:
        sys.stdout.writelines(as_text(record) + "\n" for record in records)
        return
    encode = json.JSONEncoder(ensure_ascii=False).encode
    print("[" + ",\n ".join(map(encode, records)) + "]")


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
