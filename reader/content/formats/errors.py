"""Why a document is not read."""

from reader.messages import Message, WinnowError
from reader.model.fetching import ParsedFeed
from reader.web import limits


class NotAFeedError(WinnowError):
    """The document is something else, perhaps a page that names a feed."""


class CutOffError(WinnowError):
    """The document ends early, or is damaged beyond repair."""

    remains: ParsedFeed | None = None  # the entries that came before the cut, if any


def not_a_feed() -> NotAFeedError:
    return NotAFeedError(Message("The address gives something that is not a feed."))


def web_page() -> NotAFeedError:
    return NotAFeedError(Message("The address gives a web page instead of a feed, perhaps a login page."))


def cut_off(remains: ParsedFeed | None = None) -> CutOffError:
    error = CutOffError(Message("The feed is cut off or damaged."))
    error.remains = remains if remains and remains.entries else None
    return error


def too_deep() -> WinnowError:
    return WinnowError(Message("The feed is nested more than {depth} levels deep.", depth=limits.XML_DEPTH))


def too_many_entries() -> WinnowError:
    return WinnowError(Message("The feed has more than {count} items.", count=limits.ENTRIES))
