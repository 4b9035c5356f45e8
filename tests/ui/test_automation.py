"""Content filters, rules, tags and monitoring feeds, clicked through."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from reader.model.automation import Condition, ContentFilter, Field, Group, Operator, Rule
from reader.model.subscriptions import SourceKind
from tests.support.user import post


@pytest.fixture
def user(launch, stand):
    stand.publish("one", post("Cup final", 10, "Sport"), post("Cup of tea", 20), post("Budget", 30))
    stand.refresh()
    return launch()


def test_the_content_filter_editor(user):
    user.press("Ctrl+1")
    user.choose(user.window.automate.new_filter.menu(), "Content filter…")
    dialog = user.dialog()
    first = dialog.conditions.members[0]
    first.operator.choose(Operator.REGEX)
    user.type(first.text, "(cup")
    assert first.fault.isVisible() and first.fault.text() == "A “(” is never closed."
    user.click(dialog.confirm)
    user.wait(lambda: dialog.error.text() == first.fault.text())
    user.type(first.text, "^cup")
    user.wait(lambda: dialog.preview.summary.text() == "Saving will hide 2 articles.")

    user.click(dialog.conditions.add_group)
    inner = dialog.conditions.members[1]
    user.type(inner.members[0].text, "sport")
    user.wait(inner.add_condition.isVisible)
    user.click(inner.add_condition)
    inner.members[1].field.choose(Field.ATTACHMENT)
    user.wait(lambda: dialog.preview.summary.text() == "Saving will hide 1 article.")
    user.confirm(dialog)
    either = Group((Condition(value="sport"), Condition(Field.ATTACHMENT, Operator.IS)), needs_all=False)
    assert user.state.catalog.filters[1].conditions == Group((Condition(operator=Operator.REGEX, value="^cup"), either))
    assert user.titles() == ["Cup of tea", "Budget"]

    user.press("Ctrl+L")
    log = user.window.log
    user.click_row(log.list, 0)
    assert "contains “sport”" in log.list.current().reason and log.release.text().strip() == "Restore"
    user.click(log.release)
    user.settle()
    assert len(user.titles()) == 3


def test_a_rule_made_in_feed_properties_tags_and_notifies_once_a_refresh(user, stand, monkeypatch):
    notifications = []
    monkeypatch.setattr(user.window.tray, "notify", lambda *texts: notifications.append(texts))
    user.click_source(stand.source("one"))
    user.press("Ctrl+I")
    properties = user.dialog()
    user.choose(properties.automation.new.menu(), "Rule…")
    dialog = user.dialog()
    user.type(dialog.conditions.members[0].text, "cup")
    user.wait(lambda: dialog.preview.summary.text() == "2 existing articles match.")
    user.type(dialog.tag, "cups")
    user.click(dialog.notify)
    user.confirm(dialog)
    assert [(rule.source, rule.tag) for rule in properties.automation.others.rows] == [(stand.source("one"), "cups")]
    properties.reject()

    stand.publish("one", post("Cup <b>draw</b>", 1), post("Cup tie", 2), post("Weather", 3))
    user.press("R")
    [(title, body)] = notifications
    assert title == "2 articles match your rules" and "Cup tie" in body
    user.press("Ctrl+2")
    table = user.window.automate.rules
    assert table.counts[0].text() == "2"
    user.click(table.menus[0])
    user.choose(QApplication.activePopupWidget(), "Run on existing articles")
    user.settle()
    user.click(table.counts[0])
    user.wait(lambda: len(user.window.log.list.log.lines) == 4)
    assert len(notifications) == 1


def test_rules_are_reordered(user, library):
    for name in "AB":
        library.automation.save_rule(Rule(name=name, conditions=Group((Condition(value="x"),)), star=True))
    user.press("Ctrl+2")
    table = user.window.automate.rules
    user.click(table.menus[1])
    user.choose(QApplication.activePopupWidget(), "Move up")
    user.settle()
    assert [table.table.item(number, 0).text() for number in range(2)] == ["B", "A"]


def test_search_as_you_type_becomes_a_monitoring_feed(user, stand):
    other = stand.publish("two", post("Cupboard love", 5))
    stand.refresh()
    user.settle()
    user.click_source(other)
    middle = user.window.middle
    user.press("/")
    user.qtbot.keyClicks(QApplication.focusWidget(), "cup")
    user.wait(lambda: user.list.articles.query.search and user.titles() == ["Cupboard love"])
    user.click(middle.everywhere.buttons[True])
    user.wait(lambda: len(user.titles()) == 3)
    user.click(middle.monitor)
    user.settle()
    source = user.window.tree.current()
    assert (source.kind, middle.title.text(), user.state.counts[source]) == (SourceKind.MONITOR, "cup", 3)
    user.press("F2")
    user.type(user.dialog().query, "budget")
    user.confirm(user.dialog())
    assert user.titles() == ["Budget"]


def test_a_tag_appears_in_the_pane_and_the_tree(user):
    user.press("J", "T")
    field = QApplication.activePopupWidget().field
    user.type(field, "R&D")
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    user.settle()
    assert "#R&D" in user.page()
    user.click_source(next(row.source for row in user.window.tree.delegate.rows if row.text == "R&D"))
    assert user.titles() == ["Cup final"]


def test_automation_is_exported_and_imported(user, library, chosen_file):
    filter_id = library.automation.save_filter(ContentFilter(conditions=Group((Condition(value="cup"),)))).id
    user.menu("Automate", "Export filters and rules…")
    user.settle()
    library.removal.remove(filters=[filter_id])
    user.menu("Automate", "Import filters and rules…")
    user.settle()
    assert (len(user.window.automate.filters.rows), user.titles()) == (1, ["Budget"])
