"""Finding a site's name in the titles of its feed and articles, for places with little room."""

import re
from collections.abc import Iterator
from itertools import chain

from reader.model.articles import Article

_DIVIDER = re.compile(r" [-–—|>·»] |: ")
_HOST = re.compile(r"//(?:www\.)?([^/?#]*)")
_LONGEST_NAME = 30
_MOST_WORDS = 3  # of a name within a longer phrase


def site_of(article: Article) -> str:
    found = _HOST.search(article.url or article.feed_url)
    return found[1].lower() if found else ""


def short_feed_title(article: Article) -> str:
    """“Harbour Post” for “World news | Harbour Post”. A title that does not name the site stays whole."""
    parts = _DIVIDER.split(article.feed_title)
    named = chain(
        (part for part in parts if _names_site(part, article)),
        (run for part in parts for run in _runs_of_words(part) if _names_site(run, article)),
        (part for part in parts if part.isupper() and site_of(article).startswith(part.lower())),  # initials
    )
    return next(named, article.feed_title)


def bare_headline(article: Article) -> str:
    """The title without the site's name at its end."""
    title = article.title
    dividers = [found for found in _DIVIDER.finditer(title) if found[0] != ": "]
    is_signed = dividers and _names_site(title[dividers[-1].end() :], article)
    return title[: dividers[-1].start()] if is_signed else title


def _runs_of_words(text: str) -> Iterator[str]:
    """From its beginning and its end, the longest first. A short title needs no cutting."""
    words = text.split()
    for count in range(_MOST_WORDS, 0, -1) if len(text) > _LONGEST_NAME else ():
        yield from (" ".join(words[:count]), " ".join(words[-count:]))


def _names_site(text: str, article: Article) -> bool:
    if len(text) > _LONGEST_NAME:
        return False
    name = _letters(text.lower().removeprefix("the "))
    labels = [_letters(label).removeprefix("the") for label in site_of(article).split(".")]
    return bool(name) and (name.removesuffix("news") in labels or name in labels or name == "".join(labels))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
