"""Format 1 stored the reasons of filters and rules as English sentences. Format 2 stores their codes."""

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
}


def migrate(connection: sqlite3.Connection) -> None:
    connection.create_function("coded", 1, cache(lambda reason: json.dumps(_coded(*json.loads(reason)))))
    connection.execute("UPDATE hidden SET reason = coded(reason)")
    connection.execute("UPDATE rule_match SET reason = coded(reason)")


def _coded(sentence: str, values: dict[str, Any]) -> list[Any]:
    nested = {name: _coded(*value) if isinstance(value, list) else value for name, value in values.items()}
    return [_CODES.get(sentence, sentence), nested]
