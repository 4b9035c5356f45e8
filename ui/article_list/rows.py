"""The rows of a list. Each stands for a story, most of them of one article, or for a member of an expanded story."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from reader.model.articles import Article
from reader.model.stories import Story
from ui.article_list.site_names import site_of

_MOST_SEARCHED = 40  # of a story's articles, in every frame


class Row(NamedTuple):
    story: Story
    article: Article  # the one that it shows
    is_member: bool = False
    is_expanded: bool = False

    @property
    def is_folded(self) -> bool:
        """Whether it stands for several articles."""
        return not self.is_member and len(self.story.articles) > 1

    @property
    def articles(self) -> tuple[Article, ...]:
        return (self.article,) if self.is_member else self.story.articles

    @property
    def title(self) -> str:
        return self.article.title

    @property
    def read(self) -> bool:
        """A hidden article counts as read."""
        return all(article.read or article.hidden for article in self.articles)

    @property
    def has_returned(self) -> bool:
        """Whether its unread articles all arrived after the ones that were read."""
        last_read = max((article.id for article in self.articles if article.read), default=0)
        return bool(last_read) and not self.read and all(a.read or a.id > last_read for a in self.articles)

    @property
    def starred(self) -> bool:
        return any(article.starred for article in self.articles)

    @property
    def tags(self) -> list[str]:
        return sorted({tag for article in self.articles for tag in article.tags})

    @property
    def pictured(self) -> Iterator[Article]:
        """The articles whose picture it may show: its own, then the oldest first, so that arrivals change nothing."""
        return (article for article in chain([self.article], reversed(self.articles)) if article.image)

    def other_headlines(self, limit: int) -> list[Article]:
        """The latest that differ from the lead's and each other. A story that has returned shows its new ones first."""
        found = {self.article.title.casefold(): self.article}
        for article in chain((each for each in self.story.articles if not each.read), self.story.articles):
            if len(found) > limit:
                break
            found.setdefault(article.title.casefold(), article)
        return list(found.values())[1:]

    def one_per_site(self, limit: int) -> list[Article]:
        """An article from each of the first few sites and feeds, the lead's first, so that no icon comes twice."""
        found = {site_of(self.article): self.article}
        for article in self.articles[:_MOST_SEARCHED]:
            if len(found) == limit:
                break
            if all(article.feed_id != other.feed_id for other in found.values()):
                found.setdefault(site_of(article), article)
        return list(found.values())


def alone(article: Article) -> Story:
    """An article as a list that does not fold holds it."""
    return Story(article.id, article.place, article, (article,), 1 + article.copies, 1)


def rows_of(stories: Iterable[Story], expanded: Collection[int]) -> list[Row]:
    """`expanded` holds an article of each story whose members have rows."""
    rows = []
    for story in stories:
        is_expanded = bool(expanded) and len(story.articles) > 1 and any(a.id in expanded for a in story.articles)
        rows.append(Row(story, story.lead, is_expanded=is_expanded))
        if is_expanded:
            rows += [Row(story, article, is_member=True) for article in story.articles]
    return rows


def articles_of(rows: Iterable[Row]) -> list[Article]:
    """Each once, although a story and its members may both be among the rows."""
    return list({article.id: article for row in rows for article in row.articles}.values())
