"""Who or what changed an article's state."""

from enum import IntEnum


class Cause(IntEnum):
    """What changed an article's read state or star.

    The numbers are stored. A filter is a cause too, and its record is the article's Hiding.
    """

    UNKNOWN = 0  # never changed, or changed before causes were recorded
    USER = 1
    RULE = 2
    SERVER = 3  # another client of an account, as its server reports
    MUTED_STORY = 4
