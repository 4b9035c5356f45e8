"""Saving and previewing filters and rules."""

import heapq
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import takewhile
from threading import Event
from typing import TYPE_CHECKING

from reader.library.service import Service, clean_name, require
from reader.messages import Message, WinnowError
from reader.model.articles import Preview
from reader.model.automation import Condition, DuplicateFilter, Filter, Hiding, Rule
from reader.model.changes import Change
from reader.storage import articles, catalog, judge_queries, log, marking
from reader.storage.locks import job_lock

if TYPE_CHECKING:
    from reader.pipeline.judging import JudgeSession

PREVIEW_SAMPLE = 200


def check(automation: Filter | Rule) -> None:
    """Raises unless it can be saved."""
    from reader.automation.conditions import fault_of_group

    if not isinstance(automation, DuplicateFilter) and (fault := fault_of_group(automation.conditions)):
        raise WinnowError(fault)
    if isinstance(automation, Rule) and not (
        automation.mark_read or automation.star or automation.tag or automation.notify
    ):
        raise WinnowError(Message("Choose at least one action."))


class Automation(Service):
    check = staticmethod(check)

    @staticmethod
    def fault_of(condition: Condition) -> Message | None:
        from reader.automation.conditions import fault_of

        return fault_of(condition)

    def save_filter(self, filter: Filter, whole_history: bool = False) -> Change:
        """Judges on a snapshot and commits briefly, so that marking articles never waits."""
        with job_lock(self._directory, "judge"):
            with self._db.reading():
                filter, session = self._judged(filter, whole_history)
            with self._db.writing():
                catalog.save_filter(self._db, filter)
                return replace(session.commit(), id=filter.id)

    def preview_filter(self, filter: Filter, whole_history: bool = False) -> Preview:
        with self._db.reading():
            filter, session = self._judged(replace(filter, enabled=True), whole_history)
            judge = session.judge
            hidden, released = judge.newly_hidden(), judge.released()
            after = {h.article_id: h for h in session.archive.hidden_by(filter.id)} | judge.verdicts
            kept = [hiding for hiding in after.values() if hiding and hiding.filter_id == filter.id]
            preview = Preview(
                hide_count=len(hidden),
                release_count=len(released),
                hidden_after=len(kept),
                hide=tuple(log.grouped(self._db, _sample(session, hidden if hidden or released else kept))),
                release=tuple(articles.in_order(self._db, _newest(session, released))),
            )
        if session.archive.new_sketches:
            with self._db.writing():
                session.save_sketches()
        return preview

    def preview_each(
        self,
        wanted: Sequence[Filter | Rule],
        whole_history: bool,
        on_progress: Callable[[tuple[Filter | Rule, Preview]], None],
        cancelled: Event,
    ) -> None:
        for each in takewhile(lambda _: not cancelled.is_set(), wanted):
            preview = self.preview_rule(each) if isinstance(each, Rule) else self.preview_filter(each, whole_history)
            on_progress((each, preview))

    def release(self, article_id: int) -> Change:
        """Not a duplicate, or Restore: no filter of the kind that hid the article hides it again."""
        with self._restructuring():
            session = self._judge_session()
            hidings = session.archive.hidings_of([article_id])
            for hiding in hidings:
                marking.exempt(self._db, article_id, from_duplicate_filters=hiding.original_id is not None)
            session.judge.release(hidings)
            return session.commit()

    def save_rule(self, rule: Rule) -> Change:
        check(rule)
        with self._db.writing():
            require(catalog.load(self._db), rule.source)
            return Change(id=catalog.save_rule(self._db, replace(rule, tag=rule.tag and clean_name(rule.tag))))

    def order_rules(self, rule_ids: Sequence[int]) -> Change:
        with self._db.writing():
            catalog.order_rules(self._db, rule_ids)
        return Change()

    def preview_rule(self, rule: Rule) -> Preview:
        """The existing articles that it would run on."""
        with self._db.reading():
            session = self._judge_session()
            matches = self._existing_matches(session, rule)
            sample = _sample(session, [Hiding(id, rule.id, None, reason, 0) for id, reason in matches.items()])
            return Preview(len(matches), 0, len(matches), tuple(log.grouped(self._db, sample)), ())

    def run_rule(self, rule_id: int) -> int:
        """Run a rule on existing articles, announcing none. Returns how many it ran on."""
        with job_lock(self._directory, "judge"):
            with self._db.reading():
                session, rule = self._judge_session(), catalog.rules(self._db).get(rule_id)
                if rule is None:  # deleted while this waited for its turn
                    return 0
                matches = self._existing_matches(session, rule)
            with self._db.writing():
                return len(session.carry_out(rule, matches))

    def _existing_matches(self, session: "JudgeSession", rule: Rule) -> dict[int, Message]:
        ids = judge_queries.not_yet_matched(self._db, rule.id, session.archive.visible_since(rule, None))
        return session.judge.matches([rule], ids)[0][1]

    def _judged(self, filter: Filter, whole_history: bool) -> tuple[Filter, "JudgeSession"]:
        check(filter)
        known = catalog.load(self._db)
        require(known, filter.source)
        if filter.id and filter.id not in known.filters:
            raise WinnowError(Message("There is no filter {id}.", id=filter.id))
        filter = replace(filter, id=filter.id or catalog.next_filter_id(self._db))
        session = self._judge_session()
        session.judge.save(filter, whole_history)
        return filter, session


def _newest(session: "JudgeSession", ids: Collection[int]) -> list[int]:
    times = session.archive.times(ids)
    return heapq.nlargest(PREVIEW_SAMPLE, times, key=times.__getitem__)


def _sample(session: "JudgeSession", hidings: Sequence[Hiding]) -> list[Hiding]:
    by_id = {hiding.article_id: hiding for hiding in hidings}
    return [by_id[id] for id in _newest(session, by_id)]
