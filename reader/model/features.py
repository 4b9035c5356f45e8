"""Features: what matching and folding work out from an article's content once, and then keep."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

TEXT_LENGTH = 600


class Content(NamedTuple):
    """All that a feature may depend on."""

    title: str
    url: str  # empty when the link names no one article
    link: str
    text: str  # its first TEXT_LENGTH characters


@dataclass(frozen=True, slots=True)
class Feature:
    """Something that a method works out from an article's content once, and that is then stored."""

    name: str
    version: int  # raise it when the same content would give other bytes
    make: Callable[[Sequence[Content]], Sequence[bytes]]  # one value for each content, never empty


class ContentPair(NamedTuple):
    """All that a pair's feature may depend on."""

    earlier: Content
    later: Content
    seconds: int  # between the two


@dataclass(frozen=True, slots=True)
class PairFeature:
    """A number that a method works out from two articles once, and that is then stored with the later one."""

    name: str
    version: int  # raise it when the same contents would give another number
    make: Callable[[Sequence[ContentPair]], Sequence[float]]
