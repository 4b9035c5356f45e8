"""Duplicates removed per day, and which feeds mostly repeat which others."""

from functools import partial

from PySide6.QtCore import QEvent, QRect
from PySide6.QtGui import QColor, QHelpEvent, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QToolTip, QWidget

from reader.library.log import STATISTICS_DAYS
from reader.messages import tr, trn
from reader.model.articles import Repetition, Statistics
from reader.model.subscriptions import Source, SourceKind
from ui.state.app_state import AppState
from ui.style.layout import STRETCH, column, row
from ui.style.painting import CENTRE, RIGHT, paint_rounded, paint_text
from ui.style.tables import fill_table, table
from ui.style.theme import colours, font
from ui.style.widgets import button, heading, label
from ui.text import dates
from ui.text.language import grouped

AXIS_WIDTH, AXIS_HEIGHT = 52, 24
FEEDS_LISTED = 100


class DayChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.days: tuple[tuple[int, int], ...] = ()
        self.setFixedHeight(190)
        self.setAccessibleName(tr("Duplicates removed per day"))

    def _plot(self) -> QRect:
        return self.rect().adjusted(AXIS_WIDTH, 10, -8, -AXIS_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, plot, small = colours(), self._plot(), font(0.85)
        most = max((count for _, count in self.days), default=0)
        half = next(step * 10**power for power in range(10) for step in (1, 2, 3, 5) if 2 * step * 10**power >= most)
        with QPainter(self) as painter:
            for level in range(3):
                y = plot.bottom() - plot.height() * level // 2
                painter.fillRect(QRect(plot.left(), y, plot.width(), 1), QColor(theme.line))
                paint_text(
                    painter, QRect(0, y - 10, AXIS_WIDTH - 8, 20), grouped(half * level), small, theme.muted, RIGHT
                )
            for number, (day, count) in enumerate(self.days):
                slot = plot.width() / len(self.days)
                left, height = plot.left() + round(slot * number), max(3, plot.height() * count // (2 * half))
                if count:
                    paint_rounded(
                        painter, QRect(left + 3, plot.bottom() - height, round(slot) - 6, height + 1), theme.fill, 3
                    )
                if (len(self.days) - 1 - number) % 7 == 0:
                    place = QRect(min(left + round(slot / 2) - 30, self.width() - 54), plot.bottom() + 4, 60, 20)
                    paint_text(painter, place, dates.day(day, with_year=False), small, theme.muted, CENTRE)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.days and self._plot().contains(event.pos()):
            day, count = self.days[(event.x() - AXIS_WIDTH) * len(self.days) // self._plot().width()]
            QToolTip.showText(event.globalPos(), f"{dates.day(day)}: {count}", self)
            return True
        return super().event(event)


class StatisticsTab(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._repetitions: list[Repetition] = []
        self._loading = 0
        self.total = label(role="muted")
        self.chart = DayChart()
        title = tr("Feeds that repeat others")
        self.table = table(
            title, [tr("Feed"), tr("Articles"), tr("Duplicates"), tr("Share"), tr("Mostly repeats")], [0, 4]
        )
        self.unsubscribe = button(tr("Unsubscribe"), self._unsubscribe, icon="trash-2")
        self.unsubscribe.setEnabled(False)
        head = row(heading(tr("Duplicates removed per day")), STRETCH, self.total)
        feeds_head = row(heading(title), STRETCH, self.unsubscribe)
        self.setLayout(column(head, self.chart, 6, feeds_head, self.table, margin=(0, 16, 0, 0)))
        self.table.itemSelectionChanged.connect(lambda: self.unsubscribe.setEnabled(bool(self.table.selectedItems())))
        state.articles_changed.connect(self._load)

    def showEvent(self, event: QShowEvent) -> None:
        self._load()

    def _load(self) -> None:
        if self.isVisible():
            read = self._state.library.log.statistics
            self._loading = self._state.tasks.reads.run(read, self._take, owner=self, replacing=self._loading)

    def _take(self, statistics: Statistics) -> None:
        total, feeds = sum(count for _, count in statistics.per_day), self._state.catalog.feeds
        summary = trn("{n} in the last {days} days", "{n} in the last {days} days", total, days=STATISTICS_DAYS)
        self.total.setText(summary if total else tr("None yet. Add a duplicate filter under Filters."))
        self.chart.days = statistics.per_day
        self.chart.setAccessibleDescription(self.total.text())
        self.chart.update()
        self._repetitions = [each for each in statistics.repetitions if each.feed_id in feeds][:FEEDS_LISTED]

        def cells(each: Repetition) -> list[str]:
            other = feeds[each.mostly_of].title if each.mostly_of in feeds else ""
            repeated = tr("Itself") if each.mostly_of == each.feed_id else other
            numbers = map(grouped, (each.articles, each.duplicates))
            share = tr("{n}%", n=round(100 * each.duplicates / each.articles))
            return [feeds[each.feed_id].title, *numbers, share, f"{repeated} ({grouped(each.of_that_feed)})"]

        fill_table(self.table, [cells(each) for each in self._repetitions])

    def _unsubscribe(self) -> None:
        feed_id = self._repetitions[self.table.currentRow()].feed_id
        done = tr("Removed “{name}”", name=self._state.catalog.feeds[feed_id].title)
        self.table.clearSelection()
        self._state.command(partial(self._state.library.removal.remove, [Source(SourceKind.FEED, feed_id)]), undo=done)
