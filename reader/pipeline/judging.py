"""Seats the judge at the database: feeds it stored articles, and commits what it decides."""

from collections.abc import Collection, Sequence

from reader.automation.judge import Judge, Span
from reader.automation.matching.same_story.sketch import SKETCH_VERSION, sketches
from reader.messages import Message
from reader.model.automation import DuplicateFilter, Method, Pool, Rule
from reader.model.changes import Change, Refreshed
from reader.storage import catalog, judge_queries, marking
from reader.storage.database import Database
from reader.storage.locks import job_lock


class StoredArchive(judge_queries.JudgeQueries):
    """Makes the story sketches that are missing, and holds them until they can be written."""

    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self.new_sketches: dict[int, bytes] = {}

    def pool_between(self, filter: DuplicateFilter, spans: Sequence[Span]) -> Pool:
        pool = self.stored_between(filter, spans, SKETCH_VERSION)
        if filter.method is not Method.STORY or all(pool.keys):
            return pool
        keys = list(pool.keys)
        missing = {pool.ids[row]: row for row, sketch in enumerate(keys) if not sketch}
        texts = self.to_sketch(missing.keys() - self.new_sketches.keys())
        self.new_sketches.update(zip(texts, sketches(list(texts.values())), strict=True))
        for id, row in missing.items():
            keys[row] = self.new_sketches[id]
        return pool._replace(keys=keys)


class JudgeSession:
    """One use of the judge. Hold the "judge" turn from before it reads until it has committed."""

    def __init__(self, db: Database, now: int) -> None:
        self._db = db
        self._now = now
        self.archive = StoredArchive(db)
        self.judge = Judge(self.archive, catalog.filters(db).values(), now)

    def save_sketches(self) -> None:
        judge_queries.save_sketches(self._db, self.archive.new_sketches, SKETCH_VERSION)

    def commit(self) -> Change:
        self.save_sketches()
        judge_queries.write_verdicts(self._db, self.judge.verdicts)
        return Change(hidden=len(self.judge.newly_hidden()), released=len(self.judge.released()))

    def carry_out(self, rule: Rule, matches: dict[int, Message]) -> list[int]:
        """Returns the articles that the rule had not run on before."""
        ids = judge_queries.not_yet_matched(self._db, rule.id, matches)
        judge_queries.record_matches(self._db, rule.id, {id: matches[id] for id in ids}, self._now)
        if ids and rule.mark_read:
            marking.set_read(self._db, ids, True)
        if ids and rule.star:
            marking.set_starred(self._db, ids, True)
        if ids and rule.tag:
            marking.add_tag(self._db, ids, rule.tag)
        return ids


def judge_arrivals(db: Database, feed_ids: Collection[int], now: int) -> Refreshed:
    """Content filters, duplicate filters, then rules, on these feeds' pending articles: all in one commit."""
    with job_lock(db.path.parent, "judge"):
        with db.reading():
            session = JudgeSession(db, now)
            judge, archive = session.judge, session.archive
            edited, pending = archive.edited(), archive.pending(feed_ids)
            judge.reconsider(edited)
            judge.admit(pending)
            matches = judge.matches([rule for rule in catalog.rules(db).values() if rule.enabled], pending)
        if not edited and not pending:
            return Refreshed()
        with db.writing():
            session.commit()
            judge_queries.clear_edited(db, edited)
            notices: set[int] = set()
            for rule, found in matches:
                ran_on = session.carry_out(rule, found)
                notices.update(ran_on if rule.notify else ())
    hidings = [hiding for id in pending if (hiding := judge.verdicts[id])]
    duplicates = sum(hiding.original_id is not None for hiding in hidings)
    return Refreshed(
        new=len(pending) - len(hidings),
        duplicates=duplicates,
        filtered=len(hidings) - duplicates,
        notices=tuple(notices),
    )
