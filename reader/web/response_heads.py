"""Mending the faults in a response's headers that browsers forgive and the HTTP library does not."""

import re

_HEAD_END = re.compile(rb"\r?\n\r?\n")
_LINE_END = re.compile(rb"\r?\n(?![ \t])")  # an indented line continues the one before
_HEADER = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)", re.S)
_CONTROLS = re.compile(rb"[\r\n\0\v\f]+")
_LONGEST_HEAD = 100 * 1024  # the library refuses more


def is_partial_head(received: bytes) -> bool:
    return received.startswith(b"HTTP/") and len(received) <= _LONGEST_HEAD and not _HEAD_END.search(received)


def with_mended_head(received: bytes) -> bytes:
    """The beginning of a response, without lines that are no headers and with at most one way to find its end."""
    if not (received.startswith(b"HTTP/") and (end := _HEAD_END.search(received))):
        return received
    status, *lines = _LINE_END.split(received[: end.start()])
    kept, is_chunked = [status], False
    lengths: set[bytes] = set()
    for header in filter(None, map(_HEADER.fullmatch, lines)):
        name, value = header[1].lower(), _CONTROLS.sub(b" ", header[2]).strip()
        if name == b"content-length":
            lengths.update(length.strip() for length in value.split(b","))
        elif name == b"transfer-encoding":
            is_chunked = is_chunked or b"chunked" in value.lower()
        else:
            kept.append(name + b": " + value)
    if is_chunked:
        kept.append(b"transfer-encoding: chunked")
    elif len(lengths) == 1 and (length := lengths.pop()).isdigit():
        kept.append(b"content-length: " + length)
    return b"\r\n".join([*kept, b"", received[end.end() :]])
