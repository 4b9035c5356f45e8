"""The user's last word on duplicates. Each command judges, and can be undone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from reader.library.service import Service
from reader.library.undo import too_late
from reader.messages import Message, WinnowError
from reader.model.automation import Choices, Decided, Hiding
from reader.model.changes import NO_CHANGE, Change, UndoStep
from reader.storage import article_state, headlines, hidings
from reader.storage.locks import job_lock

if TYPE_CHECKING:
    from reader.library import Library
    from reader.pipeline.judging import Judging


@dataclass(frozen=True)
class TakeBack(UndoStep):
    """Takes back Not a duplicate, Duplicate of, or Show this one instead."""

    article_id: int  # the one that the command was about
    former: Decided
    choices: Mapping[int, Choices]

    def apply(self, library: "Library") -> Change:
        return library.duplicates.take_back(self)


class Duplicates(Service):
    """The commands that overrule a filter for one article."""

    def not_duplicate(self, article_id: int) -> Change:
        """Not a duplicate, or Restore: show an article, which no filter of the kind that hid it hides again."""

        def decide(judging: "Judging") -> dict[int, Choices]:
            hiding = _hiding_of(article_id)
            if hiding is None:
                raise WinnowError(Message("This article is not hidden."))
            judging.judge.release(hiding)
            was = article_state.choices([article_id])[article_id]
            return {article_id: was._replace(not_duplicate=True) if hiding.original_id else was._replace(restored=True)}

        return self._decide(article_id, decide)

    def duplicate_of(self, article_id: int, original_id: int) -> Change:
        """Hide an article, with its own copies, in the group of another."""

        def decide(judging: "Judging") -> dict[int, Choices]:
            own, others = _hiding_of(article_id), _hiding_of(original_id)
            shown_id = others.original_id if others else original_id
            if article_id == original_id:
                raise WinnowError(Message("An article cannot be a duplicate of itself."))
            if shown_id is None:
                raise WinnowError(Message("A content filter hides the other article, so it cannot be an original."))
            if judging.archive.kept([article_id]):
                raise WinnowError(Message("A starred or tagged article is never hidden."))
            if others and shown_id == article_id:
                return _show_instead(judging, others)
            if not own or own.original_id != shown_id:
                _check_newsfeed(judging, hidden_id=article_id, shown_id=shown_id)
                judging.judge.join(article_id, shown_id)
            return {}

        return self._decide(article_id, decide)

    def show_instead(self, article_id: int) -> Change:
        """Let a duplicate stand for its group. No feed's rank changes that again."""

        def decide(judging: "Judging") -> dict[int, Choices]:
            hiding = _hiding_of(article_id)
            if hiding is None or hiding.original_id is None:
                raise WinnowError(Message("This article is not hidden as a duplicate."))
            return _show_instead(judging, hiding)

        return self._decide(article_id, decide)

    def take_back(self, step: TakeBack) -> Change:
        def decide(judging: "Judging") -> Mapping[int, Choices]:
            judging.archive.assume(step.choices)
            judging.judge.restore(step.former)
            is_hidden = bool(judging.judge.verdicts.hidings_of([step.article_id]))
            if is_hidden != bool(step.former.get(step.article_id)) or not judging.archive.present([step.article_id]):
                raise too_late()
            return step.choices

        return replace(self._decide(step.article_id, decide), undo=None)

    def _decide(self, article_id: int, decide: Callable[["Judging"], Mapping[int, Choices]]) -> Change:
        """Commit what `decide` has the judge do on a snapshot, with the choices that it returns."""
        with job_lock(self._directory, "judge"):
            with self._db.reading():
                judging = self._judging()
                choices = decide(judging)
                outcome, former_choices = judging.outcome(), article_state.choices(choices)
            if not outcome.former and not choices:
                return NO_CHANGE
            with self._db.writing():
                article_state.set_choices(choices)
                judging.commit()
        return replace(outcome.change(), undo=TakeBack(article_id, outcome.former, former_choices))


def _hiding_of(article_id: int) -> Hiding | None:
    if not headlines.by_ids([article_id]):
        raise WinnowError(Message("There is no article {id}.", id=article_id))
    return next(iter(hidings.of([article_id])), None)


def _show_instead(judging: "Judging", hiding: Hiding) -> dict[int, Choices]:
    shown_id, hidden_id = hiding.article_id, hiding.original_id or 0
    _check_newsfeed(judging, hidden_id, shown_id)
    judging.judge.show_instead(hiding)
    choices = article_state.choices([shown_id, hidden_id])
    # Hiding an article that was once called no duplicate is the user's later word.
    return {
        shown_id: choices[shown_id]._replace(chosen=True),
        hidden_id: choices[hidden_id]._replace(chosen=False, not_duplicate=False),
    }


def _check_newsfeed(judging: "Judging", hidden_id: int, shown_id: int) -> None:
    members = judging.archive.members([hidden_id, shown_id])
    if members[hidden_id].in_newsfeed and not members[shown_id].in_newsfeed:
        feed = headlines.by_ids([shown_id])[shown_id].feed_title
        raise WinnowError(
            Message("“{feed}” is kept out of the Newsfeed, so the story would vanish from it.", feed=feed)
        )
