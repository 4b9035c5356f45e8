"""Stories: the articles about one event, as a folded list, Top stories and the article pane show them."""

from typing import NamedTuple

from reader.model.articles import Article, Place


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
