"""One article whole, as the article pane, a printout and `articles --content` show it."""

from dataclasses import dataclass
from typing import NamedTuple

from reader.model.articles import Article
from reader.model.fetching import Enclosure

# Besides the web, the links that an article may hand to another program. None of them names a local file or command.
APPLICATION_SCHEMES = ("mailto", "magnet", "tel", "geo", "xmpp", "matrix", "irc", "ircs", "gemini")


class Progress(NamedTuple):
    """How many bytes of a download have arrived."""

    done: int
    total: int  # 0 if the server does not say


@dataclass(frozen=True, slots=True)
class Content:
    """What the feed sent for an article. Only `html` is markup."""

    html: str
    text: str
    comments: str  # the address of its discussion
    enclosures: tuple[Enclosure, ...]


@dataclass(frozen=True, slots=True)
class ArticleDetail:
    """An article with all that its pane shows."""

    article: Article
    content: Content
    full_html: str  # from its web page, once fetched
    copies: tuple[Article, ...]  # hidden behind it, oldest first
    original_id: int | None  # the article that it is hidden behind
    newer_html: str  # what its publisher changed the text to after the user had kept it
