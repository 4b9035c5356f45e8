"""Standard output that fails with a sentence, and progress on standard error."""

import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import TextIO

from reader.messages import Message, WinnowError, tr


class _Output(io.TextIOBase):
    """Standard output, with its failures turned into sentences."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        if self._stream is None:
            raise WinnowError(Message("The output cannot be written, because standard output is closed."))
        try:
            return self._stream.write(text)
        except OSError as error:
            raise _failure(self._stream, error) from error

    def finish(self) -> None:
        if self._stream:
            try:
                self._stream.flush()
            except OSError as error:
                raise _failure(self._stream, error) from error


def _failure(stream: TextIO, error: OSError) -> Exception:
    # What is still buffered would fail again, with a traceback, as Python ends.
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    if isinstance(error, BrokenPipeError):
        return BrokenPipeError()
    return WinnowError(Message("The output cannot be written: {cause}.", cause=error.strerror or ""))


@contextmanager
def checked_output() -> Iterator[None]:
    """Print in UTF-8, and raise WinnowError if what was printed did not arrive."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    output = _Output(sys.stdout)
    try:
        with redirect_stdout(output):
            yield
    finally:
        output.finish()


def write_error(text: str) -> None:
    """Write to standard error, if there is one."""
    if sys.stderr:
        with suppress(OSError):
            print(text, end="", file=sys.stderr, flush=True)


class MigrationProgress:
    """Shows how far the upgrade of a library is: in place on a terminal, else in at most one line a second."""

    def __init__(self) -> None:
        self._is_terminal = bool(sys.stderr) and sys.stderr.isatty()
        self._next_line = 0.0

    def __call__(self, share: float) -> None:
        text = tr("Upgrading the library… {percent}%", percent=int(share * 100))
        if self._is_terminal:
            write_error(f"\r{text}" + ("\n" if share == 1 else ""))
        elif share == 1 or time.monotonic() >= self._next_line:
            self._next_line = time.monotonic() + 1
            write_error(f"{text}\n")
