"""Passwords of feeds. They live in the system keyring and nowhere else."""

import contextlib
from collections.abc import Iterator
from types import ModuleType

from reader.messages import Message, WinnowError
from reader.web.addresses import origin_of


@contextlib.contextmanager
def _system_keyring() -> Iterator[ModuleType]:
    import keyring  # slow to import, and few libraries have a password

    try:
        yield keyring
    except keyring.errors.NoKeyringError:
        raise WinnowError(Message("This system has no keyring in which to keep the password.")) from None
    except keyring.errors.KeyringError:
        raise WinnowError(Message("The system keyring is locked or refused access to the password.")) from None


def _service(url: str) -> str:
    return f"Winnow {origin_of(url)}"


def set_password(url: str, username: str, password: str) -> None:
    with _system_keyring() as keyring:
        keyring.set_password(_service(url), username, password)


def get_password(url: str, username: str) -> str | None:
    with _system_keyring() as keyring:
        password: str | None = keyring.get_password(_service(url), username)
    return password


def forget_password(url: str, username: str) -> None:
    with _system_keyring() as keyring:
        if keyring.get_password(_service(url), username) is not None:
            keyring.delete_password(_service(url), username)
