"""What filters hid and rules matched."""

import csv
import io
from collections.abc import Collection
from dataclasses import dataclass

from reader.library.service import Service
from reader.messages import tr
from reader.model.articles import Article, LogGroup, Statistics
from reader.model.catalog import Catalog
from reader.model.days import iso, midnight
from reader.storage import log

STATISTICS_DAYS = 30


@dataclass(frozen=True, slots=True)
class LogQuery:
    ids: Collection[int] | None = None  # of filters or rules; None for all
    rules: bool = False
    today: bool = False
    search: str = ""


class Log(Service):
    def groups(self, query: LogQuery, limit: int = -1) -> list[LogGroup]:
        """`limit` counts hidden articles, the newest first."""
        since = self._today() if query.today else 0
        with self._db.reading():
            return log.grouped(self._db, log.newest(self._db, query.rules, query.ids, since, query.search, limit))

    def counts_today(self, catalog: Catalog) -> tuple[dict[int, int], dict[int, int]]:
        """Removed today by each filter, and matched today by each rule."""
        with self._db.reading():
            return (
                log.counts_since(self._db, False, catalog.filters, self._today()),
                log.counts_since(self._db, True, catalog.rules, self._today()),
            )

    def statistics(self) -> Statistics:
        midnights = [midnight(self._clock(), days_ago) for days_ago in range(STATISTICS_DAYS - 1, -2, -1)]
        with self._db.reading():
            per_day = log.duplicates_per_day(self._db, midnights)
            return Statistics(tuple(per_day), tuple(log.repetitions(self._db, midnights[0])))

    def as_csv(self, query: LogQuery, names: dict[int, str]) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_ALL)
        own = [tr("Title"), tr("Feed"), tr("Time"), tr("URL")]
        of_original = [f"{tr('Original article')}: {name}" for name in own]
        writer.writerow([tr("Rule") if query.rules else tr("Filter"), *own, tr("Reason"), *of_original])
        for group in self.groups(query):
            for entry in group.entries:
                name = names.get(group.filter_id, "")
                writer.writerow(
                    map(_as_text, [name, *_cells(entry.article), str(entry.reason), *_cells(group.original)])
                )
        return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a legacy encoding


def _cells(article: Article | None) -> list[str]:
    return [article.title, article.feed_title, iso(article.time), article.url] if article else [""] * 4


def _as_text(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
