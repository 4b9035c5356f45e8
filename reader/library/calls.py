"""Calls on a library that run in a worker process, on the same library opened there."""

import io
import pickle
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from reader.library import Library
from reader.library.service import Service

_WHOLE_LIBRARY = "."


@dataclass(frozen=True, slots=True)
class LibraryCall:
    """What a worker needs for one call: which library, its clock, and the function with its arguments.

    The library is open only during the call, so an idle worker holds no file that a restore may replace.
    """

    directory: Path
    clock: Callable[[], int]
    function: bytes  # pickled, with the name of each service in place of the service

    @classmethod
    def of(cls, library: Library, function: Callable[..., object]) -> Self:
        pickled = io.BytesIO()
        _NamingPickler(pickled, library).dump(function)
        return cls(library.directory, library.clock, pickled.getvalue())

    def run(self, **keywords: object) -> object:
        with ExitStack() as stack:
            opened = cache(lambda: stack.enter_context(Library(self.directory, self.clock)))
            return _ResolvingUnpickler(io.BytesIO(self.function), opened).load()(**keywords)


class _NamingPickler(pickle.Pickler):
    """Pickles the library and its services as their names."""

    def __init__(self, file: io.BytesIO, library: Library) -> None:
        super().__init__(file)
        services = {id(each): name for name, each in vars(library).copy().items() if isinstance(each, Service)}
        self._names = services | {id(library): _WHOLE_LIBRARY}

    def persistent_id(self, value: object) -> str | None:
        return self._names.get(id(value))


class _ResolvingUnpickler(pickle.Unpickler):
    """Turns those names into the worker's own library and services."""

    def __init__(self, file: io.BytesIO, opened: Callable[[], Library]) -> None:
        super().__init__(file)
        self._opened = opened

    def persistent_load(self, name: str) -> object:
        return self._opened() if name == _WHOLE_LIBRARY else getattr(self._opened(), name)
