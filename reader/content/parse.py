"""From a downloaded body to a feed. Light to import, so that the polling process can name it to a worker."""

import re

from reader.codes import feeds as codes
from reader.messages import WinnowError
from reader.model.fetching import ParsedFeed

_JSON = re.compile(rb"\s*{")


def parse_feed(body: bytes, url: str, charset: str = "", memo: bytes = b"") -> ParsedFeed:
    """`url` is where the body came from, `charset` what its header said, and `memo` what the last parse returned."""
    from reader.content.formats import json_feed, markup, xml_feed

    document = markup.to_utf8(body, charset)
    del body  # a large one need not be held in two encodings
    if not document or document.isspace():
        raise WinnowError(codes.EMPTY())
    return json_feed.read(document, url) if _JSON.match(document) else xml_feed.read(document, url, memo)
