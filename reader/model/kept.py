"""Starred and tagged articles as they travel between readers."""

from typing import NamedTuple

from reader.messages import Message, WinnowError
from reader.model.fetching import Item
from reader.model.subscriptions import Outline, Subscription

EXPORT_BYTES = 512 << 20  # the most that is imported from one file, or unpacked from a ZIP


class NoArticlesError(WinnowError):
    """The file is sound JSON, but holds something else."""


class KeptArticle(NamedTuple):
    feed: Subscription  # with the address of its site, if the file does not give its own
    item: Item
    starred: bool
    read: bool
    tags: tuple[str, ...] = ()
    guid: str = ""  # the publisher's, if the file gives it
    full_html: str = ""  # from its web page
    tags_or_folders: tuple[str, ...] = ()  # Google Reader and Inoreader list a feed's folders among the tags


class Export(NamedTuple):
    """What a file from another reader holds. A ZIP can hold several lists of each kind."""

    outlines: tuple[Outline, ...] = ()
    article_lists: tuple[tuple[KeptArticle, ...], ...] = ()
    skipped: tuple[Message, ...] = ()
