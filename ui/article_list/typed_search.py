"""A search that is still being typed."""

SHORTEST_PREFIX = 3


def as_typed(text: str) -> str:
    """The word still being typed counts as a prefix, unless it is being excluded."""
    unfinished = text[-SHORTEST_PREFIX:]
    is_word = len(unfinished) == SHORTEST_PREFIX and unfinished.isalnum() and text.count('"') % 2 == 0
    return f"{text}*" if is_word and not text.split()[-1].startswith("-") else text.strip()
