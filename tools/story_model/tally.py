"""Counts how well a filter did, by article."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass
class Tally:
    """Counts of articles. A repeat is an article that tells the same news as an earlier one."""

    articles: int = 0
    repeats: int = 0
    hidden_repeats: int = 0
    hidden: int = 0
    hidden_rightly: int = 0  # behind an article with the same news

    def add(self, news: Mapping[int, int], originals: Mapping[int, int]) -> None:
        """Count one library, given the news of each article, oldest first, and the original of each hidden one."""
        firsts = {label: article for article, label in reversed(list(news.items()))}
        repeats = news.keys() - firsts.values()
        self.articles += len(news)
        self.repeats += len(repeats)
        self.hidden_repeats += len(repeats & originals.keys())
        self.hidden += len(originals)
        self.hidden_rightly += sum(news[copy] == news[original] for copy, original in originals.items())

    def __str__(self) -> str:
        return (
            f"{self.hidden_repeats / max(self.repeats, 1):6.1%} of {self.repeats} repeats hidden, "
            f"{self.hidden_rightly / max(self.hidden, 1):6.1%} of {self.hidden} hidden rightly"
        )
