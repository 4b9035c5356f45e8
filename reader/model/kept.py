"""Starred and tagged articles as they travel between readers."""

from typing import NamedTuple

from reader.messages import Message
from reader.model.fetching import Item
from reader.model.subscriptions import Outline, Subscription


class KeptArticle(NamedTuple):
    feed: Subscription  # its address is empty if the file does not give one
    item: Item
    starred: bool
    read: bool
    tags: tuple[str, ...] = ()
    guid: str = ""  # the publisher's, if the file gives it
    full_html: str = ""  # from its web page


class Export(NamedTuple):
    """What a file from another reader holds. A ZIP can hold several lists of each kind."""

    outlines: tuple[Outline, ...] = ()
    article_lists: tuple[tuple[KeptArticle, ...], ...] = ()
    skipped: tuple[Message, ...] = ()
