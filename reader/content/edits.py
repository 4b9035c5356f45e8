"""Telling a publisher's correction from a withdrawal, which would leave nothing to read."""

import re

from reader.model.fetching import Item

# Forums put such a marker in place of a post, and may go on with their usual footer.
_MARKER = re.compile(r"\W*[\[(<]\s*(?:removed|deleted|redacted|unavailable)(?:\s+by\s[^\])>]{1,40})?\s*[\])>]", re.I)
_NOTICE = re.compile(
    r"\W*(?:(?:this\s+)?(?:post|article|story|content|comment|entry|item|page|video)\s+(?:has\s+been\s+|was\s+|is\s+)?)?"
    r"(?:removed|deleted|withdrawn|unpublished|no\s+longer\s+available)(?:\s+by\s[\w\s]{1,40})?\W*",
    re.I,
)
# In any language: nothing but a few words in square brackets, or what a program prints for a missing value.
_PLACEHOLDER = re.compile(r"\W*(?:\[[^\[\]]{1,40}\]|null|none|undefined|n/a)\W*", re.I)
_MEDIA = re.compile("<(?:img|a|audio|video)\\b")


def is_withdrawn(text: str) -> bool:
    """Whether a title, name or text says only that what stood there is gone."""
    return bool(_MARKER.match(text) or _NOTICE.fullmatch(text) or _PLACEHOLDER.fullmatch(text))


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def has_body(item: Item) -> bool:
    """Whether there is something to read or look at."""
    if _has_words(item.text):
        return not is_withdrawn(item.text)
    return bool(_MEDIA.search(item.html))


def empties_body(stored: Item, fetched: Item) -> bool:
    """Whether an edit takes away everything, or every word, of an article's body."""
    loses_all_words = _has_words(stored.text) and not _has_words(fetched.text)
    return has_body(stored) and (loses_all_words or not has_body(fetched))


def without_losses(stored: Item, fetched: Item) -> Item:
    """The fetched version of an article, with the stored value of every part that the edit would empty."""

    def unless_emptied(old: str, new: str) -> str:
        is_emptied = not new or is_withdrawn(new) or (_has_words(old) and not _has_words(new))
        return old if old and is_emptied else new

    edited = fetched._replace(
        title=unless_emptied(stored.title, fetched.title),
        author=unless_emptied(stored.author, fetched.author),
        url=fetched.url or stored.url,
        enclosures=fetched.enclosures or stored.enclosures,
        duration=fetched.duration or stored.duration,
        comments=fetched.comments or stored.comments,
    )
    return with_body_of(stored, edited) if empties_body(stored, fetched) else edited


def with_body_of(stored: Item, item: Item) -> Item:
    return item._replace(html=stored.html, text=stored.text, image=stored.image or item.image)
