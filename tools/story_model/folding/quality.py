"""How well stories agree with labelled events."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass

LARGEST = 5


@dataclass(frozen=True)
class Quality:
    """Counts that add up over days."""

    surplus: int = 0  # an event's articles beyond the first
    surplus_gone: int = 0
    folded: int = 0  # articles in stories of two or more
    folded_rightly: int = 0  # those of their story's main event
    stories: int = 0  # of two or more
    largest_articles: int = 0
    largest_rows: int = 0

    def __add__(self, other: "Quality") -> "Quality":
        return Quality(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        return (
            f"surplus rows gone {self.surplus_gone / self.surplus:.1%}, "
            f"folded rightly {self.folded_rightly / self.folded:.1%} "
            f"({(self.folded_rightly - self.stories) / (self.folded - self.stories):.1%} without one of each story), "
            f"largest events {self.largest_rows / self.largest_articles:.2f} rows an article"
        )


def quality(stories: Sequence[int], events: Sequence[int]) -> Quality:
    """Takes each article's story and event."""
    overlaps = Counter(zip(stories, events, strict=True))
    story_sizes, event_sizes = Counter(stories), Counter(events)
    rows = Counter(event for _, event in overlaps)
    main = {story: count for (story, _), count in reversed(overlaps.most_common())}
    folded = [story for story, size in story_sizes.items() if size > 1]
    largest = event_sizes.most_common(LARGEST)
    return Quality(
        surplus=len(events) - len(event_sizes),
        surplus_gone=len(events) - len(overlaps),
        folded=sum(story_sizes[story] for story in folded),
        folded_rightly=sum(main[story] for story in folded),
        stories=len(folded),
        largest_articles=sum(size for _, size in largest),
        largest_rows=sum(rows[event] for event, _ in largest),
    )
