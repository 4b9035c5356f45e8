"""Finding the API from any address of a server that a user may paste."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from reader.accounts.greader.api import Api
from reader.accounts.greader.session import Session
from reader.codes.web import OTHER_ORIGIN
from reader.messages import Message, WinnowError
from reader.model.accounts import Account, ServerKind
from reader.web import limits
from reader.web.addresses import host_of, names_scheme, normalize_address, origin_of, split_credentials
from reader.web.client import PAGE_TYPES, LoginRequiredError, Request, StatusError, UnreachableError, Web

FRESHRSS_API = "/api/greader.php"
DEEPEST_PATH = 4  # segments


def discover(web: Web, pasted: Account, password: str) -> Account:
    """The account with the address of its API and the kind of its server, once the login has worked there."""
    failures: list[tuple[str, WinnowError]] = []
    pages = _pages(web, pasted.url)
    for base in dict.fromkeys(base for page in pages for base in _bases(page)):
        session = Session(web, replace(pasted, url=base, kind=ServerKind.OTHER), password)
        try:
            token = session.token()
        except WinnowError as error:
            if isinstance(error, UnreachableError) or (isinstance(error, StatusError) and error.status == 429):
                raise
            failures.append((base, error))
            continue
        kind = ServerKind.MINIFLUX if session.edit_token(token) == token else ServerKind.OTHER
        Api(session).feeds()
        return replace(session.account, kind=ServerKind.FRESHRSS if base.endswith(FRESHRSS_API) else kind)
    raise _explain(host_of(pages[0]), failures)


def _pages(web: Web, pasted: str) -> list[str]:
    """The pasted address and where it leads on the same server. This request carries no password."""
    url = landed = split_credentials(normalize_address(pasted))[0]
    try:
        with suppress(StatusError):  # the page itself may well need a login
            landed = web.get(Request(url, accept=PAGE_TYPES, max_bytes=limits.PAGE_BYTES))[0].url
    except UnreachableError as error:
        if names_scheme(pasted):
            raise
        hint = Message("{cause} If the server has no https, begin its address with http://.", cause=error.message)
        raise WinnowError(hint) from error
    given, final = urlsplit(url), urlsplit(landed)
    if (given.scheme, final.scheme) == ("http", "https") and given.hostname == final.hostname:
        return [origin_of(landed) + given.path, landed]
    return [url, landed] if origin_of(url) == origin_of(landed) else [url]


def _bases(page: str) -> Iterator[str]:
    """Where the API may be: at the page's path or any above it, as Miniflux or FreshRSS would have it."""
    path, is_freshrss, _ = urlsplit(page).path.partition(FRESHRSS_API)
    if is_freshrss:
        yield origin_of(page) + path + FRESHRSS_API
        return
    segments = [segment for segment in path.split("/") if segment][:DEEPEST_PATH]
    for depth in range(len(segments), -1, -1):
        base = "/".join([origin_of(page), *segments[:depth]])
        yield from (base, base + FRESHRSS_API)


def _explain(host: str, failures: list[tuple[str, WinnowError]]) -> WinnowError:
    """The failure that says most, with what to switch on."""
    statuses = [(base, error) for base, error in failures if isinstance(error, StatusError)]
    at_freshrss = {error.status for base, error in statuses if base.endswith(FRESHRSS_API)}
    elsewhere = {error.status for base, error in statuses if not base.endswith(FRESHRSS_API)}
    if 503 in at_freshrss - elsewhere:
        message = Message(
            "The API of {host} is off. In FreshRSS, switch on “Allow API access” under Settings > Authentication, "
            "and set an API password under Profile.",
            host=host,
        )
    elif 401 in at_freshrss - elsewhere:
        message = Message(
            "{host} did not accept the user name and password. FreshRSS needs the API password, "
            "which is set under Settings > Profile.",
            host=host,
        )
    elif any(isinstance(error, LoginRequiredError) for _, error in statuses):
        message = Message(
            "{host} did not accept the user name and password, or its API is off. In Miniflux, switch on the Google "
            "Reader API under Settings > Integrations, and use the name and password that you set there.",
            host=host,
        )
    elif all(error.status >= 500 for _, error in statuses) and len(statuses) == len(failures):
        message = statuses[-1][1].message
    elif moved := [error.message for _, error in failures if error.message.code == OTHER_ORIGIN.name]:
        message = moved[0]
    else:
        message = Message("No Google Reader API was found at {host}. Check the address of the server.", host=host)
    return WinnowError(message)
