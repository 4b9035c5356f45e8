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
from reader.model.changes import Change, Changed
from reader.pipeline.rules import carry_out
from reader.storage import catalog, headlines, log, rule_matches
from reader.storage.locks import job_lock

if TYPE_CHECKING:
    from reader.pipeline.judging import Judging

PREVIEW_SAMPLE = 200


def check(automation: Filter | Rule) -> None:
    """Raise WinnowError unless a filter or rule can be saved."""
    from reader.automation.expressions import fault_of_group

    if not isinstance(automation, DuplicateFilter) and (fault := fault_of_group(automation.conditions)):
        raise WinnowError(fault)
    if isinstance(automation, Rule) and not (
        automation.mark_read or automation.star or automation.tag or automation.notify
    ):
        raise WinnowError(Message("Choose at least one action."))


class Automation(Service):
    """Filters and rules: checking, previewing and saving them."""

    check = staticmethod(check)

    @staticmethod
    def fault_of(condition: Condition) -> Message | None:
        from reader.automation.expressions import fault_of

        return fault_of(condition)

    def save_filter(self, filter: Filter, whole_history: bool = False) -> Change:
        """Add or edit a filter and apply it. It judges on a snapshot, so that marking articles never waits."""
        with job_lock(self._directory, "judge"):
            with self._db.reading():
                filter, judging = self._judged(filter, whole_history)
                change = judging.outcome().change(also=Changed.CATALOG)
            with self._db.writing():
                catalog.save_filter(filter)
                judging.commit()
        return replace(change, id=filter.id)

    def preview_filter(self, filter: Filter, whole_history: bool = False) -> Preview:
        with self._db.reading():
            filter, judging = self._judged(replace(filter, enabled=True), whole_history)
            hidden, released, _ = judging.outcome()
            hidden_after = judging.judge.verdicts.hidden_by(filter.id)
            preview = Preview(
                hide_count=len(hidden),
                release_count=len(released),
                hidden_after=len(hidden_after),
                hide=tuple(log.grouped(_sample(judging, hidden if hidden or released else hidden_after))),
                release=tuple(headlines.in_order(_newest(judging, released))),
            )
        if judging.archive.features.unsaved:  # the next preview, and the save, need not make them again
            with self._db.writing():
                judging.archive.features.save()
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

    def save_rule(self, rule: Rule) -> Change:
        check(rule)
        with self._db.writing():
            require(catalog.load(), rule.source)
            rule_id = catalog.save_rule(replace(rule, tag=rule.tag and clean_name(rule.tag)))
        return Change(id=rule_id, changed=Changed.CATALOG)

    def order_rules(self, rule_ids: Sequence[int]) -> Change:
        with self._db.writing():
            catalog.order_rules(rule_ids)
        return Change(changed=Changed.CATALOG)

    def preview_rule(self, rule: Rule) -> Preview:
        """The existing articles that it would run on."""
        with self._db.reading():
            require(catalog.load(), rule.source)
            judging = self._judging()
            matches = _existing_matches(judging, rule)
            sample = _sample(judging, [Hiding(id, rule.id, None, reason, 0) for id, reason in matches.items()])
            return Preview(len(matches), 0, len(matches), tuple(log.grouped(sample)), ())

    def run_rule(self, rule_id: int) -> int:
        """Run a rule on existing articles, announcing none. Returns how many it ran on."""
        with job_lock(self._directory, "judge"):
            with self._db.reading():
                rule = catalog.rules().get(rule_id)
                if rule is None:  # deleted while this waited for the lock
                    return 0
                matches = _existing_matches(self._judging(), rule)
            with self._db.writing():
                return len(carry_out(rule, matches, self._clock()))

    def _judged(self, filter: Filter, whole_history: bool) -> tuple[Filter, "Judging"]:
        check(filter)
        known = catalog.load()
        require(known, filter.source)
        if filter.id and filter.id not in known.filters:
            raise WinnowError(Message("There is no filter {id}.", id=filter.id))
        filter = replace(filter, id=filter.id or catalog.next_filter_id())
        judging = self._judging()
        judging.judge.save(filter, whole_history)
        return filter, judging


def _existing_matches(judging: "Judging", rule: Rule) -> dict[int, Message]:
    ids = rule_matches.not_yet_matched(rule.id, judging.archive.visible_since(rule, None))
    return judging.judge.rule_matches([rule], ids)[0]


def _newest(judging: "Judging", ids: Collection[int]) -> list[int]:
    times = judging.archive.times(ids)
    return heapq.nlargest(PREVIEW_SAMPLE, times, key=times.__getitem__)


def _sample(judging: "Judging", hidings: Sequence[Hiding]) -> list[Hiding]:
    by_id = {hiding.article_id: hiding for hiding in hidings}
    return [by_id[id] for id in _newest(judging, by_id)]
