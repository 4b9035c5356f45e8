"""A stream's rows as the terms that a library would store for them."""

import html
import re
from collections.abc import Sequence

from reader.automation.stories.terms import terms_of
from reader.model.features import TEXT_LENGTH, Content
from tests.benchmarks.streams import Row

_TAG = re.compile(r"<[^>]*(>|$)")


def plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", markup)).split())


def terms_of_rows(rows: Sequence[Row]) -> list[bytes]:
    return terms_of([Content(plain(row.title), row.url, row.url, plain(row.summary)[:TEXT_LENGTH]) for row in rows])
