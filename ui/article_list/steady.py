"""Bringing a list up to date without moving, splitting or merging the rows that the user is looking at."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from reader.model.articles import Article, Horizon
from reader.model.stories import Story


def ids_in(stories: Iterable[Story]) -> set[int]:
    return {article.id for story in stories for article in story.articles}


def with_members(story: Story, members: Iterable[Article], lead_id: int) -> Story:
    """A story as a row that holds these articles, which need not be the ones that the library groups."""
    by_id = {article.id: article for article in members}
    articles = tuple(sorted(by_id.values(), key=lambda article: article.place, reverse=True))
    lead = by_id.get(lead_id) or by_id.get(story.lead.id) or articles[0]
    if by_id.keys() == {article.id for article in story.articles}:
        return story._replace(lead=lead, articles=articles)
    size = sum(1 + article.copies for article in articles)
    feeds = len({article.feed_id for article in articles})
    return story._replace(lead=lead, articles=articles, size=size, publishers=min(story.publishers, feeds))


def keep_rows(
    old: Sequence[Story],
    fresh: Sequence[Story],
    lingering: dict[int, Article],
    regrouped: Collection[int],
    open_id: int,
) -> tuple[list[Story], list[Story]]:
    """The old rows in their order with their articles as they are now, and apart from them the stories that are new.

    An article stays in the row that it was in, and one that joins a story goes to the row of that story's other
    articles. Only rows with an article in `regrouped`, which the user has merged or split, follow the library.
    `lingering` articles no longer belong in the list but keep their rows. The row of `open_id` keeps its lead.
    """
    was_in = {article.id: number for number, story in enumerate(old) for article in story.articles}
    free = {was_in[id] for id in regrouped if id in was_in}
    members: defaultdict[int, list[Article]] = defaultdict(list)
    latest: dict[int, Story] = {}
    replacements: defaultdict[int, list[Story]] = defaultdict(list)
    new = []
    for story in fresh:
        numbers = {was_in[article.id] for article in story.articles if article.id in was_in}
        firm = numbers - free
        if firm:
            first = min(firm)
            for article in story.articles:
                number = was_in.get(article.id, first)
                members[number if number in firm else first].append(article)
            for number in firm:
                if number not in latest or story.id == old[number].id:
                    latest[number] = story
        elif numbers:
            replacements[min(numbers)].append(story)
        else:
            new.append(story)
    for article in lingering.values():
        members[was_in[article.id]].append(article)

    kept = []
    for number, before in enumerate(old):
        if number in members:
            kept.append(_updated(before, latest.get(number, before), members[number], open_id))
        kept += sorted(replacements.get(number, ()), key=lambda story: -len(story.articles))
    return kept, new


def _updated(before: Story, now: Story, members: list[Article], open_id: int) -> Story:
    """A row keeps its headline, unless it was read and returns with new articles."""
    if len(members) == 1 and now.articles == (members[0],):
        return now._replace(place=before.place)
    returns = not before.unread and now.new and all(article.id != open_id for article in before.articles)
    return with_members(now, members, now.lead.id if returns else before.lead.id)._replace(place=before.place)


def with_new(kept: list[Story], new: list[Story], horizon: Horizon, oldest_first: bool) -> list[Story]:
    """Arrivals go to the newest end of the list whatever their dates, so that none lands between the rows in view.

    Older articles that the user has brought back, by deleting a filter say, go where their dates put them.
    """

    arrived: list[Story] = []
    returned: list[Story] = []
    for story in new:
        (returned if all(horizon.holds(article.id) for article in story.articles) else arrived).append(story)
    merged = []
    for story in reversed(kept):
        while returned and (returned[-1].place > story.place) == oldest_first:
            merged.append(returned.pop())
        merged.append(story)
    rows = [*returned, *reversed(merged)]
    return [*rows, *arrived] if oldest_first else [*arrived, *rows]
