"""From what someone pastes to the feeds that it means."""

import contextlib
import re
from dataclasses import replace

from reader.content.formats.errors import CutOffError, NotAFeedError
from reader.content.pages import links_of
from reader.content.parse import parse_feed
from reader.messages import Message, WinnowError
from reader.model.subscriptions import Subscription
from reader.web.addresses import (
    absolute,
    address_key,
    host_of,
    names_scheme,
    normalize_address,
    origin_of,
    split_credentials,
)
from reader.web.client import Answer, Request, UnreachableError, Web

_FEED_TYPES = {"application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json"}
# Pages also use these for things that are not feeds.
_DOUBTFUL_TYPES = {"application/json", "application/xml", "text/xml"}
_FEED_LIKE = re.compile(r"[/.](?:rss|atom|feed)(?:\.xml|\.json|/)?$", re.I)
_USUAL_PLACES = ("/feed", "/feed.xml", "/rss.xml", "/atom.xml", "/index.xml")
_MOST_GUESSES = 8


def discover(web: Web, pasted: str, username: str = "", password: str = "") -> list[Subscription]:
    """The feed at an address, or those that the page there names. Never empty."""
    url, pasted_username, pasted_password = split_credentials(normalize_address(pasted))
    request = Request(url, username=username or pasted_username, password=password or pasted_password)
    try:
        answer, body = web.get(request)
    except UnreachableError:
        if names_scheme(pasted):
            raise
        request = replace(request, url=url.replace("https", "http", 1))
        answer, body = web.get(request)
    with contextlib.suppress(NotAFeedError):
        return [_subscription(request, answer, body)]

    links = links_of(body, answer.url, answer.charset)
    named = {
        address_key(link.url): Subscription(link.url, link.title, answer.url)
        for link in links
        if link.type in _FEED_TYPES and (link.tag == "a" or {"alternate", "feed"} & set(link.relations))
    }
    guesses = [link.url for link in links if "alternate" in link.relations and link.type in _DOUBTFUL_TYPES]
    guesses += [link.url for link in links if _FEED_LIKE.search(link.url)]
    guesses += [absolute(place, answer.url) for place in _USUAL_PLACES]
    return list(named.values()) or [_first_feed(web, request, list(dict.fromkeys(guesses))[:_MOST_GUESSES])]


def _subscription(request: Request, answer: Answer, body: bytes) -> Subscription:
    try:
        feed = parse_feed(body, answer.url, answer.charset)
    except CutOffError as error:
        if not error.remains:
            raise
        feed = error.remains
    return Subscription(request.url, feed.title, feed.site_url, moved_to=answer.moved_to)


def _first_feed(web: Web, page: Request, guesses: list[str]) -> Subscription:
    for url in guesses:
        same_origin = origin_of(url) == origin_of(page.url)
        request = replace(page, url=url) if same_origin else Request(url, named_by=page.url)
        with contextlib.suppress(WinnowError):
            return _subscription(request, *web.get(request))
    raise WinnowError(Message("The page on {host} is not a feed and names none.", host=host_of(page.url)))
