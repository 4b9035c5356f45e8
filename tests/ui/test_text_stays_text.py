"""Names and titles that look like markup are shown as they are, in every window."""

from html import escape

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHelpEvent, QTextLayout
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QLabel, QToolTip, QWidget

from reader.model.automation import Condition, DuplicateFilter, Group, Method, Rule
from reader.model.subscriptions import Monitor
from tests.support.user import post
from tools.screenshots import tour
from ui.article_list import typography

MARKUP = "<h1>R&D</h1>"


def fill(library, stand):
    library.automation.save_filter(DuplicateFilter(name=MARKUP, method=Method.TITLE))
    library.automation.save_rule(Rule(name=MARKUP, conditions=Group((Condition(value="night"),)), tag=MARKUP))
    library.monitors.save(Monitor(0, MARKUP, "ferry"))
    sinks, night = (
        escape(f"{MARKUP} Ferry Aurelia {end}") for end in ("sinks off Calder", "sinks off Calder at night")
    )
    stand.publish("one", post(sinks, 30, escape(MARKUP), "https://one.example/1"), folder=(MARKUP,))
    stand.publish("two", post(sinks, 20, link="https://two.example/1"), post(night, 9, link="https://two.example/2"))
    library.subscriptions.configure(list(stand.feeds.values()), {"custom_title": MARKUP})
    stand.refresh()


def tooltips(widget):
    yield widget.toolTip()
    if isinstance(widget, QAbstractItemView) and widget.isVisible():
        viewport = widget.viewport()
        for y in range(4, viewport.height(), 20):
            point = viewport.rect().center()
            point.setY(y)
            QApplication.sendEvent(viewport, QHelpEvent(QHelpEvent.Type.ToolTip, point, viewport.mapToGlobal(point)))
            yield QToolTip.text()


def test_markup_in_names_and_titles_is_never_interpreted(launch, library, stand):
    fill(library, stand)
    user, labels, tips = launch(), set(), set()
    for name, window in tour(user.window):
        user.settle()
        widgets = window.findChildren(QWidget)
        for each in (widget for widget in widgets if isinstance(widget, QLabel) and MARKUP in widget.text()):
            assert each.textFormat() == Qt.TextFormat.PlainText, (name, each.text())
            labels.add(each.text())
        for each in window.findChildren(QAbstractButton) + window.findChildren(QAction):
            assert "R&D" not in each.text(), name  # the ampersand would vanish and underline the D
        tips |= {tip for widget in widgets for tip in tooltips(widget)}
    assert [tip for tip in tips if MARKUP in tip] == []
    assert len(labels) >= 2 and sum(escape(MARKUP) in tip for tip in tips) >= 4


def test_a_long_title_without_spaces_does_not_widen_a_question_about_it(launch, stand):
    stand.publish("one", post("W" * 900), post("Other", 20))
    stand.refresh()
    user = launch()
    user.click_source(stand.source("one"))
    user.click_row(user.list, 0)
    user.menu("Article", "Merge stories")
    user.settle()
    assert user.dialog().width() <= user.window.width()


@pytest.mark.parametrize("name", ["הארץ", "\u202eDaily"])
def test_a_right_to_left_name_does_not_reorder_what_follows_it(qapp, name):
    text = f"{typography.isolated(name)} · 15 min"
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    places = [line.cursorToX(text.index(each))[0] for each in (name[-1], "·", "1", "5", "m", "n")]
    assert places == sorted(places)


def test_a_name_loses_control_characters_at_which_qt_would_cut_it_off(library):
    library.monitors.save(Monitor(0, "Tom\x9cs\x00 news", "ferry"))
    assert [monitor.name for monitor in library.catalog().monitors.values()] == ["Toms news"]
