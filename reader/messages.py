"""Sentences for people: translation, and errors that carry one."""

import gettext
import json
from importlib.resources import files
from typing import Any

LANGUAGES = {"en": "English", "cs": "Čeština"}

_catalog: gettext.NullTranslations = gettext.NullTranslations()


def set_language(code: str) -> None:
    """Translate from now on into one of LANGUAGES."""
    global _catalog
    if code == "en":
        _catalog = gettext.NullTranslations()
        return
    with files("resources").joinpath("translations", f"{code}.mo").open("rb") as compiled:
        _catalog = gettext.GNUTranslations(compiled)


def tr(template: str, /, **values: object) -> str:
    """Translate a literal and fill its {placeholders}."""
    return _catalog.gettext(template).format(**values)


def trn(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Translate a literal that depends on a count, which fills {n}."""
    return _catalog.ngettext(singular, plural, n).format(n=n, **values)


class Message:
    """A sentence translated only when shown, so that it can be stored or sent between processes."""

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: "str | int | Message") -> None:
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return tr(self.template, **self.values)

    def __repr__(self) -> str:
        return f"Message({self.template!r}, **{self.values!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash((self.template, *self.values.values()))

    def to_json(self) -> str:
        return json.dumps(self, default=lambda message: [message.template, message.values])

    @classmethod
    def from_json(cls, stored: str) -> "Message":
        return cls._from_parts(*json.loads(stored))

    @classmethod
    def _from_parts(cls, template: str, values: dict[str, Any]) -> "Message":
        return cls(template, **{k: cls._from_parts(*v) if isinstance(v, list) else v for k, v in values.items()})


class WinnowError(Exception):
    """An expected failure, with one sentence that names the cause."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
