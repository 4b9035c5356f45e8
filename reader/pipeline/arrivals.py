"""From pending to shown: content filters, duplicate filters, rules and stories."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from reader.model.automation import Method
from reader.model.catalog import Catalog
from reader.model.changes import Refreshed
from reader.pipeline.judging import Judging
from reader.pipeline.rules import carry_out
from reader.pipeline.stories import fold_arrivals
from reader.storage import article_state, catalog, folding, intake, stories
from reader.storage.database import Database
from reader.storage.locks import job_lock

FEWEST_SHOWN_UNFOLDED = 2000  # articles of an import; fewer are folded too quickly for anyone to wait
# For so few, Same story's time goes to NumPy and SQLite, which leave the interpreter to a thread that folds.
MOST_FOLDED_BESIDE = 1000


def judge_arrivals(db: Database, feed_ids: Collection[int] | None, now: int, imported: Collection[int]) -> Refreshed:
    """Judge the pending articles of these feeds, or of all, and show in one commit those that stay.

    They are folded before that, unless the `imported` feeds, which had never been fetched, have brought very many.
    """
    with job_lock(db.path.parent, "judge"), ThreadPoolExecutor(1, "folding") as beside:
        with db.reading():
            edited, pending = intake.edited(), intake.pending(feed_ids)
            if not edited and not pending:
                return Refreshed()
            # Only folding can tell that an article is in a muted story, and must arrive read.
            may_wait = folding.waiting_in(imported) >= FEWEST_SHOWN_UNFOLDED and not stories.any_muted()
            known, last_id = catalog.load(), max(pending, default=0)
            is_beside = not may_wait and len(pending) <= MOST_FOLDED_BESIDE and _has_same_story(known)
            folded = beside.submit(_fold, db, now, last_id) if is_beside else None
            judging = Judging(known, now)
            judging.judge.review_edited(edited)
            judging.judge.admit(pending)
            rules = [rule for rule in known.rules.values() if rule.enabled]
            matches = judging.judge.rule_matches(rules, pending)
            hidden = judging.outcome().hidden
        if folded:
            folded.result()
        elif not may_wait:
            fold_arrivals(db, now, last_id)
        with db.writing():
            judging.commit()
            intake.clear_edited(edited)
            # One that arrives read, from a server or in a muted story, is not announced.
            unread = set(article_state.unread_among(pending))
            notices: set[int] = set()
            for rule, found in zip(rules, matches, strict=True):
                ran_on = carry_out(rule, found, now)
                notices.update(unread.intersection(ran_on) if rule.notify else ())
    duplicates = sum(hiding.original_id is not None for hiding in hidden)
    return Refreshed(
        new=max(len(pending) - len(hidden), 0),
        duplicates=duplicates,
        filtered=len(hidden) - duplicates,
        notices=tuple(notices),
    )


def _has_same_story(known: Catalog) -> bool:
    return any(each.method is Method.STORY for each in known.duplicate_filters())


def _fold(db: Database, now: int, through_id: int) -> None:
    with closing(db):
        fold_arrivals(db, now, through_id)
