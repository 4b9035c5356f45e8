"""The macros that an article defines in one TeX formula and uses in later ones."""

import re
from typing import NamedTuple

MOST_EXPANSIONS = 100  # in one formula, since a macro can expand without end
_DEFINITION = re.compile(
    r"\\(?P<command>(?:re)?newcommand|providecommand|DeclareMathOperator|g?def)\*?\s*"
    r"\{?(?P<name>\\[A-Za-z]+)\}?\s*(?:\[(?P<count>\d)\]|(?P<parameters>(?:#\d)*))\s*(?=\{)"
)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_TOKEN = re.compile(rf"\s*({_COMMAND.pattern}|.)", re.S)


class _Macro(NamedTuple):
    arguments: int
    body: str


class Macros:
    """Expands the macros of one article, whose formulas it is given in their order."""

    def __init__(self, longest: int) -> None:
        self._longest = longest
        # The sets of numbers, which KaTeX knows without a definition.
        self._known = {f"\\{letter}": _Macro(0, rf"\mathbb{{{letter}}}") for letter in "NZQRC"}

    def expand(self, tex: str) -> str:
        """The formula without its definitions and macros. Raises ValueError if it is unbalanced or grows too much."""
        tex, position, expansions = self._without_definitions(tex), 0, 0
        while command := _COMMAND.search(tex, position):
            position = command.end()
            if macro := self._known.get(command[0]):
                body = macro.body
                for number in range(1, macro.arguments + 1):
                    argument, position = _argument(tex, position)
                    body = self._within_limit(body.replace(f"#{number}", argument))
                tex = self._within_limit(f"{tex[: command.start()]} {body} {tex[position:]}")
                position, expansions = command.start(), expansions + 1
                if expansions > MOST_EXPANSIONS:
                    raise ValueError("too many expansions")
        return tex

    def _without_definitions(self, tex: str) -> str:
        while definition := _DEFINITION.search(tex):
            body, end = _argument(tex, definition.end())
            if definition["command"] == "DeclareMathOperator":
                body = rf"\operatorname{{{body}}}"
            count = int(definition["count"] or (definition["parameters"] or "").count("#"))
            self._known[definition["name"]] = _Macro(count, body)
            tex = tex[: definition.start()] + tex[end:]
        return tex

    def _within_limit(self, tex: str) -> str:
        if len(tex) > self._longest:
            raise ValueError("too long")
        return tex


def _argument(tex: str, start: int) -> tuple[str, int]:
    """The next token, or what the next braces hold, and where it ends."""
    depth, first = 0, None
    for token in _TOKEN.finditer(tex, start):
        first = first or token
        depth += {"{": 1, "}": -1}.get(token[1], 0)
        if depth <= 0:
            return token[1] if token is first else tex[first.end() : token.start(1)], token.end()
    raise ValueError("an argument is missing")
