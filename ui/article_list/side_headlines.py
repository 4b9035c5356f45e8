"""Choosing the headlines that the front page sets under a story's own."""

from collections import Counter
from functools import lru_cache

from reader.model.articles import Article
from reader.text import words
from ui.article_list.rows import Row
from ui.article_list.site_names import site_of

CONSIDERED = 16  # of the latest
LONGEST = 100  # characters; a longer title would be cut short
REPEATS_FROM = 0.5  # the share of its words that are already on the page


@lru_cache(maxsize=256)  # every frame asks again
def _words_of(title: str) -> frozenset[str]:
    return frozenset(words(title))


def side_headlines(row: Row, limit: int) -> list[Article]:
    """Unread before read; then whole headlines that add something, from as many different sites as there are."""
    waiting = row.other_headlines(CONSIDERED)
    site = {article.id: site_of(article) for article in waiting}
    said, sites = _words_of(row.title), Counter([site_of(row.article)])

    def drawbacks(article: Article) -> tuple[bool, bool, bool, int]:
        own = _words_of(title := article.title)
        return article.read, len(title) > LONGEST, len(own & said) >= REPEATS_FROM * len(own), sites[site[article.id]]

    chosen: list[Article] = []
    while waiting and len(chosen) < limit:
        chosen.append(best := min(waiting, key=drawbacks))
        waiting.remove(best)
        said |= _words_of(best.title)
        sites[site[best.id]] += 1
    return chosen
