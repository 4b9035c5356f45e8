"""Character references in text that is not HTML."""

import html
import re
from html.entities import html5

_REFERENCE = re.compile(r"&(#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)")


def decode_entities(text: str) -> str:
    """Only complete references count: `html.unescape` would find © in "?a=1&copy=2"."""
    return _REFERENCE.sub(_decoded, text) if "&" in text else text


def _decoded(reference: re.Match[str]) -> str:
    return html.unescape(reference[0]) if reference[1][0] == "#" or reference[1] in html5 else reference[0]
