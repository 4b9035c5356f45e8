"""Failures that the window answers with more than a sentence."""

from reader.messages import WinnowError


class DamagedLibraryError(WinnowError):
    """The window offers a backup."""


class LoginNeededError(WinnowError):
    """The window asks for a user name and password."""
