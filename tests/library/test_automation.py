"""Content filters, rules, tags, search and monitoring feeds."""

import csv
import io
import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader.library import Library
from reader.library.log import LogQuery
from reader.messages import WinnowError
from reader.model.articles import Query
from reader.model.automation import Condition, ContentFilter, DuplicateFilter, Field, Group, Method, Operator, Rule
from reader.model.subscriptions import Monitor, Source, SourceKind
from reader.storage import lists
from tests.support.library import NOW
from tests.support.server import item


def containing(text):
    return Group((Condition(value=text),))


def post(title, text="", minutes_ago=10, extra=""):
    return item(title, None, title + text, NOW - 60 * minutes_ago, text, extra)


def monitor(library, query):
    return Source(SourceKind.MONITOR, library.monitors.save(Monitor(0, query, query)).id)


def test_a_content_filter_applies_to_existing_articles_and_releases_on_edit(library, stand):
    stand.publish("one", post("Match report", "Sport today", 90_000), post("Budget"))
    stand.refresh()
    filter = ContentFilter(conditions=containing("sport"))
    assert library.automation.preview_filter(filter).hide_count == 1
    filter = replace(filter, id=library.automation.save_filter(filter).id)
    assert stand.hidden() == {"Match report": None}
    assert str(library.log.groups(LogQuery())[0].entries[0].reason) == "Title or content contains “sport”"
    library.automation.save_filter(replace(filter, keep=True))
    assert stand.hidden() == {"Budget": None}
    library.duplicates.not_duplicate(stand.id_of("Budget"))
    library.automation.save_filter(replace(filter, keep=True))
    assert stand.hidden() == {}


def test_content_filters_go_first_and_rules_last(library, stand):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    library.automation.save_filter(ContentFilter(conditions=containing("advert")))
    library.automation.save_rule(Rule(conditions=containing("news"), star=True, tag="seen", notify=True))
    stand.publish("one", post("News", "advert", 30))
    stand.publish("two", post("News", "real", 20))
    stand.publish("three", post("News", "copy", 10))
    result = stand.refresh()
    [shown] = stand.articles()
    assert (shown.feed_title, shown.starred, shown.tags, shown.copies) == ("two", True, ("seen",), 1)
    assert (result.new, result.duplicates, result.filtered, result.notices) == (1, 1, 1, (shown.id,))


def test_hiding_an_original_by_content_promotes_its_duplicate(library, stand):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    stand.publish("one", post("News", "advert", 30))
    stand.publish("two", post("News", "real", 20))
    stand.refresh()
    library.automation.save_filter(ContentFilter(conditions=containing("advert")))
    assert [article.feed_title for article in stand.articles()] == ["two"]


def test_a_rule_runs_once_and_is_not_replayed_on_release(library, stand):
    stand.publish("one", post("Old news"))
    stand.refresh()
    filter_id = library.automation.save_filter(ContentFilter(conditions=containing("hidden"))).id
    rule_id = library.automation.save_rule(Rule(conditions=containing("news"), mark_read=True)).id
    library.automation.save_rule(Rule(conditions=containing("news"), star=True, enabled=False))
    stand.publish("one", post("New news"), post("Hidden news"), post("Old news"))
    stand.refresh()
    library.removal.remove(filters=[filter_id])
    assert {a.title for a in stand.articles() if a.read or a.starred} == {"New news"}
    library.articles.set_read([stand.id_of("New news")], False)
    assert library.automation.run_rule(rule_id) == 2
    assert {a.title for a in stand.articles() if not a.read} == {"New news"}
    assert library.log.counts_today(library.catalog())[1][rule_id] == 3
    assert len(library.log.groups(LogQuery([rule_id], rules=True))[0].entries) == 3


def test_conditions_see_categories_and_attachments(library, stand):
    extra = '<category>Audio</category><enclosure url="https://a.example/1.mp3" type="audio/mpeg" length="1"/>'
    stand.publish("one", post("Episode", extra=extra), post("Text", extra="<category>Audio</category>"))
    stand.refresh()
    both = Group((Condition(Field.CATEGORY, Operator.IS, "audio"), Condition(Field.ATTACHMENT, Operator.IS)))
    library.automation.save_filter(ContentFilter(conditions=both))
    assert stand.titles() == ["Text"]


def test_a_monitoring_feed_is_a_source_whatever_is_hidden(library, stand):
    tides = monitor(library, "tide")
    library.automation.save_filter(DuplicateFilter(source=tides, method=Method.TITLE))
    library.automation.save_rule(Rule(source=tides, conditions=containing("report"), tag="sea"))
    stand.publish("one", post("Report", "high tide", 30))
    stand.publish("two", post("Report", "low tide", 20), post("Report", "dry land", 10))
    stand.refresh()
    assert [(a.copies, a.tags) for a in stand.articles()] == [(1, ("sea",)), (0, ())]
    assert library.articles.counts(library.catalog())[tides] == 1
    library.monitors.save(Monitor(tides.id, "Tides", "high"))
    assert stand.hidden() == {}
    library.removal.remove([tides])
    assert (library.catalog().filters, library.catalog().rules) == ({}, {})


def test_tags_merge_on_rename_and_come_back_with_undo(library, stand):
    stand.publish("one", post("A"), post("B"))
    stand.refresh()
    library.articles.set_tagged([stand.id_of("A")], "x", True)
    library.articles.set_tagged([stand.id_of("B")], "y", True)
    library.articles.rename_tag(1, "y")
    assert sorted(stand.titles(Source(SourceKind.TAG, 1))) == ["A", "B"]
    change = library.removal.remove([Source(SourceKind.TAG, 1)])
    assert library.catalog().tags == {}
    library.undo.apply(change.undo)
    assert [article.tags for article in stand.articles()] == [("y",), ("y",)]


class TestSearch:
    @pytest.fixture(autouse=True)
    def published(self, stand):
        stand.publish(
            "one",
            post("Příliš žluťoučký kůň", "<p>Nad <b>Łodzią</b></p>", 5, "<author>Weather Desk</author>"),
            post("Harbour bridge opens", "The new bridge is red", 4),
            post("Red sky ⚠️warning", "No bridge in it", 3),
            post("央行宣布降息", "東京のニュースです", 2),
        )
        stand.refresh()

    def test_queries(self, stand):
        expected = {
            "prilis ZLUTOUCKY": "P",
            "lodzia": "P",
            "desk": "P",
            "bridge red": "HR",
            '"bridge is red"': "H",
            "“bridge is red”": "H",
            '"red bridge"': "",
            "kůň OR harbour": "PH",
            "bridge -sky": "H",
            "-bridge": "P央",
            "-bridge -kun": "央",
            "(sky OR kůň) bridge": "R",
            "bridge OR kůň -sky": "PH",
            'red -"no bridge"': "H",
            '"bridge -is red"': "H",
            "(" * 40 + "a OR b (" * 40: "",
            "harb*": "H",
            "harb": "",
            "warning": "R",
            "title:red": "R",
            "Title:bridge": "H",
            "降息": "央",
            "息降": "",
            "ニュース": "央",
            "b": "",
            "???": "",
        }
        assert {query: "".join(title[0] for title in stand.titles(search=query)) for query in expected} == expected

    @settings(max_examples=300)
    @given(
        st.lists(
            st.sampled_from(['"', "(", ")", "-", "*", ":", "title:", " ", "OR", "NOT", "AND", "NEAR", "^", "a", "降"])
            | st.text(st.characters(), max_size=2)
        )
    )
    def test_nothing_typed_is_a_syntax_error(self, stand, pieces):
        assert len(stand.titles(search="".join(pieces)[:400])) <= 4

    def test_a_page_is_the_same_when_the_nearest_articles_do_not_fill_it(self, library, monkeypatch):
        monkeypatch.setattr(lists, "_SEARCHED_FIRST", 2)
        for limit in (1, 2, 3):
            assert (
                library.articles.page(Query(search="bridge"), limit=limit)
                == library.articles.page(Query(search="bridge"))[:limit]
            )

    def test_an_edit_is_found_by_its_new_words_only(self, stand):
        stand.publish(
            "one", item("Harbour tunnel opens", None, "Harbour bridge opensThe new bridge is red", NOW - 240, "Grey")
        )
        stand.refresh()
        assert (stand.titles(search="harbour bridge"), stand.titles(search="tunnel")) == ([], ["Harbour tunnel opens"])


def test_the_log_as_csv_is_safe_in_a_spreadsheet(library, stand):
    library.automation.save_filter(DuplicateFilter(method=Method.TITLE))
    title = '=HYPERLINK("x"), žluť'
    stand.publish("@one", post(title, "a", 20))
    stand.publish("+two", post(title, "b", 10))
    stand.refresh()
    _, row = csv.reader(io.StringIO(library.log.as_csv(LogQuery(), {1: "-name"}).decode("utf-8-sig")))
    assert [*row[:3], *row[5:8]] == ["'-name", f"'{title}", "'+two", "Same title", f"'{title}", "'@one"]


class TestTheAutomationFile:
    def test_round_trips_and_doubles_nothing(self, library, stand, tmp_path):
        stand.publish("one", folder=("A", "B"))
        nested = Group((Condition(Field.AUTHOR, Operator.IS, "Ž", True), Group((Condition(value="x"),), False)))
        library.automation.save_filter(DuplicateFilter(source=stand.folder("B"), except_feeds=frozenset([1])))
        library.automation.save_filter(ContentFilter(source=monitor(library, "tide"), conditions=nested, keep=True))
        library.automation.save_rule(
            Rule(name="R", source=stand.source("one"), conditions=nested, tag="t", enabled=False)
        )
        exported = library.exchange.export_file()
        with Library(tmp_path / "other") as other:
            other.subscriptions.import_opml(library.subscriptions.export_opml())
            assert other.exchange.import_file(exported).added == 4
            assert other.exchange.import_file(exported.decode().encode("utf-16")).already_there == 4
            assert other.exchange.export_file() == exported

    @pytest.mark.parametrize(
        ("entry", "cause"),
        [
            ({"kind": "duplicate", "metod": "title"}, "“metod” is not one of"),
            ({"kind": "duplicate", "period": "2mo"}, "“period” must be one of"),
            ({"kind": "duplicate", "enabled": "no"}, '“enabled” cannot be "no"'),
            ({"kind": "duplicate", "source": "folder:Gone"}, "no folder “Gone”"),
            ({"kind": "keep"}, "at least one condition"),
        ],
    )
    def test_a_bad_entry_is_named_and_the_rest_imported(self, library, entry, cause):
        result = library.exchange.import_file(
            json.dumps({"winnow": 1, "filters": [entry, {"kind": "duplicate"}]}).encode()
        )
        assert (result.added, len(result.skipped)) == (1, 1)
        assert cause in str(result.skipped[0])

    def test_a_source_is_found_however_its_accents_are_encoded(self, library, stand):
        stand.publish("paper", folder=("Caf\u00e9",))
        document = {"winnow": 1, "filters": [{"kind": "duplicate", "source": "folder:Cafe\u0301"}]}
        assert library.exchange.import_file(json.dumps(document).encode()).added == 1

    @pytest.mark.parametrize(
        ("data", "cause"),
        [
            (b'{"winnow":\n oops}', "Line 2"),
            (b"[" * 100_000, "does not hold"),
            (b'{"winnow": 2}', "newer"),
            (b'{"\xe8": 1}', "UTF-8"),
            (b"", "is empty"),
        ],
        ids=["syntax", "nesting", "newer", "encoding", "empty"],
    )
    def test_a_bad_file_is_refused_with_its_cause(self, library, data, cause):
        with pytest.raises(WinnowError, match=cause):
            library.exchange.import_file(data)
