"""Passwords of feeds and accounts. They live in the system keyring and nowhere else.

An entry is named by the origin that may receive the password, the user name, and a key that tells one login from
another. Winnow 0.1.0 made entries without a key, which feeds and libraries may share.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

from reader.codes import passwords as codes
from reader.messages import WinnowError
from reader.web.addresses import origin_of

_LOGIN = re.compile(
    r"""(?<=//)[^\s/:\[]*:(?!\d*[/?#])\S*@  # a password may hold a slash, where a port could not stand
    | (?<=//)[^\s/]*@
    | (?<![^\s“„'"=/])[^\s/:@“„'"=]++:[^\s/]*@  # without a scheme""",
    re.VERBOSE,
)


def without_logins(text: str) -> str:
    """A sentence without the `user:password@` of any address in it."""
    return _LOGIN.sub("", text)


def _library_prefix(directory: Path) -> str:
    import hashlib  # it loads OpenSSL, which few commands need

    return hashlib.sha256(os.fsencode(directory.resolve())).hexdigest()[:8]


def new_key(directory: Path) -> str:
    """The key for a new login of the library in this folder."""
    return f"{_library_prefix(directory)}-{os.urandom(6).hex()}"


def owns_key(directory: Path, key: str) -> bool:
    """Whether this library made the entry. It must not change another, such as that of the library it is a copy of."""
    return key.startswith(_library_prefix(directory))


@contextlib.contextmanager
def _system_keyring() -> Iterator[ModuleType]:
    import keyring  # slow to import, and few libraries have a password

    try:
        yield keyring
    except keyring.errors.NoKeyringError as error:
        raise WinnowError(codes.NO_KEYRING()) from error
    except Exception as error:  # back ends let their system's errors through, such as pywintypes.error on Windows
        raise WinnowError(codes.REFUSED()) from error


def _service(url: str, key: str) -> str:
    return f"Winnow {origin_of(url)} {key}".rstrip()


def set_password(url: str, username: str, password: str, key: str = "") -> None:
    with _system_keyring() as keyring:
        keyring.set_password(_service(url, key), username, password)


def get_password(url: str, username: str, key: str = "") -> str | None:
    with _system_keyring() as keyring:
        password: str | None = keyring.get_password(_service(url, key), username)
    return password


def forget_password(url: str, username: str, key: str = "") -> None:
    with _system_keyring() as keyring:
        if keyring.get_password(_service(url, key), username) is not None:
            keyring.delete_password(_service(url, key), username)
