"""Web addresses: as people paste them, as feeds give them, and when two are the same."""

import json
import re
from typing import Any
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

from reader.messages import Message, WinnowError
from reader.web import limits

Record = dict[str, Any]

_DEFAULT_PORTS = {"http": 80, "https": 443}
_FEED_SCHEME = re.compile(r"(?:feeds?|rss|itpc|pcast|podcast):(?://)?(?!\d+(?:/|$))", re.I)
_WEB_SCHEME = re.compile(r"(https?):/*", re.I)
# "host:8080" and "user:password@host" also begin with a word and a colon.
_OTHER_SCHEME = re.compile(r"(?:mailto|javascript|data):|[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$)|[^/]*@)", re.I)
# Beyond ASCII, IDNA decides when the name is used: \w lacks the vowel signs of Hindi and Thai.
_HOST = re.compile(r"(?!\.)(?:[\w.%-]|[^\x00-\x7f\s])+|[0-9a-f:.]+:[0-9a-f.]*")
_CLEAN = re.compile(r"https?://[\w.-]+(?::\d{1,4})?(?:[/?#][!-~]*)?")
_INVISIBLE = re.compile("[\x00-\x1f\x7f\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]")
_LOGIN_WITH_DELIMITER = re.compile(r"[^/?#:]+:(?!//)[^/?#]*[/?#].*@")
_USER_INFO = re.compile(r"(?<=//)[^/?#]*@")
_PASSWORD_IN_JSON = re.compile(r'//[^/?#"\s:]*:[^/?#"\s]*@')


def _unwrapped(pasted: str) -> str:
    text = _INVISIBLE.sub("", pasted).strip().strip('<>"“”').strip()
    prefix = _FEED_SCHEME.match(text)
    return text[prefix.end() :] if prefix else text


def names_scheme(pasted: str) -> bool:
    """Whether the choice between http and https was the user's."""
    return bool(_WEB_SCHEME.match(_unwrapped(pasted)))


def normalize_address(pasted: str) -> str:
    text = _unwrapped(pasted)
    if scheme := _WEB_SCHEME.match(text):
        url = f"{scheme[1].lower()}://{text[scheme.end() :]}"
    elif _OTHER_SCHEME.match(text):
        url = ""
    else:
        url = "https://" + text.removeprefix("//")
    if not _is_web_address(url):
        if _LOGIN_WITH_DELIMITER.match(text[scheme.end() :] if scheme else text):
            raise WinnowError(Message("In an address, write a password’s / as %2F, its ? as %3F and its # as %23."))
        shown = text.rpartition("@")[2][:100]  # what precedes an @ may be a password
        raise WinnowError(Message("“{address}” is not an http or https address.", address=shown))
    return url.replace(" ", "%20")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in _DEFAULT_PORTS and parts.port != 0 and len(url) <= limits.ADDRESS_LENGTH
    except ValueError:
        return False
    return usable and bool(_HOST.fullmatch(parts.hostname or ""))


def absolute(reference: str, base: str = "") -> str:
    """The http(s) address that a link in a document means, or nothing."""
    if len(reference) <= limits.ADDRESS_LENGTH and _CLEAN.fullmatch(reference):
        return reference
    reference = _INVISIBLE.sub("", reference).strip()
    try:
        url = urljoin(base, reference) if reference else ""
    except ValueError:
        return ""
    return url if _is_web_address(url) else ""


def split_credentials(url: str) -> tuple[str, str, str]:
    """The address without its user name and password, and those two."""
    if "@" not in url or "@" not in (parts := urlsplit(url)).netloc:
        return url, "", ""
    return _USER_INFO.sub("", url, count=1), unquote(parts.username or ""), unquote(parts.password or "")


def without_login_of(feed: object, record: Record) -> Record:
    """A JSON record without the password in any address of its feed's record.

    Other readers resolve a feed's relative links, and name an untitled feed, with its whole address.
    """
    for login in set(_PASSWORD_IN_JSON.findall(json.dumps(feed))):
        record = json.loads(json.dumps(record).replace(login, "//"))
    return record


def _port(parts: SplitResult) -> int:
    return parts.port or _DEFAULT_PORTS[parts.scheme]


def host_of(url: str) -> str:
    """The unit of pauses and connection limits. A site's http and https ports are one host."""
    return _host(urlsplit(url))


def _host(parts: SplitResult) -> str:
    name = (parts.hostname or "").rstrip(".")
    name = f"[{name}]" if ":" in name else name
    return name if _port(parts) == _DEFAULT_PORTS[parts.scheme] else f"{name}:{parts.port}"


def origin_of(url: str) -> str:
    """The unit that a password belongs to."""
    return f"{urlsplit(url).scheme}://{host_of(url)}"


def address_key(url: str) -> str:
    """Equal for two spellings of one subscription."""
    parts = urlsplit(url)
    return _host(parts) + (parts.path or "/") + (f"?{parts.query}" if parts.query else "")


def permitted_move(url: str, moved_to: str, has_login: bool) -> str:
    """The address that may replace a subscription's, or nothing. A password never follows to another origin."""
    if not moved_to or moved_to == url or (has_login and origin_of(moved_to) != origin_of(url)):
        return ""
    return moved_to
