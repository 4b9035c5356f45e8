"""From what someone pastes to the feeds that it means."""

import contextlib
import re
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlsplit

from reader.accounts.local.known_sites import feed_in_page, known_feeds
from reader.codes import web as codes
from reader.content.formats.errors import CutOffError, NotAFeedError
from reader.content.pages import Link, links_of
from reader.content.parse import parse_feed
from reader.messages import Message, WinnowError
from reader.model.fetching import ParsedFeed
from reader.model.subscriptions import Subscription
from reader.web.addresses import (
    absolute,
    address_key,
    host_of,
    names_scheme,
    normalize_address,
    origin_of,
    permitted_move,
    split_credentials,
)
from reader.web.client import Answer, Request, UnreachableError, Web

_FEED_TYPES = {"application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json"}
# Pages also use these for things that are not feeds.
_DOUBTFUL_TYPES = {"application/json", "application/xml", "text/xml"}
_FEED_LIKE = re.compile(r"[/.](?:rss|atom|feed)(?:\.xml|\.json|/)?$", re.I)
_USUAL_NAMES = ("feed", "feed.xml", "rss.xml", "atom.xml", "index.xml", "rss")
_MOST_LINKS_TRIED = 6
_BEGINNING_BYTES = 2**20
_FILE_NAME = re.compile(r"(?:/index)?\.(?:html?|php|aspx?)$")
_COMMENTS = re.compile(r"/comments?[./]")


class _Found(NamedTuple):
    subscription: Subscription
    has_entries: bool


def discover(web: Web, pasted: str, username: str = "", password: str = "", user_agent: str = "") -> list[Subscription]:
    """The feed at an address, or those that the page there names. Never empty."""
    url, pasted_username, pasted_password = split_credentials(normalize_address(pasted))
    request = Request(
        url,
        user_agent=user_agent,
        username=username or pasted_username,
        password=password or pasted_password,
        may_break_off=True,
    )
    if known := _known_feed(web, request):
        return [known]
    request, answer, body = _first_answer(web, request, may_use_http=not names_scheme(pasted))
    with contextlib.suppress(NotAFeedError):
        return [_read(request, answer, body).subscription]
    if not answer.is_local:
        request = replace(request, named_by=request.url)  # from here on the page chooses the addresses
    links = links_of(body, answer.url, answer.charset)
    if named := _named_feeds(web, request, answer.url, links):
        return named
    for guess in dict.fromkeys([*feed_in_page(answer.url, body), *_guesses(answer.url, links)]):
        if found := _try(web, request, guess):
            return [found.subscription]
    raise WinnowError(Message("The page on {host} is not a feed and names none.", host=host_of(request.url)))


def _first_answer(web: Web, request: Request, may_use_http: bool) -> tuple[Request, Answer, bytes]:
    try:
        return request, *web.get(request)
    except UnreachableError as error:
        if not may_use_http or error.message.code == codes.HOST_NOT_FOUND.name:
            raise
        if request.username or request.password:
            advice = Message(
                "{cause} To send the password unencrypted, begin the address with http://.", cause=error.message
            )
            raise UnreachableError(advice) from error
    request = replace(request, url=request.url.replace("https", "http", 1))
    return request, *web.get(request)


def _known_feed(web: Web, page: Request) -> Subscription | None:
    """The first of a large site's feeds that has entries, or else the first that exists."""
    empty = None
    for url in known_feeds(page.url):
        if (found := _try(web, page, url)) and found.has_entries:
            return found.subscription
        empty = empty or found
    return empty.subscription if empty else None


def _named_feeds(web: Web, page: Request, page_url: str, links: list[Link]) -> list[Subscription]:
    named = {
        address_key(link.url): Subscription(
            _no_less_secure(page, link.url), link.title, page_url, user_agent=page.user_agent
        )
        for link in links
        if link.type in _FEED_TYPES and (link.tag == "a" or {"alternate", "feed"} & set(link.relations))
    }
    # A subscription is polled as if the user had typed it, so a public page must not plant a private one.
    one_on_each_host = {host_of(feed.url): feed.url for feed in named.values()}
    others = [url for host, url in one_on_each_host.items() if page.named_by and host != host_of(page_url)]
    refused = {host_of(url) for n, url in enumerate(others) if n >= _MOST_LINKS_TRIED or _is_private(web, page, url)}
    return [feed for feed in named.values() if host_of(feed.url) not in refused]


def _no_less_secure(page: Request, url: str) -> str:
    """A page that was read over https with a password may still name its feed with http."""
    secured = url.replace("http:", "https:", 1) if url.startswith("http:") else url
    return secured if page.username and origin_of(secured) == origin_of(page.url) else url


def _is_private(web: Web, page: Request, url: str) -> bool:
    try:
        web.get(replace(_request_for(page, url), method="HEAD", follow_redirects=False))
    except WinnowError as error:
        return error.message.code == codes.PRIVATE_ADDRESS.name
    return False


def _guesses(page_url: str, links: list[Link]) -> list[str]:
    """Where a page that names no feed may have one: first beneath the page itself, last at the top of its site."""
    linked = [link.url for link in links if "alternate" in link.relations and link.type in _DOUBTFUL_TYPES]
    linked += [link.url for link in links if _FEED_LIKE.search(link.url)]
    linked = sorted(dict.fromkeys(linked), key=lambda url: bool(_COMMENTS.search(url)))
    section = origin_of(page_url) + _FILE_NAME.sub("", urlsplit(page_url).path).rstrip("/")
    within = [url for url in linked if url.startswith((f"{section}/", f"{section}."))]
    beneath = [f"{section}/{name}" for name in (*_USUAL_NAMES, ".rss")] + [f"{section}.rss", f"{section}.atom"]
    if section == origin_of(page_url):
        within = beneath = []
    at_the_top = [absolute(f"/{name}", page_url) for name in _USUAL_NAMES]
    return [*within[:_MOST_LINKS_TRIED], *beneath, *linked[:_MOST_LINKS_TRIED], *at_the_top]


def _request_for(page: Request, url: str) -> Request:
    """Like the request for the page, but with its password only on the same origin."""
    request = replace(page, url=_no_less_secure(page, url))
    return request if origin_of(request.url) == origin_of(page.url) else replace(request, username="", password="")


def _try(web: Web, page: Request, url: str) -> _Found | None:
    request = _request_for(page, url)
    with contextlib.suppress(WinnowError):
        return _read(request, *web.get(request))
    return None


def _beginning_of_feed(answer: Answer, body: bytes) -> ParsedFeed:
    """The feed with some of its entries, since a very large one takes long to parse."""
    if len(body) > _BEGINNING_BYTES:
        with contextlib.suppress(WinnowError):
            return _whole_or_remains(answer, body[:_BEGINNING_BYTES])
    return _whole_or_remains(answer, body)


def _whole_or_remains(answer: Answer, body: bytes) -> ParsedFeed:
    try:
        return parse_feed(body, answer.url, answer.charset)
    except CutOffError as error:
        if not error.remains:
            raise
        return error.remains


def _read(request: Request, answer: Answer, body: bytes) -> _Found:
    feed = _beginning_of_feed(answer, body)
    moved_to = permitted_move(request.url, answer.moved_to, has_login=bool(request.username))
    subscription = Subscription(
        request.url, feed.title, feed.site_url, moved_to=moved_to, user_agent=request.user_agent
    )
    return _Found(subscription, bool(feed.entries))
