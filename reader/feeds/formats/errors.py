"""Why a document is not read."""

from reader.feeds import limits
from reader.messages import Message, WinnowError


class NotAFeedError(WinnowError):
    """The document is something else, perhaps a page that names a feed."""


def not_a_feed() -> NotAFeedError:
    return NotAFeedError(Message("The address gives something that is not a feed."))


def web_page() -> NotAFeedError:
    return NotAFeedError(Message("The address gives a web page instead of a feed, perhaps a login page."))


def cut_off() -> WinnowError:
    return WinnowError(Message("The feed is cut off or damaged."))


def too_deep() -> WinnowError:
    return WinnowError(Message("The feed is nested more than {depth} levels deep.", depth=limits.XML_DEPTH))


def too_many_entries() -> WinnowError:
    return WinnowError(Message("The feed has more than {count} items.", count=limits.ENTRIES))
