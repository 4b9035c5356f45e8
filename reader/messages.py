"""Sentences for people: their translation, the codes under which they are stored, and errors that carry one."""

import contextlib
import gettext
import importlib
import json
from collections.abc import Callable
from typing import Any

LANGUAGES = {"en": "English", "cs": "Čeština"}

_catalog: gettext.NullTranslations = gettext.NullTranslations()
_write_count: Callable[[int], str] = str
_codes: dict[str, "Code"] = {}


def set_language(code: str, write_count: Callable[[int], str] = str) -> None:
    """Translate from now on into one of LANGUAGES. By default counts are bare digits, which scripts can read."""
    global _catalog, _write_count
    _write_count = write_count
    if code == "en":
        _catalog = gettext.NullTranslations()
        return
    from importlib.resources import files  # slow to load, and English needs no file

    with files("resources").joinpath("translations", f"{code}.mo").open("rb") as compiled:
        _catalog = gettext.GNUTranslations(compiled)


def tr(template: str, /, **values: object) -> str:
    """Translate a literal and fill its {placeholders}."""
    return _catalog.gettext(template).format(**values)


def trn(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Translate a literal that depends on a count, which fills {n}."""
    return _catalog.ngettext(singular, plural, n).format(n=_write_count(n), **values)


class Message:
    """A sentence translated only when shown, so that it can travel between threads and processes."""

    __slots__ = ("code", "template", "values")

    def __init__(self, template: str, /, **values: "str | int | Message") -> None:
        self.template = template
        self.values = values
        self.code = ""  # set when a Code made it

    def __str__(self) -> str:
        return tr(self.template, **self.values)

    def __repr__(self) -> str:
        return f"Message({self.template!r}, **{self.values!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash((self.template, *self.values.values()))

    def to_json(self) -> str:
        """The form to store: the code and the arguments, without the wording."""
        return json.dumps(self, default=_stored_parts)

    @staticmethod
    def from_json(stored: str) -> "Message":
        return _from_stored_parts(*json.loads(stored))


class Code:
    """Declares a sentence that a library may store. Calling it with the arguments gives the Message.

    The name is "<module in reader.codes>.<words>". Once released, it and the placeholders stay; the wording is free.
    """

    def __init__(self, name: str, template: str) -> None:
        self.name = name
        self.template = template
        _codes[name] = self

    def __call__(self, **values: str | int | Message) -> Message:
        message = Message(self.template, **values)
        message.code = self.name
        return message


def _stored_parts(message: Message) -> tuple[str, dict[str, Any]]:
    return message.code or message.template, message.values


def _from_stored_parts(name: str, stored: dict[str, Any]) -> Message:
    values = {key: _from_stored_parts(*value) if isinstance(value, list) else value for key, value in stored.items()}
    subject = name.partition(".")[0]
    if name not in _codes and subject.isidentifier():
        with contextlib.suppress(ModuleNotFoundError):
            importlib.import_module(f"reader.codes.{subject}")
    return _codes[name](**values) if name in _codes else Message(name, **values)


class WinnowError(Exception):
    """An expected failure, with one sentence that names the cause. Raise it `from` the error behind it."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
