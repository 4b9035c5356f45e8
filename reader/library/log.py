"""What filters hid and rules matched."""

import csv
import io

from reader.library.service import Service
from reader.messages import tr
from reader.model.articles import Article, LogGroup, Statistics
from reader.model.automation import BY_USER, Span
from reader.model.catalog import Catalog
from reader.model.days import iso, midnight
from reader.storage import log
from reader.storage.log import LogQuery

__all__ = ["Log", "LogQuery"]

STATISTICS_DAYS = 30


class Log(Service):
    """The log of filters and rules, with its counts and its CSV export."""

    def groups(self, query: LogQuery, limit: int | None = None) -> list[LogGroup]:
        """The log's groups, the newest first. `limit` counts hidden articles."""
        with self._db.reading():
            return log.grouped(log.newest(query, self._this_day(), limit))

    def count(self, query: LogQuery) -> int:
        with self._db.reading():
            return log.count(query, self._this_day())

    def counts_today(self, catalog: Catalog) -> tuple[dict[int, int], dict[int, int]]:
        """Removed today by each filter, and matched today by each rule."""
        with self._db.reading():
            return (
                log.counts_during(False, catalog.filters, self._this_day()),
                log.counts_during(True, catalog.rules, self._this_day()),
            )

    def statistics(self) -> Statistics:
        midnights = [midnight(self._clock(), days_ago) for days_ago in range(STATISTICS_DAYS - 1, -2, -1)]
        with self._db.reading():
            per_day = log.duplicates_per_day(midnights)
            return Statistics(tuple(per_day), tuple(log.repetitions(midnights[0])))

    def as_csv(self, query: LogQuery, names: dict[int, str]) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        own = [tr("Title"), tr("Feed"), tr("Time"), tr("URL")]
        of_original = [f"{tr('Original article')}: {name}" for name in own]
        writer.writerow([tr("Rule") if query.rules else tr("Filter"), *own, tr("Reason"), *of_original])
        for group in self.groups(query):
            for entry in group.entries:
                name = tr("You") if group.filter_id == BY_USER else names.get(group.filter_id, "")
                writer.writerow(
                    map(_as_text, [name, *_cells(entry.article), str(entry.reason), *_cells(group.original)])
                )
        return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a legacy encoding

    def _this_day(self) -> Span:
        """Today, from midnight to midnight. A clock that was ahead may have left entries beyond it."""
        return self._today(), midnight(self._clock(), -1) - 1


def _cells(article: Article | None) -> list[str]:
    return [article.title, article.feed_title, iso(article.time), article.url] if article else [""] * 4


def _as_text(cell: str) -> str:
    """A cell that a spreadsheet shows as text. A leading apostrophe keeps it from running as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
