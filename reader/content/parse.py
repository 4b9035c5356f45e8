"""From a downloaded body to a feed. Light to import, so that the polling process can name it to a worker."""

from reader.messages import Message, WinnowError
from reader.model.fetching import ParsedFeed


def parse_feed(body: bytes, url: str, charset: str = "", memo: bytes = b"") -> ParsedFeed:
    """`url` is where the body came from, `charset` what its header said, and `memo` what the last parse returned."""
    from reader.content.formats import json_feed, markup, xml_feed

    document = markup.to_utf8(body, charset)
    if not document:
        raise WinnowError(Message("The server sent an empty answer instead of a feed."))
    return json_feed.read(document, url) if document.startswith(b"{") else xml_feed.read(document, url, memo)
