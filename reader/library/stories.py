"""Reading stories: folded lists, Top stories, a story's timeline and the log of muted ones."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from reader.library.story_choices import StoryChoices
from reader.messages import Message
from reader.model.articles import Article, LogEntry, LogGroup, Place, Query
from reader.model.stories import TOP_PERIOD, Coverage, Story
from reader.storage import headlines, lists, stories, story_lists
from reader.storage.story_lists import StoryRow

LOGGED_ARTICLES = 1000
_EVERYTHING = Query(None)
_NEWSFEED = Query()


class Stories(StoryChoices):
    def page(
        self, query: Query, after: Place | None = None, limit: int | None = None, until: Place | None = None
    ) -> list[Story]:
        """A stretch of a folded list: what follows one place, up to a number of rows or through another place."""
        with self._db.reading():
            return _described(query, story_lists.page(query, self._today(), after, limit, until))

    def top(self, limit: int | None = None, query: Query = _NEWSFEED) -> list[Story]:
        """The last 24 hours, the story with the most publishers first. Muted stories come last.

        Each keeps its lead when it has been read, since one late article seldom stands for a day's news.
        """

        def ranked(with_lone: bool) -> list[Story]:
            rows = story_lists.since(query, self._today(), self._clock() - TOP_PERIOD, with_lone)
            return _described(query, _ranked(rows, limit), unread_first=False)

        with self._db.reading():
            # Most articles stand alone, and on a day with enough stories none of those can rank.
            best = ranked(with_lone=False) if limit else []
            is_full = len(best) == limit and all(story.size > 1 and not story.muted for story in best)
            return best if is_full else ranked(with_lone=True)

    def of_article(self, article_id: int) -> Story | None:
        """Its story in all feeds."""
        with self._db.reading():
            return next(iter(_described(_EVERYTHING, story_lists.whole(article_id))), None)

    def coverage(self, story: Story) -> list[Coverage]:
        """Its timeline, newest first."""
        with self._db.reading():
            shown_of = stories.copies_of(article.id for article in story.articles)
            articles = headlines.by_ids([*shown_of, *(article.id for article in story.articles)])
        copies = defaultdict(list)
        for copy in sorted((articles[id] for id in shown_of), key=lambda copy: copy.place):
            copies[shown_of[copy.id]].append(copy)
        shown = (articles.get(article.id) for article in story.articles)
        return [Coverage(article, tuple(copies[article.id])) for article in shown if article and not article.hidden]

    def muted_log(self) -> list[LogGroup]:
        """The latest articles that arrived read, each group under the first article of its muted story."""
        with self._db.reading():
            arrived = stories.latest_muted(LOGGED_ARTICLES)
            story_of = stories.stories_of(arrived)
            rows = {row.id: row for row in story_lists.whole(*arrived)}
            first_ids = {id: min(member.id for member in row.members) for id, row in rows.items()}
            articles = headlines.by_ids([*arrived, *first_ids.values()])
        entries = defaultdict(list)
        for id, at in arrived.items():
            if id in articles and not articles[id].hidden:
                entries[story_of[id]].append(LogEntry(articles[id], Message("Arrived read: its story is muted"), at))
        return [LogGroup(0, articles[first_ids[id]], tuple(group)) for id, group in entries.items()]


def _ranked(rows: Sequence[StoryRow], limit: int | None) -> list[StoryRow]:
    """Telling publishers is the slow part, so it is done only for stories that are large enough to need it."""
    muted = {id for id, choice in stories.choices(row.id for row in rows).items() if choice.muted}
    copies = Counter(stories.copies_of(member.id for row in rows for member in row.members).values())
    sizes = {row.id: sum(1 + copies[member.id] for member in row.members) for row in rows}
    large = sorted((row for row in rows if sizes[row.id] > 1), key=lambda row: -sizes[row.id])
    publishers = _publishers(large[:limit])
    # A story has no more publishers than articles, so a smaller one cannot overtake any of those.
    fewest = min(publishers.values(), default=0) if muted.isdisjoint(publishers) else 0
    publishers += _publishers([row for row in large[len(publishers) :] if sizes[row.id] >= fewest])

    def importance(row: StoryRow) -> tuple[bool, int, int, Place]:
        return row.id not in muted, publishers.get(row.id, 1), sizes[row.id], row.place

    return sorted(rows, key=importance, reverse=True)[:limit]


def _publishers(rows: Sequence[StoryRow]) -> Counter[int]:
    from reader.automation.stories.publishers import publisher_of  # its patterns would slow every start

    story_of = {member.id: row.id for row in rows for member in row.members}
    voices = {
        (story_of[shown_id], publisher_of(url, feed_id)) for shown_id, url, feed_id in story_lists.voices(story_of)
    }
    return Counter(story_id for story_id, _ in voices)


def _described(query: Query, rows: Sequence[StoryRow], unread_first: bool = True) -> list[Story]:
    articles = {each.id: each for each in lists.articles_of(query, [m.id for row in rows for m in row.members])}
    sizes = {row.id: sum(1 + articles[member.id].copies for member in row.members) for row in rows}
    publishers = _publishers([row for row in rows if sizes[row.id] > 1])
    choices, ranks = stories.choices(sizes), story_lists.feed_ranks({each.feed_id for each in articles.values()})
    return [
        Story(
            id=row.id,
            place=row.place,
            lead=_lead(row, articles, ranks, unread_first),
            articles=tuple(articles[member.id] for member in row.members),
            size=sizes[row.id],
            publishers=publishers.get(row.id, 1),
            muted=row.id in choices and choices[row.id].muted,
        )
        for row in rows
    ]


def _lead(row: StoryRow, articles: dict[int, Article], ranks: dict[int, int], unread_first: bool) -> Article:
    """From the best-ranked feed, the article that best stands for the others."""
    candidates = [member for member in row.members if not (unread_first and member.read)] or row.members
    return articles[min(candidates, key=lambda m: (ranks.get(articles[m.id].feed_id, 0), -m.lead_score)).id]
