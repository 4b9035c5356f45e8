"""The pipeline's steps against what happens between a snapshot and its commit."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event
from unittest.mock import patch

import pytest

from reader.automation.judge import Judge
from reader.automation.matching.same_story.sketch import sketches
from reader.library.log import LogQuery
from reader.messages import WinnowError
from reader.model.automation import Condition, DuplicateFilter, Group, Method, Rule
from reader.model.causes import Cause
from reader.model.changes import Refreshed
from reader.model.features import Feature
from reader.model.fetching import Entry, Fingerprint, Item
from reader.model.subscriptions import DAY, Rank
from reader.pipeline.refresh import Refresh
from reader.storage import intake
from reader.storage.database import Database
from reader.storage.feature_values import Features
from reader.storage.models.articles import ArticleRow, HeadlineRow
from tests.library.test_duplicate_filters import SIMILAR, A, B, save, story
from tests.support.library import NOW
from tests.support.server import item


@pytest.fixture
def db(library):
    with closing(Database(library.directory / "library.db")) as db:
        yield db


@contextmanager
def while_judging(action):
    """Run `action` on another thread once the judge has decided, and before it commits. It must not have to wait."""
    conclude, done = Judge._conclude, []

    def pausing(self, *arguments, **keywords):
        conclude(self, *arguments, **keywords)
        if not done:
            done.append(True)
            thread.submit(action).result(timeout=10)

    with ThreadPoolExecutor(1) as thread, patch.object(Judge, "_conclude", pausing):
        yield
    assert done


def store_pending(db, feed_id, title, time=NOW):
    marks = Fingerprint(*[hash((title, time))] * len(Fingerprint._fields))
    with db.writing():
        return intake.add([(feed_id, Entry(marks, Item(title, "", time)))], NOW)[0]


@pytest.fixture
def pair(stand):
    stand.publish("one", story(A, 5))
    stand.publish("two", story(B, 4))
    stand.refresh()
    return stand.id_of(A), stand.id_of(B)


@pytest.mark.parametrize("command", ["delete a filter", "import filters", "unsubscribe", "not a duplicate"])
def test_marking_never_waits_for_the_judge(library, stand, pair, command):
    filter = save(library, SIMILAR)
    imported = json.loads(library.exchange.export_file())
    imported["filters"][0]["precision"] = "loose"
    with while_judging(lambda: library.articles.set_read(pair[1:], True)):
        {
            "delete a filter": lambda: library.removal.remove(filters=[filter.id]),
            "import filters": lambda: library.exchange.import_file(json.dumps(imported).encode()),
            "unsubscribe": lambda: library.removal.remove([stand.source("one")]),
            "not a duplicate": lambda: library.duplicates.not_duplicate(pair[1]),
        }[command]()
    assert library.articles.by_ids(pair)[pair[1]].read


def test_a_change_that_fails_after_its_rehearsal_leaves_nothing(library, stand, pair):
    filter = save(library, SIMILAR)
    with patch.object(Judge, "review", side_effect=MemoryError), pytest.raises(MemoryError):
        library.removal.remove(filters=[filter.id])
    assert (list(library.catalog().filters), stand.hidden()) == ([filter.id], {B: A})


def test_an_article_starred_while_the_judge_works_is_not_hidden(library, stand, pair):
    with while_judging(lambda: library.articles.set_starred(pair[1:], True)):
        save(library, SIMILAR)
    assert stand.titles() == [A, B]


def test_an_original_starred_during_a_swap_keeps_its_copies(library, stand, pair):
    save(library, SIMILAR)
    stand.publish("three", story(A + "!", 1))
    stand.refresh()
    with while_judging(lambda: library.articles.set_starred(pair[:1], True)):
        library.subscriptions.configure([stand.feeds["two"]], {"rank": Rank.PREFER})
    assert (stand.titles(), stand.hidden()) == ([A, B], {A + "!": A})


def test_an_original_unstarred_while_its_feed_goes_takes_no_copy_along(library, stand, pair):
    save(library, SIMILAR)
    library.articles.set_starred(pair[:1], True)
    with while_judging(lambda: library.articles.set_starred(pair[:1], False)):
        library.removal.remove([stand.source("one")])
    stand.refresh()
    assert stand.titles() == [B]


def test_a_preview_never_stores_a_sketch_of_a_headline_edited_since(library, stand):
    first, second = (
        "Harbour bridge opens after nine years of building work",
        "Cup final ends in a draw after extra time",
    )
    stand.publish("one", story(first, 5))
    stand.publish("two", story(second, 4, guid="2"))
    stand.refresh()

    def edit():
        stand.publish("two", story(first, 4, guid="2"))
        stand.refresh()

    same_story = DuplicateFilter(method=Method.STORY)
    with while_judging(edit):
        assert library.automation.preview_filter(same_story).hide_count == 0
    assert library.automation.save_filter(same_story).hidden == 1


def test_a_feature_is_made_once_for_each_content_and_version(db, stand, pair):
    made = []

    def get(version):
        features = Features()
        feature = Feature(
            "title", version, lambda contents: made.extend(contents) or [c.title.encode() for c in contents]
        )
        with db.reading():
            values = list(features.get(feature, pair))
        with db.writing():
            features.save()
        return values, len(made)

    assert get(1) == get(1) == ([A.encode(), B.encode()], 2)
    stand.publish("two", story("Edited", 4, guid=f"{B}-4"))
    stand.refresh()
    assert get(1) == ([A.encode(), b"Edited"], 3)
    assert get(2)[1] == 5


def test_stored_and_unsaved_features_come_in_the_order_asked_for(db, stand):
    titles, made = [f"Report number {n} from Halden" for n in range(9)], []
    stand.publish("paper", *(story(title, n) for n, title in enumerate(titles)))
    stand.refresh()
    feature = Feature("title", 1, lambda contents: made.extend(contents) or [c.title.encode() for c in contents])
    features = Features()
    with db.reading():
        ids = {row.title.encode(): row.article_id for row in HeadlineRow.select()}
    first, second = sorted(ids)[1::3], sorted(ids)[2::3]
    with db.reading():
        features.get(feature, [ids[title] for title in first])
    with db.writing():
        features.save()
    with db.reading():
        for wanted in (second, sorted(ids, reverse=True), [], first):
            assert list(features.get(feature, [ids[title] for title in wanted])) == wanted
    assert len(made) == len(titles)


def test_many_features_are_made_on_two_cores_with_the_same_result(db, stand):
    stand.publish("paper", *(story(f"Report number {n} from Halden", n) for n in range(40)))
    stand.refresh()
    feature = Feature("sketch", 1, sketches)
    with db.reading():
        ids = [article.id for article in ArticleRow.select().order_by(ArticleRow.id.desc())]
        on_one = list(Features().get(feature, ids))
        with patch.multiple("reader.storage.feature_values", _BATCH=3, _FEWEST_FOR_A_WORKER=10):
            assert list(Features().get(feature, ids)) == on_one
    assert len(set(on_one)) == 40


def test_pending_articles_leave_with_their_feed_and_return_pending(library, db, stand, pair):
    save(library, SIMILAR)
    store_pending(db, stand.feeds["two"], A + "!")
    change = library.removal.remove([stand.source("two")])
    assert not library.fetching.has_work(library.catalog())
    assert (stand.refresh().new, stand.titles(), stand.hidden()) == (0, [A], {})
    library.undo.apply(change.undo)
    assert stand.titles() == [A]
    stand.refresh()
    assert stand.hidden() == {B: A, A + "!": A}


def test_each_mark_records_its_cause_and_time(library, db, stand, clock, pair):
    library.articles.set_read(pair[:1], True)
    clock.now += 60
    rule = library.automation.save_rule(Rule(conditions=Group((Condition(value="a b"),)), mark_read=True))
    library.automation.run_rule(rule.id)
    with db.reading():
        recorded = [(row.read_by, row.purgeable_since) for row in ArticleRow.select().order_by(ArticleRow.time)]
    assert recorded == [(Cause.USER, NOW), (Cause.RULE, NOW + 60)]


def test_undoing_a_mark_restores_only_what_it_changed(library, stand, pair):
    library.articles.set_read(pair[:1], True)
    library.undo.apply(library.articles.set_read(pair, True).undo)
    assert [article.read for article in stand.articles()] == [True, False]


def test_accounts_are_judged_together_whichever_answers_first(library, db, stand, clock):
    save(library, SIMILAR)
    quick_has_stored, pushed = Event(), []

    class Account:
        def __init__(self, name, title, time):
            self.feed_ids, self.name, self.article = [stand.publish(name).id], name, (title, time)

        def pull(self, ingest, cancelled):
            if self.name == "slow":
                quick_has_stored.wait(10)
                cancelled.wait(0.2)
            store_pending(db, *self.feed_ids, *self.article)
            ingest.stored(self.feed_ids)
            ingest.report(Refreshed(done=1))
            quick_has_stored.set()

        def push(self, cancelled):
            pushed.append(library.log.count(LogQuery()))

    accounts = [Account("quick", B, NOW - 1), Account("slow", A, NOW - 2)]
    result = Refresh(db, clock, lambda _: None).run(accounts, Event())
    assert (stand.hidden(), result.done, pushed) == ({B: A}, 2, [1, 1])


def test_an_article_dated_by_a_fast_clock_does_not_stay_on_top(stand, clock):
    clock.now += 365 * DAY
    stand.publish("one", item("Undated", guid="1"), story(A, 5))
    stand.refresh()
    clock.now = NOW
    stand.refresh()
    assert [article.time for article in stand.articles()] == [NOW - 5 * 3600, NOW]


def test_a_clock_that_is_behind_changes_no_article(stand, clock):
    stand.publish("one", item("Undated", guid="1"), story(A, 5))
    stand.refresh()
    before, clock.now = stand.articles(), NOW - 365 * DAY
    stand.refresh()
    assert stand.articles() == before


def test_undoing_a_tag_follows_its_new_name_and_is_refused_after_a_merge(library, stand, pair):
    id = stand.articles()[0].id
    first, second = (library.articles.set_tagged([id], name, True) for name in ("one", "two"))
    tag_ids = {tag.name: tag.id for tag in library.catalog().tags.values()}
    library.articles.rename_tag(tag_ids["two"], "renamed")
    library.undo.apply(second.undo)
    assert library.articles.by_ids([id])[id].tags == ("one",)
    library.articles.rename_tag(tag_ids["two"], "one")
    library.articles.rename_tag(tag_ids["two"], "merged")
    with pytest.raises(WinnowError, match="no longer"):
        library.undo.apply(first.undo)
