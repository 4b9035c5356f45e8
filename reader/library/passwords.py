"""Keeping a library's passwords in the keyring. It may wait for the user, so call nothing here in a transaction."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reader.messages import WinnowError
from reader.web import credentials
from reader.web.addresses import origin_of
from reader.web.credentials import without_logins

__all__ = ["Login", "forget", "store", "without_logins"]


class Login(NamedTuple):
    """What the library stores in order to find a password."""

    url: str
    username: str = ""
    key: str = ""

    def shares_entry_with(self, other: "Login") -> bool:
        return (origin_of(self.url), self.username, self.key) == (origin_of(other.url), other.username, other.key)


def store(directory: Path, login: Login, password: str) -> Login:
    """Keep a password, under a new key unless the login has one of this library's own."""
    if not credentials.owns_key(directory, login.key):
        login = login._replace(key=credentials.new_key(directory))
    credentials.set_password(login.url, login.username, password, login.key)
    return login


def forget(directory: Path, logins: Iterable[Login]) -> None:
    """Delete the entries that this library made. Another library may still need any other."""
    for login in logins:
        if login.username and credentials.owns_key(directory, login.key):
            with suppress(WinnowError):  # without a keyring there is nothing to forget
                credentials.forget_password(*login)
