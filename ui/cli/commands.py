"""What each subcommand does and prints."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from reader.library import Library, system_clock
from reader.library.exchange import as_record
from reader.library.log import LogQuery
from reader.library.sources import folder_path, named_source
from reader.library.subscriptions import login_for
from reader.library.upkeep import restore_backup
from reader.messages import Message, WinnowError, tr
from reader.model.articles import Article, Query
from reader.model.automation import (
    PERIODS,
    Condition,
    ContentFilter,
    DuplicateFilter,
    Filter,
    Group,
    Method,
    Precision,
    Rule,
)
from reader.model.changes import Imported, Refreshed
from reader.model.days import iso
from reader.model.subscriptions import NEWSFEED, Monitor
from ui.desktop.files import read_file, write_file
from ui.text import labels

Command = Callable[[Library, Namespace], None]
Record = dict[str, Any]

PAGE = 20_000


def printable(text: str) -> str:
    """A publisher's text must not steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr)


def _line(*cells: object) -> str:
    return "\t".join(printable(str(cell)) for cell in cells)


def _print(options: Namespace, records: Iterable[Record], as_text: Callable[[Record], str]) -> None:
    if not options.json:
        sys.stdout.writelines(as_text(record) + "\n" for record in records)
        return
    encode = json.JSONEncoder(ensure_ascii=False).encode
    print("[" + ",\n ".join(map(encode, records)) + "]")


def _write(path: Path | None, data: bytes) -> None:
    if path and str(path) != "-":
        write_file(path, data)
    else:
        sys.stdout.write(data.decode())


def _report_import(result: Imported) -> None:
    for message in result.skipped:
        complain(str(message))
    print(labels.import_summary(result))


def _report_refresh(result: Refreshed) -> None:
    for url, cause in result.failures:
        complain(f"{url}: {cause}")
    print(labels.refresh_summary(result))


def add(library: Library, options: Namespace) -> None:
    found = library.fetching.discover(options.url)
    if len(found) > 1:
        addresses = ", ".join(feed.url for feed in found)
        raise WinnowError(Message("The page offers several feeds; add one of {addresses}.", addresses=addresses))
    login = login_for(found[0].url, options.url)
    change = library.subscriptions.add(
        replace(found[0], title="", folder=folder_path(library.catalog(), options.folder)), *login
    )
    _report_refresh(library.fetching.refresh([change.id]))


def remove(library: Library, options: Namespace) -> None:
    library.tree.remove([named_source(library.catalog(), f"feed:{options.url}")])


def import_opml(library: Library, options: Namespace) -> None:
    _report_import(library.subscriptions.import_opml(read_file(options.file)))


def export_opml(library: Library, options: Namespace) -> None:
    _write(options.file, library.subscriptions.export_opml())


def refresh(library: Library, options: Namespace) -> None:
    _report_refresh(library.fetching.refresh(due_only=options.due))
    library.upkeep.tidy()


def feeds(library: Library, options: Namespace) -> None:
    catalog = library.catalog()
    counts = library.articles.counts(catalog)
    records = (
        {
            "url": feed.url,
            "title": feed.title,
            "folder": "/".join(catalog.path(feed.folder_id)),
            "unread": counts[feed.source],
            "error": feed.error and str(feed.error),
        }
        for feed in catalog.feeds.values()
    )
    _print(options, records, lambda r: _line(r["unread"], r["folder"], r["title"], r["url"], r["error"] or ""))


def _article_record(article: Article) -> Record:
    return {
        "id": article.id,
        "feed": article.feed_url,
        "title": article.title,
        "url": article.url,
        "time": iso(article.time),
        "read": article.read,
        "starred": article.starred,
        "tags": article.tags,
    }


def _article_line(record: Record) -> str:
    state = ("-" if record["read"] else "N") + ("*" if record["starred"] else "")
    return _line(record["id"], record["time"], state, record["title"], record["url"])


def articles(library: Library, options: Namespace) -> None:
    source = named_source(library.catalog(), options.source)
    query = Query(None if source == NEWSFEED else source, options.search)

    def all_pages() -> Iterator[Article]:
        page = library.articles.page(query, None, PAGE)
        yield from page
        while len(page) == PAGE:
            page = library.articles.page(query, page[-1].place, PAGE)
            yield from page

    _print(options, map(_article_record, all_pages()), _article_line)


def mark(library: Library, options: Namespace) -> None:
    library.articles.require(options.ids)
    if options.state in ("read", "unread"):
        library.articles.set_read(options.ids, options.state == "read")
    else:
        library.articles.set_starred(options.ids, options.state == "star")


def add_filter(library: Library, options: Namespace) -> None:
    source = named_source(library.catalog(), options.source)
    text = options.keep if options.remove is None else options.remove
    filter: Filter
    if text is None:
        method, precision = Method(options.method or Method.URL), Precision(options.precision or Precision.MODERATE)
        filter = DuplicateFilter(
            source=source, method=method, precision=precision, period=PERIODS[options.period or "1d"]
        )
    elif options.precision or options.period:
        raise WinnowError(Message("--precision and --period belong to duplicate filters, not to --remove or --keep."))
    else:
        filter = ContentFilter(source=source, conditions=Group((Condition(value=text),)), keep=options.remove is None)
    print(library.automation.save_filter(filter, options.older).id)


def list_filters(library: Library, options: Namespace) -> None:
    catalog = library.catalog()
    today, _ = library.log.counts_today(catalog)
    records = (
        {"id": id} | as_record(catalog, filter) | {"name": labels.name_of(catalog, filter), "removed_today": today[id]}
        for id, filter in catalog.filters.items()
    )

    def as_text(record: Record) -> str:
        effect, state = labels.effect_label(catalog.filters[record["id"]]), tr("On") if record["enabled"] else tr("Off")
        return _line(record["id"], state, record["source"], effect, record.get("period", ""), record["name"])

    _print(options, records, as_text)


def remove_filter(library: Library, options: Namespace) -> None:
    library.tree.remove(filters=[options.id])


def log(library: Library, options: Namespace) -> None:
    catalog = library.catalog()
    if options.filter is not None and options.filter not in catalog.filters:
        raise WinnowError(Message("There is no filter {id}.", id=options.filter))
    query = LogQuery(None if options.filter is None else [options.filter])
    if options.csv:
        names = {id: labels.name_of(catalog, filter) for id, filter in catalog.filters.items()}
        write_file(options.csv, library.log.as_csv(query, names))
        return
    records = (
        {
            "filter": group.filter_id,
            "original": group.original and _article_record(group.original),
            "duplicates": [_article_record(entry.article) | {"reason": str(entry.reason)} for entry in group.entries],
        }
        for group in library.log.groups(query)
    )

    def as_text(record: Record) -> str:
        name = labels.name_of(catalog, catalog.filters[record["filter"]])
        head = _article_line(record["original"]) if record["original"] else _line(name)
        return "\n  ".join([head, *(f"{_article_line(c)}\t{_line(c['reason'])}" for c in record["duplicates"])])

    _print(options, records, as_text)


def add_monitor(library: Library, options: Namespace) -> None:
    print(library.tree.save_monitor(Monitor(0, options.name, options.query)).id)


def add_rule(library: Library, options: Namespace) -> None:
    action, _, tag = options.action.partition(":")
    if options.action not in ("star", "read") and not (action == "tag" and tag.strip()):
        raise WinnowError(Message("“{text}” is no action; write star, read or tag:NAME.", text=options.action))
    source, conditions = named_source(library.catalog(), options.source), Group((Condition(value=options.contains),))
    rule = Rule(source=source, conditions=conditions, mark_read=action == "read", star=action == "star", tag=tag)
    print(library.automation.save_rule(rule).id)


def export_automation(library: Library, options: Namespace) -> None:
    _write(options.file, library.exchange.export_file())


def import_automation(library: Library, options: Namespace) -> None:
    _report_import(library.exchange.import_file(read_file(options.file)))


def restore(directory: Path, backup: Path | None) -> None:
    print(tr("Restored {path}", path=restore_backup(directory, backup, system_clock())))
