"""The words that rows show beside their headlines, and what a screen reader says for a row."""

import re
from collections.abc import Callable

from reader.messages import tr, trn
from reader.model.articles import SNIPPET_LENGTH, Article
from reader.model.stories import Story
from ui.article_list.rows import Row

SEPARATOR = " · "
# Not after an initial or a short abbreviation such as "Gov."
_SENTENCE_END = re.compile(r"(?:(?<=[^\W\d_A-Z]{4})|(?<=\d{4}))[.!?][”’\"]?(?= [^a-z]|$)|[。！？]")
_SHORTEST_SENTENCE = 50


def article_count(story: Story) -> str:
    return trn("{n} article", "{n} articles", story.size)


def publisher_count(story: Story) -> str:
    return trn("{n} publisher", "{n} publishers", story.publishers)


def extent(story: Story) -> str:
    return article_count(story) + SEPARATOR + publisher_count(story)


def summary(article: Article) -> str:
    """Its snippet, unless that only repeats the title. One that was cut short says so."""
    text = article.snippet.removeprefix(article.own_title).lstrip(" .:–—-") if article.own_title else ""
    if not text[:1].isupper() and text:  # the title was only the beginning of its first sentence
        text = article.snippet
    is_cut = len(article.snippet) >= SNIPPET_LENGTH - 1 and text
    return (text.rpartition(" ")[0] or text).rstrip(" ,;:.") + "…" if is_cut else text


def standfirst(article: Article) -> str:
    """Its summary if that is prose. A link aggregator's holds only addresses."""
    return "" if "://" in article.snippet else summary(article)


def latest_or_summary(row: Row) -> str:
    """What follows a row's headline: a story's latest other headline, or else the article's own beginning."""
    others = row.other_headlines(1) if row.is_folded else []
    return others[0].title if others else summary(row.article)


def whole_sentences(text: str, fits: Callable[[str], bool]) -> str:
    """As many as fit, as an editor would cut it; all of the text if not even the first does."""
    ends = [match.end() for match in _SENTENCE_END.finditer(text) if match.end() > _SHORTEST_SENTENCE]
    return next((text[:end] for end in reversed(ends) if fits(text[:end])), text)


def new_count(count: int) -> str:
    return trn("{n} new", "{n} new", count)


def left_to_read(row: Row) -> str:
    """Of a story that is partly read."""
    return new_count(row.story.new) if row.has_returned else trn("{n} unread", "{n} unread", row.story.new)


def note(article: Article) -> str:
    """Why an article is in its list, where another copy is the reason."""
    if copy := article.matched_copy:
        return tr("Matched its copy in {feed}: {title}", feed=copy.feed_title, title=copy.title)
    if copy := article.shown_copy:
        return tr("Repeats “{title}” in {feed}", feed=copy.feed_title, title=copy.title)
    return ""


def playing_time(seconds: int) -> str:
    minutes, seconds = divmod(seconds, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def spoken(row: Row) -> str:
    parts = [row.title, row.article.feed_title]
    if row.is_folded:
        parts += [article_count(row.story), publisher_count(row.story)]
        parts.append(tr("Expanded") if row.is_expanded else tr("Collapsed"))
    if not row.read:
        parts.append(left_to_read(row) if row.is_folded and row.story.new else tr("Unread"))
    if row.article.duration:
        parts.append(playing_time(row.article.duration))
    return ", ".join(filter(None, [*parts, note(row.article), *row.tags]))
