"""Stories: the articles about one event, as a folded list, Top stories and the article pane show them."""

from typing import NamedTuple

from reader.model.articles import Article, Place
from reader.model.subscriptions import HOUR

# An article joins a story only through a member that is at most this far from it in time.
REACH = 36 * HOUR
# A story takes nothing that would stretch it beyond this, so that a war or a trial does not become one endless row.
LONGEST = 72 * HOUR
TOP_PERIOD = 24 * HOUR
# The feature that folding compares. Only articles within reach of new ones need it.
TERMS_NAME = "story terms"


class Choice(NamedTuple):
    """What the user has said about a story."""

    muted: bool = False
    separated: bool = False


class Story(NamedTuple):
    """One row of a folded list: a story's visible articles in that list's source. Most hold one article."""

    id: int  # lasts across refreshes and restarts
    place: Place  # where the row stands: at the story's first article in the list's order
    lead: Article  # of a story that returns with new articles, the best of those
    articles: tuple[Article, ...]  # newest first, the lead among them; read ones too, even in an unread list
    size: int  # with their hidden copies
    publishers: int  # hidden copies count here too
    muted: bool = False

    @property
    def unread(self) -> tuple[Article, ...]:
        return tuple(article for article in self.articles if not article.read)

    @property
    def new(self) -> int:
        """How many unread articles a story has gained since it was read; 0 if none of it was."""
        return len(self.unread) % len(self.articles)


class Coverage(NamedTuple):
    """One entry of a story's timeline."""

    article: Article
    copies: tuple[Article, ...]  # hidden behind it, oldest first
