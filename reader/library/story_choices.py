"""The user's word on stories: muting, separating and merging. A story is named by any of its articles."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reader.library.service import Service
from reader.library.undo import too_late
from reader.model.causes import Cause
from reader.model.changes import NO_CHANGE, Change, Changed, UndoStep
from reader.model.stories import Choice
from reader.storage import article_state, stories

if TYPE_CHECKING:
    from reader.library import Library


@dataclass(frozen=True)
class Rejoin(UndoStep):
    """Puts separated articles back, with any that have joined them since.

    Their former story may have a new id by then, so one of those that stayed names it.
    """

    article_ids: tuple[int, ...]
    stayed: tuple[int, ...]

    def apply(self, library: "Library") -> Change:
        return library.stories.rejoin(self)


@dataclass(frozen=True)
class Unmerge(UndoStep):
    """Gives merged stories their articles and choices back. What arrived since stays with the oldest."""

    members: dict[int, list[int]]
    choices: dict[int, Choice]

    def apply(self, library: "Library") -> Change:
        return library.stories.unmerge(self)


@dataclass(frozen=True)
class Remute(UndoStep):
    """Takes back muting or unmuting. After muting, what was read only because of it is unread again."""

    article_ids: tuple[int, ...]
    muted: bool
    marked: tuple[int, ...] = ()
    last_arrival: int = 0  # in the log at the time

    def apply(self, library: "Library") -> Change:
        return library.stories.remute(self)


class StoryChoices(Service):
    def set_muted(self, article_ids: Collection[int], muted: bool) -> Change:
        """Muting marks the stories' articles read, as their later ones will be. Hidden ones too: they may return."""
        with self._db.writing():
            changed = _set_muted(article_ids, muted)
            members = stories.members_of(set(stories.stories_of(changed).values())) if muted else []
            unread = article_state.set_read(members, True, Cause.USER, self._clock())
            undo = Remute(tuple(changed), not muted, tuple(unread), max(stories.latest_muted(1), default=0))
        return Change(marked=tuple(unread), undo=undo, changed=Changed.LISTS) if changed else NO_CHANGE

    def separate(self, article_ids: Collection[int]) -> Change:
        """Not part of this story: each article becomes a story of its own, with its hidden copies."""
        change = NO_CHANGE
        with self._db.writing():
            for id in article_ids:
                leaving = {id, *stories.copies_of([id])}
                if stayed := set(stories.members_of(stories.stories_of([id]).values())) - leaving:
                    own_id = stories.revise()
                    stories.move(leaving, own_id)
                    stories.save_choices({own_id: Choice(separated=True)})
                    change += Change(undo=Rejoin(tuple(leaving), tuple(stayed)), changed=Changed.LISTS)
        return change

    def merge(self, article_ids: Collection[int]) -> Change:
        """The merged story is muted only if all of them were."""
        with self._db.writing():
            members = {id: stories.members_of([id]) for id in sorted(set(stories.stories_of(article_ids).values()))}
            if len(members) < 2:
                return NO_CHANGE
            stories.revise()
            before = dict.fromkeys(members, Choice()) | stories.choices(members)
            merged = Choice(
                all(each.muted for each in before.values()), any(each.separated for each in before.values())
            )
            stories.move((id for ids in members.values() for id in ids), min(members))
            stories.save_choices(dict.fromkeys(members, Choice()) | {min(members): merged})
        return Change(undo=Unmerge(members, before), changed=Changed.LISTS)

    def rejoin(self, step: Rejoin) -> Change:
        with self._db.writing():
            leaving, stayed = stories.stories_of(step.article_ids), stories.stories_of(step.stayed)
            if not leaving or not stayed:
                raise too_late()
            stories.revise()
            stories.save_choices(dict.fromkeys(leaving.values(), Choice()))
            stories.move(stories.members_of(set(leaving.values())), stayed[min(stayed)])
        return Change(changed=Changed.LISTS)

    def unmerge(self, step: Unmerge) -> Change:
        with self._db.writing():
            oldest, *others = step.members
            if not (stayed := stories.stories_of(step.members[oldest])):
                raise too_late()
            stories.revise()
            for story_id in others:
                stories.move(step.members[story_id], story_id)
            stories.save_choices({id: step.choices[id] for id in others} | {stayed[min(stayed)]: step.choices[oldest]})
        return Change(changed=Changed.LISTS)

    def remute(self, step: Remute) -> Change:
        with self._db.writing():
            if not stories.stories_of(step.article_ids) or not article_state.all_exist(step.marked):
                raise too_late()
            _set_muted(step.article_ids, step.muted)
            members = stories.members_of(set(stories.stories_of(step.article_ids).values()))
            since = stories.unlog_muted(id for id in members if id > step.last_arrival and not step.muted)
            article_state.set_read([*step.marked, *since], False, Cause.USER, self._clock())
        return Change(changed=Changed.LISTS)


def _set_muted(article_ids: Collection[int], muted: bool) -> list[int]:
    """Returns those of the articles whose story has changed."""
    story_of = stories.stories_of(article_ids)
    before = dict.fromkeys(story_of.values(), Choice()) | stories.choices(story_of.values())
    stories.revise()
    stories.save_choices({id: choice._replace(muted=muted) for id, choice in before.items()})
    return [id for id, story_id in story_of.items() if before[story_id].muted != muted]
