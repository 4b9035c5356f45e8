"""Why a document is not read."""

from reader.codes import feeds as codes
from reader.messages import WinnowError
from reader.model.fetching import ParsedFeed
from reader.web import limits


class NotAFeedError(WinnowError):
    """The document is something else, perhaps a page that names a feed."""


class CutOffError(WinnowError):
    """The document ends early, or is damaged beyond repair."""

    remains: ParsedFeed | None = None  # the entries that came before the cut, if any


def not_a_feed() -> NotAFeedError:
    return NotAFeedError(codes.NOT_A_FEED())


def web_page() -> NotAFeedError:
    return NotAFeedError(codes.WEB_PAGE())


def cut_off(remains: ParsedFeed | None = None) -> CutOffError:
    error = CutOffError(codes.CUT_OFF())
    error.remains = remains if remains and remains.entries else None
    return error


def too_deep() -> WinnowError:
    return WinnowError(codes.TOO_DEEP(depth=limits.XML_DEPTH))


def too_many_entries() -> WinnowError:
    return WinnowError(codes.TOO_MANY_ITEMS(count=limits.ENTRIES))
