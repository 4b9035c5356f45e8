"""Failures that the window answers with more than a sentence."""

from reader.messages import WinnowError


class DamagedLibraryError(WinnowError):
    """The library is damaged or missing, so the window offers a backup."""


class LoginNeededError(WinnowError):
    """A server wants a user name and password, so the window asks for them."""
