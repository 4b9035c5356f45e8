"""Store the reasons of filters and rules, and the errors of feeds, as codes. Format 1 had English sentences."""

import json
import sqlite3
from functools import cache
from typing import Any

_CODES = {
    "Same URL": "automation.same_url",
    "Same title": "automation.same_title",
    "{shared} of {total} words shared": "automation.words_shared",
    "The same page": "same_story.same_page",
    "The same headline": "same_story.same_headline",
    "The same text under another headline": "same_story.same_text",
    "The same news in other words": "same_story.same_news",
    "{field} {operator} “{value}”": "automation.condition",
    "{field} {operator}": "automation.condition_without_value",
    "{first}; {second}": "automation.both",
    "Not met: {condition}": "automation.not_met",
    "Title or content": "automation.title_or_content",
    "Title": "automation.title",
    "Content": "automation.content",
    "Author": "automation.author",
    "URL": "automation.url",
    "Category": "automation.category",
    "Attachment": "automation.attachment",
    "contains": "automation.contains",
    "does not contain": "automation.not_contains",
    "is": "automation.is",
    "is not": "automation.is_not",
    "begins with": "automation.begins",
    "ends with": "automation.ends",
    "matches expression": "automation.regex",
    "is present": "automation.present",
    "is absent": "automation.absent",
    "Only http and https addresses can be fetched.": "web.not_web",
    "The address on {host} is not valid.": "web.bad_address",
    "The server redirects to something that is not a web address.": "web.bad_redirect",
    "The address redirects more than {count} times.": "web.too_many_redirects",
    "{host} is a private address, which a public site may not point to.": "web.private_address",
    "The system's proxy setting is not an http, https or socks5 address.": "web.bad_proxy",
    "The proxy server would not connect to {host}.": "web.proxy_refused",
    "{host} was not found. Check the address and your connection.": "web.host_not_found",
    "Could not connect to {host}.": "web.no_connection",
    "A secure connection to {host} could not be made.": "web.no_secure_connection",
    "The security certificate of {host} cannot be trusted.": "web.bad_certificate",
    "{host} did not answer in time.": "web.silent",
    "{host} took longer than {seconds} seconds to answer.": "web.too_slow",
    "The connection to {host} broke off before the answer was complete.": "web.broke_off",
    "{host} sent damaged compressed data.": "web.damaged_compression",
    "The download is larger than the limit of {size} MB.": "web.too_large",
    "{host} needs a user name and password.": "web.login_needed",
    "{host} did not accept the user name and password.": "web.login_refused",
    "{host} refuses access (HTTP 403).": "web.forbidden",
    "{host} has nothing at this address (HTTP 404).": "web.not_found",
    "{host} says that this address is gone for good (HTTP 410).": "web.gone",
    "{host} is getting too many requests (HTTP 429).": "web.too_many_requests",
    "{host} has a problem on its side (HTTP {status}).": "web.server_error",
    "{host} gave an unexpected answer (HTTP {status}).": "web.unexpected_status",
    "{host} asked for a pause, so it is left alone for now.": "web.host_paused",
    "The demo has only its sample feeds, and does not use the network.": "web.demo_only",
    "The server sent an empty answer instead of a feed.": "feeds.empty",
    "The address gives something that is not a feed.": "feeds.not_a_feed",
    "The address gives a web page instead of a feed, perhaps a login page.": "feeds.web_page",
    "The feed is cut off or damaged.": "feeds.cut_off",
    "The feed is nested more than {depth} levels deep.": "feeds.too_deep",
    "The feed has more than {count} items.": "feeds.too_many_items",
    "Reading this feed took too much time or memory.": "feeds.too_costly",
    "This feed could not be read ({cause}).": "feeds.unreadable",
    "The refresh was cancelled.": "feeds.cancelled",
    "The publisher has removed this feed for good (HTTP 410), so it is no longer checked.": "feeds.gone",
    "This feed has moved to {address}, which you also follow.": "feeds.moved_to_followed",
    "This system has no keyring in which to keep the password.": "passwords.no_keyring",
    "The system keyring is locked or refused access to the password.": "passwords.refused",
}


def migrate(connection: sqlite3.Connection) -> None:
    connection.create_function("coded", 1, cache(lambda stored: json.dumps(_coded(*json.loads(stored)))))
    connection.execute("UPDATE hidden SET reason = coded(reason)")
    connection.execute("UPDATE rule_match SET reason = coded(reason)")
    connection.execute("UPDATE feed SET error = coded(error) WHERE error IS NOT NULL")


def _coded(sentence: str, values: dict[str, Any]) -> list[Any]:
    nested = {name: _coded(*value) if isinstance(value, list) else value for name, value in values.items()}
    return [_CODES.get(sentence, sentence), nested]
