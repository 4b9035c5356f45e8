"""Finding an account's password, in its file or in the system keyring."""

from pathlib import Path

from reader.codes import sync as codes
from reader.messages import WinnowError
from reader.model.accounts import Account
from reader.web import credentials

LONGEST_FILE = 4096


def password_of(account: Account) -> str:
    """The keyring may wait for the user, so call this outside any transaction."""
    if account.password_file:
        return read_password_file(Path(account.password_file))
    password = credentials.get_password(account.url, account.username, account.password_key)
    if password is None:
        raise WinnowError(codes.NO_PASSWORD())
    return password


def read_password_file(path: Path) -> str:
    """The file's one line. Spaces are kept, since a password may begin or end with one."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(LONGEST_FILE + 1)
    except OSError as error:
        raise WinnowError(codes.PASSWORD_FILE_UNREADABLE(path=str(path), cause=error.strerror or "")) from error
    except UnicodeError:
        text = ""  # the error is not kept as a cause, because it holds the file's bytes
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) != 1 or len(text) > LONGEST_FILE or "\0" in text:
        raise WinnowError(codes.PASSWORD_FILE_UNCLEAR(path=str(path)))
    return lines[0]
